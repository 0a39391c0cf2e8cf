"""Rules between templates that have like fillers: a measure, run over one kind of statistics."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from kb.canonical import CANONICAL_VERSION
from kb.rulebase import RuleBase
from loaders.counting import Counts
from loaders.kernel import Scored, best_premises, overlaps
from loaders.measures import Measure, balanced_inclusion
from loaders.statistics import Statistics, ranks_in_groups

# From scores to confidences. docs/methods.md compares the result with labelled events.
# Two rules in a chain stay under the default floor: chaining raw scores finds mostly noise.
MOST_CONFIDENCE = 0.7
SURE_INCLUSION = 0.42
HALVING_RANK = 50

_RULES_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Request:
    """What `learn` was asked for. `hypotheses` are keys, or None for every template."""

    name: str
    method: str
    counts: Counts
    top: int
    hypotheses: Collection[str] | None = None
    base: RuleBase | None = None

    @property
    def parameters(self) -> dict[str, Any]:
        """What a learned base records of its making."""
        return {
            "top": self.top,
            "min_count": self.counts.min_count,
            "tokens": sum(corpus.token_count for corpus in self.counts.corpora),
            "canonical_version": CANONICAL_VERSION,
        }

    def chosen(self, statistics: Statistics) -> list[int] | None:
        """The numbers of the hypotheses that the corpus has, or None for all."""
        if self.hypotheses is None:
            return None
        return sorted(
            map(statistics.numbers.__getitem__, statistics.numbers.keys() & self.hypotheses)
        )


Method = Callable[[Request], RuleBase]


@dataclass(frozen=True)
class Similarity:
    """`features` is "unary", "binary" or "pairs". `keep` says which of the best rules stay."""

    measure: Measure
    features: str = "unary"
    keep: Callable[[Statistics, Scored], np.ndarray] | None = None

    def __call__(self, request: Request) -> RuleBase:
        counts = request.counts
        described = counts.unary if self.features == "unary" else counts.binary
        by_slot = described.without_rare_fillers()
        statistics = counts.pairs if self.features == "pairs" else by_slot
        rules = best_premises(
            statistics.weights,
            self.measure,
            request.top,
            arity=statistics.arity,
            slots=2 if self.features == "binary" else 1,
            hypotheses=request.chosen(statistics),
            jobs=counts.jobs,
            scheduler=counts.scheduler,
        )
        if self.keep:
            rules = rules.take(self.keep(statistics, rules))
        return RuleBase(
            request.name,
            request.method,
            request.parameters,
            statistics.templates,
            {**rules._asdict(), "confidence": confidences(by_slot, rules)},
            described.strongest_fillers(),
            described.template_counts(),
        )


def confidences(statistics: Statistics, rules: Scored) -> np.ndarray:
    """How likely each rule is to hold, by its rank and its BInc, whichever measure chose it.

    Other measures' scores say little: a rare premise has a Precision of 1 by chance.
    """
    arity, result = statistics.arity, np.empty(len(rules.score))
    for start in range(0, len(result), _RULES_AT_ONCE):
        block = slice(start, start + _RULES_AT_ONCE)
        premises = arity * rules.premise[block] + rules.swapped[block]
        hypotheses = arity * rules.hypothesis[block]
        slots = (overlaps(statistics.weights, premises ^ n, hypotheses + n) for n in range(arity))
        with np.errstate(invalid="ignore"):
            inclusion = np.prod([*map(balanced_inclusion, slots)], axis=0) ** (1 / arity)
        result[block] = (np.nan_to_num(inclusion) / SURE_INCLUSION).clip(max=1) ** 1.5
    result *= MOST_CONFIDENCE / (1 + ranks_in_groups(rules.hypothesis) / HALVING_RANK)
    return result.round(4, out=result)
