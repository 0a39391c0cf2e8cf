"""What a format's reader yields, and the pieces that the readers share."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kb.errors import KbError
from kb.rulebase import Rule
from kb.tables import open_text
from kb.templates import Template, read_template


class Skip(NamedTuple):
    """Something in a file that gives no rule. The reason completes "Skipped 12: ..."."""

    reason: str
    line: int | None = None


Item = Rule | Skip

MALFORMED = Skip("not in the format's layout")
UNREADABLE = Skip("a side cannot be read as a template")
NEGATED = Skip("a side is negated")

# A verb's binary template, and one for each argument alone, since either may be missing in text.
TRANSITIVE = ("X {} Y", "X {}", "{} Y")


def numbered_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped, with its number."""
    with open_text(path, encoding) as lines:
        for number, line in enumerate(lines, 1):
            if text := line.strip():
                yield number, text


def each_line(path: Path, encoding: str, read: Callable[[str], Iterable[Item]]) -> Iterator[Item]:
    """The items of a format in which each line stands alone."""
    for number, line in numbered_lines(path, encoding):
        for item in read(line):
            yield Skip(item.reason, number) if isinstance(item, Skip) else item


def number(text: str) -> float | None:
    """A finite number, or None."""
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


@lru_cache(1 << 18)
def readable(text: str) -> Template | None:
    try:
        return read_template(text)
    except KbError:
        return None


def rule(
    premise: str | Template | None,
    hypothesis: str | Template | None,
    score: float,
    confidence: float,
    reverse: bool = False,
) -> Item:
    """The rule between two templates or texts. `reverse` exchanges one side's arguments."""
    left, right = (readable(s) if isinstance(s, str) else s for s in (premise, hypothesis))
    if not left or not right or left.arity > 2 or set(left.variables) != set(right.variables):
        return UNREADABLE
    swapped = (left.variables != right.variables) != reverse
    return Rule(left.key, right.key, swapped, score, confidence)
