"""Constructions in which a word is an argument of more than its head in the parse."""

from kb import lexicon
from kb.canonical import classes
from kb.canonical.equals import share_among_nouns
from kb.canonical.graph import SentenceGraph
from kb.canonical.relations import is_infinitive, preposition_of
from kb.canonical.relatives import (
    SUBJECTS,
    fill_clauses_from_copula,
    fill_reduced_clauses,
    fill_relative_clauses,
    give_subject,
    surface_subjects,
)
from kb.canonical.times import takes_time
from kb.grammar import words
from kb.templates import tree
from kb.templates.tree import ADJECTIVE, NOUN, OBJECT, SUBJECT, VERB

# "The dam is hard to build": the dam is built.
_TOUGH = words("hard difficult easy tough impossible expensive costly cheap tricky simple")
# "an escaped prisoner" has escaped.
_UNACCUSATIVE = words("escape retire fall depart arrive return collapse expire fail vanish")
_RANKS = words("first second third last latest only youngest oldest")
# "filmed the lorry hitting a wall": the lorry hits it.
_PERCEIVING = words("see watch film hear catch spot find show observe notice record photograph")


def read_modifiers_as_predicates(graph: SentenceGraph) -> None:
    """The arrested journalist, the losing party, a dead man, a murder victim."""
    for token in graph.by_dep["amod"]:
        noun = graph.heads[token]
        if lexicon.is_set_phrase(graph.lower(token), graph.lemmas[noun]):
            continue
        if graph.pos[token] == ADJECTIVE or graph.tags[token] == "VBG":
            graph.link(token, SUBJECT, noun)
        elif graph.pos[token] == VERB:
            graph.passive.add(token)
            graph.link(token, SUBJECT if graph.lemmas[token] in _UNACCUSATIVE else OBJECT, noun)
    for token in graph.by_dep["compound"]:
        if graph.tags[token] == "NN" and lexicon.verbs_of(graph.lemmas[token]):
            graph.link(token, OBJECT, graph.heads[token])


def read_following_as_verb(graph: SentenceGraph) -> None:
    """They saw a rash following velorin: the rash follows it."""
    for token in graph.by_dep["pobj"]:
        verb = graph.heads[token]
        if graph.lower(verb) == "following" and graph.pos[verb] == VERB:
            graph.link(verb, OBJECT, token)
            head = graph.heads[verb]
            events = [head] if graph.pos[head] == NOUN else graph.arguments(head, OBJECT)
            for event in events or graph.arguments(head, SUBJECT):
                graph.link(verb, SUBJECT, event)


def read_hyphenated_agents(graph: SentenceGraph) -> None:
    """Velorin-induced hepatitis: velorin induces it. A Paris-based firm is based in Paris."""
    for verb in graph.by_dep["amod"]:
        hyphened = graph.lower(verb - 1) == "-"
        noun = verb - 1 - hyphened
        if graph.pos[verb] == VERB and noun >= 0 and graph.pos[noun] == NOUN:
            if hyphened or graph.lower(verb) in classes.CAUSAL_PARTICIPLES:
                relation = SUBJECT if verb in graph.passive else OBJECT
                graph.link(verb, classes.HYPHEN_RELATIONS.get(graph.lemmas[verb], relation), noun)


def share_subjects_downwards(graph: SentenceGraph) -> None:
    """Give each verb or adjective with no subject of its own the one that it is understood to have.

    Governors come first, so that a subject can pass down a chain: "hopes to manage to buy".
    """
    by_dep = graph.by_dep
    open_heads = [token for dep in _CONTROLLERS for token in by_dep[dep]]
    open_heads = [token for token in open_heads if graph.pos[token] in (VERB, ADJECTIVE)]
    for token in sorted(open_heads, key=lambda token: sum(1 for _ in graph.ancestors(token))):
        if undergoers := _tough_objects(graph, token):
            for noun in undergoers:
                graph.link(token, OBJECT, noun)
        elif graph.child(token, SUBJECTS) is None and not surface_subjects(graph, token):
            give_subject(graph, token, _CONTROLLERS[graph.deps[token]](graph, token))


