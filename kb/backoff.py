"""Backing off from a premise to the simpler templates inside it, which the graph may know."""

from collections.abc import Iterator
from contextlib import suppress

from kb import grammar
from kb.errors import TemplateError
from kb.templates import Template, tree
from kb.templates.tree import VARIABLE, VERB, Node

CONFIDENCE = 0.9
"""Of the step from a template to one with fewer words."""

# Without one of these words a template says more, not less.
_WEAKENING = grammar.words(
    "allegedly almost barely hardly nearly rarely seldom scarcely supposedly falsely wrongly "
    "former alleged false fake little few less least"
)
# "X manage to buy Y" entails "X buy Y", which "X want to buy Y" does not.
_IMPLICATIVE = grammar.words("begin start continue manage come happen proceed go_on get cease dare")


def simpler_premises(premise: Template, hypothesis: Template) -> Iterator[Template]:
    """Templates with the premise's variables that it entails by holding their words."""
    if any(each.word in _WEAKENING for each in tree.walk(premise.root)):
        return
    if premise.variables == hypothesis.variables and premise.contains(hypothesis):
        if premise.predicate == hypothesis.predicate:
            yield hypothesis
    with suppress(TemplateError):
        bare = Template.from_tree(tree.rewrite(premise.named_root, _bare))
        if bare.key != premise.key:
            yield bare


def _bare(head: Node) -> Node:
    """A node less its adverbs, modifiers and implicative verb."""
    edges = [
        (relation, child)
        for relation, child in head.edges
        if relation not in (tree.MANNER, tree.MODIFIER) or tree.variable_names(child)
    ]
    if head.word in _IMPLICATIVE and head.pos == VERB and edges:
        *others, (relation, inner) = edges
        if relation == "to" and inner.pos == VERB and all(r == tree.SUBJECT for r, _ in others):
            return tree.node(inner.word, VERB, [*others, *inner.edges])
    return head if head.pos == VARIABLE else tree.node(head.word, head.pos, edges)
