"""The table that people write: premise, hypothesis and an optional score."""

import logging
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from kb.errors import InputError, KbError
from kb.rulebase import Rule
from kb.tables import read_rows
from kb.templates import read_rule, read_template
from loaders.formats.items import number


def read_table(path: Path, encoding: str, any_score: bool = False) -> Iterator[Rule]:
    """The score is the confidence, unless a column gives that or `any_score` is true."""
    typed: list[str] = []

    @cache
    def side(text: str) -> tuple[str, tuple[str, ...]]:
        template = read_template(text)
        if template.types:
            typed.append(text)
        return template.key, template.variables

    remedy = "If it is a published rule base under another name, give its format with --from."
    for line, row in read_rows(path, ("premise", "hypothesis"), encoding=encoding, remedy=remedy):
        try:
            premise, left = side(_text(row, "premise"))
            hypothesis, right = side(_text(row, "hypothesis"))
            swapped = left != right
            if len(left) > 2 or (swapped and left != right[::-1]):
                read_rule(row["premise"], row["hypothesis"])
            score = _number(row.get("score"), 1.0)
            confidence = 1.0 if any_score else _number(row.get("confidence"), score)
            if not 0 <= confidence <= 1:
                raise InputError(
                    f"{confidence:g} is not a confidence from 0 to 1. If the scores are on "
                    "another scale, give all rules one confidence, as in --confidence 0.7."
                )
        except KbError as error:
            problem, newline, pointer = str(error).partition("\n")
            message = f"{path}, line {line}: {problem} Nothing was loaded.{newline}{pointer}"
            raise type(error)(message) from None
        yield Rule(premise, hypothesis, swapped, score, confidence)
    if typed:
        logging.getLogger(__name__).warning(
            f'The types in templates such as "{typed[0]}" were left out. Only seeds filter by type.'
        )


def _text(row: dict[str, Any], column: str) -> str:
    text = row[column]
    if not isinstance(text, str) or not text:
        raise InputError(f'the {column} is missing. Write a template, as in "X acquire Y".')
    return text


def _number(cell: Any, default: float) -> float:
    """A number as people and spreadsheets write it: 0.8, 0,8 or 80%."""
    text = "" if cell is None else str(cell).strip()
    if not text:
        return default
    value = number(text.removesuffix("%").replace(",", "."))
    if value is None:
        raise InputError(f'"{text[:40]}" is not a number. Write a score such as 0.8.')
    return value / 100 if text[-1] == "%" else value