def _tough_objects(graph: SentenceGraph, verb: int) -> list[int]:
    """The turbine is hard to repair, and the dam took years to build: both are objects."""
    if not is_infinitive(graph, verb) or graph.child(verb, ("dobj", "ccomp", "auxpass")):
        return []
    head = graph.heads[verb]
    adjective = graph.child(head, ("acomp",)) or head
    if takes_time(graph, head) and lexicon.intransitive_share(graph.lemmas[verb]) < 0.6:
        subjects = graph.arguments(head, SUBJECT)
    elif graph.lemmas[adjective] in _TOUGH:
        subjects = graph.arguments(graph.heads[adjective], SUBJECT)
    else:
        return []
    return [each for each in subjects if graph.lower(each) != "it"]


def subject_of_conjunct(graph: SentenceGraph, verb: int) -> list[int]:
    """Norvik bought Telda and sold Brask: Norvik is also the subject of "sold"."""
    first = graph.heads[verb]
    if first in graph.passive and graph.tags[verb] == "VBD":
        if graph.child(verb, ("dobj", "ccomp", "xcomp")) is None:
            if lexicon.intransitive_share(graph.lemmas[verb]) < 0.5:
                graph.passive.add(verb)
    return surface_subjects(graph, first)


def subject_of_copula(graph: SentenceGraph, predicate: int) -> list[int]:
    """The driver is dead: "dead" is the predicate, and has the copula's prepositions."""
    copula = graph.heads[predicate]
    subjects = surface_subjects(graph, copula)
    if graph.lemmas[copula] == "be":
        graph.edges[copula].remove((tree.COMPLEMENT, predicate))
        for relation, token in graph.edges[copula]:
            if relation not in tree.CORE:
                graph.link(predicate, relation, token)
    return subjects


def subject_of_result(graph: SentenceGraph, adjective: int) -> list[int]:
    """They shot the driver dead: it is the object that ends up so."""
    return graph.arguments(graph.heads[adjective], OBJECT)


def controller_of_complement(graph: SentenceGraph, verb: int) -> list[int]:
    """Norvik hopes to buy Telda, and urged Darrow to resign."""
    governor = graph.heads[verb]
    if graph.pos[governor] == NOUN:
        return controller_through_noun(graph, verb)
    objects = graph.arguments(governor, OBJECT)
    if objects and (governor in graph.passive or _object_controls(graph, verb, objects[0])):
        return objects
    return surface_subjects(graph, governor)


def _object_controls(graph: SentenceGraph, verb: int, noun: int) -> bool:
    """Not in "paid $5m to buy Telda", nor in "sent a letter, offering to buy it"."""
    if graph.tags[verb] == "VBG" and graph.lemmas[graph.heads[verb]] in _PERCEIVING:
        return noun < verb and graph.lower(verb - 1) != ","
    if graph.deps[verb] == "advcl" and not is_infinitive(graph, verb):
        return False
    is_sum = graph.tags[noun] == "CD" or graph.lemmas[noun] in classes.CURRENCIES
    return graph.lemmas[graph.heads[verb]] in classes.OBJECT_CONTROL and not is_sum


def controller_of_gerund(graph: SentenceGraph, verb: int) -> list[int]:
    """After buying Telda, Norvik thanked the constables for arresting the burglar."""
    preposition, governor = preposition_of(graph, graph.heads[verb])
    if graph.pos[governor] == NOUN:
        return holders(graph, governor)
    objects = graph.arguments(governor, OBJECT)
    if objects and preposition in ("for", "of", "from", "into", "with"):
        return objects
    return surface_subjects(graph, governor)


