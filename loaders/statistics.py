"""How often each template has each filler, and the weights that follow from that."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kb.text.arrays import load_arrays, save_arrays
from loaders.occurrences import pack, unpack

STORED_FILLERS = 10


@dataclass(frozen=True)
class Statistics:
    """`counts` has a column for each filler, and `arity` rows for each template.

    A binary template t has two rows, one for each way round that it can stand in a rule: row 2t
    holds the fillers of X, and row 2t + 1 those of Y. Where the columns are pairs of fillers, the
    rows hold (X, Y) and (Y, X), and `fillers` is empty.

    `templates` are keys in sorted order. `totals` are their occurrences, with rare fillers too.
    """

    templates: list[str]
    fillers: list[str]
    counts: csr_array
    totals: np.ndarray
    arity: int

    @cached_property
    def weights(self) -> csr_array:
        """Pointwise mutual information, log(P(filler | template) / P(filler)), where positive."""
        counts, totals = self.counts, np.repeat(self.totals, self.arity)
        given_template = counts.data / np.repeat(totals, np.diff(counts.indptr))
        overall = np.bincount(counts.indices, counts.data) / max(totals.sum(), 1)
        weights = counts.astype(np.float32)
        weights.data[:] = np.log(given_template / overall[counts.indices]).clip(min=0)
        weights.eliminate_zeros()
        return weights

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each key's place in `templates`."""
        return {key: number for number, key in enumerate(self.templates)}

    def without_rare_fillers(self) -> "Statistics":
        """Rare fillers have the highest PMI, but are mostly the names in one story.

        The threshold is 1 for a few pages, and about 50 for 40 million words.
        """
        least = np.sqrt(self.totals.sum()) / 90
        kept = np.flatnonzero(self.counts.sum(axis=0) >= least)
        fillers = [self.fillers[column] for column in kept.tolist()]
        return replace(self, fillers=fillers, counts=self.counts[:, kept])

    def strongest_fillers(self, most: int = STORED_FILLERS) -> dict[str, Any]:
        """The columns of `RuleBase.fillers`. PMI alone favours rare words, so counts weigh in."""
        import pyarrow as pa

        weights = self.weights
        counts = self.counts.multiply(weights.astype(bool)).data
        rows = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
        best = best_in_groups(rows, counts * weights.data, most)
        return {
            "template": rows[best] // self.arity,
            "variable": pa.array(["X", "Y"]).take(rows[best] % self.arity),
            "argument": pa.array(self.fillers, pa.string()).take(weights.indices[best]),
            "count": counts[best],
            "pmi": weights.data[best],
        }

    def template_counts(self) -> dict[str, Any]:
        """The columns of `RuleBase.counts`."""
        return {"template": np.arange(len(self.templates)), "count": self.totals}

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self.counts, name) for name in ("data", "indices", "indptr")}
        texts = {n: pack(map(str.encode, getattr(self, n))) for n in ("templates", "fillers")}
        sizes = np.array([self.arity, *self.counts.shape])
        save_arrays(path, {**arrays, **texts, "totals": self.totals, "sizes": sizes})

    @classmethod
    def load(cls, path: Path) -> "Statistics":
        arrays = load_arrays(path)
        arity, *shape = arrays["sizes"].tolist()
        parts = tuple(arrays[name] for name in ("data", "indices", "indptr"))
        counts = csr_array(parts, tuple(shape), copy=True)
        templates, fillers = unpack(arrays["templates"]), unpack(arrays["fillers"])
        return cls(templates, fillers, counts, arrays["totals"], arity)


def ranks_in_groups(groups: np.ndarray) -> np.ndarray:
    """[0, 1, 0, 1, 2] for the sorted groups [4, 4, 7, 7, 7]."""
    sizes = np.bincount(groups)
    return np.arange(len(groups)) - (np.cumsum(sizes) - sizes)[groups]


def best_in_groups(groups: np.ndarray, scores: np.ndarray, most: int) -> np.ndarray:
    """The places of each group's highest scores, by group and then best first, ties in order."""
    order = np.lexsort((-scores, groups))
    return order[ranks_in_groups(groups[order]) < most]
