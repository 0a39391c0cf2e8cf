"""Which rule bases a database holds, and reading from one state of them."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from kb.errors import InputError, StoreError
from kb.store.engine import Engine, Row, check_format
from kb.store.statements import statement

T = TypeVar("T")

_LONGEST_NAME = 200


@dataclass(frozen=True)
class BaseInfo:
    """A stored rule base. `rules` counts its rules; `version` differs for every load."""

    name: str
    rules: int
    method: str
    parameters: dict[str, Any]
    version: int


def fetch(engine: Engine, name: str, **parameters: Any) -> list[Row]:
    return engine.read(statement(engine.dialect, name), parameters)


def list_bases(engine: Engine) -> list[BaseInfo]:
    return bases_from(fetch(engine, "bases"))


def bases_from(rows: Iterable[Row]) -> list[BaseInfo]:
    bases = []
    for row in rows:
        check_format(row.pop("format_version"), f'The rule base "{row["name"]}"')
        bases.append(BaseInfo(**row | {"parameters": json.loads(row["parameters"] or "{}")}))
    return bases


def choose(bases: Sequence[BaseInfo], names: Sequence[str]) -> list[BaseInfo]:
    """The bases with these names, or all of them if there are no names."""
    by_name = {base.name: base for base in bases}
    for name in names:
        if name not in by_name:
            held = ", ".join(by_name) or "none"
            raise StoreError(f'There is no rule base named "{name}". The database has {held}.')
    return [base for base in bases if not names or base.name in names]


def from_one_state(engine: Engine, names: Sequence[str], read: Callable[[list[BaseInfo]], T]) -> T:
    """Call `read` with the named bases, and again if a writer removed one of them meanwhile."""
    bases = list_bases(engine)
    while True:
        chosen = choose(bases, names)
        result = read(chosen)
        bases = list_bases(engine)
        if {base.version for base in chosen} <= {base.version for base in bases}:
            return result


def versions_of(bases: Iterable[BaseInfo]) -> list[int]:
    """Never empty, since Ladybug cannot tell the type of an empty list. No base has version 0."""
    return [base.version for base in bases] or [0]


def check_name(bases: Iterable[BaseInfo], name: str, replace: bool) -> None:
    """Refuse a name that a new base cannot have."""
    if not name.strip() or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(
            f"A rule base needs a name of 1 to {_LONGEST_NAME} printable characters. "
            "Give one with --name."
        )
    if not replace and any(base.name == name for base in bases):
        raise StoreError(
            f'A rule base named "{name}" already exists, and nothing was loaded. '
            "Add --replace, or choose another --name."
        )
