"""Arguments that no template found, borrowed from the words around an event's predicate.

Each noun nearby is scored for each empty role, by its route from the predicate and by how it fits.
The nouns of the role's type then compete, against each other and against leaving the role empty.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from kb.canonical import SentenceGraph
from kb.canonical.matching import can_fill
from kb.canonical.times import is_time
from kb.extraction.context import Context
from kb.extraction.patterns import Match, Role
from kb.extraction.routes import UP, Route, routes
from kb.extraction.weights import DATA, Evidence, score
from kb.grammar import words
from kb.templates import Seeds, Template, read_template, tree
from kb.templates.tree import NOUN, OBJECT, SUBJECT, VERB

MODEL_FILE = DATA / "borrowing_model.json"
LOCATIVE = words("in at near outside inside across throughout around")
_CORE = (SUBJECT, OBJECT)
# "Before his arrest he lived in Oslo" does not say where the arrest was.
_APART = {UP + word for word in words("before after since until without despite")}
# "Norvik welcomed the takeover" does not say who took over.
_ONLOOKER = Route((NOUN, VERB), (UP + OBJECT, SUBJECT))
_EMPTY_WORDS = words("that which who whom whose what there")
# A noun with lower odds than these hardly moves the others, so its type is not looked up.
_LEAST_ODDS = 0.15


class Slot(NamedTuple):
    """A variable that hangs on a seed's predicate, and the key of the seed's projection on it."""

    role: Role
    relation: str
    key: str

    @property
    def kind(self) -> str:
        if self.relation in (*_CORE, tree.TIME):
            return self.relation
        return "place" if self.role.types == ("place",) and self.relation in LOCATIVE else "oblique"


class Offer(NamedTuple):
    """A noun for an empty role, with the evidence for it."""

    slot: Slot
    token: int
    route: Route
    aligned: bool
    """Whether the matched roles stand where the seed has them, as a converse's do not."""


def route_evidence(slot: Slot, route: Route, aligned: bool) -> Evidence:
    """What a route says for a kind of slot, from the whole of it down to single steps."""
    (stops, steps), kind, relation = route, slot.kind, slot.relation
    facts = [f"{relation}: {' '.join(steps)}"] if kind == "oblique" and len(steps) < 3 else []
    if kind == "oblique":
        steps = tuple("own" if step == relation else step for step in steps)
    whole = " ".join(f"({stop}) {step}" for stop, step in zip(stops, steps, strict=True))
    parts = [
        whole,
        " ".join(steps),
        f"{len(steps)} steps",
        f"starts ({stops[0]}) {steps[0]}",
        f"ends {' '.join(steps[-2:])}",
        f"ends {steps[-1]}, {min(len(steps), 3)} steps",
        f"ends ({stops[-1]}) {steps[-1]}",
        *(f"passes {step}" for step in steps[:-1]),
        *(f"passes ({stop})" for stop in stops[1:]),
        *([] if aligned else [f"converse {' '.join(steps[:2])}", "converse"]),
    ]
    groups = [kind, "participant" if kind in (*_CORE, "oblique") else "circumstance"]
    groups += ["narrow"] if slot.role.is_narrow else []
    return dict(Counter([*facts, *(f"{group}: {part}" for group in groups for part in parts)]))


@lru_cache(1 << 16)
def _route_score(slot: Slot, route: Route, aligned: bool) -> float:
    return score(MODEL_FILE, route_evidence(slot, route, aligned))


