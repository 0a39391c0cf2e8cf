"""From an argument's head word to its whole noun phrase."""

from collections.abc import Collection

from kb.canonical import SentenceGraph
from kb.canonical.equals import gives_examples
from kb.canonical.relations import preposition_of
from kb.canonical.times import is_time

_LEFT_OUT = ("relcl", "acl", "appos", "advcl", "parataxis", "ccomp", "dep", "intj", "mark", "csubj")
_COORDINATION = ("conj", "cc", "preconj")
_RIGHT_DEPS = ("prep", "pobj", "pcomp", "nummod", "case", "compound", "nmod", "amod", "punct")
_CORRELATIVES = ("both", "either", "neither")
_CLOSERS = {"(": ")", "[": "]", '"': '"', "<": ">"}


def phrase(graph: SentenceGraph, head: int, others: Collection[int] = ()) -> tuple[int, int]:
    """The first and last token of a noun's phrase, which stops short of the tokens in `others`."""
    top = head
    holders = {content: holder for holder, content in graph.contents.items()}
    while top in holders and holders[top] < top:
        top = holders[top]
    inside = _left_edge(graph, top), max(head, _right_edge(graph, head, others, head))
    first = max([inside[0], *(token + 1 for token in others if inside[0] <= token < top)])
    first = max([first, *(t + 1 for t in range(first + 1, top) if _is_dash(graph, t))])
    last = inside[1]
    if first > inside[0] and graph.lower(first) == "-":
        first = min(first + 2, top)
    while first < top and (graph.deps[first] in ("punct", "case") and graph.lower(first) != "$"):
        first += 1
    if graph.lower(first) == "that" and first < top and _opens_clause(graph, first, top):
        first += 1
    while last > head and graph.deps[last] in ("punct", "case"):
        last -= 1
    return first, _close_brackets(graph, first, last)


def last_conjunct(graph: SentenceGraph, noun: int) -> int:
    """The last noun of the list that this one starts, whose items may pass for appositions."""
    items = [noun]
    for item in items:
        items += [
            t for t in graph.children[item] if graph.deps[t] in ("conj", "appos") and t > item
        ]
    return max((item for item in items[1:] if graph.deps[item] == "conj"), default=noun)


def _opens_clause(graph: SentenceGraph, that: int, noun: int) -> bool:
    """In "we conclude that heavy use is harmful" the parser takes "that" for a determiner."""
    verb = graph.heads[noun]
    reported = graph.deps[verb] == "ccomp" and graph.heads[verb] == that - 1
    return reported and graph.deps[noun] in ("nsubj", "nsubjpass") and noun > that + 1


def _is_dash(graph: SentenceGraph, token: int) -> bool:
    """A dash between spaces, as after a dateline, and not a hyphen."""
    starts, ends = graph.sentence.starts, graph.sentence.ends
    spaced = ends[token - 1] < starts[token] and ends[token] < starts[token + 1]
    return spaced and graph.words[token] in ("-", "--", "–", "—")


def _subtree(graph: SentenceGraph, token: int) -> list[int]:
    found = [token]
    for each in found:
        found += graph.children[each]
    return found


def _left_edge(graph: SentenceGraph, head: int) -> int:
    edge = head
    for child in reversed([token for token in graph.children[head] if token < head]):
        dep = graph.deps[child]
        if dep in _LEFT_OUT or dep in _COORDINATION or dep in ("prep", "nsubj", "aux", "neg"):
            break
        if graph.lower(child) in _CORRELATIVES and graph.child(head, ("conj",)) is not None:
            break
        edge = min(edge, *_subtree(graph, child))
    return edge


def _right_edge(graph: SentenceGraph, token: int, others: Collection[int], head: int) -> int:
    edge = token
    for child in (each for each in graph.children[token] if each > token):
        dep = graph.deps[child]
        within_of = token != head and dep in _COORDINATION
        if (
            not (dep in _RIGHT_DEPS or within_of)
            or graph.words[child] in ",;:(–—"
            or dep == "pcomp"
        ):
            break
        if dep == "amod" and graph.child(child, ("prep", "pcomp")) is not None:
            break  # "a rash due to it" is as good as a relative clause.
        if dep == "prep" and not _belongs(graph, child, others):
            break
        end = _right_edge(graph, child, others, head)
        edge = max(edge, end) if dep != "cc" else edge
    return edge


def _belongs(graph: SentenceGraph, preposition: int, others: Collection[int]) -> bool:
    """Whether a preposition's phrase describes the noun, rather than the event or other fillers."""
    noun = graph.child(preposition, ("pobj",))
    word = preposition_of(graph, preposition)[0]
    if noun is None or gives_examples(graph, preposition):
        return False
    content = graph.contents.get(noun, noun)
    if noun in others or content in others:
        return False
    return word == "of" or not is_time(graph, noun)


def _close_brackets(graph: SentenceGraph, first: int, last: int) -> int:
    """Take in the bracket or quote that closes one opened inside the phrase."""
    inside = graph.words[first : last + 1]
    for opener, closer in _CLOSERS.items():
        unclosed = (
            inside.count(opener) % 2
            if opener == closer
            else inside.count(opener) > inside.count(closer)
        )
        if unclosed and graph.lower(last + 1) == closer:
            return last + 1
    return last
