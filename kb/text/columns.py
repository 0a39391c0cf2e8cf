"""Many parsed sentences as a few arrays: what the parser returns and a shard stores."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kb.text.arrays import ranges, spans_of
from kb.text.sentence import Sentence


@dataclass(frozen=True)
class Columns:
    """`words`, `tags` and `deps` index `strings`. Sentence n is tokens bounds[n] to bounds[n + 1].

    `owners` gives each sentence's text, from whose start its offsets count.
    """

    strings: Any  # indexed by an array of numbers, gives an array of strings
    words: np.ndarray
    tags: np.ndarray
    deps: np.ndarray
    heads: np.ndarray
    starts: np.ndarray
    widths: np.ndarray
    bounds: np.ndarray
    owners: np.ndarray

    def __len__(self) -> int:
        return len(self.owners)

    def sentences(self, numbers: np.ndarray, origins: np.ndarray) -> list[Sentence]:
        """These sentences, each with its offsets moved on by its origin."""
        firsts = self.bounds[numbers].astype(np.int64)
        sizes = self.bounds[numbers + 1].astype(np.int64) - firsts
        tokens = ranges(firsts, sizes)
        codes = np.concatenate([column[tokens] for column in (self.words, self.tags, self.deps)])
        words, tags, deps = self.strings[codes].reshape(3, -1).tolist()
        moved = self.starts[tokens] + np.repeat(origins.astype(np.int64), sizes)
        heads, starts = self.heads[tokens].tolist(), moved.tolist()
        ends = (moved + self.widths[tokens]).tolist()
        return [
            Sentence(words[span], tags[span], deps[span], heads[span], starts[span], ends[span])
            for span in spans_of(sizes)
        ]


def split_trees(heads: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cut a run of tokens into sentences wherever no arc passes.

    Returns the sentences' bounds, heads that count from each sentence's start, and the stray
    roots: tokens that the parser left without a head inside a tree, and that now hang on its root.
    """
    size = len(heads)
    places = np.arange(size)
    opened = np.bincount(np.minimum(places, heads), minlength=size)
    closed = np.bincount(np.maximum(places, heads), minlength=size)
    bounds = np.concatenate(([0], np.flatnonzero(np.cumsum(opened - closed) == 0) + 1))
    firsts = np.repeat(bounds[:-1], np.diff(bounds))

    roots = bounds[:-1]
    while not np.array_equal(heads[roots], roots):
        roots = heads[roots]
    roots = np.repeat(roots, np.diff(bounds))
    strays = (heads == places) & (roots != places)
    return bounds, np.where(strays, roots, heads) - firsts, strays
