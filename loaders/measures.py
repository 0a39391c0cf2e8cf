"""How far one template's fillers suggest that it entails another (Szpektor and Dagan 2008).

A measure is plain arithmetic on an `Overlap`. Called from Python it scores arrays of pairs, and
the kernel compiles the same function for single numbers.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

Scores = Any
"""An array of numbers, or one number."""

PREMISE_SHARE = 0.75
"""The α of `weeds_directional`. The paper says only that it is above a half."""


class Overlap(NamedTuple):
    """The sums of each side's weights: over the fillers that both have, and over all its own."""

    premise_shared: Scores
    hypothesis_shared: Scores
    premise_total: Scores
    hypothesis_total: Scores


Measure = Callable[[Overlap], Scores]


@register_jitable
def lin(overlap: Overlap) -> Scores:
    """The share of both sides' weight that lies on common fillers (Lin 1998)."""
    shared = overlap.premise_shared + overlap.hypothesis_shared
    return shared / (overlap.premise_total + overlap.hypothesis_total)


@register_jitable
def precision(overlap: Overlap) -> Scores:
    """How much of the premise the hypothesis covers (Weeds and Weir 2003)."""
    return overlap.premise_shared / overlap.premise_total


@register_jitable
def recall(overlap: Overlap) -> Scores:
    """How much of the hypothesis the premise covers."""
    return overlap.hypothesis_shared / overlap.hypothesis_total


def weeds_arithmetic(overlap: Overlap) -> Scores:
    return (precision(overlap) + recall(overlap)) / 2


def weeds_harmonic(overlap: Overlap) -> Scores:
    return 2 * precision(overlap) * recall(overlap) / (precision(overlap) + recall(overlap))


def weeds_directional(overlap: Overlap) -> Scores:
    return PREMISE_SHARE * precision(overlap) + (1 - PREMISE_SHARE) * recall(overlap)


def balanced_inclusion(overlap: Overlap) -> Scores:
    """Precision, held back by Lin where the premise is rare (section 3.3)."""
    return np.sqrt(lin(overlap) * precision(overlap))