class Borrower:
    def __init__(
        self, seeds: Seeds, context: Context, rejected: Collection[tuple[str, str]]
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

    def candidates(self, graph: SentenceGraph, matches: Sequence[Match]) -> Iterator[Offer]:
        own = list(dict.fromkeys(token for match in matches for token in match.constants))
        slots, filled = self._slots[matches[0].role.event], {match.role.name for match in matches}
        empty = [
            slot
            for slot in slots
            if slot.role.name not in filled
            and (graph.lemmas[own[0]], slot.key) not in self._rejected
            and (
                slot.relation not in _CORE or slot.role.is_narrow or self._context.knows(slot.role)
            )
        ]
        if not empty:
            return
        relations = {slot.role: slot.relation for slot in reversed(slots)}
        taken = {m.filler: _role_name(relations.get(m.role, "")) for m in matches}
        found = routes(graph, own, taken)
        aligned = not any(
            _is_converse(slots, match.role, found.get(match.filler)) for match in matches
        )
        for token, route in found.items():
            known = token in taken or graph.aliases.get(token) in taken
            if route.steps and not known and _can_be_borrowed(graph, token):
                timely = is_time(graph, token)
                for slot in empty:
                    if timely == (slot.relation == tree.TIME) and not _is_anothers(slot, route):
                        yield Offer(slot, token, route, aligned)

    def noun_evidence(self, graph: SentenceGraph, best: Match, offer: Offer) -> Evidence:
        slot, token = offer.slot, offer.token
        facts = {
            "words between": math.log(abs(token - best.constants[0])),
            "comes first": token < best.constants[0],
            "pronoun": graph.tags[token].startswith("PRP"),
            "typed": bool(slot.role.types),
            **self._context.filler_evidence(graph, slot.role, token),
        }
        group = "narrow" if slot.role.is_narrow else slot.kind
        return {f"{group}: {name}": value for name, value in facts.items()}

    def offers(self, graph: SentenceGraph, matches: Sequence[Match]) -> Iterator[Match]:
        """Possible fillers for the roles that an event lacks. Each has odds for its confidence."""
        best = matches[0]
        for offer in self.candidates(graph, matches):
            slot = offer.slot
            total = _route_score(slot, offer.route, offer.aligned)
            total += score(MODEL_FILE, self.noun_evidence(graph, best, offer))
            if (odds := math.exp(total)) > _LEAST_ODDS:
                yield replace(
                    best, role=slot.role, filler=offer.token, confidence=odds, borrowed=True
                )


def _is_anothers(slot: Slot, route: Route) -> bool:
    """Whether a word belongs to another event: a conjoined verb's price, or an onlooker."""
    if slot.relation == SUBJECT:
        return route == _ONLOOKER
    if slot.kind not in ("place", tree.TIME) and slot.role.types != ("money",):
        return False
    conjoined = route.stops[0] != NOUN and route.steps[0].lstrip(UP) == "conj"
    return conjoined or not _APART.isdisjoint(route.steps)


def _role_name(relation: str) -> str:
    return f"seed's {relation if relation in _CORE else 'other role'}"


def _is_converse(slots: Iterable[Slot], role: Role, route: Route | None) -> bool:
    own = {slot.relation for slot in slots if slot.role == role}
    step = route.steps[-1] if route and route.steps else ""
    return step in _CORE and step not in own


def _can_be_borrowed(graph: SentenceGraph, token: int) -> bool:
    head = graph.heads[token]
    inside = graph.deps[token] == "compound" and (graph.is_name(head) or graph.tags[head] == "CD")
    return can_fill(graph, token) and not inside and graph.lower(token) not in _EMPTY_WORDS


def _slots(event: str, seed: Template) -> Iterator[Slot]:
    for relation, child in seed.named_root.edges:
        if child.pos == tree.VARIABLE and relation not in (tree.POSSESSOR, tree.MODIFIER):
            role = Role(event, child.word, seed.types.get(child.word, ()))
            yield Slot(role, relation, seed.project([child.word]).key)


def rivals(graph: SentenceGraph, offered: Sequence[Match]) -> dict[str, list[list[Match]]]:
    """Each role's offers, in groups that are one answer: a list, or "aspirin" and its "therapy"."""
    groups: dict[str, dict[int, list[Match]]] = defaultdict(lambda: defaultdict(list))
    narrow = {(match.role, match.filler) for match in offered if match.role.is_narrow}
    for match in offered:
        above = islice(graph.ancestors(match.filler), 2)
        noun = next((token for token in above if (match.role, token) in narrow), match.filler)
        while graph.deps[noun] in ("conj", "appos") and graph.pos[graph.heads[noun]] == NOUN:
            noun = graph.heads[noun]
        groups[match.role.name][noun].append(match)
    return {name: list(own.values()) for name, own in groups.items()}


def chosen(graph: SentenceGraph, offered: Sequence[Match], ceiling: float) -> list[Match]:
    """For each role its likeliest noun, with that noun's conjuncts. A noun takes one role."""
    winners = []
    for groups in rivals(graph, offered).values():
        first, *rest = max(groups, key=lambda group: group[0].confidence)
        chance = first.confidence / (1 + sum(group[0].confidence for group in groups))
        conjuncts = (match for match in rest if graph.deps[match.filler] == "conj")
        winners += [(chance, match) for match in (first, *conjuncts)]
    kept: dict[int, Match] = {}
    for chance, match in sorted(winners, key=lambda winner: -winner[0]):
        kept.setdefault(match.filler, replace(match, confidence=min(chance, ceiling)))
    return list(kept.values())
