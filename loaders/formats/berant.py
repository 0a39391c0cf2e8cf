"""The graphs of Berant and others: over ReVerb's predicates (2012), and over typed ones (2011)."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from kb.predicates import read_predicate
from kb.rulebase import Rule
from loaders.formats.items import MALFORMED, NEGATED, Item, Skip, each_line, number, rule

REVERSED = "@R@"
# By the number of pairs of types for which a rule is listed: one, two, or more.
TYPED_CONFIDENCES = (0.25, 0.35, 0.5)

_TYPED_SIDE = r"<([^\t]+?)::([^:\t]+)::([^:\t]+)>"
_TYPED_LINE = re.compile(rf"{_TYPED_SIDE}\s+(->|-R>)\s+{_TYPED_SIDE}")


def read_reverb(path: Path, encoding: str) -> Iterator[Item]:
    """A local file streams. A global one has no scores, so its rules are rated by its shape."""
    unscored = []
    for item in each_line(path, encoding, _reverb_line):
        if isinstance(item, Rule) and math.isnan(item.confidence):
            unscored.append(item)
        else:
            yield item
    distinct = {each[:3] for each in unscored if each.premise != each.hypothesis}
    leaving = Counter(premise for premise, _, _ in distinct)
    arriving = Counter(hypothesis for _, hypothesis, _ in distinct)
    for each in unscored:
        crowd = math.sqrt(leaving[each.premise] * arriving[each.hypothesis])
        yield each._replace(confidence=_crowd_confidence(crowd))


def _crowd_confidence(crowd: float) -> float:
    """The graph is closed under transitivity, so one wrong edge makes a crowd of wrong rules."""
    return 0.15 + 0.6 / (1 + (crowd / 8) ** 3)


def _reverb_line(line: str) -> list[Item]:
    cells = line.split("\t")
    score = number(cells[2]) if len(cells) == 3 else 1.0
    if len(cells) not in (2, 3) or score is None:
        return [MALFORMED]
    if score < 0:
        return [Skip("the score is below the authors' cut of 0")]
    confidence = math.nan if len(cells) == 2 else 0.4 + 0.3 * math.tanh(score)
    left, right = (cell.strip() for cell in cells[:2])
    reverse = left.endswith(REVERSED) != right.endswith(REVERSED)
    return [
        _rule(left.removesuffix(REVERSED), right.removesuffix(REVERSED), score, confidence, reverse)
    ]


def read_typed(path: Path, encoding: str) -> Iterator[Item]:
    """Lines that differ only in their types make one rule, which lists them all."""
    items = list(each_line(path, encoding, _typed_line))
    types: dict[tuple[str, str, bool], set[str]] = defaultdict(set)
    for item in items:
        if isinstance(item, Rule):
            types[item[:3]].add(item.types)
    for item in items:
        if isinstance(item, Rule):
            own = types[item[:3]]
            contrary = types.get((item.premise, item.hypothesis, not item.swapped), ())
            item = item._replace(
                score=len(own),
                confidence=_typed_confidence(len(own), len(contrary)),
                types="|".join(sorted(own)),
            )
        yield item


def _typed_confidence(type_pairs: int, in_other_order: int) -> float:
    """Rules apply without their types, so one that holds for more of them is safer."""
    general = TYPED_CONFIDENCES[:type_pairs][-1]
    return general * type_pairs / (type_pairs + in_other_order)


def _typed_line(line: str) -> list[Item]:
    if not (found := _TYPED_LINE.fullmatch(line)):
        return [MALFORMED]
    left, first, second, arrow, right, *right_types = found.groups()
    if sorted(right_types) != sorted([first, second]):
        return [Skip("the two sides have other types")]
    reverse = arrow == "-R>" if first == second else right_types[0] != first
    item = _rule(left, right, 1.0, 1.0, reverse, lemmatised=True)
    if isinstance(item, Rule) and (premise := read_predicate(left, True).template):
        by_name = {"X": first, "Y": second}
        item = item._replace(types="#".join(by_name[name] for name in premise.variables))
    return [item]


def _rule(
    left: str, right: str, score: float, confidence: float, reverse: bool, lemmatised: bool = False
) -> Item:
    premise, hypothesis = read_predicate(left, lemmatised), read_predicate(right, lemmatised)
    if premise.negated or hypothesis.negated:
        return NEGATED
    return rule(premise.template, hypothesis.template, score, confidence, reverse)
