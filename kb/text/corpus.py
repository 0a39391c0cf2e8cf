"""A parsed corpus: a folder of shards, a manifest that lists them, and data derived from them."""

import functools
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from kb.errors import InputError
from kb.text.arrays import bounds_of
from kb.text.documents import MANIFEST, is_corpus
from kb.text.index import INDEX_VERSION, Index, lexicon_version
from kb.text.parsed import ParsedDocument
from kb.text.sentence import Sentence
from kb.text.shards import Shard

FORMAT_VERSION = 1
SHARDS = "shards"
DERIVED = "derived"


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, default=str).encode()).hexdigest()[:16]


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        newer = manifest["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{folder / MANIFEST} is damaged. Parse the text again into a new folder."
        ) from None
    if newer:
        raise InputError(
            f"{folder} has corpus format {manifest['format_version']}, and this release reads "
            f"up to {FORMAT_VERSION}. Upgrade entailment-kb, or parse again into a new folder."
        )
    return manifest


class Corpus:
    """Sentences and documents are numbered from 0, in the order of the input."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        if not is_corpus(path):
            raise InputError(
                f"{path} is not a parsed corpus. Make one: kb parse INPUT --out CORPUS"
            )
        manifest = read_manifest(Path(path))
        if "shards" not in manifest:
            raise InputError(
                f"{path} is not fully parsed. Run the same `kb parse` again to finish it."
            )
        self.model: str = manifest["model"]
        self.document_count: int = manifest["documents"]
        listed = manifest["shards"]
        self._firsts = bounds_of([shard["sentences"] for shard in listed])
        paths = [self.path / SHARDS / shard["file"] for shard in listed]
        self.shards = tuple(
            Shard(path, int(first), shard["sentences"], shard["tokens"], previous)
            for path, first, shard, previous in zip(
                paths, self._firsts, listed, [None, *paths], strict=False
            )
        )
        self.sentence_count = int(self._firsts[-1])
        self.token_count = sum(shard.token_count for shard in self.shards)
        # A shard is named after its content, so this changes whenever the corpus does.
        self.version = digest([path.name for path in paths])
        self._index: Index | None = None

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Corpus":
        return cls(path)

    def __fspath__(self) -> str:
        return str(self.path)

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Corpus, (self.path,)

    def derived(self, name: str, version: object) -> Path:
        """A folder for data computed from this corpus. Other versions of `name` are deleted.

        It is inside the corpus, or in the user's cache if the corpus is read-only.
        """
        key = digest(self.version, version)
        folder = self.path / DERIVED / name / key
        if not folder.exists() and not os.access(self.path, os.W_OK):
            from platformdirs import user_cache_path

            folder = user_cache_path("entailment-kb") / DERIVED / self.version / name / key
        if not folder.exists():
            for other in folder.parent.glob("*"):
                if other != folder:
                    shutil.rmtree(other, ignore_errors=True)
            folder.mkdir(parents=True, exist_ok=True)
        return folder

    def index(self, jobs: int | None = None, scheduler: str | None = None) -> Index:
        """The inverted index, which is built now if it is missing or the lexicon has changed."""
        if self._index is None:
            folder = self.derived("index", (INDEX_VERSION, lexicon_version()))
            self._index = Index(folder, self.shards, jobs, scheduler)
        return self._index

    def sentences_with(self, lemmas: Iterable[str]) -> np.ndarray:
        """The sorted numbers of the sentences that may hold every one of these lemmas."""
        return self.index().search([list(lemmas)])

    def fetch(self, numbers: Iterable[int]) -> list[Sentence]:
        """These sentences, in the order given."""
        return self._gather(numbers, Shard.sentences)

    def locate(self, numbers: Iterable[int]) -> list[tuple[ParsedDocument, Sentence]]:
        """Like `fetch`, with each sentence's document."""
        return self._gather(
            numbers, lambda shard, own: [(d, s) for d in shard.documents(own) for s in d.sentences]
        )

    def document_numbers(self, numbers: Iterable[int]) -> np.ndarray:
        """The document of each of these sentences."""
        return self._document_of[_array(numbers)]

    def by_shard(self, numbers: np.ndarray) -> Iterator[tuple[Shard, np.ndarray]]:
        """Sorted sentence numbers, shard by shard."""
        groups = np.split(numbers, np.searchsorted(numbers, self._firsts[1:-1]))
        return ((shard, own) for shard, own in zip(self.shards, groups, strict=False) if len(own))

    @functools.cached_property
    def _document_of(self) -> np.ndarray:
        numbers = [shard.document_numbers() for shard in self.shards]
        return np.concatenate([np.zeros(0, np.int32), *numbers], dtype=np.int32)

    def _gather(self, numbers: Iterable[int], read: Any) -> list[Any]:
        distinct, places = np.unique(_array(numbers), return_inverse=True)
        if len(distinct) and not 0 <= distinct[0] <= distinct[-1] < self.sentence_count:
            raise InputError(f"{self.path} has sentences 0 to {self.sentence_count - 1} only.")
        found = [item for shard, own in self.by_shard(distinct) for item in read(shard, own)]
        return [found[place] for place in places.tolist()]


def _array(numbers: Iterable[int]) -> np.ndarray:
    return np.asarray(numbers if isinstance(numbers, np.ndarray) else list(numbers), np.int64)
