"""Events as rows: a column for each role, and a row for each combination of fillers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import TYPE_CHECKING, Any, TextIO

from kb.extraction.events import Event, free_name
from kb.views.rows import Row, cell_text, pages, table_cell, write_table
from kb.views.safety import printable

if TYPE_CHECKING:
    from rich.text import Text

MAX_COMBINATIONS = 1000
_BEFORE = ("doc", "event")
_AFTER = ("trigger", "confidence", "negated", "uncertain", "cue", "sentence")
_ROLE_STYLES = ("cyan", "green", "magenta", "yellow", "blue", "red")


@dataclass(frozen=True)
class EventTable:
    """`roles` and `fields` map a role or a kept field to its column."""

    roles: dict[str, str]
    fields: dict[str, str]

    @classmethod
    def of(cls, roles: Sequence[str], fields: Sequence[str] = ()) -> "EventTable":
        taken = dict.fromkeys((*_BEFORE, *_AFTER, "flags"))

        def column(name: str) -> str:
            taken[free := free_name(name, taken)] = None
            return free

        return cls({role: column(role) for role in roles}, {name: column(name) for name in fields})

    @property
    def columns(self) -> list[str]:
        return [*_BEFORE, *self.roles.values(), *_AFTER, *self.fields.values()]

    def rows(self, events: Iterable[Event]) -> Iterator[Row]:
        for event in events:
            yield from self._rows(event)

    def _rows(self, event: Event) -> Iterator[dict[str, Any]]:
        fillers: dict[str, list[str]] = {}
        for argument in event.arguments:
            text = " ".join((argument.resolved or argument.text).split())
            fillers.setdefault(self.roles[argument.role], []).append(text)
        shared = dict.fromkeys(self.columns) | {
            name: getattr(event, name) for name in _BEFORE + _AFTER
        }
        shared |= {column: event.fields.get(name) for name, column in self.fields.items()}
        shared |= {"trigger": event.trigger.text, "sentence": " ".join(event.sentence.split())}
        combinations = list(islice(product(*fillers.values()), MAX_COMBINATIONS + 1))
        if len(combinations) > MAX_COMBINATIONS:
            combinations = [tuple("; ".join(texts) for texts in fillers.values())]
        for combination in combinations:
            yield shared | dict(zip(fillers, combination, strict=True))

    def write_table(self, events: Iterable[Event], named: bool, out: TextIO) -> None:
        """Fewer columns than CSV has. `named` says that there are several event names."""
        middle = [*self.roles.values(), *self.fields.values(), "confidence", "flags"]
        if not out.isatty():
            rows = (row for event in events for row in self._readable_rows(event))
            write_table(rows, [*(_BEFORE if named else ["doc"]), *middle, "sentence"], out)
            return
        for page in pages(events):
            by_name: dict[str, list[Event]] = {}
            for event in page:
                by_name.setdefault(event.event, []).append(event)
            for name, own in by_name.items():
                if named:
                    out.write(f"{table_cell('', name)}\n\n")
                self._write_in_terminal(own, middle, out)

    def _readable_rows(self, event: Event) -> list[Row]:
        flags = [flag for flag in ("negated", "uncertain") if getattr(event, flag)]
        status = f'{", ".join(flags)}: "{event.cue}"' if flags else None
        shown = {"confidence": f"{event.confidence:.2f}", "flags": status}
        return [row | shown for row in self._rows(event)]

    def _write_in_terminal(self, events: list[Event], columns: list[str], out: TextIO) -> None:
        """Only the columns that these events fill, and beneath each event where it came from."""
        from kb.views.table import Line, write_lines

        rows = [self._readable_rows(event) for event in events]
        columns = [c for c in columns if any(own[0][c] is not None for own in rows)]
        lines = []
        for event, own in zip(events, rows, strict=True):
            lines += [Line([table_cell(column, row[column]) for column in columns]) for row in own]
            lines[-1] = lines[-1]._replace(notes=[self._highlighted(event), *_sources(event)])
        write_lines([table_cell("", column) for column in columns], lines, out)

    def _highlighted(self, event: Event) -> "Text":
        from rich.text import Text

        text = Text(printable("".join(" " if c.isspace() else c for c in event.sentence)))
        origin, order = event.sentence_start, list(self.roles)
        for argument in event.arguments:
            style = _ROLE_STYLES[order.index(argument.role) % len(_ROLE_STYLES)]
            text.stylize(style, argument.start - origin, argument.end - origin)
        text.stylize("bold underline", event.trigger.start - origin, event.trigger.end - origin)
        return text


def _sources(event: Event) -> Iterator["Text"]:
    """The document, and each chain of rules that gave an argument."""
    chains = dict.fromkeys(cell_text("chain", a.chain) for a in event.arguments if len(a.chain) > 1)
    first, *others = chains or [""]
    for line in (f"{event.doc}: {first}" if first else event.doc, *others):
        text = table_cell("", line)
        text.stylize("dim")
        yield text
