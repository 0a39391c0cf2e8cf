"""An event's rules as people judge them, each credited with the events that it found."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from kb.errors import TemplateError
from kb.grammar import FUNCTION_WORDS
from kb.templates import Template, read_rule, read_template

if TYPE_CHECKING:
    from kb.expansion import Expansion
    from kb.extraction import Argument, Event
    from kb.verdicts import Verdict

_FILLER_SAMPLE = 300
_EXAMPLE_SAMPLE = 8
_WORD = re.compile(r"[\w&'’-]+|\S")


class Claim(NamedTuple):
    """A rule in the seed's own variables, as `kb accept` and `kb reject` take it."""

    premise: str
    hypothesis: str


@dataclass(frozen=True)
class Line:
    """`kind` is "seed", "rule", or "noun" for the step from a verb's event noun to the verb."""

    claim: Claim
    kind: str
    roles: tuple[str, ...]
    chain: tuple[str, ...]
    confidence: float
    accepted: bool | None = None
    matches: int = 0


class _Credited(NamedTuple):
    event: "Event"
    claims: list[tuple[Claim, ...]]
    """Those of each argument."""


class Tally:
    """Events are kept by their place, a number, so that those of one sentence can be replaced."""

    def __init__(self, seeds: Sequence[Template]) -> None:
        self.seeds = seeds
        self.roles = list(dict.fromkeys(name for seed in seeds for name in seed.variables))
        self.total = 0
        self._found: dict[int, list[_Credited]] = {}
        self._places: dict[Claim, dict[int, None]] = defaultdict(dict)
        self._counts = Counter[Claim]()
        self._nouns: dict[Claim, Line] = {}
        self.set_rules([[] for _ in seeds])

    def set_rules(
        self, expansions: Sequence[Iterable["Expansion"]], verdicts: Sequence["Verdict"] = ()
    ) -> None:
        """Take the rows of each seed. Events that are already here keep their credit."""
        self._accepted = {read_rule(v.premise, v.hypothesis) for v in verdicts if v.accepted}
        self._listed: dict[Claim, Line] = {}
        self._by_key: dict[tuple[str, str], list[Line]] = defaultdict(list)
        for seed, rows in zip(self.seeds, expansions, strict=True):
            goals = {frozenset(each.variables): each.text for each in (seed, *seed.projections())}
            for row in rows:
                claim = Claim(row.template, goals[frozenset(row.roles)])
                kind = "rule" if row.depth else "seed"
                line = Line(claim, kind, row.roles, tuple(row.chain), row.confidence)
                self._listed[claim] = line = self._with_verdict(line)
                for role in row.roles:
                    self._by_key[role, row.key].append(line)
        self._rejected = dict(self._rejections([v for v in verdicts if not v.accepted]))

    def put(self, place: int, events: Iterable["Event"]) -> None:
        """Make these the events of a place."""
        old = self._found.get(place, [])
        new = [_Credited(event, [*map(self._credit, event.arguments)]) for event in events]
        before, after = _claims(old), _claims(new)
        self._counts.subtract(before)
        self._counts.update(after)
        self.total += len(new) - len(old)
        for claim in before.keys() - after.keys():
            del self._places[claim][place]
        for claim in after:
            self._places[claim][place] = None
        if new:
            self._found[place] = new
        elif old:
            del self._found[place]

    def places(self, claim: Claim | None = None) -> Iterable[int]:
        """Where a rule has events, or where any has, in the order that they were found."""
        return self._found if claim is None else self._places.get(claim, ())

    def at(self, place: int) -> list["Event"]:
        return [each.event for each in self._found[place]]

    def events(self, claim: Claim | None = None) -> Iterator["Event"]:
        return (each.event for each in self._credited(claim))

    def example(self, claim: Claim) -> "Event":
        """Of a rule's first events, the one that fits best on a line."""
        return min(islice(self.events(claim), _EXAMPLE_SAMPLE), key=_clutter)

    def withdrawn(self) -> set[int]:
        """The places with an event from a rule that is rejected or no longer listed."""
        gone = self._places.keys() - self._listed.keys() - self._nouns.keys()
        return {place for claim in gone | self._rejected.keys() for place in self.places(claim)}

    def lines(self) -> list[Line]:
        """The rules with the most matches first, and the rejected ones last."""
        nouns = {claim: line for claim, line in self._nouns.items() if self._counts[claim]}
        lines = (nouns | self._listed | self._rejected).values()
        counted = [replace(line, matches=self._counts[line.claim]) for line in lines]
        return sorted(counted, key=lambda line: (line.accepted is False, -line.matches))

    def fillers(self, claim: Claim | None = None) -> Mapping[str, list[str]]:
        """For each role, the commonest fillers in the first events that a rule found."""
        counts: dict[str, Counter[str]] = {role: Counter() for role in self.roles}
        for event, claims in islice(self._credited(claim), _FILLER_SAMPLE):
            for argument, own in zip(event.arguments, claims, strict=True):
                if claim is None or claim in own:
                    counts[argument.role][_in_short(argument)] += 1
        return {
            role: [text for text, _ in own.most_common() if text.lower() not in FUNCTION_WORDS]
            for role, own in counts.items()
        }

    def _credited(self, claim: Claim | None) -> Iterator[_Credited]:
        for place in self.places(claim):
            for each in self._found[place]:
                if claim is None or any(claim in own for own in each.claims):
                    yield each

    def _credit(self, argument: "Argument") -> tuple[Claim, ...]:
        """The first template of the chain that is listed, and the event noun before it."""
        for step, key in enumerate(() if argument.borrowed else argument.chain):
            if lines := self._by_key.get((argument.role, key)):
                line = next(
                    (each for each in lines if each.chain == argument.chain[step:]), lines[0]
                )
                return (line.claim, *(self._noun_step(argument, line) if step == 1 else ()))
        return ()

    def _noun_step(self, argument: "Argument", verb: Line) -> tuple[Claim, ...]:
        role = (argument.role,)
        try:
            premise = read_template(argument.chain[0]).renamed(role).text
        except TemplateError:  # a step that is no template, and so takes no verdict
            return ()
        claim = Claim(premise, read_template(verb.claim.premise).project(role).text)
        self._nouns[claim] = Line(claim, "noun", role, argument.chain, argument.confidence)
        return (claim,)

    def _with_verdict(self, line: Line) -> Line:
        judged = self._accepted and line.kind != "seed" and read_rule(*line.claim) in self._accepted
        return replace(line, accepted=True) if judged else line

    def _rejections(self, verdicts: Sequence["Verdict"]) -> Iterator[tuple[Claim, Line]]:
        """The rejected rules into any listed template, which the expansion itself leaves out."""
        into = defaultdict(list)
        for verdict in verdicts:
            into[read_template(verdict.hypothesis).key].append(verdict)
        predicates = {read_template(key).predicate for key in into}
        for line in self._listed.values():
            if read_template(line.chain[0]).predicate not in predicates:
                continue
            for goal in read_template(line.claim.premise).projections():
                for verdict in into.get(goal.key, ()):
                    key, _, swapped = read_rule(verdict.premise, verdict.hypothesis)
                    roles = goal.variables[::-1] if swapped else goal.variables
                    claim = Claim(read_template(key).renamed(roles).text, goal.text)
                    yield claim, Line(claim, "rule", roles, (key, goal.key), 0.0, accepted=False)


def _claims(found: list[_Credited]) -> Counter[Claim]:
    """How many of the events each rule had a part in."""
    return Counter(claim for each in found for claim in set().union(*each.claims))


def _clutter(event: "Event") -> float:
    """Low for an event that fills many roles in few characters."""
    spans = [(each.start, each.end) for each in event.arguments]
    starts, ends = zip((event.trigger.start, event.trigger.end), *spans, strict=True)
    return (max(ends) - min(starts)) / len({each.role for each in event.arguments}) ** 2


def _in_short(argument: "Argument") -> str:
    """A short phrase whole, and of a long one the head word."""
    words = (argument.resolved or argument.text).split()
    head = _WORD.match(argument.text, argument.head - argument.start)
    return " ".join(words) if len(words) <= 3 or argument.resolved or not head else head[0]
