"""How the nouns of a sentence are reached from an event's words, in terms of grammar alone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from kb import lexicon
from kb.canonical import SentenceGraph, classes
from kb.templates import tree
from kb.templates.tree import NOUN, VERB

FARTHEST = 4
UP = "^"
_CLAUSE_LINKS = "ccomp advcl conj relcl acl appos parataxis xcomp csubj dep npadvmod acomp".split()


class Route(NamedTuple):
    """`steps` are relations, with a "^" if climbed. `stops` are the kinds of word they leave."""

    stops: tuple[str, ...]
    steps: tuple[str, ...]


def routes(graph: SentenceGraph, own: Sequence[int], filled: Mapping[int, str]) -> dict[int, Route]:
    """The shortest route to each word nearby. `filled` names the words that have a role."""
    links = _links(graph)
    found = {token: Route((), ()) for token in own}
    ring = list(own)
    for _ in range(FARTHEST):
        reached = []
        for token in ring:
            stops, steps = found[token]
            stops = (*stops, filled.get(token) or _kind(graph, token, own))
            for step, other in links.get(token, ()):
                if other not in found:
                    found[other] = Route(stops, (*steps, step))
                    reached.append(other)
        ring = reached
    return found


@lru_cache(1)
def _links(graph: SentenceGraph) -> dict[int, list[tuple[str, int]]]:
    arcs = [
        (head, relation, token)
        for head, edges in graph.edges.items()
        for relation, token in sorted(edges, key=lambda edge: edge[0] != tree.TIME)
        if relation != tree.MANNER and not (graph.deps[head] == "amod" and graph.pos[head] != VERB)
    ]
    arcs += [(graph.heads[t], dep, t) for dep in _CLAUSE_LINKS for t in graph.by_dep.get(dep, ())]
    links = defaultdict(list)
    for head, relation, token in arcs:
        links[head].append((relation, token))
    for head, relation, token in arcs:
        links[token].append((UP + relation, head))
    return links


def _kind(graph: SentenceGraph, token: int, own: Sequence[int]) -> str:
    pos, lemma = graph.pos[token], graph.lemmas[token]
    if token in own:
        return "second word" if token != own[0] else "passive" if token in graph.passive else pos
    if pos == VERB:
        return "be" if lemma == "be" else "light verb" if lemma in classes.LIGHT_VERBS else pos
    is_event = pos == NOUN and (lemma in lexicon.noun_class("event") or lexicon.verbs_of(lemma))
    return "event" if is_event else pos
