"""Clauses that describe a noun, and so have it as one of their arguments."""

from kb.canonical.graph import SentenceGraph
from kb.canonical.relations import is_infinitive, stranded_preposition
from kb.canonical.times import is_time
from kb.grammar import words
from kb.templates import tree
from kb.templates.tree import OBJECT, SUBJECT, VERB

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_PRONOUNS = ("who", "whom", "which", "that", "whose")
_ADVERBS = {"where": "in", "when": tree.TIME}
_ALL = words("both all each neither none")
_SAYING = words("say believe think claim allege suspect fear report insist")


def surface_subjects(graph: SentenceGraph, verb: int) -> list[int]:
    return graph.arguments(verb, OBJECT if verb in graph.passive else SUBJECT)


def give_subject(graph: SentenceGraph, verb: int, subjects: list[int]) -> None:
    if graph.tags[verb] == "VBN" and graph.child(verb, ("aux", "dobj")) is None:
        perfect = graph.deps[verb] == "conj" and graph.heads[verb] not in graph.passive
        if not perfect:
            graph.passive.add(verb)
    for subject in subjects:
        graph.link(verb, OBJECT if verb in graph.passive else SUBJECT, subject)


def fill_relative_clauses(graph: SentenceGraph) -> None:
    """The officer who arrested him, the man they hired, two plants, both of which closed."""
    for verb in graph.by_dep["relcl"]:
        if is_infinitive(graph, verb):
            continue
        noun = graph.heads[verb]
        if (inner := _reported_clause(graph, verb)) is not None:
            _fill_reported_clause(graph, noun, verb, inner)
        elif not _replace_pronouns(graph, noun, verb):
            _fill_gap(graph, verb, noun)


def _replace_pronouns(graph: SentenceGraph, noun: int, verb: int) -> bool:
    filled = False
    for head in [verb, *graph.children[verb]]:
        edges = graph.edges.get(head, [])
        for at, (relation, token) in enumerate(edges):
            word = graph.lemmas[token]
            whole = word in _ALL and graph.lower(token + 2) in _PRONOUNS
            if noun < token < verb and (word in _PRONOUNS or whole):
                edges[at], filled = (_true_relation(graph, head, relation, token), noun), True
            elif head == verb and word in _ADVERBS:
                edges[at], filled = (_ADVERBS[word], noun), True
    return filled


def _true_relation(graph: SentenceGraph, verb: int, relation: str, pronoun: int) -> str:
    """In "the hospice that she gave her house to", the parser sees two objects."""
    stranded = stranded_preposition(graph, verb)
    if graph.deps[pronoun] == "dobj" and graph.heads[pronoun] == verb and stranded is not None:
        return graph.lower(stranded)
    return relation


def _reported_clause(graph: SentenceGraph, verb: int) -> int | None:
    """The verb "sold" in "the depot, which the firm said it had sold"."""
    inner = graph.child(verb, ("ccomp", "xcomp"))
    if inner is None or graph.lemmas[verb] not in _SAYING or graph.pos[inner] != VERB:
        return None
    speakers = (t for t in graph.children[verb] if graph.deps[t] == "nsubj")
    has_speaker = any(graph.lemmas[token] not in _PRONOUNS for token in speakers)
    return inner if has_speaker and not is_infinitive(graph, inner) else None


def _fill_reported_clause(graph: SentenceGraph, noun: int, verb: int, inner: int) -> None:
    for head in (verb, inner):
        edges = graph.edges.get(head, [])
        edges[:] = [(r, t) for r, t in edges if t > verb or graph.lemmas[t] not in _PRONOUNS]
    if surface_subjects(graph, inner):
        _fill_complement(graph, inner, noun)
    else:
        graph.link(inner, OBJECT if inner in graph.passive else SUBJECT, noun)


def _fill_gap(graph: SentenceGraph, verb: int, noun: int) -> None:
    if graph.child(verb, SUBJECTS) is None:
        give_subject(graph, verb, [noun])
    else:
        _fill_complement(graph, verb, noun)


def _fill_complement(graph: SentenceGraph, verb: int, noun: int) -> None:
    if (inner := graph.child(verb, ("xcomp",))) is not None:
        verb = inner
    if is_time(graph, noun):
        graph.link(verb, tree.TIME, noun)
    elif (stranded := stranded_preposition(graph, verb)) is not None:
        graph.link(verb, graph.lower(stranded), noun)
    elif not graph.arguments(verb, OBJECT) and graph.lemmas[noun] not in ("way", "reason"):
        graph.link(verb, OBJECT, noun)


def fill_reduced_clauses(graph: SentenceGraph) -> None:
    """The woman arrested on Sunday, the tenants suing the owner."""
    for verb in graph.by_dep["acl"]:
        if graph.tags[verb] in ("VBN", "VBG", "VBD") and graph.child(verb, SUBJECTS) is None:
            if graph.tags[verb] == "VBD" and graph.child(verb, ("dobj",)) is None:
                graph.passive.add(verb)
            if not is_infinitive(graph, verb):
                give_subject(graph, verb, [graph.heads[verb]])


def fill_clauses_from_copula(graph: SentenceGraph) -> None:
    """What it destroyed was the east wing; among those detained was a lawyer."""
    for named in graph.by_dep["attr"] + graph.by_dep["nsubj"]:
        copula = graph.heads[named]
        if graph.lemmas[copula] != "be" or graph.child(copula, ("neg", "expl")) is not None:
            continue
        vague = [t for t in graph.arguments(copula, "among") if graph.lower(t) == "those"]
        verbs = [verb for each in vague for verb in graph.children[each]]
        if graph.deps[named] == "attr" and (clause := graph.child(copula, ("csubj",))) is not None:
            vague += [t for t in graph.children[clause] if graph.lower(t) == "what"]
            verbs.append(clause)
        for edges in (graph.edges.get(verb, []) for verb in verbs):
            edges[:] = [(relation, named if t in vague else t) for relation, t in edges]
