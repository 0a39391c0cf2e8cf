"""The best premises of every hypothesis under a measure, without the matrix of all pairs.

For one hypothesis at a time, its fillers lead to every template that shares one, and the two sums
of an `Overlap` gather in arrays that stay in the cache. One vectorised sweep turns them into
scores, and the best are picked from the few stretches that can hold them.
"""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, NamedTuple

import numba
import numpy as np
from scipy.sparse import csr_array

from kb.progress import progress
from kb.workers import count_jobs, map_shards
from loaders.measures import Measure, Overlap

HYPOTHESES_IN_A_TASK = 1000
_STRETCH = 128

_compiled: Any = functools.partial(numba.njit, nogil=True, error_model="numpy")


class Scored(NamedTuple):
    """Pairs of templates by their numbers. `swapped` says that X and Y change places."""

    premise: np.ndarray
    hypothesis: np.ndarray
    swapped: np.ndarray
    score: np.ndarray

    def take(self, chosen: np.ndarray) -> "Scored":
        return Scored(*(column[chosen] for column in self))


def concatenate(parts: Sequence[Scored]) -> Scored:
    return Scored(*map(np.concatenate, zip(*parts, strict=True)))


def best_premises(
    weights: csr_array,
    measure: Measure,
    top: int,
    *,
    arity: int = 1,
    slots: int = 1,
    hypotheses: Sequence[int] | np.ndarray | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Scored:
    """The `top` premises of each hypothesis, or of those chosen, best first and ties in order.

    `weights` are positive, in rows as `Statistics` has them. With two `slots`, a binary rule's
    score is the geometric mean of its variables' scores; with one, only its first row counts.
    """
    every = np.arange(weights.shape[0] // arity)
    chosen = every if hypotheses is None else every[np.asarray(hypotheses, np.int64)]
    tasks = np.array_split(chosen, len(chosen) // HYPOTHESES_IN_A_TASK + 1)
    search = _Search(weights, measure, top, arity, slots)
    done = map_shards(search, tasks, jobs, scheduler) if scheduler else _map(search, tasks, jobs)
    parts = []
    with closing(done), progress("Scoring", len(chosen)) as advance:
        for task, part in zip(tasks, done, strict=True):
            parts.append(part)
            advance(len(task))
    return concatenate(parts)


def overlaps(weights: csr_array, premises: np.ndarray, hypotheses: np.ndarray) -> Overlap:
    """The overlap of given pairs of rows. A row with no weights has totals of 0.

    For binary templates p and h, rows (2p + swapped, 2h) are one slot and the other is
    (2p + 1 - swapped, 2h + 1).
    """
    premises, hypotheses = np.asarray(premises, np.int64), np.asarray(hypotheses, np.int64)
    # A pair costs only its shorter row, when pairs with the same longer row stand together.
    lengths = np.diff(weights.indptr)
    turned = lengths[premises] > lengths[hypotheses]
    short, long = np.where(turned, (hypotheses, premises), (premises, hypotheses))
    order = np.argsort(long, kind="stable")
    sums = np.empty((2, len(order)))
    sums[:, order] = _pair_sums(_arrays(weights), weights.shape[1], short[order], long[order])
    totals = weights.sum(axis=1, dtype=np.float64)
    left, right = np.where(turned, sums[::-1], sums)
    return Overlap(left, right, totals[premises], totals[hypotheses])


def _map(search: "_Search", tasks: list[np.ndarray], jobs: int | None) -> Any:
    """Compiled code lets go of the interpreter's lock, so threads can share one matrix."""
    threads = ThreadPoolExecutor(count_jobs(jobs))
    try:
        yield from threads.map(search, tasks)
    finally:
        threads.shutdown(cancel_futures=True)


def _arrays(matrix: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Unsigned indexes spare compiled code its test for negative ones."""
    bounds, columns = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
    return bounds, columns, matrix.data.astype(np.float32, copy=False)


class _Search:
    def __init__(self, weights: csr_array, measure: Measure, top: int, arity: int, slots: int):
        self.measure, self.arity, self.slots = measure, arity, slots
        self.top = min(top, weights.shape[0])
        self.totals = weights.sum(axis=1, dtype=np.float64).astype(np.float32)
        self.by_template, self.by_filler = _arrays(weights), _arrays(weights.T.tocsr())

    def __call__(self, hypotheses: np.ndarray) -> Scored:
        sweep, size = _sweep(self.measure), len(self.totals)
        shared = np.zeros(size, np.float32), np.zeros(size, np.float32)
        scores = tuple(np.zeros((self.slots, size), np.float32))
        premises = np.zeros((len(hypotheses), self.top), np.int32)
        best = np.zeros((len(hypotheses), self.top), np.float32)
        for place, first in enumerate((hypotheses * self.arity).tolist()):
            for row, own in enumerate(scores, first):
                _gather(self.by_template, self.by_filler, row, *shared)
                sweep(*shared, self.totals, self.totals[row], own)
            if self.slots == 2:
                _combine_slots(*scores)
            scores[0][first] = 0
            _keep_best(scores[0], premises[place], best[place])
        found = best > 0
        rows, owners = premises[found], np.repeat(hypotheses.astype(np.int32), found.sum(axis=1))
        # Rounding can carry a sum of all a row's weights past their total.
        return Scored(rows // self.arity, owners, rows % self.arity == 1, best[found].clip(max=1))


@_compiled(cache=True)
def _gather(
    by_template: Any,
    by_filler: Any,
    row: int,
    premise_shared: np.ndarray,
    hypothesis_shared: np.ndarray,
) -> None:
    """Add up, for every row, the weights that it and this row have on their common fillers."""
    bounds, fillers, own_weights = by_template
    filler_bounds, premises, weights = by_filler
    for cell in range(bounds[row], bounds[row + 1]):
        filler, own = fillers[cell], own_weights[cell]
        for other in range(filler_bounds[filler], filler_bounds[filler + 1]):
            premise = premises[other]
            premise_shared[premise] += weights[other]
            hypothesis_shared[premise] += own


@functools.cache
def _sweep(measure: Measure) -> Callable[..., None]:
    """Compile a loop that scores every premise, and clears the sums for the next hypothesis."""
    compiled = _compiled(measure)

    @_compiled
    def sweep(premise_shared: Any, hypothesis_shared: Any, totals: Any, own: Any, out: Any) -> None:
        for row in range(len(out)):
            score = compiled(Overlap(premise_shared[row], hypothesis_shared[row], totals[row], own))
            out[row] = score if premise_shared[row] > 0 else 0
            premise_shared[row] = hypothesis_shared[row] = 0

    return sweep


@_compiled(cache=True)
def _combine_slots(for_x: np.ndarray, for_y: np.ndarray) -> None:
    """A premise whose one row answers to X has its other row answer to Y."""
    for template in range(len(for_x) // 2):
        x, y = 2 * template, 2 * template + 1
        for_x[x], for_x[y] = np.sqrt(for_x[x] * for_y[y]), np.sqrt(for_x[y] * for_y[x])


def _keep_best(scores: np.ndarray, rows: np.ndarray, best: np.ndarray) -> None:
    """Put the highest scores in `best`, which starts as zeros, and their places in `rows`.

    None of the best K is below the Kth highest peak, so only about K stretches are searched.
    """
    # Positive floats sort as their bits do, and the maximum of integers is vectorised.
    peaks = _peaks(scores.view(np.int32)).view(np.float32)
    least = np.partition(peaks, -len(best))[-len(best)] if len(peaks) > len(best) else np.float32(0)
    _insert(scores, peaks, least, rows, best)


@_compiled(cache=True)
def _peaks(values: np.ndarray) -> np.ndarray:
    peaks = np.empty(-(-len(values) // _STRETCH), values.dtype)
    for number in range(len(peaks)):
        stretch, peak = values[number * _STRETCH : (number + 1) * _STRETCH], np.int32(0)
        for offset in range(len(stretch)):
            peak = max(peak, stretch[offset])
        peaks[number] = peak
    return peaks


@_compiled(cache=True)
def _insert(scores: Any, peaks: Any, least: float, rows: np.ndarray, best: np.ndarray) -> None:
    for number, peak in enumerate(peaks):
        if peak < least or peak <= best[-1]:
            continue
        start = number * _STRETCH
        for offset, score in enumerate(scores[start : start + _STRETCH]):
            if score >= least and score > best[-1]:
                place = len(best) - 1
                while place and best[place - 1] < score:
                    best[place], rows[place] = best[place - 1], rows[place - 1]
                    place -= 1
                best[place], rows[place] = score, start + offset


@_compiled(cache=True)
def _pair_sums(by_template: Any, width: int, premises: np.ndarray, hypotheses: np.ndarray) -> Any:
    bounds, fillers, weights = by_template
    premise_shared, hypothesis_shared = np.zeros(len(premises)), np.zeros(len(premises))
    spread, start, end = np.zeros(width, np.float32), 0, 0
    for pair, row in enumerate(hypotheses):
        if pair == 0 or row != hypotheses[pair - 1]:
            for cell in range(start, end):
                spread[fillers[cell]] = 0
            start, end = bounds[row], bounds[row + 1]
            for cell in range(start, end):
                spread[fillers[cell]] = weights[cell]
        left = right = 0.0
        for cell in range(bounds[premises[pair]], bounds[premises[pair] + 1]):
            own = spread[fillers[cell]]
            left += weights[cell] * (own > 0)
            right += own
        premise_shared[pair], hypothesis_shared[pair] = left, right
    return premise_shared, hypothesis_shared
