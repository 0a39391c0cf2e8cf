"""The inverted index of a corpus: for each lemma, the sentences with a word that could have it."""

import functools
import hashlib
import logging
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from kb import grammar, lexicon
from kb.text.arrays import UNFINISHED, bounds_of, load_arrays, narrow, ranges, save_arrays
from kb.text.parsed import Wanted
from kb.text.shards import Shard
from kb.workers import map_shards

INDEX_VERSION = 1
# A segment indexes this many shards, which bounds the memory that building it takes.
SEGMENT_SHARDS = 24
CACHED_LEMMAS = 256


@functools.cache
def lexicon_version() -> int:
    """A checksum of everything that decides a word's possible lemmas."""
    files = (lexicon.LEXICON_FILE, Path(lexicon.__file__), Path(grammar.__file__))
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


class Index:
    def __init__(
        self, folder: Path, shards: Sequence[Shard], jobs: int | None, scheduler: str | None
    ) -> None:
        starts = range(0, len(shards), SEGMENT_SHARDS)
        segments = {folder / f"{n:05}.index": shards[n : n + SEGMENT_SHARDS] for n in starts}
        if not all(path.exists() for path in segments):
            _build(folder, segments, jobs, scheduler)
        self._segments = [(own[0].first, load_arrays(path)) for path, own in segments.items()]
        self._size = sum(shard.sentence_count for shard in shards)
        self.postings = functools.lru_cache(CACHED_LEMMAS)(self._postings)

    def count(self, lemma: str) -> int:
        """How many sentences may hold the lemma."""
        return sum(len(own) for _, own in self._find(lemma))

    def search(self, wanted: Wanted) -> np.ndarray:
        """The sorted numbers of the sentences that hold every lemma of one of the sets."""
        sets = smallest_sets(wanted)
        if len(sets) == 1:
            return self._with_all(sets[0])
        found = np.zeros(self._size, bool)
        for lemmas in sets:
            found[self._with_all(lemmas)] = True
        return np.flatnonzero(found)

    def _with_all(self, lemmas: Collection[str]) -> np.ndarray:
        if not lemmas:
            return np.arange(self._size)
        found, *others = sorted(map(self.postings, lemmas), key=len)
        for other in others:
            found = found[other.take(np.searchsorted(other, found), mode="clip") == found]
        return found.astype(np.int64)

    def _postings(self, lemma: str) -> np.ndarray:
        found = [own + np.uint32(first) for first, own in self._find(lemma)]
        return np.concatenate([np.zeros(0, np.uint32), *found])

    def _find(self, lemma: str) -> list[tuple[int, np.ndarray]]:
        key = np.uint64(_key(lemma))
        found = []
        for first, arrays in self._segments:
            place = arrays["keys"].searchsorted(key)
            if place < len(arrays["keys"]) and arrays["keys"][place] == key:
                start, end = arrays["bounds"][place : place + 2]
                found.append((first, arrays["sentences"][start:end]))
        return found


def smallest_sets(wanted: Wanted) -> list[frozenset[str]]:
    """The sets, less those that ask for more than a single lemma that is wanted by itself."""
    sets = set(map(frozenset, wanted))
    alone = {lemma for lemmas in sets if len(lemmas) == 1 for lemma in lemmas}
    return [lemmas for lemmas in sets if len(lemmas) == 1 or lemmas.isdisjoint(alone)]


def _key(lemma: str) -> int:
    data = lemma.encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "little")


def _build(
    folder: Path, segments: dict[Path, Sequence[Shard]], jobs: int | None, scheduler: str | None
) -> None:
    from filelock import FileLock

    with FileLock(folder / "lock"):
        for leftover in folder.glob(f"*{UNFINISHED}"):
            leftover.unlink()
        missing = [segment for segment in segments.items() if not segment[0].exists()]
        if len(missing) > 1:
            logging.getLogger(__name__).info("Indexing the corpus, once.")
        for _ in map_shards(_write_segment, missing, jobs, scheduler):
            pass


def _write_segment(segment: tuple[Path, Sequence[Shard]]) -> None:
    path, shards = segment
    lemmas: dict[str, int] = {}

    @functools.cache
    def numbers_of(word: str) -> list[int]:
        return [lemmas.setdefault(lemma, len(lemmas)) for lemma in lexicon.possible_lemmas(word)]

    pieces = []  # a lemma's number in the high half, a sentence's in the low half
    for shard in shards:
        columns = shard.columns
        words = columns.words.astype(np.int64)
        strings = columns.strings[np.arange(words.max(initial=-1) + 1)]
        numbers = [numbers_of(word) for word in strings]
        counts = np.array([len(own) for own in numbers], np.int64)
        flat = np.array([number for own in numbers for number in own], np.int64)
        sentences = np.arange(len(columns)) + shard.first - shards[0].first
        owners = np.repeat(np.repeat(sentences, np.diff(columns.bounds)), counts[words])
        pairs = np.sort(flat[ranges(bounds_of(counts)[words], counts[words])] << 32 | owners)
        pieces.append(pairs[np.diff(pairs, prepend=-1) != 0])

    keys = np.array([_key(lemma) for lemma in lemmas], np.uint64)
    ranks = np.argsort(np.argsort(keys))
    for piece in pieces:
        piece[:] = ranks[piece >> 32] << 32 | piece & 0xFFFFFFFF
    pairs = np.concatenate(pieces)
    pieces.clear()
    pairs.sort()
    bounds = np.searchsorted(pairs, np.arange(len(keys) + 1) << 32)
    sentences = pairs.astype(np.uint32)  # the low half
    save_arrays(path, {"keys": np.sort(keys), "bounds": narrow(bounds), "sentences": sentences})
