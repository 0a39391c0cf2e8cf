"""Which way a rule goes: the fillers of a premise should be among those of its hypothesis."""

from typing import NamedTuple

from kb.templates import Template
from loaders.teasing.sampling import Instance, can_anchor, instances, query_for
from loaders.teasing.search import Query, Search

TO_PIVOT, FROM_PIVOT, BOTH = "to pivot", "from pivot", "both"

# The templates of a pivot share a budget of sentences, within these limits for each.
BUDGET, MIN_SAMPLE, MAX_SAMPLE = 1000, 25, 80
MAX_PAIRS = 40
MIN_PAIRS = 5
MIN_GAP = 0.4


class _Side(NamedTuple):
    query: Query
    pairs: list[Query]


def directions(
    pivot: Template, sample: list[Instance], templates: list[Template], search: Search
) -> list[str]:
    """For each template, the direction in which inclusion is clearly greater, or else both."""
    own = _side(pivot, sample, search)
    size = min(max(BUDGET // max(len(templates), 1), MIN_SAMPLE), MAX_SAMPLE)
    found = search.fetch([query_for(each) for each in templates], size)
    others = (
        _side(t, instances(t, hits), search) for t, hits in zip(templates, found, strict=True)
    )
    return [_direction(own, other, search) for other in others]


def _direction(pivot: _Side, other: _Side, search: Search) -> str:
    if min(len(pivot.pairs), len(other.pairs)) < MIN_PAIRS:
        return BOTH
    gap = _inclusion(other, pivot, search) - _inclusion(pivot, other, search)
    return BOTH if abs(gap) < MIN_GAP else TO_PIVOT if gap > 0 else FROM_PIVOT


def _inclusion(premise: _Side, hypothesis: _Side, search: Search) -> float:
    """The share of the premise's filler pairs that are anywhere with the hypothesis's words.

    Asking the whole corpus is fair to both sides, as comparing two samples would not be.
    """
    included = [search.count([*pair, *hypothesis.query]) > 0 for pair in premise.pairs]
    return sum(included) / len(included)


def _side(template: Template, sample: list[Instance], search: Search) -> _Side:
    """A template with some of its filler pairs. A pair that is in one sentence says nothing."""
    pairs = dict.fromkeys(
        ((hit.graph.lemmas[x],), (hit.graph.lemmas[y],))
        for hit, x, y in sample
        if can_anchor(hit.graph, x) and can_anchor(hit.graph, y)
    )
    spread = list(pairs)[:: max(1, len(pairs) // MAX_PAIRS)]
    return _Side(query_for(template), [pair for pair in spread if search.count(pair) > 1])
