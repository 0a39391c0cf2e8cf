"""PPDB 2.0: `[label] ||| phrase ||| paraphrase ||| features ||| alignment ||| relation`."""

import re
from collections.abc import Iterator
from pathlib import Path

from kb import grammar, lexicon
from loaders.formats.items import (
    MALFORMED,
    NEGATED,
    TRANSITIVE,
    Item,
    Skip,
    each_line,
    number,
    rule,
)

# Whether the relation gives phrase → paraphrase, and paraphrase → phrase.
DIRECTIONS = {
    "ForwardEntailment": (True, False),
    "ReverseEntailment": (False, True),
    "Equivalence": (True, True),
}
UNSCORED = 2.5
HIGHEST_CONFIDENCE = 0.9
NOT_A_PREDICATE = Skip("not a predicate")

_SCORE = re.compile(r"(?:^| )PPDB2\.0Score=(\S+)")
_NOUN_SLOT = re.compile(r"\[(?:NP|NNP?S?|NX|PRP|X),([12])\]")
_VARIABLES = {"1": "{first}", "2": "{second}"}


def read_ppdb(path: Path, encoding: str) -> Iterator[Item]:
    return each_line(path, encoding, _line)


def _line(line: str) -> list[Item]:
    cells = [cell.strip() for cell in line.split(" |||")]
    if len(cells) != 6:
        return [MALFORMED]
    label, phrase, paraphrase, features, _, relation = cells
    if relation not in DIRECTIONS:
        return [Skip("the relation is not an entailment")]
    if grammar.NEGATIONS.intersection(f"{phrase} {paraphrase}".split()):
        return [NEGATED]
    sides = [_NOUN_SLOT.sub(lambda slot: _VARIABLES[slot[1]], s) for s in (phrase, paraphrase)]
    if not (shapes := _shapes(label.strip("[]"), sides)):
        return [NOT_A_PREDICATE]
    found = _SCORE.search(features)
    score = number(found[1]) if found else None
    score = UNSCORED if score is None else score
    confidence = HIGHEST_CONFIDENCE * min(max((score - 1) / 4, 0), 1)
    return [
        rule(shape.format(premise), shape.format(hypothesis), score, confidence)
        for (premise, hypothesis), holds in zip(
            (sides, sides[::-1]), DIRECTIONS[relation], strict=True
        )
        if holds
        for shape in shapes
    ]


def _shapes(label: str, sides: list[str]) -> tuple[str, ...]:
    """The ways to complete both phrases with the arguments that they leave out."""
    if any("[" in side or not side for side in sides):
        return ()
    slots = sides[0].count("{")
    verbal = label.startswith(("V", "S", "X")) and all(_opens_with_verb(label, s) for s in sides)
    if slots:
        return ("X {}", "{}") if verbal and slots == 1 else ("{}",)
    if not verbal:
        return ()
    needs_object = any(
        side.split()[-1] in grammar.PREPOSITIONS - grammar.PLAIN_PARTICLES for side in sides
    )
    if needs_object:
        return ("X {} Y",)
    return ("X {}",) if label in ("VP", "S\\NP") else TRANSITIVE


def _opens_with_verb(label: str, side: str) -> bool:
    first = side.split()[0]
    if first.startswith("{"):
        return False
    return label.startswith("V") or first in grammar.BE or lexicon.usual_pos(first) == "v"
