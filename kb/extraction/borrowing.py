"""Arguments that no template found, borrowed from the words around an event's predicate.

Each way of borrowing is a function that yields nouns for a slot of the seed. They are tried in
order, and a role takes the nouns of the first that gives any of the right type.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from kb.canonical import SentenceGraph
from kb.canonical.matching import can_fill
from kb.canonical.times import is_time
from kb.extraction.context import Context
from kb.extraction.patterns import Match, Role
from kb.grammar import words
from kb.templates import Seeds, Template, read_template, tree
from kb.templates.tree import NOUN, OBJECT, SUBJECT, VERB

LOCATIVE = words("in at near outside inside across throughout around")
_PRICED = words("for at of mod worth")
# "Before his arrest he lived in Oslo" does not say where the arrest was.
_APART = words("before after since until without despite following")
_FARTHEST = 2
_CORE = (SUBJECT, OBJECT)
_NOUN_ROLES = {"of": OBJECT, "against": OBJECT, "by": SUBJECT, tree.POSSESSOR: SUBJECT}


class Slot(NamedTuple):
    """A variable that hangs on a seed's predicate, and the key of the seed's projection on it."""

    role: Role
    relation: str
    key: str

    @property
    def relations(self) -> Collection[str]:
        if self.relation in _CORE:
            return (self.relation,)
        if self.role.types == ("place",) and self.relation in LOCATIVE:
            return LOCATIVE
        return _PRICED if self.role.types == ("money",) else (self.relation,)

    @property
    def is_circumstance(self) -> bool:
        """A place, time or price is told by its type, so it can be trusted from farther away."""
        return self.relation == tree.TIME or self.relations in (LOCATIVE, _PRICED)


Way = Callable[[SentenceGraph, Sequence[int], Slot], Iterator[int]]


def _dependents(graph: SentenceGraph, heads: Sequence[int], slot: Slot) -> Iterator[int]:
    for head in heads:
        for relation, token in graph.edges.get(head, ()):
            amount = relation != tree.MODIFIER or graph.tags[token] in ("CD", "$")
            if relation in slot.relations and amount:
                yield token


def from_the_predicate(graph: SentenceGraph, own: Sequence[int], slot: Slot) -> Iterator[int]:
    """Norvik snapped up Telda for $1m: a rule between predicates carries over to other roles."""
    if slot.relation in _CORE:
        return (token for relation, token in _as_verb(graph, own[0]) if relation == slot.relation)
    return _dependents(graph, own, slot)


def _as_verb(graph: SentenceGraph, predicate: int) -> list[tuple[str, int]]:
    """A predicate's edges. "Zenholm's takeover of Abrell" has a subject and an object too."""
    edges = graph.edges.get(predicate, [])
    if graph.pos[predicate] == VERB:
        return edges
    own = [(_NOUN_ROLES[relation], token) for relation, token in edges if relation in _NOUN_ROLES]
    return own if OBJECT in dict(own) else []


def from_its_object(graph: SentenceGraph, own: Sequence[int], slot: Slot) -> Iterator[int]:
    """They fixed a flaw in the router: the parser hangs the phrase on the object."""
    objects = [token for head in own for token in graph.arguments(head, OBJECT)]
    return _dependents(graph, objects, slot) if slot.relation not in ("of", *_CORE) else iter(())


def from_nearby(graph: SentenceGraph, own: Sequence[int], slot: Slot) -> Iterator[int]:
    """He died in an attack in Kabul: a neighbouring word's place, time or price, nearest first."""
    if not slot.is_circumstance:
        return
    seen, ring = set(own), list(own)
    for _ in range(_FARTHEST):
        ring = [token for each in ring for token in _neighbours(graph, each) if token not in seen]
        seen.update(ring)
        yield from _dependents(graph, ring, slot)


def _neighbours(graph: SentenceGraph, token: int) -> list[int]:
    """Words of the same clause, and the word that governs it. A conjoined verb has its own."""
    below = [
        t for _, t in graph.edges.get(token, ()) if graph.pos[t] == NOUN and not is_time(graph, t)
    ]
    above = next((each for each in graph.ancestors(token) if graph.pos[each] in (NOUN, VERB)), None)
    separate = graph.pos[token] == VERB and graph.deps[token] in ("conj", "ccomp", "relcl")
    separate |= (
        graph.deps[token] in ("pobj", "pcomp") and graph.lemmas[graph.heads[token]] in _APART
    )
    return below if above is None or separate else [*below, above]


WAYS: dict[Way, float] = {
    from_the_predicate: 1,
    from_its_object: 0.9,
    from_nearby: 0.8,
}
"""Each way, with the share of the event's confidence that it keeps."""


class Borrower:
    def __init__(
        self, seeds: Seeds, context: Context, rejected: Collection[tuple[str, str]], floor: float
    ) -> None:
        self._context = context
        self._slots = {
            event: list(dict.fromkeys(slot for seed in own for slot in _slots(event, seed)))
            for event, own in seeds.items()
        }
        self._rejected = {
            (read_template(premise).predicate, part.key)
            for premise, hypothesis in rejected
            for part in read_template(hypothesis).projections()
        }
        self._floor = floor

    def offers(self, graph: SentenceGraph, matches: Sequence[Match]) -> Iterator[Match]:
        """Possible fillers for the roles that an event lacks, the best of each role first."""
        best = replace(matches[0], borrowed=True)
        own = list(dict.fromkeys(token for match in matches for token in match.constants))
        taken = {match.filler for match in matches}.union(own)
        filled = {match.role.name for match in matches}
        kept = self._kept_relations(graph, matches)
        for slot, (way, share) in product(self._slots[best.role.event], WAYS.items()):
            confidence = best.confidence * share
            barred = (graph.lemmas[own[0]], slot.key) in self._rejected
            if slot.role.name in filled or barred or confidence < self._floor:
                continue
            for token in way(graph, own, slot):
                if slot.relation in _CORE and not (
                    kept and self._context.fits(graph, slot.role, token)
                ):
                    continue
                timely = is_time(graph, token) == (slot.relation == tree.TIME)
                if token not in taken and can_fill(graph, token) and timely:
                    yield replace(best, role=slot.role, filler=token, confidence=confidence)

    def _kept_relations(self, graph: SentenceGraph, matches: Sequence[Match]) -> bool:
        """Whether the verb has its roles where the seed has them, so may have the rest too."""
        verb, slots = matches[0].constants[0], self._slots[matches[0].role.event]
        edges = _as_verb(graph, verb)
        relations = {(slot.role, slot.relation) for slot in slots}
        return all(
            any((match.role, relation) in relations for relation, t in edges if t == match.filler)
            for match in matches
        )


def _slots(event: str, seed: Template) -> Iterator[Slot]:
    for relation, child in seed.named_root.edges:
        if child.pos == tree.VARIABLE and relation not in (tree.POSSESSOR, tree.MODIFIER):
            role = Role(event, child.word, seed.types.get(child.word, ()))
            yield Slot(role, relation, seed.project([child.word]).key)


def chosen(graph: SentenceGraph, offered: Sequence[Match]) -> list[Match]:
    """For each role its first offer, with that noun's conjuncts."""
    firsts: dict[str, int] = {}
    kept: dict[int, Match] = {}
    for match in offered:
        if match.filler not in kept:
            first = firsts.setdefault(match.role.name, match.filler)
            conjunct = graph.deps[match.filler] == "conj" and first in graph.ancestors(match.filler)
            if match.filler == first or conjunct:
                kept[match.filler] = match
    return list(kept.values())
