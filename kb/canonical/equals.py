"""Nouns that stand for one another, and so share their relations."""

from collections import defaultdict
from collections.abc import Iterator

from kb import lexicon
from kb.canonical import classes
from kb.canonical.graph import SentenceGraph
from kb.canonical.relations import preposition_of
from kb.canonical.times import is_time
from kb.templates.tree import NOUN, OBJECT, SUBJECT

_EXAMPLE_WORDS = ("such_as", "including", "like")


def share_among_nouns(graph: SentenceGraph) -> None:
    """A noun's relations go to its conjuncts, appositions, examples and contents.

    Telda and Brask; Reskov, a goalkeeper; rivals such as Oxlane; dozens of protesters.
    """
    equals: dict[int, list[int]] = defaultdict(list)
    for token in graph.by_dep["conj"] + graph.by_dep["appos"]:
        head = graph.heads[token]
        if graph.pos[token] == NOUN and graph.pos[head] == NOUN and not is_excluded(graph, token):
            if graph.deps[token] == "conj" or _is_list_item(graph, token):
                equals[head].append(token)
            elif graph.tags[token] != "CD" and not _is_abbreviation(graph, token):
                equals[head].append(token)
                graph.aliases.setdefault(head, token)
                graph.aliases[token] = head
    for token in graph.by_dep["pobj"]:
        word, head = preposition_of(graph, graph.heads[token])
        if word in _EXAMPLE_WORDS and gives_examples(graph, graph.heads[token]):
            if (head := _listed(graph, head, token)) >= 0:
                equals[head].append(token)
        elif (word == "of" and _is_transparent(graph, head, token)) or _is_holding(
            graph, head, word, token
        ):
            equals[head].append(token)
            graph.contents[head] = token
    for whole, member in _members(graph):
        equals[whole].append(member)
    for head, edges in graph.edges.items() if equals else ():
        for relation, token in edges:  # New edges are visited too, which follows chains.
            for other in equals.get(token, ()):
                graph.link(head, relation, other)


def gives_examples(graph: SentenceGraph, preposition: int) -> bool:
    """Rivals such as Oxlane, or like Oxlane; but not "a rival like Oxlane"."""
    word, head = preposition_of(graph, preposition)
    plural = graph.tags[head] == "NNS" and head < preposition
    return word in _EXAMPLE_WORDS and (word != "like" or plural)


def is_excluded(graph: SentenceGraph, noun: int) -> bool:
    """Norvik bought Telda but not Brask, where "not only Brask" would count it in."""
    negation = graph.child(noun, ("neg",))
    if negation is None or negation > noun:
        return False
    return graph.lower(negation + 1) not in ("only", "just", "least", "even", "all", "one", "a")


def _is_abbreviation(graph: SentenceGraph, token: int) -> bool:
    """In "acute renal failure (ARF)" the short form adds nothing, though it looks like a name."""
    bracketed = (graph.lower(token - 1), graph.lower(token + 1)) == ("(", ")")
    return bracketed and graph.words[token].isupper()


def _members(graph: SentenceGraph) -> Iterator[tuple[int, int]]:
    """The stolen files included passwords: passwords were stolen."""
    for member in graph.by_dep["dobj"]:
        verb = graph.heads[member]
        if graph.lemmas[verb] == "include" and graph.deps[verb] != "conj":
            if graph.child(verb, ("neg",)) is None:
                yield from ((whole, member) for whole in graph.arguments(verb, SUBJECT))


def _is_list_item(graph: SentenceGraph, token: int) -> bool:
    """In "a banker, two lawyers and a colonel" the parser takes "lawyers" for an apposition."""
    return graph.child(token, ("cc",)) is not None and not graph.is_name(graph.heads[token])


def _listed(graph: SentenceGraph, head: int, example: int) -> int:
    """The noun that examples belong to, which is the object when they hang on its verb."""
    if graph.pos[head] == NOUN:
        return head
    return max((token for token in graph.arguments(head, OBJECT) if token < example), default=-1)


def _is_transparent(graph: SentenceGraph, noun: int, content: int) -> bool:
    if graph.lemmas[noun] in classes.NAMED_PLACES:
        return graph.is_name(content) and graph.tags[noun] == "NN"
    counts = graph.tags[noun] in ("CD", "DT") and not is_time(graph, noun)
    return counts or (graph.lemmas[noun] in classes.TRANSPARENT_HEADS and not graph.is_name(noun))


def _is_holding(graph: SentenceGraph, noun: int, preposition: str, owner: int) -> bool:
    if graph.lemmas[noun] not in classes.HOLDINGS or preposition not in ("in", "of"):
        return False
    measures = ("compound", "nummod", "nmod")
    measured = graph.lemmas[noun] != "interest" or graph.child(noun, measures) is not None
    of_company = graph.is_name(owner) or graph.lemmas[owner] in lexicon.noun_class("org")
    return measured and of_company and graph.pos[noun] == NOUN and not is_time(graph, owner)
