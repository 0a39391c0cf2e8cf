"""VerbOcean (Chklovski and Pantel 2004): `verb [relation] verb :: score`."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from loaders.formats.items import (
    MALFORMED,
    TRANSITIVE,
    Item,
    Skip,
    each_line,
    number,
    numbered_lines,
    rule,
)

_LINE = re.compile(r"(\S[^[]*) \[([a-z-]+)\] (.+) :: (\S+)")
OPPOSITE = "opposite-of"
# For `a [relation] b`: the confidence of a → b and of b → a, at the lowest score.
RELATIONS = {
    "stronger-than": (0.55, 0),
    "can-result-in": (0.25, 0),
    "happens-before": (0, 0.3),
    "similar": (0.3, 0.3),
}
LOWEST_SCORE, HIGHEST_SCORE = 8.5, 26.5


def read_verbocean(path: Path, encoding: str) -> Iterator[Item]:
    lines = (_LINE.fullmatch(line) for _, line in numbered_lines(path, encoding))
    opposites = {frozenset(line.group(1, 3)) for line in lines if line and line[2] == OPPOSITE}
    return each_line(path, encoding, partial(_line, opposites))


def _line(opposites: set[frozenset[str]], line: str) -> Iterator[Item]:
    if line.startswith("#"):
        return
    if not (found := _LINE.fullmatch(line)) or (score := number(found[4])) is None:
        yield MALFORMED
    elif found[2] not in RELATIONS:
        yield Skip("the relation is not an entailment")
    elif frozenset(verbs := found.group(1, 3)) in opposites:
        yield Skip("the verbs are also listed as opposites")
    else:
        strength = min(max((score - LOWEST_SCORE) / (HIGHEST_SCORE - LOWEST_SCORE), 0), 1)
        for pair, lowest in zip((verbs, verbs[::-1]), RELATIONS[found[2]], strict=True):
            for shape in TRANSITIVE if lowest else ():
                premise, hypothesis = (shape.format(f"{verb.lower()}/v") for verb in pair)
                yield rule(premise, hypothesis, score, lowest * (1 + 0.3 * strength))
