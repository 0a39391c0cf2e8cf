"""One canonical graph for a sentence, in which templates are both enumerated and matched."""

from kb.canonical import repairs, sharing
from kb.canonical.graph import SentenceGraph
from kb.canonical.relations import add_direct_relations
from kb.text.sentence import Sentence

__all__ = ["CANONICAL_VERSION", "SentenceGraph", "canonical_graph"]

CANONICAL_VERSION = 3
"""Raise this with any change to the graph or its paths: counts kept with corpora are rebuilt."""


def canonical_graph(sentence: Sentence) -> SentenceGraph:
    graph = SentenceGraph(sentence)
    repairs.repair(graph)
    add_direct_relations(graph)
    sharing.share_arguments(graph)
    return graph
