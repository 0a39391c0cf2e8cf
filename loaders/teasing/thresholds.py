"""The limits of TE/ASE. The paper's are hit counts on the Web; these scale with the corpus."""

from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from kb.errors import InputError, LimitError

# The trees that two near copies of a sentence share grow exponentially with their size.
MAX_WORDS = 6


class _Scale(NamedTuple):
    """A default is one in so many sentences, but a small corpus gets `least`."""

    one_in: int
    least: int


_SCALES = {
    "max_phrase_frequency": _Scale(one_in=50, least=1000),
    "min_set_frequency": _Scale(one_in=5_000_000, least=2),
    "max_set_frequency": _Scale(one_in=2000, least=500),
}


@dataclass(frozen=True)
class Thresholds:
    """Frequencies count sentences. For the three that scale, 0 stands for the default."""

    sample_size: int = 1200
    associated_phrases: int = 20
    max_phrase_frequency: int = 0
    min_set_frequency: int = 0
    max_set_frequency: int = 0
    min_set_probability: float = 0.008
    max_set_probability: float = 0.666
    anchor_sets: int = 500
    sentences_per_set: int = 30
    max_words: int = 3
    min_plausibility: float = 0.25

    def __post_init__(self) -> None:
        for field in fields(self):
            name, value = field.name.replace("_", "-"), getattr(self, field.name)
            least = 0 if field.name in (*_SCALES, "associated_phrases") else 1
            if field.type is float and not 0 <= value <= 1:
                raise InputError(f"{name} must lie from 0 to 1, not {value}.")
            if field.type is int and (not isinstance(value, int) or value < least):
                raise InputError(f"{name} must be a whole number from {least} up, not {value!r}.")
        if self.max_words > MAX_WORDS:
            raise LimitError(f"max-words may be {MAX_WORDS} at most, not {self.max_words}.")

    def scaled(self, sentences: int) -> "Thresholds":
        """These thresholds, with the defaults for a corpus of this size."""
        values = {
            name: getattr(self, name) or max(least, sentences // one_in)
            for name, (one_in, least) in _SCALES.items()
        }
        scaled = replace(self, **values)
        for name in ("set_frequency", "set_probability"):
            low, high = getattr(scaled, f"min_{name}"), getattr(scaled, f"max_{name}")
            if low > high:
                option = name.replace("_", "-")
                raise InputError(f"min-{option} ({low}) must not be above max-{option} ({high}).")
        return scaled
