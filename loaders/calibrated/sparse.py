"""Sparse matrices as tables of pairs."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array, diags_array

from loaders.statistics import best_in_groups

Key = TypeVar("Key", bound=Hashable)


def numbered(keys: Iterable[Key]) -> tuple[np.ndarray, dict[Key, int]]:
    """A number for each key, with the table that gave it."""
    numbers: dict[Key, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64), numbers


def largest_per_cell(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    order = np.argsort(-values, kind="stable")
    cells = rows[order].astype(np.int64) * shape[1] + columns[order]
    first = order[np.unique(cells, return_index=True)[1]]
    return csr_array((values[first].astype(np.float32), (rows[first], columns[first])), shape)


def membership(groups: np.ndarray, size: int) -> csr_array:
    """A row for each item, with a 1 in the column of its group. Group -1 is none."""
    items = np.flatnonzero(groups >= 0)
    return csr_array((np.ones(len(items), np.float32), (items, groups[items])), (len(groups), size))


def normalised(matrix: csr_array, totals: np.ndarray) -> csr_array:
    return (diags_array((1 / np.maximum(totals, 1e-9)).astype(np.float32)) @ matrix).tocsr()


def strongest(matrix: csr_array, most: int, least: float = 0) -> csr_array:
    """Keep each row's `most` largest cells above `least`."""
    cells = matrix.tocoo()
    above = np.flatnonzero(cells.data > least)
    kept = above[best_in_groups(cells.row[above], cells.data[above], most)]
    return csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), matrix.shape)


def cells(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The value at each (row, column)."""
    matrix.sort_indices()
    return np.asarray(matrix[rows, columns]).ravel() if len(rows) else np.zeros(0)


def dots(left: csr_array, right: csr_array, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The inner product of each pair of rows."""
    return left[rows].multiply(right[others]).sum(axis=1)


def padded(matrix: csr_array, rows: int) -> csr_array:
    """The matrix with empty rows below it."""
    bounds = np.pad(matrix.indptr, (0, rows - matrix.shape[0]), mode="edge")
    return csr_array((matrix.data, matrix.indices, bounds), (rows, matrix.shape[1]))
