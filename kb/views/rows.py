"""Any listing as a table, CSV or JSON Lines."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

from kb.views.safety import printable, spreadsheet_cell

if TYPE_CHECKING:
    from rich.text import Text

Row = Mapping[str, Any]
Item = TypeVar("Item")

_ROWS_PER_TABLE = 500
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def cell_text(column: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    if column == "chain" and isinstance(value, list | tuple):
        return " → ".join(map(str, value))
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def write_jsonl(rows: Iterable[Row], columns: Sequence[str], out: TextIO) -> None:
    for row in rows:
        line = json.dumps(row, ensure_ascii=False, default=str)
        out.write(_UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")


def write_csv(rows: Iterable[Row], columns: Sequence[str], out: TextIO) -> None:
    def cell(column: str, value: Any) -> Any:
        return value if type(value) in (int, float) else spreadsheet_cell(cell_text(column, value))

    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(spreadsheet_cell, columns))
    writer.writerows([cell(column, row.get(column)) for column in columns] for row in rows)


def write_table(rows: Iterable[Row], columns: Sequence[str], out: TextIO) -> None:
    """In a terminal, a sentence is too long for a column and goes beneath its row."""
    from kb.views.table import Line, write_lines

    def cells(row: Row, names: Sequence[str]) -> list["Text"]:
        return [table_cell(name, row.get(name)) for name in names]

    below = ["sentence"] if out.isatty() and "sentence" in columns[1:] else []
    beside = [column for column in columns if column not in below]
    header = [table_cell("", column) for column in beside]
    for page in pages(rows):
        write_lines(header, [Line(cells(row, beside), cells(row, below)) for row in page], out)


def table_cell(column: str, value: Any) -> "Text":
    from rich.text import Text

    return Text(" ".join(printable(cell_text(column, value)).split()))


def pages(items: Iterable[Item]) -> Iterator[list[Item]]:
    """A table sizes its columns from the rows it holds, so a long listing streams as several."""
    remaining = iter(items)
    while page := list(islice(remaining, _ROWS_PER_TABLE)):
        yield page


WRITERS: dict[str, Callable[[Iterable[Row], Sequence[str], TextIO], None]] = {
    "table": write_table,
    "jsonl": write_jsonl,
    "csv": write_csv,
}
