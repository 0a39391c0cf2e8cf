"""How likely a rule is to hold, by two logistic regressions on model-made labels.

`python -m benchmarks.tease fit` prints the weights from the labels of the development pivots.
"""

import math
from typing import NamedTuple

from kb import lexicon
from kb.templates import Template, tree

MAX_CONFIDENCE = 0.9
# Keeps the only template of a pivot from looking like the strongest of many.
_UNSEEN_SUPPORT = 10


class Evidence(NamedTuple):
    """What is known of a template. Numbers are logarithms, and the rest are 0 or 1."""

    anchor_sets: float
    share: float
    """Its anchor sets, over those of all the pivot's templates."""
    pivot_probability: float
    """The sum of P(pivot | c) over its anchor sets."""
    commonness: float
    """The lexicon's frequency of its rarest word: "X have Y" links any two anchors."""
    particle: float
    """A verb with a particle is much rarer than the frequency of its first word says."""
    swapped: float
    derived: float
    """It has the pivot's predicate, or a noun derived from that."""


BIAS = 3.15
WEIGHTS = Evidence(
    anchor_sets=0.39,
    share=0.49,
    pivot_probability=0.38,
    commonness=-0.45,
    particle=1.63,
    swapped=-1.09,
    derived=1.47,
)
DIRECTION_BIAS, DIRECTION_WEIGHT = 1.33, 0.39


def evidence(
    template: Template, pivot: Template, anchor_sets: int, all_sets: int, probability: float
) -> Evidence:
    words = [each for each in tree.walk(template.root) if each.pos != tree.VARIABLE]
    rarest = min(lexicon.frequency(each.word.partition("_")[0], each.pos) for each in words)
    return Evidence(
        anchor_sets=math.log(anchor_sets),
        share=math.log(anchor_sets / (all_sets + _UNSEEN_SUPPORT)),
        pivot_probability=math.log(probability),
        commonness=math.log(rarest + 1),
        particle=float("_" in template.predicate),
        swapped=float(template.variables != pivot.variables),
        derived=float(any(_kin(each.word) & _kin(pivot.predicate) for each in words)),
    )


def plausibility(known: Evidence) -> float:
    """The chance that the template and the pivot entail each other in at least one direction."""
    return _logistic(BIAS + sum(weight * x for weight, x in zip(WEIGHTS, known, strict=True)))


def confidence(plausible: float, generality: float) -> float:
    """The chance that a rule holds in its own direction.

    `generality` is the logarithm of how much more often the hypothesis's words occur than the
    premise's.
    """
    chance = plausible * _logistic(DIRECTION_BIAS + DIRECTION_WEIGHT * generality)
    return round(min(chance, MAX_CONFIDENCE), 3)


def _kin(word: str) -> set[str]:
    return {word, *lexicon.verbs_of(word), *lexicon.verbs_of(word, "agent_nouns")}


def _logistic(value: float) -> float:
    return 1 / (1 + math.exp(-value))
