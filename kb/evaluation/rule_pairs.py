"""Labelled pairs of triples, as in the Levy/Holt and ANT sets, and the rule of each."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from kb import grammar, lexicon
from kb.errors import InputError
from kb.predicates import read_predicate
from kb.tables import read_rows
from kb.templates import Template

PARTS = ("subject", "predicate", "object")
COLUMNS = (*(f"{side}_{part}" for side in ("premise", "hypothesis") for part in PARTS), "label")
_LABELS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
# Words that add nothing to a predicate.
_IDLE = re.compile(
    r"\b(?:also|however|thus|then|now|still|already|actually|indeed|really|just|even|one of)\b"
)
_OTHER = {"X": "Y", "Y": "X"}


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str

    @property
    def sentence(self) -> str:
        return f"{' '.join(self)}."


@dataclass(frozen=True)
class LabelledPair:
    premise: Triple
    hypothesis: Triple
    label: bool

    def to_dict(self) -> dict[str, str | int]:
        return dict(zip(COLUMNS, (*self.premise, *self.hypothesis, int(self.label)), strict=True))

    @property
    def swapped(self) -> bool:
        """Whether the hypothesis has the premise's arguments in the other order."""
        (first, _, second), (subject, _, object_) = self.premise, self.hypothesis
        crossed = _likeness(first, object_) + _likeness(second, subject)
        return crossed > _likeness(first, subject) + _likeness(second, object_)

    def templates(self) -> tuple[Template, Template] | None:
        """The rule to check, or None if a side is unreadable or only one is negated.

        "Not p" entails "not q" just when q entails p.
        """
        # Of "left and went to", the last conjunct is the one that has the object.
        texts = self.premise.predicate.rpartition(" and ")[2], self.hypothesis.predicate
        (premise, premise_negated), (hypothesis, hypothesis_negated) = (
            read_predicate(_IDLE.sub("", text)) for text in texts
        )
        if not premise or not hypothesis or premise_negated != hypothesis_negated:
            return None
        if self.swapped:
            hypothesis = hypothesis.renamed([_OTHER[name] for name in hypothesis.variables])
        return (hypothesis, premise) if premise_negated else (premise, hypothesis)


def read_pairs(path: str | PathLike[str], encoding: str = "utf-8") -> list[LabelledPair]:
    pairs = []
    for line, row in read_rows(Path(path), COLUMNS, encoding=encoding):
        *cells, label = (_cell(row[column]) for column in COLUMNS)
        if (truth := _LABELS.get(re.sub(r"[.,]0+$", "", label.lower()))) is None:
            raise InputError(f'{path}, line {line}: the label is "{label[:40]}". Write 1 or 0.')
        if "" in cells:
            raise InputError(f"{path}, line {line}: {COLUMNS[cells.index('')]} is empty. Fill it.")
        pairs.append(LabelledPair(Triple(*cells[:3]), Triple(*cells[3:]), truth))
    if not pairs:
        raise InputError(f"{path} has no pairs. It needs the columns {', '.join(COLUMNS)}.")
    return pairs


def _cell(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())


def _likeness(phrase: str, other: str) -> float:
    """From 0 to 2, by shared lemmas ("lice", "a louse") and by shared letters."""
    words, others = _lemmas(phrase), _lemmas(other)
    shared = len(set(words) & set(others)) / max(len({*words, *others}), 1)
    return shared + SequenceMatcher(None, " ".join(words), " ".join(others)).ratio()


def _lemmas(phrase: str) -> list[str]:
    words = re.findall(r"\w+", phrase[:200].lower())
    return [lexicon.guess_lemma(word, "n") for word in words if word not in grammar.DETERMINERS]
