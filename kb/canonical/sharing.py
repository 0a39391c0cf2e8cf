"""Constructions in which a word is an argument of more than its head in the parse."""

from collections import defaultdict

from kb import lexicon
from kb.canonical import classes
from kb.canonical.graph import SentenceGraph
from kb.canonical.relations import is_infinitive, preposition_of
from kb.canonical.times import is_time
from kb.templates import tree
from kb.templates.tree import ADJECTIVE, NOUN, OBJECT, SUBJECT, VERB

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_RELATIVE_PRONOUNS = ("who", "whom", "which", "that", "whose")
_RELATIVE_ADVERBS = {"where": "in", "when": tree.TIME}


def surface_subjects(graph: SentenceGraph, verb: int) -> list[int]:
    return graph.arguments(verb, OBJECT if verb in graph.passive else SUBJECT)


def _give_subject(graph: SentenceGraph, verb: int, subjects: list[int]) -> None:
    if graph.tags[verb] == "VBN" and graph.child(verb, ("aux", "dobj")) is None:
        perfect = graph.deps[verb] == "conj" and graph.heads[verb] not in graph.passive
        if not perfect or graph.child(verb, ("agent",)) is not None:
            graph.passive.add(verb)
    for subject in subjects:
        graph.link(verb, OBJECT if verb in graph.passive else SUBJECT, subject)


def fill_relative_clauses(graph: SentenceGraph) -> None:
    """The officer who arrested him, the factory that Brennik acquired, the man they hired."""
    for verb in graph.by_dep["relcl"]:
        if is_infinitive(graph, verb):
            continue
        noun, filled = graph.heads[verb], False
        for head in [verb, *graph.children[verb]]:
            edges = graph.edges.get(head, [])
            for at, (relation, token) in enumerate(edges):
                word = graph.lemmas[token]
                if noun < token < verb and word in _RELATIVE_PRONOUNS:
                    edges[at], filled = (relation, noun), True
                elif head == verb and word in _RELATIVE_ADVERBS:
                    edges[at], filled = (_RELATIVE_ADVERBS[word], noun), True
        if not filled:
            _fill_gap(graph, verb, noun)


def _fill_gap(graph: SentenceGraph, verb: int, noun: int) -> None:
    if graph.child(verb, _SUBJECTS) is None:
        _give_subject(graph, verb, [noun])
        return
    if (inner := graph.child(verb, ("xcomp",))) is not None:
        verb = inner
    stranded = [
        t for t in graph.children[verb] if graph.deps[t] == "prep" and not graph.children[t]
    ]
    if is_time(graph, noun):
        graph.link(verb, tree.TIME, noun)
    elif stranded:
        graph.link(verb, graph.lower(stranded[0]), noun)
    elif not graph.arguments(verb, OBJECT) and graph.lemmas[noun] not in ("way", "reason"):
        graph.link(verb, OBJECT, noun)


def fill_reduced_clauses(graph: SentenceGraph) -> None:
    """The woman arrested on Sunday, the tenants suing the owner."""
    for verb in graph.by_dep["acl"]:
        if graph.tags[verb] in ("VBN", "VBG", "VBD") and graph.child(verb, _SUBJECTS) is None:
            if graph.tags[verb] == "VBD" and graph.child(verb, ("dobj",)) is None:
                graph.passive.add(verb)
            if not is_infinitive(graph, verb):
                _give_subject(graph, verb, [graph.heads[verb]])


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
            graph.link(token, OBJECT, noun)
    for token in graph.by_dep["compound"]:
        if graph.tags[token] == "NN" and lexicon.verbs_of(graph.lemmas[token]):
            graph.link(token, OBJECT, graph.heads[token])


def read_hyphenated_agents(graph: SentenceGraph) -> None:
    """Velorin-induced hepatitis: velorin induces it. A Paris-based firm is based in Paris."""
    for verb in graph.by_dep["amod"]:
        if graph.pos[verb] == VERB and graph.lower(verb - 1) == "-" and verb > 1:
            if graph.pos[verb - 2] == NOUN:
                relation = SUBJECT if verb in graph.passive else OBJECT
                graph.link(
                    verb, classes.HYPHEN_RELATIONS.get(graph.lemmas[verb], relation), verb - 2
                )


