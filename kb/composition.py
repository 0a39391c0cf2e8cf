"""Rules for a template of several words, put together from the rules for its parts.

The graph may not know `X discover flaw`, yet know that `find X` entails `discover X` and that
`X be bug` entails `X be flaw`. Then `X find flaw`, `X discover bug` and `X find bug` entail it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from kb.errors import TemplateError
from kb.settings import Settings
from kb.store.chains import Chain, Chains, Pair, Step, keep_best
from kb.templates import Template, read_template, tree
from kb.templates.tree import NOUN, OBJECT, SUBJECT, VARIABLE, VERB, Node

DISCOUNT = 0.9
"""Words that can stand for each other alone do not always do so in a phrase."""
_MOST_FOR_A_WORD = 25
_X = tree.variable("X")


class Change(NamedTuple):
    """A node to put in a word's place, and how sure the exchange is."""

    node: Node
    confidence: float


def with_composed_rules(
    chains: Chains,
    search: Callable[[Iterable[str]], Chains],
    settings: Settings,
    rejected: Collection[Pair],
) -> Chains:
    """Add to each hypothesis's chains. `search` gives the chains into its parts."""
    parts = {part for key in chains for part in parts_of(key) if part}
    found = search(sorted(parts)) if parts else {}
    for key, known in chains.items():
        root = read_template(key).root
        for_verb, for_noun = (found.get(part or "", {}) for part in parts_of(key))
        verbs, nouns = _verb_changes(root, for_verb), _noun_changes(for_noun)
        for verb, noun in product([None, *verbs], [None, *nouns]):
            changes = [change for change in (verb, noun) if change]
            confidence = prod(change.confidence * DISCOUNT for change in changes)
            if 0 < len(changes) <= settings.depth and confidence >= settings.min_confidence:
                with suppress(TemplateError):
                    steps = _steps(root, verb, noun)
                    if not any((premise, key, swapped) in rejected for premise, swapped in steps):
                        keep_best(known, Chain((*steps, (key, False)), confidence))
    return chains


@lru_cache(1 << 14)
def parts_of(key: str) -> tuple[str | None, str | None]:
    """The templates whose rules tell what may replace this one's verb, and its noun."""
    root = read_template(key).root
    verb_part = noun_part = None
    has_words = any(child.pos != VARIABLE for _, child in root.edges)
    with suppress(TemplateError):
        if has_words and root.pos == VERB and root.word != "be" and _anchor(root)[1].pos != VERB:
            verb_part = Template.from_tree(Node(root.word, VERB, ((_anchor(root)[0], _X),))).key
        if (noun := _noun(root)) and root != _kind(noun):
            noun_part = Template.from_tree(_kind(noun)).key
    return verb_part, noun_part


def _kind(noun: str) -> Node:
    return Node("be", VERB, ((SUBJECT, _X), (OBJECT, Node(noun, NOUN))))


def _anchor(root: Node) -> tree.Edge:
    """The verb's dependent that says most about its sense: its object, or else its subject."""
    own = dict(root.edges[::-1])
    first = next((relation for relation in (OBJECT, SUBJECT) if relation in own), root.edges[0][0])
    return first, own[first]


def _noun(root: Node) -> str | None:
    """The first noun that depends on the predicate."""
    nouns = (c.word for relation, c in root.edges if c.pos == NOUN and relation != tree.MODIFIER)
    return next(nouns, None)


def _premises(chains: dict[Step, Chain]) -> Iterator[tuple[Node, float]]:
    ranked = sorted((chain for chain in chains.values() if len(chain.steps) > 1), key=Chain.order)
    return ((read_template(c.keys[0]).root, c.confidence) for c in ranked[:_MOST_FOR_A_WORD])


def _verb_changes(root: Node, chains: dict[Step, Chain]) -> Iterator[Change]:
    anchor = _anchor(root)
    rest = [edge for edge in root.edges if edge != anchor]
    for premise, confidence in _premises(chains):
        (relation, child), *others = premise.edges
        if premise.pos == VERB and child == _X and not others and relation not in dict(rest):
            yield Change(tree.node(premise.word, VERB, [(relation, anchor[1]), *rest]), confidence)


def _noun_changes(chains: dict[Step, Chain]) -> Iterator[Change]:
    for premise, confidence in _premises(chains):
        if (noun := _noun(premise)) and premise == _kind(noun):
            yield Change(Node(noun, NOUN), confidence)


def _steps(root: Node, verb: Change | None, noun: Change | None) -> list[Step]:
    """A step for each changed word, the premise first."""
    roots = [verb.node] if verb else []
    if noun:
        head, old = verb.node if verb else root, (_noun(root), NOUN)
        edges = [
            (relation, child._replace(word=noun.node.word) if child[:2] == old else child)
            for relation, child in head.edges
        ]
        roots.insert(0, tree.node(head.word, head.pos, edges))
    return [(each.key, each.variables[0] != "X") for each in map(Template.from_tree, roots)]