def controller_through_noun(graph: SentenceGraph, verb: int) -> list[int]:
    """Norvik's offer to buy Telda; Norvik signed a letter of intent to buy it; the first to die."""
    if not is_infinitive(graph, verb):
        return []
    noun = graph.heads[verb]
    if graph.deps[noun] == "attr" and graph.lemmas[graph.heads[noun]] in ("be", "become"):
        if any(graph.lower(each) in _RANKS for each in (noun, *graph.children[noun])):
            return graph.arguments(graph.heads[noun], SUBJECT)
    return [noun] if graph.lemmas[noun] in lexicon.noun_class("person") else holders(graph, noun)


def holders(graph: SentenceGraph, noun: int) -> list[int]:
    """Whose plan, offer or charge it is. In "Norvik withdrew its offer" it is Norvik's."""
    for _ in range(3):
        for relation in (tree.POSSESSOR, "by", "from"):
            if owners := graph.arguments(noun, relation):
                return _own_subjects(graph, noun, owners[0]) or owners
        dep, governor = graph.deps[noun], graph.heads[noun]
        if dep == "pobj":
            governor = preposition_of(graph, governor)[1]
        elif dep != "dobj":
            break
        if graph.pos[governor] == VERB:
            if governor in graph.passive or graph.lemmas[governor] in classes.HOLDING_VERBS:
                return surface_subjects(graph, governor)
            break
        noun = governor
    return []


def _own_subjects(graph: SentenceGraph, noun: int, owner: int) -> list[int]:
    verb = graph.heads[noun]
    reflexive = graph.tags[owner] == "PRP$" and graph.lemmas[verb] in classes.OWNING_VERBS
    return graph.arguments(verb, SUBJECT) if reflexive and graph.deps[noun] == "dobj" else []


_CONTROLLERS = {
    "conj": subject_of_conjunct,
    "acomp": subject_of_copula,
    "oprd": subject_of_result,
    "xcomp": controller_of_complement,
    "advcl": controller_of_complement,
    "pcomp": controller_of_gerund,
    "acl": controller_through_noun,
    "relcl": controller_through_noun,
}


def share_subject_of_category(graph: SentenceGraph) -> None:
    """Velorin is a drug that causes rashes: velorin causes them."""
    for verb in graph.by_dep["relcl"] + graph.by_dep["acl"]:
        noun = graph.heads[verb]
        copula = graph.heads[noun]
        if graph.deps[noun] == "attr" and graph.child(copula, ("neg", "expl")) is None:
            relations = [each for each, token in graph.edges.get(verb, ()) if token == noun]
            for subject in graph.arguments(copula, SUBJECT) if relations else ():
                if not graph.tags[subject].startswith(("DT", "PRP", "W")):
                    graph.link(verb, relations[0], subject)


def share_arguments_across_verbs(graph: SentenceGraph) -> None:
    """Wexmoor acquired and renamed the chain; he was shot and killed by police in Oslo."""
    for verb in sorted(graph.by_dep["conj"], reverse=True):
        first = graph.heads[verb]
        if graph.pos[verb] != VERB or graph.pos[first] != VERB or verb - first > 3:
            continue
        between = (t for t in graph.children[first] if first < t < verb)
        if all(graph.deps[token] in ("cc", "punct", "advmod", "prt") for token in between):
            takes_object = lexicon.intransitive_share(graph.lemmas[first]) < 0.6
            for relation, token in graph.edges.get(verb, []):
                if token > verb and takes_object:
                    graph.link(first, relation, token)


CONSTRUCTIONS = (
    fill_relative_clauses,
    fill_reduced_clauses,
    fill_clauses_from_copula,
    read_modifiers_as_predicates,
    read_following_as_verb,
    read_hyphenated_agents,
    share_subjects_downwards,
    share_subject_of_category,
    share_arguments_across_verbs,
    share_among_nouns,
)


def share_arguments(graph: SentenceGraph) -> None:
    for construction in CONSTRUCTIONS:
        construction(graph)
