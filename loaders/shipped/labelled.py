"""The model-labelled rules that the confidence is fitted on and checked against."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from kb.tables import read_rows

LABELS = Path(__file__).parent / "labels"
CORPORA = ("news", "cyber", "biomed")
SHARES = np.array([0.02, 0.3, 0.68, 0.95])
"""For each grade, the share of a premise's matches that are instances of the hypothesis."""


class Labelled(NamedTuple):
    corpus: str
    premise: str
    hypothesis: str
    swapped: bool
    grade: int


def read_labels(path: Path) -> list[Labelled]:
    return [
        Labelled(r["corpus"], r["premise"], r["hypothesis"], r["swapped"] == "1", int(r["grade"]))
        for _, r in read_rows(path, Labelled._fields)
    ]


def shares(rules: list[Labelled]) -> np.ndarray:
    return SHARES[[rule.grade for rule in rules]]
