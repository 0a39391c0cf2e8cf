"""General Structure Learning (Szpektor, Tanev, Dagan and Coppola 2004, 3.2.2).

A spanning template is a tree that holds X and Y once each, as leaves. It is maximal most general
when no spanning template inside it is in more sentences (condition A), and every template around
it is in fewer (condition B).
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, KeysView
from typing import NamedTuple

from kb.templates.tree import VARIABLE, Node

Label = tuple[str, str]
"""A word and its part of speech."""
X, Y = ("X", VARIABLE), ("Y", VARIABLE)

# For each sentence that has an edge, the tokens at its near and far ends.
_Ends = dict[int, list[tuple[int, int]]]
_Edges = dict[Label, dict[tuple[str, Label], _Ends]]


class ParseGraph(NamedTuple):
    """A sentence with variables for its anchors. An arc is a head, a relation and a dependent."""

    labels: dict[int, Label]
    arcs: list[tuple[int, str, int]]


class Structure(NamedTuple):
    """A maximal most general template, the spanning tree that it grew from, and its sentences."""

    tree: Node
    core: Node
    sentences: frozenset[int]


class _Pattern(NamedTuple):
    """A tree over numbered vertices. `places` has their tokens, for each match in each sentence."""

    labels: tuple[Label, ...]
    arcs: tuple[tuple[int, str, int], ...]
    root: int
    places: dict[int, list[tuple[int, ...]]]

    def tree(self, vertex: int | None = None) -> Node:
        vertex = self.root if vertex is None else vertex
        edges = [(rel, self.tree(child)) for head, rel, child in self.arcs if head == vertex]
        return Node(*self.labels[vertex], tuple(sorted(edges)))


class CompactGraph:
    """All the sentences as one graph, with a vertex for each label and a sentence set on each edge.

    An edge also keeps its tokens. Intersecting sentence sets alone would join two edges that meet
    at a word which the sentence has twice, and give a template that the sentence does not hold.
    """

    def __init__(self, graphs: Iterable[ParseGraph]) -> None:
        self.below: _Edges = defaultdict(lambda: defaultdict(dict))
        self.above: _Edges = defaultdict(lambda: defaultdict(dict))
        self.start = _Pattern((X,), (), 0, {})
        for sentence, (labels, arcs) in enumerate(graphs):
            self.start.places[sentence] = [(token,) for token in labels if labels[token] == X]
            for head, relation, child in arcs:
                upper, lower = labels[head], labels[child]
                if upper not in (X, Y):
                    self.below[upper][relation, lower].setdefault(sentence, []).append(
                        (head, child)
                    )
                    self.above[lower][relation, upper].setdefault(sentence, []).append(
                        (child, head)
                    )

    def grow(self, pattern: _Pattern, vertex: int, up: bool, least: int) -> Iterator[_Pattern]:
        """The pattern with one more edge at a vertex, in each way that `least` sentences have."""
        labels, arcs, root, places = pattern
        new = len(labels)
        edges = (self.above if up else self.below)[labels[vertex]]
        for (relation, label), ends in edges.items():
            if len(ends) < least or (label[1] == VARIABLE and label in labels):
                continue
            grown = {}
            for sentence in ends.keys() & places.keys():
                if longer := [
                    (*place, far)
                    for place in places[sentence]
                    for near, far in ends[sentence]
                    if place[vertex] == near and far not in place
                ]:
                    grown[sentence] = longer
            if len(grown) >= least:
                arc = (new, relation, vertex) if up else (vertex, relation, new)
                yield _Pattern((*labels, label), (*arcs, arc), new if up else root, grown)


def learn_structures(
    graphs: Iterable[ParseGraph],
    min_sentences: int,
    max_words: int,
    wanted: Callable[[KeysView[int]], bool] = lambda sentences: True,
) -> Iterator[Structure]:
    """The maximal most general templates of at most `max_words` words besides X and Y.

    Sentences are numbered in the order of `graphs`. `wanted` sees a sentence set before any work
    is spent on its templates. The paper's last step, a filter for condition A, has nothing to do
    here: a tree has one minimal spanning tree, and it grows only while their sentences are equal.
    """
    compact = CompactGraph(graphs)
    for core in _minimal_spanning_trees(compact, compact.start, True, min_sentences, max_words):
        if wanted(core.places.keys()):
            for tree in _maximal_trees(compact, core, max_words, set()):
                yield Structure(tree, core.tree(), frozenset(core.places))


def _minimal_spanning_trees(
    compact: CompactGraph, path: _Pattern, up: bool, least: int, words_left: int
) -> Iterator[_Pattern]:
    """Continue a path that climbs from X to a common ancestor, and then descends to Y."""
    end = len(path.labels) - 1
    for climb in (True, False) if up else (False,):
        for longer in compact.grow(path, end, climb, least):
            if longer.labels[-1] == Y:
                yield longer
            elif words_left:
                yield from _minimal_spanning_trees(compact, longer, climb, least, words_left - 1)


def _maximal_trees(
    compact: CompactGraph, pattern: _Pattern, max_words: int, seen: set[Node]
) -> Iterator[Node]:
    """The largest trees around a pattern that all of its sentences have."""
    tree = pattern.tree()
    if tree in seen or len(pattern.labels) - 2 > max_words:
        return
    seen.add(tree)
    ways = [(pattern.root, True), *((vertex, False) for vertex in range(len(pattern.labels)))]
    everywhere = len(pattern.places)
    larger = [each for way in ways for each in compact.grow(pattern, *way, everywhere)]
    if not larger:
        yield tree
    for each in larger:
        yield from _maximal_trees(compact, each, max_words, seen)
