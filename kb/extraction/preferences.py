"""What a role's fillers are usually like, from the fillers that the bases stored."""

import gzip
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kb import grammar, lexicon

if TYPE_CHECKING:
    from kb.lookup import Filler

KINDS_FILE = Path(__file__).parents[1] / "data" / "noun_kinds.json.gz"
VECTORS_FILE = KINDS_FILE.with_name("noun_vectors.npz")
NAME, GROUP, LOCATION, PERSON = "name", "14", "15", "18"
NAMED_KINDS = (NAME, GROUP, LOCATION, PERSON)
_UNSEEN_KIND = 0.02

Fillers = Mapping[str, Sequence["Filler"]]


@cache
def _kinds() -> dict[str, str]:
    by_kind = json.loads(gzip.decompress(KINDS_FILE.read_bytes()))
    return {noun: kind for kind, nouns in by_kind.items() for noun in nouns}


@cache
def _vectors() -> tuple[dict[str, int], np.ndarray]:
    with np.load(VECTORS_FILE) as stored:
        rows = {word: row for row, word in enumerate(stored["words"].tolist())}
        vectors = stored["vectors"].astype(np.float32)
    return rows, vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1)


class Centre:
    """The mean direction of some weighted nouns, in a space where like nouns are close."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        rows, vectors = _vectors()
        known = sorted(weights.keys() & rows.keys())
        total = np.array([weights[word] for word in known]) @ vectors[[rows[w] for w in known]]
        self._direction = total / np.linalg.norm(total) if total.any() else None
        self._cosines: dict[str, float | None] = {}

    def likeness(self, word: str) -> float | None:
        """A cosine, or None where the word or all the centre's nouns are unknown."""
        if word not in self._cosines:
            rows, vectors = _vectors()
            known = word in rows and self._direction is not None
            self._cosines[word] = float(vectors[rows[word]] @ self._direction) if known else None
        return self._cosines[word]


def kind_of(word: str) -> str:
    """A filler's coarse class: the number of WordNet's file for its first sense, or a name."""
    if word in grammar.PRONOUNS:
        return PERSON
    return _kinds().get(word) or ("other" if word == "#" or lexicon.is_common_word(word) else NAME)


@dataclass(frozen=True)
class Preference:
    """The share of a variable's fillers that each word has, and each kind."""

    words: dict[str, float]
    kinds: dict[str, float]

    @classmethod
    def of(cls, sources: Iterable[tuple[Iterable["Filler"], float]]) -> "Preference":
        """Pool several variables' fillers, each variable with its weight."""
        words: Counter[str] = Counter()
        for fillers, weight in sources:
            words.update({f.argument: weight * math.sqrt(f.count) for f in fillers})
        total = sum(words.values())
        kinds: Counter[str] = Counter()
        for word, weight in words.items():
            kinds.update({kind_of(word): weight / total})
        return cls({word: weight / total for word, weight in words.items()}, dict(kinds))

    @cached_property
    def centre(self) -> Centre:
        return Centre(self.words)

    def fit(self, kind: str) -> float:
        """0 for the most usual kind, and lower the rarer a kind is."""
        share = self.kinds.get(kind, 0) / max(self.kinds.values())
        return math.log(share + _UNSEEN_KIND)
