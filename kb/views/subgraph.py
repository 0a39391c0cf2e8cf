"""An expansion as py2neo objects."""

from collections.abc import Sequence
from typing import Any

from kb.errors import SetupError
from kb.expansion import Expansion
from kb.templates import read_template


def as_subgraph(rows: Sequence[Expansion]) -> Any:
    """A Template node for each key, and an ENTAILS relationship for each step of a chain.

    Nothing is bound to a server. The primary keys are set, so `Graph.merge` finds stored nodes.
    """
    try:
        from py2neo import Node, Relationship, Subgraph
    except ImportError as error:
        raise SetupError("This needs py2neo: pip install 'entailment-kb[py2neo]'") from error

    nodes = {}
    for key in dict.fromkeys(key for row in rows for key in row.chain):
        template = read_template(key)
        nodes[key] = Node("Template", text=key, predicate=template.predicate, arity=template.arity)
        nodes[key].__primarylabel__, nodes[key].__primarykey__ = "Template", "text"
    steps = {step for row in rows for step in zip(row.chain, row.chain[1:], strict=False)}
    rules = [Relationship(nodes[left], "ENTAILS", nodes[right]) for left, right in sorted(steps)]
    return Subgraph(nodes.values(), rules)
