"""What the other rules of a base say about a rule: its converse, its projections, its chains."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from kb.rulebase import Rule, RuleBase
from kb.settings import Settings
from kb.store.chains import Pair
from loaders.calibrated.shapes import Shape, shapes_of
from loaders.calibrated.sparse import cells

ENDS = ("premise", "hypothesis", "swapped")
# A sum of such high powers is close to its largest term.
_POWER = 200


def confidences_of(base: RuleBase) -> np.ndarray:
    return base.rules["confidence"].to_numpy()


def with_confidences(base: RuleBase, confidences: np.ndarray, least: float = 0) -> RuleBase:
    rules = {name: base.rules[name] for name in ENDS}
    rules |= dict.fromkeys(("score", "confidence"), confidences)
    return replace(base, rules=pa.table(rules).filter(confidences >= least))


def widened(base: RuleBase, more: Iterable[Pair], confidence: float) -> RuleBase:
    """The base with more rules. One that it has keeps its own confidence, if that is higher."""
    added = RuleBase.from_rules("", "", (Rule(*rule, confidence, confidence) for rule in more))
    rules = added.rules
    for at, name in enumerate(ENDS[:2]):
        shifted = pa.array(rules[name].to_numpy() + len(base.templates), pa.int32())
        rules = rules.set_column(at, name, shifted)
    templates = base.templates + added.templates
    return replace(base, templates=templates, rules=pa.concat_tables([base.rules, rules]))


def ends_of(base: RuleBase) -> tuple[np.ndarray, np.ndarray]:
    """Premises and hypotheses. A template t is 2t, or 2t + 1 with its variables swapped."""
    premises, hypotheses, swapped = (base.rules[name].to_numpy() for name in ENDS)
    return 2 * premises.astype(np.int64) + swapped, 2 * hypotheses.astype(np.int64)


class Web:
    """A base's rules, found by their ends."""

    def __init__(self, base: RuleBase) -> None:
        self.base, self.ends = base, ends_of(base)
        self._places = self._matrix(np.arange(1, len(base) + 1))

    def places(self, rules: Iterable[Pair]) -> np.ndarray:
        """Where each rule stands in the base, or -1."""
        numbers = {key: 2 * number for number, key in enumerate(self.base.templates)}
        ends = [(numbers.get(p, -2) + swapped, numbers.get(h, -2)) for p, h, swapped in rules]
        return self.find(*np.array(ends, np.int64).reshape(-1, 2).T)

    def converses(self) -> np.ndarray:
        return self.find(*self.ends[::-1])

    def projections(self) -> list[np.ndarray]:
        """For each variable, where each binary rule's unary rule stands, or -1."""
        unary = {own[0]: 2 * number for number, own in enumerate(self._shapes) if len(own) == 1}
        pairs = (own if len(own) == 2 else (None, None) for own in self._shapes)
        parts = np.array([unary.get(shape, -1) if shape else -1 for own in pairs for shape in own])
        return [self.find(*(parts[end ^ turn] for end in self.ends)) for turn in (0, 1)]

    def simpler(self) -> np.ndarray:
        """Where each rule stands less its premise's second word, or -1."""
        numbers = {own: 2 * number for number, own in enumerate(self._shapes) if own}
        bare = (
            tuple(s._replace(link="", second="") for s in own if s.second) for own in self._shapes
        )
        premises = np.array([numbers.get(own, -2) for own in bare])[self.ends[0] // 2]
        return self.find(premises + self.ends[0] % 2, self.ends[1])

    def products(self, confidences: np.ndarray) -> csr_array:
        """Between any two templates, about the best product of two rules above the floor."""
        strong = confidences.astype(float) * (confidences >= Settings.min_confidence)
        links = self._matrix(strong).power(_POWER)
        return (links @ links).power(1 / _POWER).minimum(0.99)

    def best_products(self, confidences: np.ndarray) -> np.ndarray:
        return cells(self.products(confidences), *self.ends)

    def chain_ends(self, confidences: np.ndarray, least: float) -> list[Pair]:
        """The rules that the base lacks, and that a chain at least this strong gives."""
        found, keys = self.products(confidences).tocoo(), self.base.templates
        strong = (found.col % 2 == 0) & (found.data >= least) & (found.row != found.col)
        premises, hypotheses = found.row[strong], found.col[strong]
        lacked = self.find(premises, hypotheses) < 0
        ends = zip(premises[lacked].tolist(), hypotheses[lacked].tolist(), strict=True)
        return [(keys[p // 2], keys[h // 2], p % 2 == 1) for p, h in ends]

    def find(self, premises: np.ndarray, hypotheses: np.ndarray) -> np.ndarray:
        """As `places`, for ends that are numbered. A negative one is unknown."""
        found = cells(self._places, premises.clip(0), hypotheses.clip(0)).astype(np.int64) - 1
        return np.where((premises >= 0) & (hypotheses >= 0), found, -1)

    @cached_property
    def _shapes(self) -> list[tuple[Shape, ...]]:
        return shapes_of(self.base.templates)

    def _matrix(self, values: np.ndarray) -> csr_array:
        kept = values > 0
        ends = [np.append(end[kept], end[kept] ^ 1) for end in self.ends]
        return csr_array((np.tile(values[kept], 2), ends), (2 * len(self.base.templates),) * 2)
