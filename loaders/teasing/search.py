"""What TE/ASE asks of the Web, and a parsed corpus that answers in its place."""

import os
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np

from kb import lexicon
from kb.canonical import SentenceGraph, canonical_graph
from kb.text.corpus import Corpus
from kb.text.sentence import Sentence

Phrase = tuple[str, ...]
"""Lemmas, the head last."""
Query = Sequence[Phrase]

CACHED_COUNTS = 1 << 17


class Hit:
    """A sentence that a search found. Its canonical graph is built if it is needed."""

    def __init__(self, sentence: Sentence, document: int) -> None:
        self.sentence = sentence
        self.document = document
        self.words = tuple(sentence.words)

    @cached_property
    def graph(self) -> SentenceGraph:
        return canonical_graph(self.sentence)

    def heads_of(self, phrase: Phrase) -> list[int]:
        """The last token of each occurrence of a noun phrase."""
        tags = self.sentence.tags
        lemmas = tuple(map(lexicon.lemma, self.sentence.words, tags))
        return [
            token
            for token, lemma in enumerate(lemmas)
            if lemma == phrase[-1]
            and tags[token].startswith("NN")
            and lemmas[token + 1 - len(phrase) : token + 1] == phrase
        ]

    @property
    def text(self) -> str:
        words, starts, ends = self.sentence.words, self.sentence.starts, self.sentence.ends
        spaced = zip(words, starts, [starts[0], *ends], strict=False)
        return "".join(f" {word}" if start > end else word for word, start, end in spaced)


class Search(Protocol):
    def count(self, query: Query) -> int:
        """How many sentences hold all of these phrases. With no phrases, how many there are."""

    def fetch(self, queries: Sequence[Query], limit: int) -> list[list[Hit]]:
        """For each query, at most `limit` of its sentences, no two with the same words."""


class CorpusSearch:
    """The index has no positions, so a phrase is a hit wherever a sentence has all its lemmas."""

    def __init__(self, corpus: str | os.PathLike[str], jobs: int | None = None) -> None:
        self._corpus = Corpus(corpus)
        self._index = self._corpus.index(jobs)
        self._count = lru_cache(CACHED_COUNTS)(self._count_lemmas)

    def __reduce__(self) -> tuple[type, tuple[Corpus]]:
        return CorpusSearch, (self._corpus,)

    def count(self, query: Query) -> int:
        return self._count(_lemmas(query))

    def fetch(self, queries: Sequence[Query], limit: int) -> list[list[Hit]]:
        chosen = [_spread(self._index.search([_lemmas(query)]), limit) for query in queries]
        numbers = sorted({number for own in chosen for number in own})
        documents = self._corpus.document_numbers(numbers).tolist()
        hits = dict(zip(numbers, map(Hit, self._corpus.fetch(numbers), documents), strict=True))
        return [
            list({hits[number].words: hits[number] for number in own}.values()) for own in chosen
        ]

    def _count_lemmas(self, lemmas: frozenset[str]) -> int:
        if len(lemmas) > 1:
            return len(self._index.search([lemmas]))
        return self._index.count(*lemmas) if lemmas else self._corpus.sentence_count


def _lemmas(query: Query) -> frozenset[str]:
    return frozenset(lemma for phrase in query for lemma in phrase)


def _spread(numbers: np.ndarray, limit: int) -> list[int]:
    """A sample at even steps, since the first hits would all come from one source."""
    size = min(len(numbers), limit)
    return numbers[np.arange(size) * len(numbers) // max(size, 1)].tolist()
