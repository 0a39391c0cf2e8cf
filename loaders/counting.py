"""Count the templates and fillers of a corpus, exactly and in bounded memory.

Each shard's occurrences go to a file. They are merged in passes over those files, each of which
takes one share of the keys, and whatever is too rare is pruned as soon as its total is known.
"""

import logging
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from kb.canonical import CANONICAL_VERSION
from kb.canonical.paths import path_template
from kb.progress import progress
from kb.text.corpus import Corpus
from kb.text.documents import File, Input, find_sources
from kb.text.index import lexicon_version
from kb.text.parsing import parse
from kb.text.reading import Reading
from kb.workers import map_shards
from loaders.occurrences import (
    BINARY,
    FILLER,
    UNARY,
    Occurrences,
    places,
    texts_of,
    write_occurrences,
)
from loaders.statistics import Statistics

COUNTS_VERSION = 1
# Past these sizes, the threshold rises until what is left fits.
MOST_TEMPLATES = 200_000
MOST_FILLERS = 2_000_000
MOST_CELLS = 25_000_000
KEYS_IN_A_PASS = 30_000_000

_ARITY = {UNARY: 1, BINARY: 2}
_PATHS_IN_A_TASK = 20_000
# An odd multiplier, to make one hash of two.
_MIX = np.uint64(0x9E3779B97F4A7C15)

logger = logging.getLogger(__name__)


def least_count(occurrences: int) -> int:
    """How often a template must occur: once in a few pages, ten times in 40 million words."""
    return max(1, math.ceil((occurrences / 2500) ** 0.25))


