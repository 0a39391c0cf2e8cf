"""The table that people write: premise, hypothesis and an optional score.

Tables can have millions of rows. Each distinct text is read once, on other cores while the rows
still come in, and the rules are put together as columns.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from kb.errors import InputError, KbError
from kb.tables import read_rows
from kb.templates import read_rule, read_template
from kb.workers import map_shards
from loaders.formats.items import number

SIDES = ("premise", "hypothesis")
TEXTS_PER_SHARD = 5000
_OTHER_FORMAT = "If it is a published rule base under another name, give its format with --from."


class Side(NamedTuple):
    """An unreadable text has no variables."""

    key: str = ""
    predicate: str = ""
    variables: tuple[str, ...] = ()
    typed: bool = False


@dataclass
class Rows:
    """A table's cells as columns. `texts` numbers each distinct text of a template."""

    path: Path
    texts: dict[str, int] = field(default_factory=dict)
    lines: list[int] = field(default_factory=list)
    sides: list[int] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    confidences: list[float] = field(default_factory=list)

    def read(self, encoding: str) -> Iterator[list[str]]:
        """Fill the columns, and yield the new texts a shard at a time."""
        texts, sides, new = self.texts, self.sides, []
        for line, row in read_rows(self.path, SIDES, encoding=encoding, remedy=_OTHER_FORMAT):
            self.lines.append(line)
            for column in SIDES:
                text = row[column]
                if type(text) is not str or not text:
                    self.refuse(-1, f'the {column} is missing. Write one such as "X acquire Y".')
                if text not in texts:
                    texts[text] = len(texts)
                    new.append(text)
                sides.append(texts[text])
            self.scores.append(score := self._number(row.get("score"), 1.0))
            self.confidences.append(self._number(row.get("confidence"), score))
            if len(new) >= TEXTS_PER_SHARD:
                yield new
                new = []
        yield new

    def _number(self, cell: Any, default: float) -> float:
        """A number as people and spreadsheets write it: 0.8, 0,8 or 80%."""
        if cell is None or not (text := str(cell).strip()):
            return default
        value = number(text.removesuffix("%").replace(",", "."))
        if value is None:
            self.refuse(-1, f'"{text[:40]}" is not a number. Write a score such as 0.8.')
        return value / 100 if text[-1] == "%" else value

    def refuse(self, row: int, problem: str, kind: type[KbError] = InputError) -> NoReturn:
        first, newline, pointer = problem.partition("\n")
        where = f"{self.path}, line {self.lines[row]}"
        raise kind(f"{where}: {first} Nothing was loaded.{newline}{pointer}") from None


def read_table(
    path: Path, encoding: str, any_score: bool = False
) -> tuple[dict[str, str], dict[str, np.ndarray]]:
    """Each key with its predicate, and the rules as columns that index the keys.

    The score is also the confidence, unless a column gives that or `any_score` is true.
    """
    rows = Rows(path)
    sides = list(chain.from_iterable(map_shards(_read_sides, rows.read(encoding))))
    premises, hypotheses = np.array(rows.sides, np.int32).reshape(-1, 2).T
    swapped, faulty = _align(sides, premises, hypotheses)
    confidences = np.ones(len(premises)) if any_score else np.array(rows.confidences)
    for row in np.flatnonzero(faulty | (confidences < 0) | (confidences > 1))[:1]:
        texts = list(rows.texts)
        try:
            read_rule(texts[premises[row]], texts[hypotheses[row]])
        except KbError as error:
            rows.refuse(row, str(error), type(error))
        rows.refuse(
            row,
            f"{confidences[row]:g} is not a confidence from 0 to 1. If the scores are on another "
            "scale, give all rules one confidence, as in --confidence 0.7.",
        )
    if typed := next((t for t, side in zip(rows.texts, sides, strict=True) if side.typed), None):
        logging.getLogger(__name__).warning(
            f'The types in templates such as "{typed}" were left out. Only seeds filter by type.'
        )
    keys: dict[str, int] = {}
    numbers = np.array([keys.setdefault(side.key, len(keys)) for side in sides], np.int32)
    return {side.key: side.predicate for side in sides}, {
        "premise": numbers[premises],
        "hypothesis": numbers[hypotheses],
        "swapped": swapped,
        "score": np.array(rows.scores),
        "confidence": confidences,
    }


def _read_sides(texts: list[str]) -> list[Side]:
    sides = []
    for text in texts:
        try:
            template = read_template(text)
            sides.append(
                Side(template.key, template.predicate, template.variables, bool(template.types))
            )
        except KbError:
            sides.append(Side())
    return sides


def _align(
    sides: list[Side], premises: np.ndarray, hypotheses: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, whether its variables change places, and whether they make no rule."""
    orders: dict[tuple[str, ...], int] = {}
    own = np.array([orders.setdefault(side.variables, len(orders)) for side in sides])
    reverse = np.array([orders.get(side.variables[::-1], -1) for side in sides])
    usable = np.array([len(side.variables) in (1, 2) for side in sides], bool)
    swapped = own[premises] != own[hypotheses]
    return swapped, ~usable[premises] | (swapped & (own[premises] != reverse[hypotheses]))
