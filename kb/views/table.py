"""Columns of text for people to read, fitted to a terminal's width."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

_GAP = "  "
_INDENT = "    "
_NARROWEST = 12
_ASCII = str.maketrans("─→", "->")


class Line(NamedTuple):
    """A table's row, and the notes that run beneath it across all columns."""

    cells: Sequence[Text]
    notes: Sequence[Text] = ()


def write_lines(header: Sequence[Text], lines: Sequence[Line], out: TextIO) -> None:
    """In a pipe a row stays on one line, so that grep finds all of it."""
    columns = zip(header, *(line.cells for line in lines), strict=True)
    widths = [max(cell.cell_len for cell in column) for column in columns]
    if not out.isatty():
        out.writelines(f"{text}\n" for text in _plain(header, lines, widths))
        return
    console = Console(file=out, width=shutil.get_terminal_size().columns)
    with console.capture() as captured:
        for text in _fitted(header, lines, widths, console):
            text.rstrip()
            console.print(text, soft_wrap=True)
    out.write(captured.get().translate(_ASCII if console.options.ascii_only else {}))


def _plain(header: Sequence[Text], lines: Sequence[Line], widths: list[int]) -> Iterator[str]:
    def joined(cells: Sequence[Text]) -> str:
        padded = (c.plain + " " * (w - c.cell_len) for c, w in zip(cells, widths, strict=True))
        return _GAP.join(padded).rstrip()

    yield joined(header)
    yield "─" * cell_len(joined(header))
    yield from (joined(line.cells) for line in lines)


def _fitted(
    header: Sequence[Text], lines: Sequence[Line], widths: list[int], console: Console
) -> Iterator[Text]:
    gaps = len(_GAP) * (len(widths) - 1)
    widest = console.width
    while widest > _NARROWEST and gaps + sum(min(w, widest) for w in widths) > console.width:
        widest -= 1
    widths = [min(width, widest) for width in widths]
    header = [Text.styled(name.plain, "bold") for name in header]
    if gaps + sum(widths) > console.width:
        for line in lines:
            yield from _record(header, line, console)
        return
    yield from _row(header, widths, console)
    yield Text("─" * (gaps + sum(widths)), "dim")
    for line in lines:
        yield from _row(line.cells, widths, console)
        yield from _notes(line, console)


def _row(cells: Sequence[Text], widths: Sequence[int], console: Console) -> Iterator[Text]:
    wrapped = [cell.wrap(console, max(w, 1)) for cell, w in zip(cells, widths, strict=True)]
    for pieces in zip_longest(*wrapped):
        padded = [piece or Text() for piece in pieces]
        for piece, width in zip(padded, widths, strict=True):
            piece.truncate(width, pad=True)
        yield Text(_GAP).join(padded)


def _record(header: Sequence[Text], line: Line, console: Console) -> Iterator[Text]:
    """Too many columns to stand side by side stand one below the other."""
    width = min(max(name.cell_len for name in header), console.width // 3)
    for name, cell in zip(header, line.cells, strict=True):
        if cell:
            yield from _row([name, cell], [width, console.width - width - len(_GAP)], console)
    yield from _notes(line, console) if line.notes else [Text()]


def _notes(line: Line, console: Console) -> Iterator[Text]:
    for note in line.notes:
        for piece in note.wrap(console, max(console.width - len(_INDENT), 1)):
            yield Text(_INDENT) + piece
    if line.notes:
        yield Text()
