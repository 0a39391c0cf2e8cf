"""A template's dependency fragment, in the one shape that has one text."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

VERB, NOUN, ADJECTIVE, ADVERB, VARIABLE = "v", "n", "a", "r", "x"

SUBJECT, OBJECT, COMPLEMENT, MANNER = "subj", "obj", "comp", "adv"
POSSESSOR, MODIFIER, TIME = "poss", "mod", "at_time"
# Any other relation is a preposition, and "to" before a verb stands for every verb complement.
BEFORE_HEAD = (SUBJECT, POSSESSOR, MODIFIER, MANNER)
CORE = (*BEFORE_HEAD, OBJECT, COMPLEMENT)


class Node(NamedTuple):
    """A lemma, or a variable's name, with its dependents in the order they are written."""

    word: str
    pos: str
    edges: tuple[tuple[str, "Node"], ...] = ()


Edge = tuple[str, Node]


def variable(name: str) -> Node:
    return Node(name, VARIABLE)


def _place(edge: Edge) -> tuple[int, str]:
    relation, child = edge
    if relation in CORE:
        return CORE.index(relation), ""
    if child.pos == VERB:
        return 13, ""
    if relation == TIME:
        return 12, ""
    return (11, relation) if child.pos == VARIABLE else (10, "")


def node(word: str, pos: str, edges: Iterable[Edge] = ()) -> Node:
    """Build a node in canonical shape.

    Parsers disagree on where a preposition hangs, so those of an object or of another
    preposition's noun move up to the head. The matcher looks for them in either place.
    """
    flat = []
    for relation, child in edges:
        if relation in BEFORE_HEAD or child.pos == VERB:
            flat.append((relation, child))
            continue
        core = tuple(edge for edge in child.edges if edge[0] in CORE)
        flat.append((relation, child._replace(edges=core)))
        flat.extend(edge for edge in child.edges if edge[0] not in CORE)
    return Node(word, pos, tuple(sorted(flat, key=_place)))


def walk(root: Node) -> Iterator[Node]:
    """Every node, in the order they are written."""
    for relation, child in root.edges:
        if relation in BEFORE_HEAD:
            yield from walk(child)
    yield root
    for relation, child in root.edges:
        if relation not in BEFORE_HEAD:
            yield from walk(child)


def variable_names(root: Node) -> tuple[str, ...]:
    return tuple(each.word for each in walk(root) if each.pos == VARIABLE)


def rewrite(root: Node, change: Callable[[Node], Node | None]) -> Node:
    """Apply `change` to each node from the leaves up; None drops a node with its relation."""

    def visit(each: Node) -> Node | None:
        children = ((relation, visit(child)) for relation, child in each.edges)
        return change(node(each.word, each.pos, [(r, child) for r, child in children if child]))

    return visit(root) or root
