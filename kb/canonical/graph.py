"""The canonical graph of a sentence: its tokens, its parse, and the relations of templates."""

from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache

from kb import lexicon
from kb.templates.tree import ADJECTIVE, ADVERB, NOUN, VERB
from kb.text.sentence import Sentence

_POS_OF_TAG = {"VB": VERB, "NN": NOUN, "PR": NOUN, "CD": NOUN, "JJ": ADJECTIVE, "RB": ADVERB}


@lru_cache(1 << 18)
def _analyse(word: str, tag: str) -> tuple[str, str]:
    return lexicon.lemma(word, tag), _POS_OF_TAG.get(tag[:2], "")


class SentenceGraph:
    """Tokens are numbers. The parse is a copy, because repairs change it."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.words = sentence.words
        self.tags = list(sentence.tags)
        self.deps = list(sentence.deps)
        self.heads = list(sentence.heads)
        analyses = list(map(_analyse, self.words, self.tags))
        self.lemmas = [analysis[0] for analysis in analyses]
        self.pos = [analysis[1] for analysis in analyses]
        self.children: list[list[int]] = [[] for _ in self.words]
        self.by_dep: dict[str, list[int]] = defaultdict(list)
        for token, head in enumerate(self.heads):
            self.by_dep[self.deps[token]].append(token)
            if head != token:
                self.children[head].append(token)

        self.edges: dict[int, list[tuple[str, int]]] = {}
        """For each head, its canonical relations and their dependents."""
        self.passive: set[int] = set()
        self.contents: dict[int, int] = {}
        """From a transparent head to what it holds: "dozens" to "protesters"."""
        self.aliases: dict[int, int] = {}
        """From a noun to another that names the same thing, in an apposition."""

    def child(self, head: int, deps: Container[str]) -> int | None:
        """The first dependent in the parse with one of these labels (a tuple or set)."""
        for token in self.children[head]:
            if self.deps[token] in deps:
                return token
        return None

    def ancestors(self, token: int) -> Iterator[int]:
        for _ in self.words:
            if self.heads[token] == token:
                return
            token = self.heads[token]
            yield token

    def lower(self, token: int) -> str:
        """The word in lower case, or nothing beyond the sentence's ends."""
        return self.words[token].lower() if 0 <= token < len(self.words) else ""

    def is_glued(self, token: int) -> bool:
        """Whether a token has no space on either side, as a hyphen has and a dash has not."""
        starts, ends = self.sentence.starts, self.sentence.ends
        inside = 0 < token < len(starts) - 1
        return inside and ends[token - 1] == starts[token] and ends[token] == starts[token + 1]

    def is_name(self, token: int) -> bool:
        return self.tags[token].startswith("NNP")

    def is_adjective_of_name(self, token: int) -> bool:
        """As in "the Russian attack". A sentence's first word has its capital anyway."""
        return self.deps[token] == "amod" and token > 0 and self.words[token].istitle()

    def arguments(self, head: int, relation: str) -> list[int]:
        return [token for each, token in self.edges.get(head, ()) if each == relation]

    def link(self, head: int, relation: str, token: int) -> None:
        edges = self.edges.setdefault(head, [])
        if token != head and (relation, token) not in edges:
            edges.append((relation, token))

    def retag(self, token: int, tag: str) -> None:
        self.tags[token] = tag
        self.lemmas[token], self.pos[token] = _analyse(self.words[token], tag)

    def attach(self, token: int, dep: str, head: int | None = None) -> None:
        """Give a token another label in the parse, and perhaps another head."""
        self.by_dep[self.deps[token]].remove(token)
        self.by_dep[dep].append(token)
        self.deps[token] = dep
        if head is not None and head != self.heads[token]:
            if self.heads[token] != token:
                self.children[self.heads[token]].remove(token)
            if head != token:
                self.children[head] = sorted([*self.children[head], token])
            self.heads[token] = head
