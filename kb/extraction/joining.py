"""From matches to events."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kb.canonical import SentenceGraph
from kb.canonical.times import is_time
from kb.extraction.patterns import Match


def join(graph: SentenceGraph, matches: Iterable[Match]) -> Iterator[list[Match]]:
    """Group an event name's matches that share a constant word. Each group starts with its best."""
    by_event: dict[str, list[Match]] = defaultdict(list)
    for match in sorted(matches, key=lambda match: (match.rank, match.chain)):
        by_event[match.role.event].append(match)
    for candidates in by_event.values():
        for group in _connected(candidates):
            best: dict[int, Match] = {}
            for match in group:
                filler = _preferred_name(graph, match.filler)
                if filler not in best:
                    best[filler] = replace(match, filler=filler)
            yield [match for match in best.values() if not _is_extra(graph, match, best.values())]


def _is_extra(graph: SentenceGraph, match: Match, event: Iterable[Match]) -> bool:
    """No second filler: "her" in "the envoy tendered her resignation", or a date beside a thing."""
    others = [each.filler for each in event if each.role == match.role and each is not match]
    if others and is_time(graph, match.filler):
        return graph.deps[match.filler] != "conj" and not any(is_time(graph, t) for t in others)
    return graph.tags[match.filler] == "PRP$" and any(token < match.filler for token in others)


def _connected(matches: list[Match]) -> Iterable[list[Match]]:
    parents: dict[int, int] = {}

    def find(token: int) -> int:
        while token in parents:
            token = parents[token]
        return token

    for match in matches:
        for token in match.constants[1:]:
            if (own := find(token)) != (predicate := find(match.constants[0])):
                parents[own] = predicate
    groups = defaultdict(list)
    for match in matches:
        groups[find(match.constants[0])].append(match)
    return groups.values()


def _preferred_name(graph: SentenceGraph, token: int) -> int:
    """Of two nouns in apposition, the name, or else the first."""
    other = graph.aliases.get(token, token)
    if graph.aliases.get(other) != token:
        return _preferred_name(graph, other) if other != token else token
    return min(token, other, key=lambda each: (not graph.is_name(each), each))
