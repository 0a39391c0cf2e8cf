"""Anchor Set Extraction, steps 2 to 4 (Szpektor, Tanev, Dagan and Coppola 2004, 3.1)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kb.templates import Template
from loaders.teasing.sampling import (
    Instance,
    can_anchor,
    instances,
    noun_phrases,
    phrase_at,
    query_for,
)
from loaders.teasing.search import Hit, Phrase, Search
from loaders.teasing.thresholds import Thresholds


class AnchorSet(NamedTuple):
    """The phrases that fill X and Y, and perhaps one more from the same sentence."""

    x: Phrase
    y: Phrase
    context: Phrase = ()

    def __str__(self) -> str:
        slots = f"X={' '.join(self.x)}, Y={' '.join(self.y)}"
        return f"{slots}, with {' '.join(self.context)}" if self.context else slots


class AnchorSetExtraction:
    """The work for one pivot template. `limits` are scaled to the corpus."""

    def __init__(self, pivot: Template, search: Search, limits: Thresholds) -> None:
        self.pivot = pivot
        self.query = query_for(pivot)
        self.search = search
        self.limits = limits
        self._phrases: dict[Hit, list[Phrase]] = {}

    def tf_idf(self, sample: list[Instance]) -> dict[Phrase, float]:
        """freq_S(x) log(N / freq_W(x)), for phrases that recur in the sample and are not common."""
        hits = dict.fromkeys(each.hit for each in sample)
        counts = Counter(phrase for hit in hits for phrase in self._phrases_in(hit))
        total = self.search.count([])
        return {
            phrase: count * math.log(total / self.search.count([phrase]))
            for phrase, count in counts.items()
            if count > 1 and self._is_specific(phrase)
        }

    def extended(self, sample: list[Instance]) -> list[Instance]:
        """The sample, and more sentences that have the pivot and one of its associated phrases."""
        limits = self.limits
        if self.search.count(self.query) <= limits.sample_size:
            return sample
        scores = self.tf_idf(sample)
        associated = sorted(scores, key=scores.__getitem__, reverse=True)
        queries = [[*self.query, phrase] for phrase in associated[: limits.associated_phrases]]
        found = self.search.fetch(queries, limits.sentences_per_set)
        hits = {hit.words: hit for own in found for hit in own}
        for each in sample:
            hits.pop(each.hit.words, None)
        return sample + instances(self.pivot, hits.values())

    def anchor_sets(self, sample: list[Instance]) -> list[AnchorSet]:
        """The most promising of the sets that pass both filters, one at most from an instance."""
        scores = self.tf_idf(sample)
        documents = defaultdict(set)
        for instance in sample:
            if chosen := next(filter(self._passes, self._candidates(instance, scores)), None):
                documents[chosen].add(instance.hit.document)
        ranked = sorted(documents, key=lambda each: -self._promise(each, len(documents[each])))
        # Sets with the same two heads would find the same sentences, and count them twice.
        distinct: dict[tuple[str, str], AnchorSet] = {}
        for each in ranked:
            distinct.setdefault((each.x[-1], each.y[-1]), each)
        return list(distinct.values())[: self.limits.anchor_sets]

    def probability(self, anchors: AnchorSet) -> float:
        """P(pivot | c) = freq_W(pivot and c) / freq_W(c)."""
        # The set's own sentence counts, though it may leave a preposition understood.
        return max(self.search.count([*anchors, *self.query]), 1) / self.search.count(anchors)

    def _candidates(self, instance: Instance, scores: dict[Phrase, float]) -> Iterator[AnchorSet]:
        """A sentence's anchor sets, the most general first: a specific one may never recur."""
        graph, slots = instance.hit.graph, (instance.x, instance.y)
        x, y = (phrase_at(graph, token) for token in slots)
        if x[-1] == y[-1] or not all(can_anchor(graph, token) for token in slots):
            return
        yield AnchorSet(x[-1:], y[-1:])
        yield AnchorSet(x, y)
        words = {*x, *y}
        others = [p for p in self._phrases_in(instance.hit) if p in scores and words.isdisjoint(p)]
        if others:
            context = max(others, key=scores.__getitem__)
            yield AnchorSet(x[-1:], y[-1:], context)
            yield AnchorSet(x, y, context)

    def _passes(self, anchors: AnchorSet) -> bool:
        limits = self.limits
        return (
            self._is_specific(anchors.x)
            and self._is_specific(anchors.y)
            and limits.min_set_frequency <= self.search.count(anchors) <= limits.max_set_frequency
            and limits.min_set_probability
            <= self.probability(anchors)
            <= limits.max_set_probability
        )

    def _is_specific(self, phrase: Phrase) -> bool:
        apart = self.pivot.lemmas.isdisjoint(phrase)
        return apart and 0 < self.search.count([phrase]) <= self.limits.max_phrase_frequency

    def _promise(self, anchors: AnchorSet, documents: int) -> float:
        """A set is promising if it recurs with the pivot, and its anchors seldom meet by chance."""
        count = self.search.count
        expected = count([anchors.x]) * count([anchors.y]) / count([])
        return documents * math.log(1 + count([anchors.x, anchors.y]) / expected)

    def _phrases_in(self, hit: Hit) -> list[Phrase]:
        if hit not in self._phrases:
            self._phrases[hit] = noun_phrases(hit.graph)
        return self._phrases[hit]
