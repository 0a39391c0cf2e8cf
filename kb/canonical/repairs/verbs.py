"""Mistakes about verbs: which words they are, their particles, and their voice."""

from kb import grammar, lexicon
from kb.canonical.graph import SentenceGraph
from kb.canonical.times import is_date_phrase, is_time
from kb.templates.tree import ADJECTIVE, NOUN, VERB

_COMPLEMENTS = ("dobj", "ccomp", "xcomp", "attr", "acomp", "oprd", "dative", "aux", "auxpass")
_NEEDS_OBJECT = 0.15
# "had their passwords stolen"
_TAKING_PARTICIPLES = grammar.words("have get see find leave want keep report order")


def read_noun_with_auxiliary_as_verb(graph: SentenceGraph) -> None:
    """Will the minister resign? The parser sees a kind of "resign", and not its subject."""
    for token in graph.by_dep["aux"]:
        verb = graph.heads[token]
        if graph.pos[verb] == NOUN and lexicon.known_lemma(graph.lower(verb), VERB):
            graph.retag(verb, "VBG" if graph.lower(verb).endswith("ing") else "VB")
            if token < verb - 1 and graph.deps[verb - 1] == "compound":
                for child in [each for each in graph.children[verb] if token < each < verb - 1]:
                    graph.attach(child, graph.deps[child], verb - 1)
                graph.attach(verb - 1, "nsubj", verb)


def treat_heads_of_objects_as_verbs(graph: SentenceGraph) -> None:
    """Farmers sue seed company: what has an object is a verb, whatever its tag."""
    for token in graph.by_dep["dobj"] + graph.by_dep["auxpass"]:
        head = graph.heads[token]
        if graph.pos[head] != VERB and lexicon.known_lemma(graph.lower(head), VERB):
            graph.retag(head, "VBN" if lexicon.is_participle(graph.lower(head)) else "VBZ")


def read_participles_as_verbs(graph: SentenceGraph) -> None:
    """Two were injured, and the wounded man died: tagged as adjectives, these are passives."""
    for token in graph.by_dep["acomp"] + graph.by_dep["amod"]:
        word = graph.lower(token)
        if graph.pos[token] == ADJECTIVE and word.endswith("ed"):
            if lexicon.known_lemma(word, VERB) not in (None, word):
                graph.retag(token, "VBN")


def join_particles(graph: SentenceGraph) -> None:
    """Vostrand snapped up Telda, and took the airport over: snap_up and take_over."""
    for token in sorted(graph.by_dep["prt"] + graph.by_dep["prep"] + graph.by_dep["advmod"]):
        verb, particle = graph.heads[token], graph.lemmas[token]
        if particle not in grammar.PARTICLES or graph.pos[verb] != VERB or token < verb:
            continue
        if "_" in graph.lemmas[verb] or graph.lemmas[verb] == "be":
            continue
        known = grammar.is_particle_verb(graph.lemmas[verb], particle)
        noun = graph.child(token, ("pobj",))
        if noun is not None and particle in grammar.TIME_PREPOSITIONS and is_time(graph, noun):
            continue
        if noun is not None and known and is_date_phrase(graph, noun):
            graph.attach(noun, "npadvmod", verb)
            noun = None
        if noun is None:
            joins = known or graph.deps[token] == "prt"
        else:
            has_object = graph.child(verb, ("dobj", "nsubjpass")) is not None
            joins = known and token == verb + 1 and not has_object
        if joins:
            graph.lemmas[verb] += f"_{particle}"
            graph.attach(token, "prt")
            for child in list(graph.children[token]):
                graph.attach(child, "dobj" if child == noun else graph.deps[child], verb)


def restore_dropped_passive_auxiliary(graph: SentenceGraph) -> None:
    """Mayor arrested in inquiry; with its leader detained: the subject is the verb's object."""
    for token in list(graph.by_dep["nsubj"]):
        verb = graph.heads[token]
        if graph.tags[verb] not in ("VBD", "VBN") or token > verb:
            continue
        if graph.child(verb, (*_COMPLEMENTS, "prt")) is not None:
            continue
        if graph.lemmas[verb] in ("be", "have", "do", "say"):
            continue
        if graph.lower(verb + 1) in ("and", "or") or not lexicon.is_participle(graph.lower(verb)):
            continue
        needs_object = lexicon.intransitive_share(graph.lemmas[verb]) < _NEEDS_OBJECT
        by_agent = graph.child(verb, ("agent",)) is not None and graph.deps[verb] != "advcl"
        mark = graph.child(verb, ("mark",))
        absolute = mark is not None and graph.lower(mark) == "with"
        if by_agent or absolute or (needs_object and _may_lack_auxiliary(graph, token, verb)):
            graph.attach(token, "nsubjpass")


def _may_lack_auxiliary(graph: SentenceGraph, subject: int, verb: int) -> bool:
    """In a full sentence, "the trust invested in the mine" is active."""
    dep, head = graph.deps[verb], graph.heads[verb]
    if dep == "ccomp" and head < verb and graph.lemmas[head] in _TAKING_PARTICIPLES:
        return True
    if dep == "conj" and graph.child(head, ("nsubjpass",)) is not None:
        return True
    counted = graph.tags[subject] == "CD" or graph.child(subject, ("nummod",)) is not None
    bare = graph.tags[subject] == "NN" and graph.child(subject, ("det", "poss")) is None
    is_headline = "." not in graph.words[-2:] and not graph.words[-1].endswith(".")
    return dep in ("ROOT", "ccomp", "conj") and (is_headline or bare or counted)


def promote_main_verb(graph: SentenceGraph) -> None:
    """Norvik, a firm based in Leeds, invested in Telda: the sentence is not one noun phrase."""
    for noun in list(graph.by_dep["ROOT"]) if graph.words[-1] == "." else ():
        for verb in sorted(graph.by_dep["acl"], reverse=True) if graph.pos[noun] == NOUN else ():
            if graph.tags[verb] not in ("VBD", "VBN") or graph.child(verb, ("agent", "aux")):
                continue
            aside = graph.lower(verb - 1) == "," and "," in graph.words[noun : verb - 1]
            if (aside and graph.child(noun, ("appos",))) or graph.child(verb, ("dobj",)):
                graph.attach(verb, "ROOT", verb)
                graph.attach(noun, "nsubj", verb)
                break
