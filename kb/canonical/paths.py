"""The templates of a sentence, as paths in its canonical graph (Szpektor and Dagan 2008, 3.2).

A path is a template's text with every word marked. It is made by joining strings, so that
millions can be counted before `path_template` reads the few that are frequent. A path has its
predicate and at most one other word.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from kb import grammar, lexicon
from kb.canonical.graph import SentenceGraph
from kb.errors import KbError
from kb.templates import Template, read_template, tree
from kb.templates.tree import ADJECTIVE, NOUN, VERB

# Pieces of text sort into the order in which a template is written.
_PLACES = {tree.SUBJECT: 0, tree.POSSESSOR: 1, tree.MODIFIER: 2, tree.OBJECT: 4, tree.COMPLEMENT: 5}
_PREDICATE, _PHRASE, _VARIABLE_PHRASE, _TIME, _CLAUSE = 3, 6, 7, 8, 9
_CONSTANT = re.compile(r"[a-z]{2,}([-_][a-z]+)*")
_EMPTY_FILLERS = grammar.words("it its this that these those who whom whose which what there")
_SAME_PERSON = {"him": "he", "his": "he", "her": "she", "them": "they", "their": "they"}

Piece = tuple[int, str]


class Branch(NamedTuple):
    """The way from a predicate down to a variable, which is written X."""

    pieces: tuple[Piece, ...]
    filler: int
    through: int | None = None


class Occurrence(NamedTuple):
    path: str
    predicate: int
    fillers: tuple[int, ...]
    """The tokens of X, and of Y if there is one."""


def filler_text(graph: SentenceGraph, token: int) -> str:
    """A filler as a feature: the lemma of its head, with all numbers alike."""
    lemma = graph.lemmas[token]
    return "#" if graph.tags[token] == "CD" else _SAME_PERSON.get(lemma, lemma)


@lru_cache(1 << 17)
def path_template(path: str) -> Template | None:
    """The template that a path spells, or None if its words cannot be written as one."""
    try:
        template = read_template(path)
    except KbError:
        return None
    spelled = {word.partition("/")[0].partition("_")[0] for word in path.split()}
    return template if template.lemmas <= spelled else None


@lru_cache(1 << 17)
def _constant(lemma: str, pos: str, tag: str) -> str:
    """A marked word, or nothing for a stop word. Names and numbers only fill variables."""
    stop = tag in ("NNP", "NNPS", "CD") or (pos != VERB and lemma in grammar.FUNCTION_WORDS)
    usable = pos in (VERB, NOUN, ADJECTIVE) and not stop and _CONSTANT.fullmatch(lemma)
    return f"{lemma}/{pos}" if usable else ""


def _piece(relation: str, text: str, place: int) -> Piece:
    if relation in _PLACES:
        return _PLACES[relation], f"{text}'s" if relation == tree.POSSESSOR else text
    return _TIME if relation == tree.TIME else place, f"{relation}/p {text}"


@lru_cache(1 << 10)
def _variable_piece(relation: str) -> tuple[Piece]:
    return (_piece(relation, "X", _VARIABLE_PHRASE),)


def _join(*pieces: Piece) -> str:
    return " ".join([text for _, text in sorted(pieces)])


class _Paths:
    def __init__(self, graph: SentenceGraph) -> None:
        self.graph = graph
        self.constants = list(map(_constant, graph.lemmas, graph.pos, graph.tags))
        self.slots: dict[int, list[tuple[str, int]]] = {}
        for head, edges in graph.edges.items():
            if self.constants[head] and (slots := self._slots(head, edges)):
                self.slots[head] = slots
        self.direct = {
            head: [Branch(_variable_piece(relation), token) for relation, token in slots]
            for head, slots in self.slots.items()
        }

    def _slots(self, head: int, edges: list[tuple[str, int]]) -> list[tuple[str, int]]:
        graph = self.graph
        pos, lemmas = graph.pos, graph.lemmas
        if pos[head] == ADJECTIVE and graph.deps[head] == "amod":
            if not lexicon.verbs_of(lemmas[head], "verbal_adjectives"):
                return []
        allowed = _CORE_RELATIONS[pos[head]]
        return [
            (relation, token)
            for relation, token in edges
            if pos[token] == NOUN
            and (relation in allowed or relation in grammar.PREPOSITIONS)
            and lemmas[token] not in _EMPTY_FILLERS
            and token not in graph.contents
            and (relation not in grammar.TIME_PREPOSITIONS or (tree.TIME, token) not in edges)
        ]

    def extensions(self, head: int) -> Iterator[tuple[str, int, Piece]]:
        """The dependents that can be a path's second word, each with its piece."""
        graph = self.graph
        for relation, token in graph.edges[head]:
            if not (word := self.constants[token]) or token in graph.contents:
                continue
            pos = graph.pos[token]
            if relation in grammar.PREPOSITIONS:
                fits = pos != ADJECTIVE and (tree.TIME, token) not in graph.edges[head]
            else:
                fits = graph.pos[head] == VERB and _CORE_CONSTANTS.get(relation) == pos
            if fits:
                yield relation, token, _piece(relation, word, _CLAUSE if pos == VERB else _PHRASE)

    def indirect(self, relation: str, token: int, piece: Piece) -> Iterator[Branch]:
        """Branches through a second word: "find solution to X", "reduce X risk"."""
        pos, word = self.graph.pos[token], self.constants[token]
        for inner, filler in self.slots[token]:
            own = _variable_piece(inner)[0]
            if inner == tree.SUBJECT or (inner == tree.OBJECT and pos != VERB):
                continue
            if pos == VERB or relation == tree.SUBJECT or inner in tree.CORE:
                phrase = _join((_PREDICATE, word), own)
                yield Branch((_piece(relation, phrase, piece[0]),), filler, token)
            else:
                yield Branch((piece, own), filler, token)


