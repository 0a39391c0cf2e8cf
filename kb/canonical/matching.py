"""Embedding a template, path or tree, in a sentence's canonical graph."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kb import grammar
from kb.canonical import classes
from kb.canonical.graph import SentenceGraph
from kb.templates import Template, tree
from kb.templates.tree import NOUN, VARIABLE, VERB, Edge, Node

Edges = Sequence[tuple[str, int]]

# Constructions give these relations with no word for them: "gave Ada money", "Oslo-based".
_IMPLIED = {"to", "as", "in", *classes.HYPHEN_RELATIONS.values()}
_SPELLED = {word for word in grammar.PREPOSITIONS - _IMPLIED if "_" not in word}


class Embedding(NamedTuple):
    fillers: dict[str, int]
    """The token of each variable, by its name in the key."""
    constants: tuple[int, ...]
    """The tokens of the template's own words, the predicate first."""


def find(template: Template, graph: SentenceGraph) -> Iterator[Embedding]:
    """Every place in the sentence where the template matches as it is written."""
    root = template.root
    for token in graph.edges:
        if graph.lemmas[token] == root.word and graph.pos[token] == root.pos:
            yield from embed(root, graph, token, graph.edges[token])


def needed_below(root: Node) -> frozenset[str]:
    """The lemmas, particles and prepositions that a sentence must hold besides the root's."""
    needed = {relation for relation, _ in root.edges if relation in _SPELLED}
    for _, child in root.edges:
        if child.pos != VARIABLE:
            needed.update(child.word.split("_"), needed_below(child))
    return frozenset(needed)


def embed(root: Node, graph: SentenceGraph, token: int, edges: Edges) -> Iterator[Embedding]:
    """Match a tree's dependents at a token that has these edges."""
    return _extend(root.edges, graph, edges, (), Embedding({}, (token,)))


def _extend(
    wanted: Sequence[Edge], graph: SentenceGraph, own: Edges, lower: Edges, found: Embedding
) -> Iterator[Embedding]:
    """`lower` holds the edges of the words matched so far, on which a preposition may hang."""
    if not wanted:
        yield found
        return
    (relation, child), rest = wanted[0], wanted[1:]
    for each, token in own if relation in tree.CORE else (*own, *lower):
        if each != relation or token in found.constants or token in found.fillers.values():
            continue
        if child.pos == VARIABLE:
            if can_fill(graph, token):
                filled = Embedding({**found.fillers, child.word: token}, found.constants)
                yield from _extend(rest, graph, own, lower, filled)
        elif _is_word(graph, token, child):
            edges = graph.edges.get(token, [])
            hosts = lower if relation in tree.BEFORE_HEAD else (*lower, *edges)
            with_word = Embedding(found.fillers, (*found.constants, token))
            for inner in _extend(child.edges, graph, edges, (), with_word):
                yield from _extend(rest, graph, own, hosts, inner)


def can_fill(graph: SentenceGraph, token: int) -> bool:
    """A noun, or an adjective of a name."""
    named = graph.is_adjective_of_name(token)
    return (graph.pos[token] == NOUN or named) and token not in graph.contents


def _is_word(graph: SentenceGraph, token: int, word: Node) -> bool:
    if word.pos == VERB or graph.pos[token] != VERB:
        return graph.lemmas[token] == word.word and (word.pos != VERB or graph.pos[token] == VERB)
    return graph.lower(token) == word.word
