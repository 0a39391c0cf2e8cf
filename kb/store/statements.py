"""The Cypher in queries/, by name."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

_NAME = re.compile(r"^// name: (\w+)$", re.MULTILINE)
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)


@cache
def statements(folder: str, file: str = "") -> dict[str, str]:
    """The named statements of a folder's files, or of one of them, in order."""
    found = {}
    for entry in files("kb_queries").joinpath(folder).iterdir():
        if entry.name.endswith(f"{file}.cypher"):
            _, *parts = _NAME.split(entry.read_text(encoding="utf-8"))
            for name, text in zip(parts[::2], parts[1::2], strict=True):
                found[name] = _COMMENT.sub("", text).strip()
    return found


def statement(dialect: str, name: str, **slots: str) -> str:
    """An engine's own form of a statement, else the shared one, with each `<slot>` filled in."""
    text = statements(dialect).get(name) or statements(".")[name]
    return re.sub(r"<(\w+)>", lambda slot: slots[slot[1]], text)


def used_parameters(query: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if f"${name}" in query}
