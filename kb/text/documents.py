"""Documents from files, folders and standard input."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kb.errors import InputError
from kb.tables import STANDARD_INPUT, column_name, name_of, open_text, read_rows, suffix_of
from kb.text.reading import Reading

MANIFEST = "kb-corpus.json"
FORMATS = {"txt": "txt", "jsonl": "jsonl", "ndjson": "jsonl", "csv": "csv", "tsv": "csv"}
IDS_REMEMBERED = 1_000_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class File:
    path: str
    format: str


Input = str | os.PathLike[str] | Document
# A Path is the folder of a parsed corpus.
Source = File | Path | Document


def is_corpus(path: str | os.PathLike[str]) -> bool:
    return os.path.isfile(Path(path) / MANIFEST)  # noqa: PTH113 (Path.is_file raises on a long name)


def find_sources(inputs: Input | Iterable[Input], reading: Reading) -> list[Source]:
    """Every file and corpus that the inputs name. A wrong name fails here, before any work."""
    if isinstance(inputs, str | os.PathLike | Document):
        inputs = [inputs]
    sources: list[Source] = []
    for given in inputs:
        sources += [given] if isinstance(given, Document) else _sources(os.fspath(given), reading)
    return sources


def _sources(name: str, reading: Reading) -> list[Source]:
    if name == STANDARD_INPUT:
        return [File(name, reading.input_format or "txt")]
    if not os.path.exists(name):  # noqa: PTH110
        raise InputError(
            f"There is no file or folder named {name[:200]}. "
            "Give a file, a folder, a parsed corpus, or - for standard input."
        )
    if Path(name).is_dir():
        return _folder_sources(Path(name), reading)
    file_format = reading.input_format or FORMATS.get(suffix_of(name))
    if file_format is None:
        raise InputError(
            f"{name} does not end in .txt, .jsonl or .csv. "
            "If it is one of these, say which with --input-format."
        )
    return [File(name, file_format)]


def _folder_sources(folder: Path, reading: Reading) -> list[Source]:
    if is_corpus(folder):
        return [folder]
    sources: list[Source] = []
    others = []
    for path in _walk(folder, set()):
        if is_corpus(path):
            others.append(f"{path} (a parsed corpus)")
        elif file_format := FORMATS.get(suffix_of(path)) or (
            not suffix_of(path) and reading.input_format
        ):
            sources.append(File(str(path), reading.input_format or file_format))
        else:
            others.append(str(path))
    if not sources:
        raise InputError(f"{folder} holds no .txt, .jsonl or .csv file.")
    if others:
        more = f", and {len(others) - 5} more" if len(others) > 5 else ""
        logger.warning(f"Skipped as not .txt, .jsonl or .csv: {', '.join(others[:5])}{more}.")
    return sources


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Files and corpora in order of name. Hidden ones belong to other programs."""
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir() or is_corpus(path):
            yield path
        elif path.resolve() not in visited:
            yield from _walk(path, visited)


def text_size(sources: Iterable[Source]) -> int | None:
    """Roughly how many characters the files hold, for a progress bar."""
    total = 0
    for path in (Path(source.path) for source in sources if isinstance(source, File)):
        size = path.stat().st_size if path.is_file() else 0
        if path.suffix.lower() == ".gz" and size > 4:
            with path.open("rb") as file:
                file.seek(-4, os.SEEK_END)
                size = max(size, int.from_bytes(file.read(), "little"))
        total += size
    return total or None


def read_documents(
    inputs: Input | Iterable[Input], reading: Reading | None = None
) -> Iterator[Document]:
    """The documents of files and folders, one at a time, with all their fields."""
    reading = reading or Reading()
    return documents_in(find_sources(inputs, reading), reading)


def documents_in(sources: Iterable[Source], reading: Reading) -> Iterator[Document]:
    seen: set[int] = set()
    repeated, empty = Tally("have an id that an earlier one has"), Tally("are empty")
    absent = {column_name(name): name for name in reading.keep}
    for source in sources:
        if isinstance(source, Path):
            raise InputError(f"{source} is a parsed corpus already. Give the text files instead.")
        for document in [source] if isinstance(source, Document) else _read(source, reading):
            if hash(document.id) in seen:
                repeated.add(document.id)
            elif len(seen) < IDS_REMEMBERED:
                seen.add(hash(document.id))
            if not document.text or document.text.isspace():
                empty.add(document.id)
            for name in absent.keys() & {"id", *document.fields}:
                del absent[name]
            yield document
    repeated.report()
    empty.report()
    for name in absent.values():
        logger.warning(f'No document has the field "{name}" that --keep names.')


@dataclass
class Tally:
    """One warning for a fault that may recur in many documents."""

    fault: str
    count: int = 0
    first: str = ""

    def add(self, document_id: str) -> None:
        self.first = self.first or document_id
        self.count += 1

    def report(self) -> None:
        if self.count:
            logger.warning(f'Documents that {self.fault}: {self.count:,}, such as "{self.first}".')


def _read(file: File, reading: Reading) -> Iterator[Document]:
    if file.format == "txt":
        with open_text(file.path, reading.encoding) as stream:
            text = stream.read()
        # UTF-16 without a byte-order mark is valid UTF-8, but half of it is null characters.
        if 10 * text.count("\0") > len(text):
            raise InputError(
                f"{name_of(file.path)} is not text. "
                "If it is UTF-16, read it with --encoding utf-16-le."
            )
        yield Document(file.path, text)
        return

    text_field = column_name(reading.text_field)
    json_lines = file.format == "jsonl"
    rows = read_rows(
        file.path,
        [text_field],
        encoding=reading.encoding,
        json_lines=json_lines,
        remedy="Name the one that holds the text with --text-field.",
    )
    number = 0
    for number, (line, row) in enumerate(rows, 1):
        text, given = row.pop(text_field), row.pop("id", None)
        if not isinstance(text, str | None):
            raise InputError(
                f'{name_of(file.path)}, line {line}: "{text_field}" must be a string, '
                f"not {str(text)[:40]}."
            )
        given = "" if given is None else str(given)
        yield Document(given.strip() or f"{file.path}:{number}", text or "", row)
    if not number:
        logger.warning(f"{name_of(file.path)} holds no documents.")