_CORE_RELATIONS = {
    VERB: (tree.SUBJECT, tree.OBJECT, tree.TIME),
    NOUN: (tree.POSSESSOR, tree.MODIFIER, tree.OBJECT, tree.TIME),
    ADJECTIVE: (tree.SUBJECT, tree.TIME),
}
_CORE_CONSTANTS = {tree.SUBJECT: NOUN, tree.OBJECT: NOUN, tree.COMPLEMENT: ADJECTIVE}


# Counting asks for a graph's unary paths and then for its binary ones.
_paths_of = lru_cache(1)(_Paths)


def unary_paths(graph: SentenceGraph) -> Iterator[Occurrence]:
    """Paths from a noun up to its first verb, on to that verb's modifiers, and to its own."""
    paths = _paths_of(graph)
    for head in graph.edges:
        if not (word := paths.constants[head]):
            continue
        predicate, direct = (_PREDICATE, word), paths.direct.get(head, [])
        for branch in direct:
            yield Occurrence(_join(predicate, *branch.pieces), head, (branch.filler,))
        for relation, token, piece in paths.extensions(head):
            if graph.pos[token] != VERB and token in paths.slots:
                for branch in paths.indirect(relation, token, piece):
                    yield Occurrence(_join(predicate, *branch.pieces), head, (branch.filler,))
            if graph.pos[head] == VERB and relation != tree.SUBJECT:
                for (own,), filler, _ in direct:
                    if filler != token and own != _variable_piece(relation)[0]:
                        yield Occurrence(_join(predicate, own, piece), head, (filler,))


def binary_paths(graph: SentenceGraph) -> Iterator[Occurrence]:
    """Paths between two nouns."""
    paths = _paths_of(graph)
    for head, direct in paths.direct.items():
        predicate = _PREDICATE, paths.constants[head]
        if graph.pos[head] == NOUN:
            direct = [b for b in direct if b.pieces != _variable_piece(tree.OBJECT)]
        pairs = list(combinations(direct, 2))
        for relation, token, piece in paths.extensions(head):
            if token in paths.slots:
                others = [b for b in direct if b.pieces != _variable_piece(relation)]
                pairs += [(a, b) for b in paths.indirect(relation, token, piece) for a in others]
        for first, second in pairs:
            if first.pieces[-1] == second.pieces[-1]:
                continue
            if first.pieces[-1] > second.pieces[-1]:
                first, second = second, first
            distinct = len({first.filler, second.filler, first.through, second.through} - {None})
            if distinct > 1 + _has_word(first, second):
                before, _, after = _join(predicate, *first.pieces, *second.pieces).rpartition("X")
                yield Occurrence(f"{before}Y{after}", head, (first.filler, second.filler))


def _has_word(first: Branch, second: Branch) -> bool:
    return first.through is not None or second.through is not None
