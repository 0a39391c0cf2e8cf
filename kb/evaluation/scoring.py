"""Extracted arguments against labelled ones: the scores, and the errors behind them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from kb import grammar
from kb.canonical import SentenceGraph, canonical_graph
from kb.canonical.paths import path_template, unary_paths
from kb.evaluation.gold import GoldDocument, Label, Span
from kb.extraction import Argument, Event
from kb.templates import Template
from kb.text.parsed import ParsedDocument
from kb.text.sentence import Sentence

MICRO, MACRO = "micro", "macro"
Row = dict[str, Any]

_VAGUE_VERBS = grammar.words("be have do make take give get put go come")


@dataclass(frozen=True)
class Score:
    """Of `found` heads, `right` lie in a labelled span. Of `gold` spans, `caught` hold one."""

    event: str
    precision: float
    recall: float
    f1: float
    found: int
    right: int
    gold: int
    caught: int

    @classmethod
    def of(cls, event: str, found: int, right: int, gold: int, caught: int) -> "Score":
        precision, recall = right / (found or 1), caught / (gold or 1)
        f1 = 2 * precision * recall / (precision + recall) if right else 0.0
        return cls(event, precision, recall, f1, found, right, gold, caught)


class Evaluation:
    """One setting's events, judged. `base` and `top` say which setting it was.

    The id of a parsed document, and so the `doc` of an event, is its place in `gold`.
    """

    def __init__(
        self,
        base: str,
        top: int,
        gold: Sequence[GoldDocument],
        parsed: Sequence[ParsedDocument],
        events: Iterable[Event],
    ) -> None:
        self.base, self.top, self._gold, self._parsed = base, top, gold, parsed
        heads: dict[tuple[str, str, str, int], tuple[Event, Argument]] = {}
        for event in events:
            for argument in event.arguments:
                key = (event.doc, event.event, argument.role, argument.head)
                if key not in heads or argument.confidence > heads[key][1].confidence:
                    heads[key] = event, argument
        self._judged: list[tuple[Event, Argument, bool]] = []
        self._caught: set[tuple[int, Label]] = set()
        for event, argument in heads.values():
            holding = [
                (int(event.doc), label)
                for label in gold[int(event.doc)].labels
                if label.start <= argument.head < label.end
                and (label.event, label.role) == (event.event, argument.role)
            ]
            self._judged.append((event, argument, bool(holding)))
            self._caught.update(holding)

        tallies = (
            Counter(event.event for event, _, _ in self._judged),
            Counter(event.event for event, _, right in self._judged if right),
            Counter(label.event for document in gold for label in document.labels),
            Counter(label.event for _, label in self._caught),
        )
        names = sorted(tallies[0].keys() | tallies[2].keys())
        self.by_event = {name: Score.of(name, *(own[name] for own in tallies)) for name in names}
        totals = [own.total() for own in tallies]
        self.micro = Score.of(MICRO, *totals)
        # An event with no labels has no recall, so it counts against micro precision only.
        labelled = [(s.precision, s.recall, s.f1) for s in self.by_event.values() if s.gold]
        precision, recall, f1 = map(fmean, zip(*labelled, strict=True))
        self.macro = Score(MACRO, precision, recall, f1, *totals)

    def __repr__(self) -> str:
        return f"<Evaluation of {self.base} at K = {self.top}: micro F1 {self.micro.f1:.3f}>"

    def scores(self, by_event: bool = True) -> list[Row]:
        chosen = [self.micro, self.macro, *(self.by_event.values() if by_event else ())]
        return self._rows(map(asdict, chosen))

    def false_positives(self) -> list[Row]:
        """The chains that gave wrong arguments, worst first, each with one example."""
        wrong, right = defaultdict(list), Counter[Any]()
        for event, argument, is_right in self._judged:
            rule = (event.event, argument.role, argument.chain)
            if is_right:
                right[rule] += 1
            else:
                wrong[rule].append((event, argument))
        return self._rows(
            {
                "event": event.event,
                "role": argument.role,
                "chain": list(argument.chain),
                "wrong": len(wrong[rule]),
                "right": right[rule],
                "doc": self._gold[int(event.doc)].id,
                "argument": argument.text,
                "sentence": event.sentence,
            }
            for rule in sorted(wrong, key=lambda rule: (-len(wrong[rule]), rule))
            for event, argument in wrong[rule][:1]
        )

    def misses(self) -> list[Row]:
        """The labelled arguments that were not found, each with a template that would find it."""
        return self._rows(self._misses())

    def _misses(self) -> Iterator[Row]:
        sentences: dict[int, list[Sentence]] = defaultdict(list)
        for part in self._parsed:
            sentences[int(part.id)] += part.sentences
        for number, document in enumerate(self._gold):
            for label, trigger in document.labels.items():
                if (number, label) in self._caught:
                    continue
                own = [s for s in sentences[number] if _touches(s, label)]
                start, end = (own[0].starts[0], own[-1].ends[-1]) if own else label[2:]
                ways = [way for s in own for way in _ways(canonical_graph(s), label, trigger)]
                best = min(ways, key=lambda way: way[0], default=None)
                yield {
                    "event": label.event,
                    "role": label.role,
                    "template": best and best[1].renamed([label.role]).text,
                    "trigger": trigger and document.text[slice(*trigger)],
                    "doc": document.id,
                    "argument": document.text[label.start : label.end],
                    "sentence": document.text[start:end],
                }

    def _rows(self, rows: Iterable[Row]) -> list[Row]:
        return [{"base": self.base, "top": self.top, **row} for row in rows]


def _touches(sentence: Sentence, label: Label) -> bool:
    return sentence.starts[0] < label.end and label.start < sentence.ends[-1]


def _ways(
    graph: SentenceGraph, label: Label, trigger: Span | None
) -> Iterator[tuple[Any, Template]]:
    """The templates that a word of the argument fills, each after what makes one the best.

    That is to hold the trigger, to have no word of the argument, to mean something, to be short.
    """
    starts = graph.sentence.starts
    inside = {token for token, start in enumerate(starts) if label.start <= start < label.end}
    start, end = trigger or (0, 0)
    words = {
        w.partition("_")[0] for w, at in zip(graph.lemmas, starts, strict=True) if start <= at < end
    }
    for path, predicate, (filler,) in unary_paths(graph):
        if filler in inside and (template := path_template(path)):
            elsewhere, depth = words.isdisjoint(template.lemmas), len([*graph.ancestors(filler)])
            vague = template.lemmas <= _VAGUE_VERBS
            yield (elsewhere, predicate in inside, vague, len(template.lemmas), depth), template
