"""A noun read as a copula: "Telda founder Ada Reskov" as Ada Reskov be founder of Telda."""

from collections.abc import Iterator

from kb import lexicon
from kb.canonical.equals import gives_examples
from kb.canonical.graph import SentenceGraph
from kb.grammar import words
from kb.templates import tree
from kb.templates.tree import NOUN, OBJECT, SUBJECT, VERB, Node

_DUE, _DUE_TO = "due", "due_to"
_COPULAS = ("be", "become", "remain")
_TITLE_WORDS = words("vice deputy chief executive senior assistant prime managing general former")
_OWNERS = ("of", tree.POSSESSOR)


def without_copula(root: Node) -> Node | None:
    """A template of "be" as it hangs on the word that describes: `X be founder of Y`."""
    own = dict(root.edges)
    if (root.word, root.pos) != ("be", VERB):
        return None
    if (noun := own.get(OBJECT)) and noun.pos == NOUN:
        rest = [edge for edge in root.edges if edge != (OBJECT, noun)]
        return Node(noun.word, NOUN, (*rest, *noun.edges))
    return Node(_DUE, NOUN, root.edges) if _DUE_TO in own and OBJECT not in own else None


def read_as_copula(graph: SentenceGraph, word: int) -> list[tuple[str, int]]:
    """The word's edges with a subject, or none if it describes nothing in the sentence."""
    if graph.lower(word) == _DUE:
        return list(_effect_and_cause(graph, word))
    edges = [(SUBJECT, token) for token in dict.fromkeys(_described(graph, word))]
    for relation, token in graph.edges.get(word, []) if edges else ():
        named = relation == tree.MODIFIER and graph.is_name(token) and token < word
        owned = relation in _OWNERS or (named and not _is_part_of_title(graph, token))
        edges += [(each, token) for each in dict.fromkeys((relation, *_OWNERS * owned))]
    return edges


def _described(graph: SentenceGraph, noun: int) -> Iterator[int]:
    """Ada, the founder; founder Ada; Ada is the founder; side effects such as nausea."""
    dep, head = graph.deps[noun], graph.heads[noun]
    if dep == "conj" and graph.pos[head] == NOUN and not graph.is_name(head):
        yield from _described(graph, head)
    if noun in graph.aliases:
        yield graph.aliases[noun]
    if dep in ("compound", "nmod") and graph.is_name(head) and _is_title(graph, noun, head):
        yield head
    if dep == "attr" and graph.lemmas[head] in _COPULAS:
        yield from graph.arguments(head, SUBJECT)
    for owner in (noun, *graph.arguments(noun, "of")):
        for token in graph.children[owner]:
            if graph.deps[token] == "prep" and gives_examples(graph, token):
                if graph.tags[noun] == "NNS" and (owner == noun or graph.tags[owner] != "NNS"):
                    yield from _with_conjuncts(graph, graph.child(token, ("pobj",)))


def _is_title(graph: SentenceGraph, noun: int, name: int) -> bool:
    """Not in "Founder Group Inc", where the word starts a name."""
    ordinary = graph.words[noun].islower() or graph.words[noun].isupper()
    return noun < name and (ordinary or graph.lemmas[noun] in lexicon.noun_class("person"))


def _is_part_of_title(graph: SentenceGraph, token: int) -> bool:
    """The "Vice" of "Vice President" owns no president."""
    alone = graph.child(token, ("compound",)) is None
    return alone and graph.words[token].istitle() and graph.lower(token) in _TITLE_WORDS


def _with_conjuncts(graph: SentenceGraph, first: int | None) -> Iterator[int]:
    while first is not None:
        yield first
        first = graph.child(first, ("conj",))


def _effect_and_cause(graph: SentenceGraph, due: int) -> Iterator[tuple[str, int]]:
    """A psychosis due to velorin; they saw a psychosis due to velorin."""
    head = graph.heads[due]
    effects = [head] if graph.pos[head] == NOUN else graph.arguments(head, OBJECT)
    if effects and head not in graph.passive and graph.lemmas[head] != "be":
        contents = [content for holder, content in graph.contents.items() if holder in effects]
        yield from ((SUBJECT, token) for token in (*effects, *contents) if token < due)
        yield from ((_DUE_TO, token) for token in graph.arguments(head, _DUE_TO) if token > due)
