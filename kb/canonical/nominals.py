"""An event's noun read as its verb: "Norvik's acquisition of Telda" as Norvik acquire Telda."""

from collections.abc import Iterator
from typing import NamedTuple

from kb import lexicon
from kb.canonical import classes
from kb.canonical.graph import SentenceGraph
from kb.canonical.relations import preposition_of
from kb.canonical.relatives import surface_subjects
from kb.canonical.times import is_time
from kb.templates import tree
from kb.templates.tree import OBJECT, SUBJECT, VERB

LEAST_SHARE = 0.15
"""A noun stands for a verb when at least this share of its uses derive from it."""
_INTRANSITIVE = 0.45


class Nominal(NamedTuple):
    share: float
    edges: list[tuple[str, int]]
    written: dict[int, str]
    """For each argument, the relation that it has to the noun itself."""


def event_nouns(verb: str) -> dict[str, float]:
    """The nouns that stand for a verb, with the share of their uses that do."""
    nouns = {noun: share for noun, share in lexicon.nouns_of(verb).items() if share >= LEAST_SHARE}
    if verb in classes.IRREGULAR_NOUNS:
        nouns[classes.IRREGULAR_NOUNS[verb]] = 1.0
    gerund = (verb[:-1] if verb.endswith("e") and not verb.endswith("ee") else verb) + "ing"
    return nouns if lexicon.frequency(gerund, "n") or "_" in verb else {gerund: 1.0, **nouns}


def is_intransitive(verb: str) -> bool:
    """Whether "of" after the verb's noun gives the subject: "the death of X"."""
    often_alone = lexicon.intransitive_share(verb) >= _INTRANSITIVE
    return often_alone and verb not in classes.POSSESSED_BY_OBJECT


def read_as_verb(graph: SentenceGraph, noun: int, verb: str, share: float) -> Nominal:
    edges: list[tuple[str, int]] = []
    written: dict[int, str] = {}
    if not lexicon.is_set_phrase(graph.lower(noun - 1), graph.lemmas[noun]):
        for relation, token, surface in _verbal_edges(graph, noun, verb):
            edges.append((relation, token))
            written.setdefault(token, surface)
    return Nominal(share, edges, written)


def _verbal_edges(graph: SentenceGraph, noun: int, verb: str) -> Iterator[tuple[str, int, str]]:
    own = [*graph.edges.get(noun, []), *_misplaced_agents(graph, noun)]
    relations = {relation for relation, _ in own}
    intransitive = is_intransitive(verb)
    doers, undergoers, support = _supported_arguments(graph, noun)
    if any(r == tree.POSSESSOR and graph.tags[token] != "PRP$" for r, token in own):
        doers = []  # The board that considers Norvik's offer makes none.
    object_after = ("on", "upon", "against") if verb in classes.OBJECT_AFTER_ON else ()
    owner_undergoes = verb in classes.POSSESSED_BY_OBJECT and "of" not in relations
    roles = {
        "by": SUBJECT,
        "between": SUBJECT,
        "of": SUBJECT if intransitive and not doers and "by" not in relations else OBJECT,
        tree.POSSESSOR: OBJECT if owner_undergoes else SUBJECT,
        **dict.fromkeys(object_after, OBJECT),
    }
    for relation, token in own:
        if relation == tree.POSSESSOR and doers and graph.tags[token] == "PRP$":
            continue
        if relation in roles and is_time(graph, token):
            yield tree.TIME, token, relation
        elif relation in roles:
            yield roles[relation], token, relation
        if relation == tree.MODIFIER and is_time(graph, token):
            yield tree.TIME, token, relation
        elif relation == tree.MODIFIER and graph.deps[noun] != "compound":
            acts = intransitive or bool(object_after) or "of" in relations
            if graph.is_name(token) or _is_agent(graph, token):
                yield SUBJECT if acts else OBJECT, token, relation
            elif not acts and graph.pos[token] == tree.NOUN:
                yield OBJECT, token, relation
        elif relation not in (*tree.CORE, "by", "between", *object_after):
            yield relation, token, relation
    yield from _reciprocal_edges(graph.arguments(noun, "between"), intransitive)
    yield from ((SUBJECT, token, "by") for token in doers if "by" not in relations)
    yield from ((OBJECT, token, "of") for token in undergoers)
    for relation, token in graph.edges.get(support, []) if doers or undergoers else ():
        if relation not in tree.CORE and token != noun:
            yield (OBJECT if relation in object_after else relation), token, relation


def _misplaced_agents(graph: SentenceGraph, noun: int) -> Iterator[tuple[str, int]]:
    """In "the inhibition of the enzyme by velorin" the parser hangs "by" on the enzyme."""
    edges = graph.edges.get(noun, [])
    for relation, token in edges if "by" not in dict(edges) else ():
        if relation in ("of", "on", "against") and not lexicon.verbs_of(graph.lemmas[token]):
            yield from (("by", agent) for agent in graph.arguments(token, "by"))


def _reciprocal_edges(parties: list[int], intransitive: bool) -> Iterator[tuple[str, int, str]]:
    """A merger between Norvik and Telda: Norvik merges, or is merged, with Telda."""
    if len(parties) > 1:
        yield from (("with", token, "between") for token in parties[1:])
        if not intransitive:
            yield OBJECT, parties[0], "between"


def _is_agent(graph: SentenceGraph, token: int) -> bool:
    lemma = graph.lemmas[token]
    named = graph.is_adjective_of_name(token)
    return named or lemma in lexicon.noun_class("person") or lemma in lexicon.noun_class("org")


def _supported_arguments(graph: SentenceGraph, noun: int) -> tuple[list[int], list[int], int]:
    """Police made an arrest, and the town suffered an attack: the verb lends its subject."""
    for verb, edges in graph.edges.items():
        if graph.pos[verb] != VERB:
            continue
        if (OBJECT, noun) in edges:
            subjects = graph.arguments(verb, SUBJECT)
            if graph.lemmas[verb] in classes.LIGHT_VERBS:
                return subjects, [], verb
            if graph.lemmas[verb] in classes.UNDERGOING_VERBS:
                return [], subjects, verb
    if graph.deps[noun] == "pobj":
        preposition, verb = preposition_of(graph, graph.heads[noun])
        if (graph.lemmas[verb], preposition) in classes.LIGHT_PHRASES:
            return surface_subjects(graph, verb), [], verb
    return [], [], -1
