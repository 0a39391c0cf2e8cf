"""Backing off from a premise to the simpler templates inside it, which the graph may know."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

from kb import grammar
from kb.canonical.classes import NAMED_PLACES, TRANSPARENT_HEADS
from kb.errors import TemplateError
from kb.templates import Template, tree
from kb.templates.tree import NOUN, VARIABLE, VERB, Node

CONFIDENCE = 0.9
"""Of the step from a template to one with fewer words."""

# Without one of these words a template says more, not less.
_WEAKENING = grammar.words(
    "allegedly almost barely hardly nearly rarely seldom scarcely supposedly falsely wrongly "
    "former alleged false fake little few less least"
)
# "X manage to buy Y" entails "X buy Y", which "X want to buy Y" does not.
_IMPLICATIVE = grammar.words("begin start continue manage come happen proceed go_on get dare")
# "X is known to cause Y" says that X causes Y.
_REPORTING = grammar.words("know say show find report prove use")
# "tons of X" and "the state of X" are X.
_HOLDERS = TRANSPARENT_HEADS | NAMED_PLACES | grammar.words("ton quantity plenty")


def simpler_premises(premise: Template, hypothesis: Template) -> Iterator[Template]:
    """Templates with the premise's variables that it entails by holding their words."""
    if any(each.word in _WEAKENING for each in tree.walk(premise.root)):
        return
    if premise.variables == hypothesis.variables and premise.contains(hypothesis):
        if premise.predicate == hypothesis.predicate:
            yield hypothesis
    if (bare := _rewritten(premise, lambda head: _unwrapped(_bare(head)))) != premise:
        yield bare


def without_shared_role(
    premise: Template, hypothesis: Template
) -> tuple[Template, Template] | None:
    """A rule carries over to another role: `bomb X` → `attack X` gives `bomb X in Y` its rule."""
    shared = set(premise.named_root.edges) & set(hypothesis.named_root.edges)
    roles = {child.word for r, child in shared if child.pos == VARIABLE and r not in tree.CORE}
    if len(roles) != 1 or premise.arity != 2:
        return None
    rest = set(premise.variables) - roles
    return premise.project(rest), hypothesis.project(rest)


def equivalent(template: Template) -> Template:
    """The template less the words that add nothing, so that it can stand for a hypothesis too."""
    return _rewritten(template, _unwrapped)


def _rewritten(template: Template, change: Callable[[Node], Node]) -> Template:
    with suppress(TemplateError):
        simpler = Template.from_tree(tree.rewrite(template.named_root, change))
        if simpler.key != template.key:
            return simpler
    return template


def _bare(head: Node) -> Node:
    """A node less its adverbs, modifiers and implicative verb."""
    edges = [
        (relation, child)
        for relation, child in head.edges
        if relation not in (tree.MANNER, tree.MODIFIER) or tree.variable_names(child)
    ]
    bare = head if head.pos == VARIABLE else tree.node(head.word, head.pos, edges)
    return _raised(bare, tree.SUBJECT) if head.word in _IMPLICATIVE else bare


def _unwrapped(head: Node) -> Node:
    """A node less its reporting verb, or the noun that only holds its variable."""
    if head.word in _REPORTING:
        head = _raised(head, tree.OBJECT)
    for (relation, noun), (link, held) in pairwise(head.edges):
        if noun.word in _HOLDERS and noun.pos == NOUN and link == "of" and head.word != "be":
            rest = (edge for edge in head.edges if edge not in ((relation, noun), (link, held)))
            return tree.node(head.word, head.pos, [*rest, (relation, held)])
    return head


def _raised(head: Node, controller: str) -> Node:
    """A verb's complement, with the verb's one argument as its subject."""
    match head.edges:
        case [(own, subject), ("to", inner)] if own == controller and inner.pos == VERB:
            return tree.node(inner.word, VERB, [(tree.SUBJECT, subject), *inner.edges])
    return head
