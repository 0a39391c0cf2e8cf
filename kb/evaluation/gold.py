"""Documents whose event arguments are labelled, and the roles that entail other roles."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from kb.errors import InputError
from kb.tables import name_of, read_rows
from kb.templates import SeedSource
from kb.templates.seeds import ENTAILS_TABLE, read_toml

Role = tuple[str, str]
"""An event's name and a role's."""
Span = tuple[int, int]

_SHAPE = (
    'A line reads {"id": ..., "text": ..., "events": [{"event": ..., '
    '"arguments": [{"role": ..., "start": ..., "end": ...}]}]}.'
)


class Label(NamedTuple):
    """A labelled argument."""

    event: str
    role: str
    start: int
    end: int


@dataclass(frozen=True)
class GoldDocument:
    """`labels` gives each distinct argument the trigger of its event, if that has one."""

    id: str
    text: str
    labels: dict[Label, Span | None]


def read_gold(path: str | PathLike[str], encoding: str = "utf-8") -> list[GoldDocument]:
    """Read JSON Lines with `text`, `events` and an optional `id`."""
    file, documents = str(path), []
    rows = read_rows(file, ["text", "events"], encoding=encoding, json_lines=True, remedy=_SHAPE)
    for line, row in rows:
        try:
            text = _field(row, "text", str)
            labels = dict(_labels(row, text))
        except InputError as error:
            raise InputError(f"{name_of(file)}, line {line}: {error}") from None
        given = row.get("id")
        documents.append(
            GoldDocument(f"{file}:{line}" if given is None else str(given), text, labels)
        )
    if not any(document.labels for document in documents):
        raise InputError(f"{name_of(file)} has no labelled arguments. {_SHAPE}")
    return documents


def _labels(row: Mapping[str, Any], text: str) -> Iterator[tuple[Label, Span | None]]:
    for event in _field(row, "events", list) if row["events"] is not None else ():
        name, arguments = _field(event, "event", str), _field(event, "arguments", list)
        trigger = _span(event["trigger"], text) if event.get("trigger") else None
        for argument in arguments:
            role = _field(argument, "role", str)
            yield Label(name.strip(), role.strip(), *_span(argument, text)), trigger


def _field(record: Any, name: str, kind: type) -> Any:
    value = record.get(name) if isinstance(record, Mapping) else None
    # Data frames write whole numbers as 12.0, and some tools as "12".
    if kind is int and str(value).strip().removesuffix(".0").isdecimal():
        return int(float(str(value)))
    if type(value) is not kind:
        wanted = {str: "a string", list: "a list", int: "a whole number"}[kind]
        raise InputError(f'"{name}" must be {wanted} in {str(record)[:80]}. {_SHAPE}')
    return value


def _span(record: Any, text: str) -> Span:
    start, end = _field(record, "start", int), _field(record, "end", int)
    remedy = "Offsets count the characters of the text from 0, and the end is exclusive."
    if not 0 <= start < end <= len(text):
        raise InputError(f"{start} to {end} is no span of {len(text)} characters. {remedy}")
    given = record.get("text")
    # Tools that label tokens join them with spaces of their own.
    if isinstance(given, str) and "".join(given.split()) != "".join(text[start:end].split()):
        raise InputError(
            f'characters {start} to {end} are "{text[start:end][:60]}", not "{given[:60]}". '
            + remedy
        )
    return start, end


def read_entailments(source: SeedSource) -> dict[Role, set[Role]]:
    """From the `[entails]` table of some seeds, every role that a role entails, directly or not."""
    where = "The seeds"
    if isinstance(source, PathLike) or (isinstance(source, str) and source.endswith(".toml")):
        where, source = str(source), read_toml(Path(source))[1]
    table = source.get(ENTAILS_TABLE) if isinstance(source, Mapping) else None
    entailed: dict[Role, set[Role]] = {}
    for name, values in _flat(table) if isinstance(table, Mapping) else ():
        own = entailed.setdefault(_role(name, where), set())
        own.update(
            _role(each, where) for each in (values if isinstance(values, list) else [values])
        )
    for middle, further in entailed.items():
        for own in entailed.values():
            own |= further if middle in own else set()
    return entailed


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterable[tuple[str, Any]]:
    """Without quotes, TOML reads Divorce.Person as a key inside a table."""
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _role(text: Any, where: str) -> Role:
    event, _, role = str(text).rpartition(".")
    if not (isinstance(text, str) and event and role):
        raise InputError(
            f'{where}: "{text}" under [{ENTAILS_TABLE}] is not an event and a role. '
            'Write "Divorce.Person" = "Marry.Person".'
        )
    return event.strip(), role.strip()
