"""Any listing as a table, CSV or JSON Lines."""

import csv
import json
import re
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, TextIO

from kb.views.safety import printable, spreadsheet_cell

Row = Mapping[str, Any]

# A table sizes its columns from the rows it holds, so a long listing streams as several.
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
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(column: str, value: Any) -> Text:
        if isinstance(value, Text):
            return value
        return Text(" ".join(printable(cell_text(column, value)).split()))

    # In a pipe a row stays on one line, so that grep finds all of it.
    width = shutil.get_terminal_size().columns if out.isatty() else 100_000
    console = Console(file=out, width=width, highlight=False)
    remaining = iter(rows)
    while page := list(islice(remaining, _ROWS_PER_TABLE)):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for column in columns:
            table.add_column(cell("", column), overflow="fold")
        for row in page:
            table.add_row(*(cell(column, row.get(column)) for column in columns))
        with console.capture() as captured:
            console.print(table)
        out.writelines(line.rstrip() + "\n" for line in captured.get().splitlines())


WRITERS: dict[str, Callable[[Iterable[Row], Sequence[str], TextIO], None]] = {
    "table": write_table,
    "jsonl": write_jsonl,
    "csv": write_csv,
}
