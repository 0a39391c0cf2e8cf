"""Rules between templates that have like fillers: a measure, run over one kind of statistics."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from kb.canonical import CANONICAL_VERSION
from kb.rulebase import RuleBase
from loaders.counting import Counts
from loaders.kernel import Scored, best_premises
from loaders.measures import Measure
from loaders.statistics import Statistics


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
    """`features` names an attribute of `Counts`. `keep` says which of the best rules stay."""

    measure: Measure
    features: str = "unary"
    keep: Callable[[Statistics, Scored], np.ndarray] | None = None

    def __call__(self, request: Request) -> RuleBase:
        counts = request.counts
        statistics: Statistics = getattr(counts, self.features)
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
        described = counts.unary if statistics.arity == 1 else counts.binary
        return RuleBase(
            request.name,
            request.method,
            request.parameters,
            statistics.templates,
            {**rules._asdict(), "confidence": rules.score * 0.9},
            described.strongest_fillers(),
            described.template_counts(),
        )
