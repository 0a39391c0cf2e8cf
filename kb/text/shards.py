"""A shard: one file that holds a batch of documents and their raw parses, as columns."""

import dataclasses
import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kb.text.arrays import bounds_of, load_arrays, narrow, save_arrays
from kb.text.columns import Columns
from kb.text.parsed import ParsedDocument, kept, text_from
from kb.text.parts import Part
from kb.text.sentence import Sentence

# Each open shard holds a file descriptor.
OPEN_SHARDS = 160
NUMBERS = [column.name for column in dataclasses.fields(Columns) if column.name != "strings"]


def write_shard(path: Path, parts: Sequence[Part], columns: Columns) -> None:
    """`columns` are the parses of the parts' passages. Stored, their owners are the parts."""
    owners = np.repeat(np.arange(len(parts)), [len(part.passages) for part in parts])
    origins = np.array([start for part in parts for start, _ in part.passages], np.int64)
    columns = dataclasses.replace(
        columns,
        starts=columns.starts + np.repeat(origins[columns.owners], np.diff(columns.bounds)),
        owners=owners[columns.owners],
    )
    texts = [_encode(part.text) for part in parts]
    records = [json.dumps([part.id, part.fields], default=str).encode() for part in parts]
    numbers = {name: getattr(columns, name) for name in NUMBERS} | {
        "documents": [part.number for part in parts],
        "offsets": [part.offset for part in parts],
        "text_bounds": bounds_of([len(text) for text in texts]),
        "record_bounds": bounds_of([len(record) for record in records]),
    }
    strings = _encode("\n".join(columns.strings))
    data = {"strings": strings, "texts": b"".join(texts), "records": b"".join(records)}
    save_arrays(
        path,
        {name: narrow(values) for name, values in numbers.items()}
        | {name: np.frombuffer(values, np.uint8) for name, values in data.items()},
    )


@dataclass(frozen=True)
class Shard:
    """Where a shard is and what it holds. Cheap to send to a worker, which opens the file itself.

    Sentences are numbered through the corpus; this shard's start at `first`.
    """

    path: Path
    first: int
    sentence_count: int
    token_count: int
    previous: Path | None = None

    @property
    def columns(self) -> Columns:
        return _open(self.path).columns

    def sentences(self, numbers: np.ndarray | None = None) -> list[Sentence]:
        """All of this shard's sentences, or those with these numbers."""
        return _open(self.path).sentences(self._own(numbers))

    def document_numbers(self) -> np.ndarray:
        """The document of each sentence."""
        arrays = _open(self.path).arrays
        return arrays["documents"][arrays["owners"]]

    def documents(
        self, numbers: np.ndarray | None = None, keep: Sequence[str] | None = None
    ) -> list[ParsedDocument]:
        """All of this shard's documents, or those that hold these sorted sentences, with those."""
        opened, own = _open(self.path), self._own(numbers)
        sentences, owners = opened.sentences(own), opened.arrays["owners"][own]
        parts = np.arange(len(opened.arrays["documents"])) if numbers is None else np.unique(owners)
        starts, ends = (np.searchsorted(owners, parts, side) for side in ("left", "right"))
        documents = []
        for part, start, end in zip(parts.tolist(), starts, ends, strict=True):
            document_id, fields = json.loads(opened.string("record", part))
            documents.append(
                ParsedDocument(
                    document_id,
                    text_from(opened.string("text", part), int(opened.arrays["offsets"][part])),
                    kept(document_id, fields, keep),
                    sentences[start:end],
                    number=int(opened.arrays["documents"][part]),
                    find_before=functools.partial(self._before, part),
                )
            )
        return documents

    def _own(self, numbers: np.ndarray | None) -> np.ndarray:
        return np.arange(self.sentence_count) if numbers is None else numbers - self.first

    def _before(self, part: int, start: int) -> Sentence | None:
        opened = _open(self.path)
        offset = int(opened.arrays["offsets"][part])
        found = opened.last_before(part, start)
        if found or not offset:
            return found
        # The lead of a long document's part was parsed with the part before.
        earlier = opened if part or not self.previous else _open(self.previous)
        found = earlier.last_before((part - 1) % len(earlier.arrays["offsets"]), start)
        return found if found and found.starts[0] >= offset else None


class _OpenShard:
    def __init__(self, path: Path) -> None:
        self.arrays = load_arrays(path)

    @functools.cached_property
    def columns(self) -> Columns:
        strings = _Strings(self.arrays["strings"])
        return Columns(strings, **{name: self.arrays[name] for name in NUMBERS})

    def string(self, kind: str, part: int) -> str:
        start, end = self.arrays[f"{kind}_bounds"][part : part + 2]
        return _decode(self.arrays[f"{kind}s"][start:end].data)

    def sentences(self, own: np.ndarray) -> list[Sentence]:
        return self.columns.sentences(own, self.arrays["offsets"][self.arrays["owners"][own]])

    def last_before(self, part: int, start: int) -> Sentence | None:
        columns = self.columns
        first, last = np.searchsorted(columns.owners, np.array([part, part + 1]))
        starts = columns.starts[columns.bounds[first:last]].astype(np.int64)
        earlier = np.searchsorted(starts, start - int(self.arrays["offsets"][part]))
        return self.sentences(np.array([first + earlier - 1]))[0] if earlier else None


class _Strings:
    """Lines of UTF-8, decoded when they are asked for: a few sentences need few of them."""

    def __init__(self, data: np.ndarray) -> None:
        self.data = data.data
        self.bounds = np.concatenate(([-1], np.flatnonzero(data == ord("\n")), [len(data)]))

    def __getitem__(self, numbers: np.ndarray) -> np.ndarray:
        distinct, places = np.unique(numbers.astype(np.int64), return_inverse=True)
        spans = map(slice, (self.bounds[distinct] + 1).tolist(), self.bounds[distinct + 1].tolist())
        return np.array([_decode(self.data[span]) for span in spans], object)[places]


_open = functools.lru_cache(OPEN_SHARDS)(_OpenShard)


def _encode(text: str) -> bytes:
    # JSON can spell half of a surrogate pair, and the text must come back as it was given.
    return text.encode("utf-8", "surrogatepass")


def _decode(data: memoryview) -> str:
    return str(data, "utf-8", "surrogatepass")
