"""Matrix products in which a row's result never depends on the other rows.

BLAS rounds a row differently in matrices of different shapes, and some of its kernels also at
different places in one matrix. That would tip a near tie now and then, and a paragraph's parse
would depend on its batch.
"""

import functools
from collections.abc import Callable

import numpy as np

# Takes a stack of equal blocks, and the weights with a row for each input.
Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]
WIDE_VECTOR = 16


def _by_rows(blocks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return blocks @ weights


def _by_columns(blocks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (weights.T @ blocks.mT).mT


@functools.cache
def _steady_kernel(block: int, inputs: int, outputs: int) -> tuple[Kernel, int]:
    """The fastest kernel and block height with which equal rows get equal results here."""
    chance = np.random.default_rng(0)
    row = chance.standard_normal(inputs, np.float32)
    weights = chance.standard_normal((inputs, outputs), np.float32)
    for kernel, height in ((_by_rows, block), (_by_columns, WIDE_VECTOR)):
        results = kernel(np.tile(row, (1, height, 1)), weights)[0]
        if (results == results[0]).all():
            return kernel, height
    return _by_rows, 1


def product(rows: np.ndarray, weights: np.ndarray, block: int) -> np.ndarray:
    """`rows @ weights`, in blocks of one shape: of `block` rows, where that is steady."""
    kernel, height = _steady_kernel(block, *weights.shape)
    count, inputs = rows.shape
    if missing := -count % height:
        rows = np.concatenate((rows, np.zeros((missing, inputs), np.float32)))
    return kernel(rows.reshape(-1, height, inputs), weights).reshape(len(rows), -1)[:count]
