"""Events as rows: a column for each role, and a row for each combination of fillers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

from kb.extraction.events import Event, free_name
from kb.views.rows import Row
from kb.views.safety import printable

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

    def for_reading(self, events: Iterable[Event], named: bool) -> tuple[Iterator[Row], list[str]]:
        """Fewer columns, for a terminal: the flags share one, and the sentence shows the roles."""

        def rows() -> Iterator[Row]:
            for event in events:
                flags = [flag for flag in ("negated", "uncertain") if getattr(event, flag)]
                status = f'{", ".join(flags)}: "{event.cue}"' if flags else ""
                shown = {"confidence": f"{event.confidence:.2f}", "flags": status}
                shown["sentence"] = self._highlighted(event)
                yield from (row | shown for row in self._rows(event))

        first = _BEFORE if named else _BEFORE[:1]
        middle = [*self.roles.values(), *self.fields.values()]
        return rows(), [*first, *middle, "confidence", "flags", "sentence"]

    def _highlighted(self, event: Event) -> Any:
        from rich.text import Text

        text = Text(printable("".join(" " if c.isspace() else c for c in event.sentence)))
        origin, order = event.sentence_start, list(self.roles)
        for argument in event.arguments:
            style = _ROLE_STYLES[order.index(argument.role) % len(_ROLE_STYLES)]
            text.stylize(style, argument.start - origin, argument.end - origin)
        text.stylize("bold underline", event.trigger.start - origin, event.trigger.end - origin)
        return text
