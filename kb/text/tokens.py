"""spaCy's tokenizer behind a cache: each distinct chunk of text is cleaned and split once."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from kb.text.arrays import bounds_of, ranges
from kb.text.cleaning import MAX_CHUNK, clean_chunk, split_chunks

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])


@dataclass(frozen=True)
class Tokens:
    """The tokens of several passages, end to end. Offsets count from each passage's start."""

    forms: np.ndarray
    spaces: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    lengths: np.ndarray


class Tokenizer:
    """Numbers each form: a word, with its norm if the tokenizer gives one ("n't", "not")."""

    def __init__(self, tokenizer: Any) -> None:
        self.split = _without_lexemes(tokenizer)
        self.forms: list[tuple[str, str]] = []
        self._form_numbers: dict[tuple[str, str], int] = {}
        self._chunk_numbers: dict[str, int] = {}
        self._chunk_bounds = array("q", [0])
        self._chunk_tokens = array("q")  # form, space after, start, end

    def __len__(self) -> int:
        return len(self._chunk_numbers)

    def number(self, word: str, norm: str = "") -> int:
        number = self._form_numbers.setdefault((word, norm), len(self.forms))
        if number == len(self.forms):
            self.forms.append((word, norm))
        return number

    def words_of(self, chunk: str) -> list[str]:
        number = self._chunk_numbers.get(chunk)
        if number is None:
            number = self._add(chunk)
        start, end = self._chunk_bounds[number : number + 2]
        return [self.forms[form][0] for form in self._chunk_tokens[4 * start : 4 * end : 4]]

    def __call__(self, passages: Sequence[str]) -> Tokens:
        split = [split_chunks(passage) for passage in passages]
        chunks = list(chain.from_iterable(split))
        known = self._chunk_numbers
        for chunk in set(chunks).difference(known):
            self._add(chunk)
        numbers = np.fromiter(map(known.__getitem__, chunks), np.int64, len(chunks))

        bounds = np.frombuffer(self._chunk_bounds, np.int64)
        firsts, sizes = bounds[numbers], bounds[numbers + 1] - bounds[numbers]
        table = np.frombuffer(self._chunk_tokens, np.int64).reshape(-1, 4)
        forms, spaces, starts, ends = table[ranges(firsts, sizes)].T

        owners = np.repeat(np.arange(len(passages)), [len(chunks) for chunks in split])
        origins = bounds_of([len(passage) + 1 for passage in passages])
        places = np.repeat(_chunk_starts(" ".join(passages)) - origins[owners], sizes)
        lengths = np.bincount(np.repeat(owners, sizes), minlength=len(passages))
        spaces[np.cumsum(lengths)[lengths > 0] - 1] = 0
        return Tokens(forms, spaces, starts + places, ends + places, lengths)

    def _add(self, chunk: str) -> int:
        text, starts, ends = clean_chunk(chunk[: 10 * MAX_CHUNK])
        if len(text) > MAX_CHUNK or len(chunk) > 10 * MAX_CHUNK:
            self._chunk_tokens.extend((self.number(text[:MAX_CHUNK] or "?"), 1, 0, len(chunk)))
        elif text:
            for token in self.split(text):
                word, start = token.text, token.idx
                end = start + len(word)
                form = self.number(word, token.norm_)
                space = end == len(text) or text[end] == " "
                self._chunk_tokens.extend((form, space, starts[start], ends[end - 1]))
        self._chunk_bounds.append(len(self._chunk_tokens) // 4)
        return self._chunk_numbers.setdefault(chunk, len(self._chunk_numbers))


def _chunk_starts(text: str) -> np.ndarray:
    codes = np.frombuffer(f" {text}".encode("utf-32-le", "surrogatepass"), np.uint32)
    space = _IS_SPACE.take(codes, mode="clip")
    return np.flatnonzero(space[:-1] & ~space[1:])


def _without_lexemes(tokenizer: Any) -> Any:
    """The same rules over an empty vocabulary, which computes no attributes for a new word."""
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    if type(tokenizer) is not Tokenizer:
        return tokenizer
    rules = "rules prefix_search suffix_search infix_finditer token_match url_match".split()
    return Tokenizer(Vocab(), **{rule: getattr(tokenizer, rule) for rule in rules})
