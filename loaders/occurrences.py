"""Every path of a shard with its fillers, written once to a file that counting reads many times.

Paths and fillers are known across shards by 64-bit hashes, so that only the frequent ones are ever
held as text.
"""

import gc
import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from kb.canonical import canonical_graph
from kb.canonical.paths import binary_paths, filler_text, unary_paths
from kb.text.arrays import load_arrays, narrow, save_arrays
from kb.text.shards import Shard

UNARY, BINARY, FILLER = "unary", "binary", "filler"
"""The kinds of string in a file."""

_SENTENCES_AT_ONCE = 1000


def write_occurrences(task: tuple[Shard, Path]) -> int:
    """Enumerate a shard's paths into a file. Returns its number of tokens."""
    shard, path = task
    numbers: dict[str, dict[str, int]] = {
        kind: defaultdict(count().__next__) for kind in (UNARY, BINARY, FILLER)
    }
    unary_number, binary_number, filler_number = numbers.values()
    unary: list[int] = []
    binary: list[int] = []
    every = np.arange(shard.first, shard.first + shard.sentence_count)
    documents = iter(shard.document_numbers().tolist())
    # Graphs hold no cycles, and the collector's visits to the growing tables cost much.
    gc.disable()
    try:
        for start in range(0, len(every), _SENTENCES_AT_ONCE):
            for sentence in shard.sentences(every[start : start + _SENTENCES_AT_ONCE]):
                graph, document = canonical_graph(sentence), next(documents)
                for text, _, (x,) in unary_paths(graph):
                    unary += unary_number[text], filler_number[filler_text(graph, x)], document
                for text, _, (x, y) in binary_paths(graph):
                    first, second = filler_text(graph, x), filler_text(graph, y)
                    binary += binary_number[text], filler_number[first], filler_number[second]
    finally:
        gc.enable()

    arrays = {UNARY: narrow(unary), BINARY: narrow(binary)}
    for kind, texts in numbers.items():
        encoded = [text.encode("utf-8", "replace") for text in texts]
        hashes = b"".join([hashlib.blake2b(text, digest_size=8).digest() for text in encoded])
        arrays[f"{kind}_hashes"] = np.frombuffer(hashes, "<u8")
        arrays[f"{kind}_texts"] = pack(encoded)
    save_arrays(path, arrays)
    return shard.token_count


def pack(lines: Iterable[bytes]) -> np.ndarray:
    return np.frombuffer(zlib.compress(b"\n".join([*lines, b""]), 1), np.uint8)


def unpack(data: np.ndarray) -> list[str]:
    return zlib.decompress(data.data).decode().split("\n")[:-1]


class Occurrences:
    """One shard's file. Its numbers index its own hashes and texts."""

    def __init__(self, path: Path) -> None:
        self._arrays = load_arrays(path)

    def columns(self, kind: str) -> np.ndarray:
        """Path, filler and document for unary paths; path, X and Y for binary ones."""
        return self._arrays[kind].reshape(-1, 3).T

    def hashes(self, kind: str) -> np.ndarray:
        return self._arrays[f"{kind}_hashes"]

    def texts(self, kind: str) -> list[str]:
        return unpack(self._arrays[f"{kind}_texts"])


def places(known: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """Where each hash stands among the sorted known ones, or -1."""
    if not len(known):
        return np.full(len(hashes), -1)
    # Searching in order is several times as fast, as it keeps to the cache.
    order = np.argsort(hashes)
    found = np.empty(len(hashes), np.int64)
    found[order] = np.searchsorted(known, hashes[order])
    return np.where(known.take(found, mode="clip") == hashes, found, -1)


def texts_of(known: np.ndarray, kind: str, files: Sequence[Path]) -> list[str]:
    """The strings behind these sorted hashes."""
    texts = [""] * len(known)
    missing = np.append(np.ones(len(known), bool), False)
    for shard in map(Occurrences, files):
        found = places(known, shard.hashes(kind))
        new = np.flatnonzero(missing[found])
        own = shard.texts(kind) if len(new) else []
        for place, number in zip(found[new].tolist(), new.tolist(), strict=True):
            texts[place] = own[number]
        missing[found] = False
    return texts
