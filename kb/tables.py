"""The one reader of text files, delimited tables and JSON Lines, each also gzipped."""

import codecs
import csv
import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, TextIO

from kb.errors import InputError

Row = dict[str, Any]

STANDARD_INPUT = "-"
SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 50
JSON_LINES = ("jsonl", "ndjson")


class _MissingName(Exception):
    pass


def suffix_of(path: str | Path) -> str:
    """The suffix of News.JSONL.gz is "jsonl"."""
    return Path(str(path).lower().removesuffix(".gz")).suffix.lstrip(".")


def name_of(path: str | Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def open_text(path: str | Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open a file, or "-", with its line ends as given. A failure to read it names the file."""
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        with ExitStack() as stack:
            opener: Any = gzip.open if str(path).lower().endswith(".gz") else open
            piped = path == STANDARD_INPUT
            data = sys.stdin.buffer if piped else stack.enter_context(opener(path, "rb"))
            text = io.TextIOWrapper(data, codec, newline="")
            stack.callback(text.detach)
            yield text
    except UnicodeError:
        raise InputError(
            f"{name_of(path)} is not {encoding.upper()} text. Save it as UTF-8, or name its "
            "encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"{path} is a truncated or damaged gzip file ({error}). Copy it again."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {name_of(path)}: {error.strerror}.") from None
    except LookupError as error:
        if isinstance(error, KeyError | IndexError):
            raise
        raise InputError(f'"{encoding}" is not an encoding. Try utf-8, cp1252 or utf-16.') from None


def read_rows(
    path: str | Path,
    required: Sequence[str],
    *,
    encoding: str = "utf-8",
    json_lines: bool | None = None,
    remedy: str = "",
) -> Iterator[tuple[int, Row]]:
    """Yield (line number, row) for each row that is not empty, with names in lower case.

    Every row has the `required` names. The file is JSON Lines if its name says so, or if
    `json_lines` does; otherwise it is a delimited table, whose cells are strings as given.
    `remedy` ends the message about a missing name.
    """
    if json_lines is None:
        json_lines = suffix_of(path) in JSON_LINES
    read = _json_rows if json_lines else _delimited_rows
    with open_text(path, encoding) as lines:
        try:
            yield from read(lines, [column_name(name) for name in required], name_of(path))
        except _MissingName as error:
            raise InputError(f"{error} {remedy}".strip()) from None


def column_name(name: str) -> str:
    return name.strip().lower()


def _json_rows(lines: Iterable[str], required: list[str], file: str) -> Iterator[tuple[int, Row]]:
    for number, line in enumerate(lines, 1):
        # Files joined with `cat` have a byte-order mark where each began.
        line = line.lstrip("\ufeff").strip()
        if not line:
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            record, reason = None, getattr(error, "msg", "too long or too deep")
        else:
            reason = "another kind of value"
        if not isinstance(record, dict):
            raise InputError(
                f"{file}, line {number}: not a JSON object ({reason}). "
                "JSON Lines has one whole {...} on each line."
            )
        # Of "Text" and "text", the name that is already in lower case wins.
        row = {column_name(name): value for name, value in record.items()}
        row.update((name, record[name]) for name in row.keys() & record.keys())
        for name in required:
            if name not in row:
                raise _MissingName(
                    f'{file}, line {number}: no "{name}" among the fields {_listed(record)}.'
                )
        yield number, row


def _delimited_rows(
    lines: Iterator[str], required: list[str], file: str
) -> Iterator[tuple[int, Row]]:
    csv.field_size_limit(2**31 - 1)
    top = list(islice(lines, LINES_ABOVE_HEADER))
    if not "".join(top).strip():
        return
    above, separator, header = _find_header(top, required, file)
    body = chain(top[above:], lines)
    # Spaces that open a cell are its own, unless the header shows that they pad every separator.
    padded = f"{separator} " in top[above - 1]
    reader = csv.reader(body, delimiter=separator, skipinitialspace=padded, strict=True)
    number = above + 1
    try:
        for cells in reader:
            # Most rows show by their first cell that they are neither empty nor a header.
            usual = len(cells) == len(header) and cells[0].strip().lower() not in ("", header[0])
            if not usual and any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(
                    f"{file}, line {number}: {len(cells)} cells, but the header has "
                    f"{len(header)}. Put quotes around a cell that holds {separator!r}."
                )
            if usual or (any(map(str.strip, cells)) and not _is_header(cells, header)):
                row = dict(zip_longest(header, cells, fillvalue=""))
                row.pop("", None)
                yield number, row
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{file}, line {number}: a quote is out of place ({error}). "
            "Put quotes around the whole cell, and double those inside it."
        ) from None


def _is_header(cells: list[str], header: list[str]) -> bool:
    """Exports that were joined end to end repeat their header."""
    return all(column_name(cell) == name for cell, name in zip(cells, header, strict=False)) and (
        len(cells) == len(header) > 1
    )


def _find_header(top: list[str], required: list[str], file: str) -> tuple[int, str, list[str]]:
    """The first line that names every required column: its number, separator and names."""
    for number, line in enumerate(top, 1):
        for separator in SEPARATORS:
            header = _names(line, separator)
            if not set(required) <= set(header):
                continue
            # Below a full row, a lone "text" is a cell's value and not a column's name.
            full = number > 1 and sum(map(bool, _names(top[number - 2], separator))) >= len(header)
            if full and len(required) == 1 and len(header) > 2:
                continue
            for name in required:
                if header.count(name) > 1:
                    raise InputError(f'{file}, line {number}: two columns are named "{name}".')
            return number, separator, header
    first = next(line for line in top if line.strip())
    if "\0" in first:
        raise UnicodeError
    found = max((_names(first, separator) for separator in SEPARATORS), key=len)
    raise _MissingName(
        f"{file} has no header row that names {_listed(required)}. "
        f"Its first row is {_listed(found)}."
    )


def _names(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [column_name(cell) for cell in cells]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name[:40]}"' for name in islice(names, 12)) or "(none)"
