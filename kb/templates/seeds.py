"""Seeds: templates whose variables are roles, grouped by the event that they name."""

import tomllib
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from kb.errors import InputError, KbError
from kb.templates.template import Template, read_template

Seeds = dict[str, tuple[Template, ...]]
SeedSource = str | Template | PathLike[str] | Iterable[str | Template] | Mapping[str, Any]

ENTAILS_TABLE = "entails"
"""The one table of a seeds file: which roles entail others. Only evaluation reads it."""


def read_seeds(source: SeedSource) -> Seeds:
    """Read a seed, a list of seeds, a mapping of event names to seeds, or a TOML file of them.

    A seed with no event name is an event of its own, named by its text.
    """
    if isinstance(source, PathLike) or (isinstance(source, str) and source.endswith(".toml")):
        return _read_file(Path(source))
    if not isinstance(source, Mapping):
        source = {template.text: template for template in _templates("seeds", source)}
    seeds = {
        str(name): _templates(name, value)
        for name, value in source.items()
        if not (name == ENTAILS_TABLE and isinstance(value, Mapping))
    }
    if not seeds:
        raise InputError('There are no seeds. Write one like Acquire = "X acquire Y".')
    return seeds


def read_toml(path: Path) -> tuple[str, dict[str, Any]]:
    """A seeds file's text and its values."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        return text, tomllib.loads(text)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a seeds file.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8, as TOML must be. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path}: {error}. Each line reads like Acquire = "X acquire Y", in straight quotes.'
        ) from error


def _read_file(path: Path) -> Seeds:
    text, values = read_toml(path)
    seeds: Seeds = {}
    for name, value in values.items():
        if name == ENTAILS_TABLE and isinstance(value, Mapping):
            continue
        try:
            seeds[name] = _templates(name, value)
        except KbError as error:
            starts = (line.lstrip(" \t\"'[").startswith(name) for line in text.splitlines())
            line = next((number for number, found in enumerate(starts, 1) if found), 1)
            raise type(error)(f"{path}, line {line}: {error}") from error
    if not seeds:
        raise InputError(f'{path} has no seeds. Add a line like Acquire = "X acquire Y".')
    return seeds


def _templates(name: str, value: Any) -> tuple[Template, ...]:
    single = isinstance(value, str | Template | Mapping) or not isinstance(value, Iterable)
    values = [value] if single else list(value)
    if not values or not all(isinstance(each, str | Template) for each in values):
        raise InputError(f'{name} must be a seed such as "X acquire Y", or a list of seeds.')
    return tuple(read_template(each) if isinstance(each, str) else each for each in values)