class _Rows(NamedTuple):
    """The frequent paths by sorted hash, each with the row of its first variable, or -1."""

    hashes: np.ndarray
    rows: np.ndarray
    templates: list[str]
    totals: np.ndarray

    def of(self, shard: Occurrences, kind: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The columns of a shard's occurrences of frequent templates, with rows for paths."""
        paths, second, third = shard.columns(kind)
        rows = np.append(self.rows, -1)[places(self.hashes, shard.hashes(kind))][paths]
        return rows[rows >= 0], second[rows >= 0], third[rows >= 0]


class Counts:
    """The statistics of some corpora. Each is made when first used, and kept with a lone corpus."""

    def __init__(
        self,
        corpora: Sequence[Corpus],
        min_count: int | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.corpora, self.jobs, self.scheduler = corpora, jobs, scheduler
        version = (COUNTS_VERSION, CANONICAL_VERSION, lexicon_version())
        self._folders = [corpus.derived("counts", version) for corpus in corpora]
        self._files = self._enumerate()
        self._sizes = {
            kind: sum(shard.columns(kind).shape[1] for shard in self._shards()) for kind in _ARITY
        }
        self.min_count = min_count or least_count(self._sizes[UNARY])
        self._found_rows: dict[str, _Rows] = {}

    @cached_property
    def unary(self) -> Statistics:
        return self._kept("unary", UNARY, paired=False)

    @cached_property
    def binary(self) -> Statistics:
        """Binary templates, with the fillers of each slot apart."""
        return self._kept("binary", BINARY, paired=False)

    @cached_property
    def pairs(self) -> Statistics:
        """The templates of `binary`, with pairs of fillers as their features."""
        return self._kept("pairs", BINARY, paired=True)

    @cached_property
    def anchors(self) -> csr_array:
        """A row for each template of `unary`, with a 1 for each (document, filler) that it has.

        A corpus too large for the matrix is sampled, by taking whole shards at even steps.
        """
        rows = self._rows(UNARY)
        blocks = [csr_array((len(rows.templates), 0), dtype=np.float32)]
        for file in self._files[:: max(1, math.ceil(rows.totals.sum() / MOST_CELLS))]:
            own, fillers, documents = rows.of(Occurrences(file), UNARY)
            anchors = documents.astype(np.int64) << 32 | fillers
            distinct, columns = np.unique(anchors, return_inverse=True)
            shape = (len(rows.templates), len(distinct))
            blocks.append(_matrix(own, columns, np.ones(len(own), np.float32), shape).sign())
        return hstack(blocks, format="csr")

    def _enumerate(self) -> list[Path]:
        tasks = [
            (shard, folder / f"{shard.path.stem}.occurrences")
            for corpus, folder in zip(self.corpora, self._folders, strict=True)
            for shard in corpus.shards
        ]
        if missing := [task for task in tasks if not task[1].exists()]:
            done = map_shards(write_occurrences, missing, self.jobs, self.scheduler)
            tokens = sum(shard.token_count for shard, _ in missing)
            with closing(done), progress("Counting", tokens) as advance:
                for amount in done:
                    advance(amount)
        return [path for _, path in tasks]

    def _shards(self) -> Iterator[Occurrences]:
        return map(Occurrences, self._files)

    def _kept(self, name: str, kind: str, paired: bool) -> Statistics:
        if len(self._folders) != 1:
            return self._merge(kind, paired)
        path = self._folders[0] / f"{name}-{self.min_count}.statistics"
        if not path.exists():
            self._merge(kind, paired).save(path)
        return Statistics.load(path)

    def _rows(self, kind: str) -> _Rows:
        if kind not in self._found_rows:
            self._found_rows[kind] = self._find_rows(kind)
        return self._found_rows[kind]

    def _find_rows(self, kind: str) -> _Rows:
        hashes, counts = frequent(
            lambda: (shard.hashes(kind)[shard.columns(kind)[0]] for shard in self._shards()),
            self._sizes[kind],
            self.min_count,
            MOST_TEMPLATES,
        )
        paths = texts_of(hashes, kind, self._files)
        tasks = (paths[n : n + _PATHS_IN_A_TASK] for n in range(0, len(paths), _PATHS_IN_A_TASK))
        read = [each for own in map_shards(_read_paths, tasks, self.jobs) for each in own]
        templates = sorted({each[0] for each in read if each})
        firsts = {key: number * _ARITY[kind] for number, key in enumerate(templates)}
        rows = np.array([firsts[each[0]] + each[1] if each else -1 for each in read], np.int64)
        totals = np.bincount(rows[rows >= 0] // _ARITY[kind], counts[rows >= 0])
        return _Rows(hashes, rows, templates, totals.astype(np.int64))

    def _merge(self, kind: str, paired: bool) -> Statistics:
        rows, arity = self._rows(kind), _ARITY[kind]

        def features() -> Iterator[tuple[np.ndarray, np.ndarray]]:
            """The row and the feature's hash of each occurrence, a variable at a time."""
            for shard in self._shards():
                (own, x, y), hashes = rows.of(shard, kind), shard.hashes(FILLER)
                for row, one, other in ((own, x, y), (own ^ 1, y, x))[:arity]:
                    yield row, hashes[one] * _MIX + hashes[other] if paired else hashes[one]

        def cells() -> Iterator[np.ndarray]:
            for row, hashes in features():
                columns = places(fillers, hashes)
                yield (row << 32 | columns)[columns >= 0].astype(np.uint64)

        size = int(rows.totals.sum()) * arity
        least = min(self.min_count, 2) if paired else self.min_count
        fillers, _ = frequent(lambda: (own for _, own in features()), size, least, MOST_FILLERS)
        keys, counts = frequent(cells, size, 1, MOST_CELLS)
        shape = (len(rows.templates) * arity, len(fillers))
        matrix = _matrix(keys >> 32, keys & 0xFFFFFFFF, counts.astype(np.int32), shape)
        texts = [] if paired else texts_of(fillers, FILLER, self._files)
        return Statistics(rows.templates, texts, matrix, rows.totals, arity)


@contextmanager
def count(
    inputs: Input | Iterable[Input],
    *,
    min_count: int | None = None,
    reading: Reading | None = None,
    model: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Counts]:
    """The counts of parsed corpora and raw text, which is parsed into a temporary corpus."""
    reading = reading or Reading()
    sources = find_sources(inputs, reading)
    corpora = [Corpus(source) for source in sources if isinstance(source, Path)]
    raw = [s.path if isinstance(s, File) else s for s in sources if not isinstance(s, Path)]
    with ExitStack() as stack:
        if raw:
            # A cluster's workers share the working folder, but not this machine's temporary one.
            parent = os.curdir if scheduler else None
            folder = stack.enter_context(TemporaryDirectory(prefix=".kb-learn-", dir=parent))
            corpora.append(
                parse(raw, folder, reading=reading, model=model, jobs=jobs, scheduler=scheduler)
            )
        yield Counts(corpora, min_count, jobs, scheduler)


def frequent(
    stream: Callable[[], Iterable[np.ndarray]], size: int, least: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys that occur at least `least` times in a stream of `size`, and their counts.

    Where that would give more than `most` keys, `least` rises.
    """
    passes = max(1, math.ceil(size / KEYS_IN_A_PASS))
    keys, counts = np.zeros(0, np.uint64), np.zeros(0, np.int64)
    for share in range(passes):
        pieces = (piece[piece % passes == share] for piece in stream())
        new, totals = np.unique(np.concatenate([keys[:0], *pieces]), return_counts=True)
        keys = np.concatenate([keys, new[totals >= least]])
        counts = np.concatenate([counts, totals[totals >= least]])
        if len(keys) > most:
            least = np.partition(counts, -most - 1)[-most - 1] + 1
            keys, counts = keys[counts >= least], counts[counts >= least]
    order = np.argsort(keys, kind="stable")
    return keys[order], counts[order]


def _read_paths(paths: list[str]) -> list[tuple[str, bool] | None]:
    """Each path's key, and whether the key has its variables the other way round."""
    templates = map(path_template, paths)
    return [(each.key, each.variables[0] != "X") if each else None for each in templates]


def _matrix(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)
