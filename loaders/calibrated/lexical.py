"""What WordNet and FrameNet say, from the two tables that ship with the package."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array

from loaders.calibrated.sparse import largest_per_cell, normalised, numbered

WORDS_FILE = Path(__file__).parents[1] / "data" / "word_relations.parquet"
FRAMES_FILE = WORDS_FILE.with_name("frame_elements.parquet")
RELATIONS = ("synonym", "hypernym", "entails", "causes", "similar", "derivation", "antonym")


@cache
def word_table() -> pa.Table:
    """word, other (each as "buy/v"), relation, and strength in hundredths."""
    return pq.read_table(WORDS_FILE)


@cache
def frame_table() -> pa.Table:
    """template (unary), frame, element, and count."""
    return pq.read_table(FRAMES_FILE)


def word_matrices(words: Mapping[str, int]) -> dict[str, csr_array]:
    """For each relation, its strength from each word to each other one."""
    table = word_table()
    rows, columns = (_numbers(table[name], words) for name in ("word", "other"))
    kinds = _numbers(table["relation"], {name: at for at, name in enumerate(RELATIONS)})
    strengths = table["strength"].to_numpy().astype(np.float32) / 100
    matrices = {}
    for kind, name in enumerate(RELATIONS):
        chosen = (kinds == kind) & (rows >= 0) & (columns >= 0)
        matrices[name] = largest_per_cell(
            rows[chosen], columns[chosen], strengths[chosen], (len(words), len(words))
        )
    return matrices


def frame_counts(rows: Mapping[str, int], size: int, by_element: bool) -> csr_array:
    """How often the templates of each row evoke each frame, or fill each element of one."""
    table = frame_table()
    names = [table["frame"].to_pylist(), table["element"].to_pylist()]
    columns, distinct = numbered(zip(*names, strict=True) if by_element else names[0])
    own = _numbers(table["template"], rows)
    known = own >= 0
    counts = table["count"].to_numpy().astype(np.float32)
    return csr_array((counts[known], (own[known], columns[known])), (size, len(distinct)))


def frame_weights(counts: csr_array) -> tuple[csr_array, csr_array]:
    """A premise is as likely to be used in each frame as it was in FrameNet's examples.

    A seed means its usual frames, so a hypothesis counts them all nearly in full.
    """
    as_hypothesis = normalised(counts, counts.max(axis=1).toarray().ravel()).sqrt()
    return normalised(counts, counts.sum(axis=1)), as_hypothesis


def _numbers(column: pa.ChunkedArray, numbers: Mapping[str, int]) -> np.ndarray:
    return np.array([numbers.get(text, -1) for text in column.to_pylist()], np.int64)
