"""Which passages and sentences hold the wanted lemmas. A passage is judged without a parse."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain

from kb.lexicon import possible_lemmas
from kb.text.cleaning import split_chunks
from kb.text.index import smallest_sets
from kb.text.parsed import Wanted
from kb.text.stems import Screen

MAX_REMEMBERED = 500_000


class Prefilter:
    """Remembers which chunks and words matter, so that judging text is mostly set operations."""

    def __init__(self, wanted: Wanted) -> None:
        sets = smallest_sets(wanted)
        self.everything = frozenset() in sets
        self.lemmas = frozenset(chain.from_iterable(sets))
        self.sets_by_lemma = defaultdict(list)
        for lemmas in filter(None, sets):
            # The longest lemma is likely the rarest, so its list is read the least.
            self.sets_by_lemma[max(lemmas, key=len)].append(lemmas)
        self._chunks = _Memory()
        self._words = _Memory()

    def passages(self, passages: Sequence[str], words_of: Callable[[str], list[str]]) -> list[bool]:
        """Whether each passage could hold a wanted sentence. `words_of` tokenizes a chunk."""

        def lemmas_of(chunk: str) -> frozenset[str]:
            return frozenset().union(*map(self._lemmas_of, words_of(chunk)))

        return self._judge([split_chunks(text) for text in passages], self._chunks, lemmas_of)

    def sentences(self, sentences: Sequence[list[str]]) -> list[bool]:
        """Whether each sentence, given as its words, is wanted."""
        return self._judge(sentences, self._words, self._lemmas_of)

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self.lemmas)

    def _lemmas_of(self, word: str) -> frozenset[str]:
        return self.lemmas & possible_lemmas(word)

    def _judge(
        self,
        texts: Sequence[list[str]],
        memory: "_Memory",
        lemmas_of: Callable[[str], frozenset[str]],
    ) -> list[bool]:
        memory.learn(chain.from_iterable(texts), self._screen, lemmas_of)
        return [self.everything or self._suffice(memory.lemmas_in(text)) for text in texts]

    def _suffice(self, held: set[str]) -> bool:
        return any(lemmas <= held for lemma in held for lemmas in self.sets_by_lemma.get(lemma, ()))


class _Memory:
    """The wanted lemmas of each string met so far."""

    def __init__(self) -> None:
        self.seen: set[str] = set()
        self.lemmas: dict[str, frozenset[str]] = {}

    def learn(
        self, strings: Iterable[str], screen: Screen, lemmas_of: Callable[[str], frozenset[str]]
    ) -> None:
        if len(self.seen) > MAX_REMEMBERED:
            self.seen, self.lemmas = set(), {}
        new = set(strings) - self.seen
        for string in filter(screen.passes, new):
            if lemmas := lemmas_of(string):
                self.lemmas[string] = lemmas
        self.seen |= new

    def lemmas_in(self, strings: list[str]) -> set[str]:
        return set().union(*filter(None, map(self.lemmas.get, strings)))
