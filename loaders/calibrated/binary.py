"""Binary templates: as evidence for their projections' rules, and as rules of their own."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from loaders import measures
from loaders.calibrated.sparse import largest_per_cell, padded
from loaders.calibrated.universe import Universe
from loaders.kernel import Scored, best_premises

_NEAREST = 20


class BinaryUniverse:
    """Row 2t of each array is the X of template t, and row 2t + 1 its Y."""

    def __init__(self, unary: Universe, more: Iterable[str] = ()) -> None:
        self.unary, counts = unary, unary.counts
        self.statistics = counts.binary
        self.keys = list(dict.fromkeys([*self.statistics.templates, *more]))
        rows = 2 * len(self.keys)
        self.totals = np.pad(self.statistics.totals, (0, rows // 2 - len(self.statistics.totals)))
        self.weights = padded(self.statistics.weights, rows)
        self.pair_weights = padded(counts.pairs.weights, rows)
        self.projections = np.array(
            [
                unary.numbers.get(shape, -1) if shape else -1
                for shapes in unary.read_shapes(self.keys)
                for shape in shapes or (None, None)
            ],
            np.int64,
        )
        """The unary template of each row, or -1."""

    @cached_property
    def nearest(self) -> dict[str, Scored]:
        """The best rules of DIRT, by fillers and by pairs of them."""
        counts = self.unary.counts
        options: dict[str, Any] = {"arity": 2, "jobs": counts.jobs, "scheduler": counts.scheduler}
        return {
            "dirt": best_premises(self.weights, measures.lin, _NEAREST, slots=2, **options),
            "pairs": best_premises(self.pair_weights, measures.lin, _NEAREST, **options),
        }

    def sides(self, rules: Scored) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the premises and of the hypotheses, as two lines: one for each variable."""
        premises, hypotheses = 2 * rules.premise + rules.swapped, 2 * rules.hypothesis
        return np.stack([premises, premises ^ 1]), np.stack([hypotheses, hypotheses + 1])

    @cached_property
    def derived(self) -> dict[str, csr_array]:
        """For each unary hypothesis and premise, the best binary rule that has them as parts."""
        matrices = {}
        for name, rules in self.nearest.items():
            premises, hypotheses = (self.projections[rows].ravel() for rows in self.sides(rules))
            known = (premises >= 0) & (hypotheses >= 0)
            scores, shape = np.tile(rules.score, 2)[known], (self.unary.size,) * 2
            matrices[name] = largest_per_cell(hypotheses[known], premises[known], scores, shape)
        return matrices