def share_subjects_downwards(graph: SentenceGraph) -> None:
    """Give each verb or adjective with no subject of its own the one that it is understood to have.

    Governors come first, so that a subject can pass down a chain: "hopes to manage to buy".
    """
    by_dep = graph.by_dep
    open_heads = [token for dep in _CONTROLLERS for token in by_dep[dep]]
    open_heads = [token for token in open_heads if graph.pos[token] in (VERB, ADJECTIVE)]
    for token in sorted(open_heads, key=lambda token: sum(1 for _ in graph.ancestors(token))):
        if graph.child(token, _SUBJECTS) is None and not surface_subjects(graph, token):
            _give_subject(graph, token, _CONTROLLERS[graph.deps[token]](graph, token))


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
    if objects and (governor in graph.passive or graph.lemmas[governor] in classes.OBJECT_CONTROL):
        return objects
    return surface_subjects(graph, governor)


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
    return [noun] if graph.lemmas[noun] in lexicon.noun_class("person") else holders(graph, noun)


def holders(graph: SentenceGraph, noun: int) -> list[int]:
    """Whose plan, offer or charge it is."""
    for _ in range(3):
        if owners := graph.arguments(noun, tree.POSSESSOR) + graph.arguments(noun, "by"):
            return owners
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


def share_among_nouns(graph: SentenceGraph) -> None:
    """A noun's relations go to its conjuncts, appositions, examples and contents.

    Telda and Brask; Reskov, a goalkeeper; rivals such as Oxlane; dozens of protesters.
    """
    equals: dict[int, list[int]] = defaultdict(list)
    for token in graph.by_dep["conj"] + graph.by_dep["appos"]:
        head = graph.heads[token]
        if graph.pos[token] == NOUN and graph.pos[head] == NOUN:
            if graph.deps[token] == "conj" or _is_list_item(graph, token):
                equals[head].append(token)
            elif graph.tags[token] != "CD":
                equals[head].append(token)
                graph.aliases.setdefault(head, token)
                graph.aliases[token] = head
    for token in graph.by_dep["pobj"]:
        word, head = preposition_of(graph, graph.heads[token])
        if word in ("such_as", "including") and (head := _listed(graph, head, token)) >= 0:
            equals[head].append(token)
        elif (word == "of" and _is_transparent(graph, head, token)) or _is_holding(
            graph, head, word, token
        ):
            equals[head].append(token)
            graph.contents[head] = token
    for head, edges in graph.edges.items() if equals else ():
        for relation, token in edges:  # New edges are visited too, which follows chains.
            for other in equals.get(token, ()):
                graph.link(head, relation, other)


def _is_list_item(graph: SentenceGraph, token: int) -> bool:
    """In "a banker, two lawyers and a colonel" the parser takes "lawyers" for an apposition."""
    return graph.child(token, ("cc",)) is not None and not graph.is_name(graph.heads[token])


def _listed(graph: SentenceGraph, head: int, example: int) -> int:
    """The noun that examples belong to, which is the object when they hang on its verb."""
    if graph.pos[head] == NOUN:
        return head
    return max((token for token in graph.arguments(head, OBJECT) if token < example), default=-1)


def _is_transparent(graph: SentenceGraph, noun: int, content: int) -> bool:
    if graph.lemmas[noun] in classes.NAMED_PLACES:
        return graph.is_name(content) and graph.tags[noun] == "NN"
    counts = graph.tags[noun] in ("CD", "DT") and not is_time(graph, noun)
    return counts or (graph.lemmas[noun] in classes.TRANSPARENT_HEADS and not graph.is_name(noun))


def _is_holding(graph: SentenceGraph, noun: int, preposition: str, owner: int) -> bool:
    if graph.lemmas[noun] not in classes.HOLDINGS or preposition not in ("in", "of"):
        return False
    measured = graph.lemmas[noun] != "interest" or graph.child(noun, ("compound", "nummod", "nmod"))
    of_company = graph.is_name(owner) or graph.lemmas[owner] in lexicon.noun_class("org")
    return bool(measured) and of_company and graph.pos[noun] == NOUN and not is_time(graph, owner)


CONSTRUCTIONS = (
    fill_relative_clauses,
    fill_reduced_clauses,
    read_modifiers_as_predicates,
    read_hyphenated_agents,
    share_subjects_downwards,
    share_arguments_across_verbs,
    share_among_nouns,
)


def share_arguments(graph: SentenceGraph) -> None:
    for construction in CONSTRUCTIONS:
        construction(graph)
