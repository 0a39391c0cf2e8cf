"""The sentences in which a template occurs, and the noun phrases in them."""

from collections.abc import Iterable
from typing import NamedTuple

from kb import grammar, lexicon
from kb.canonical import SentenceGraph
from kb.canonical.matching import find
from kb.canonical.times import is_time
from kb.templates import Template, tree
from kb.templates.tree import ADJECTIVE, NOUN, VERB
from loaders.teasing.search import Hit, Phrase, Query, Search

MAX_PHRASE_WORDS = 3
MAX_OVERSAMPLING = 8
_TAGS = {VERB: "VB", NOUN: "NN", ADJECTIVE: "JJ"}


class Instance(NamedTuple):
    """A sentence in which a template matches, with the tokens of the variables named X and Y."""

    hit: Hit
    x: int
    y: int


def query_for(template: Template) -> Query:
    """A template's words. Particles and prepositions count: few uses of "take" are "take over"."""
    nodes = [each for each in tree.walk(template.root) if each.pos != tree.VARIABLE]
    prepositions = [rel for each in nodes for rel, _ in each.edges if rel in grammar.PREPOSITIONS]
    words = "_".join([*(each.word for each in nodes), *prepositions]).split("_")
    return tuple((word,) for word in sorted(set(words)))


def instances(template: Template, hits: Iterable[Hit]) -> list[Instance]:
    x, y = ("X", "Y") if template.variables[0] == "X" else ("Y", "X")
    return [
        Instance(hit, found.fillers[x], found.fillers[y])
        for hit in hits
        for found in find(template, hit.graph)
    ]


def first_sample(readings: Iterable[Template], search: Search, size: int) -> list[Hit]:
    """About `size` sentences for each set of words that these readings have."""
    tags: dict[tuple[Query, str], tuple[str, ...]] = {}
    for each in readings:
        key = query_for(each), each.predicate.partition("_")[0]
        tags[key] = (*tags.get(key, ()), _TAGS[each.root.pos])
    return [hit for key, own in tags.items() for hit in _tagged(search, *key, own, size)]


def _tagged(search: Search, query: Query, word: str, tags: tuple[str, ...], size: int) -> list[Hit]:
    """A search knows no parts of speech, so the verb "police" needs many more hits than it uses."""

    def is_tagged(hit: Hit) -> bool:
        tokens = zip(hit.sentence.words, hit.sentence.tags, strict=True)
        return any(tag.startswith(tags) and lexicon.lemma(w, tag) == word for w, tag in tokens)

    (hits,) = search.fetch([query], size)
    usable = sum(map(is_tagged, hits))
    if search.count(query) <= size or 2 * usable > size:
        return hits
    (hits,) = search.fetch([query], size * min(MAX_OVERSAMPLING, size // max(usable, 1)))
    return list(filter(is_tagged, hits))


def can_anchor(graph: SentenceGraph, token: int) -> bool:
    """Pronouns, numbers and dates stand for something else in each sentence."""
    lemma = graph.lemmas[token]
    is_noun = graph.tags[token].startswith("NN") and lemma[0].isalpha()
    return is_noun and lemma not in grammar.FUNCTION_WORDS and not is_time(graph, token)


def phrase_at(graph: SentenceGraph, head: int) -> Phrase:
    """A noun with the modifiers that stand straight before it: "heart attack"."""
    start = head
    while start > max(head + 1 - MAX_PHRASE_WORDS, 0) and _modifies(graph, start - 1, head):
        start -= 1
    return tuple(graph.lemmas[start : head + 1])


def _modifies(graph: SentenceGraph, token: int, head: int) -> bool:
    return graph.deps[token] in ("compound", "amod") and token < graph.heads[token] <= head


def noun_phrases(graph: SentenceGraph) -> list[Phrase]:
    heads = (t for t, pos in enumerate(graph.pos) if pos == NOUN and graph.deps[t] != "compound")
    return list(dict.fromkeys(phrase_at(graph, t) for t in heads if can_anchor(graph, t)))
