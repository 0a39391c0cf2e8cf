"""Unary rules as the parts of binary ones (Szpektor and Dagan 2008, 3.4)."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kb.errors import InputError, TemplateError
from kb.rulebase import RuleBase
from kb.templates import Template, read_template, tree
from kb.templates.tree import NOUN, VARIABLE, VERB, Edge, Node
from kb.text.arrays import bounds_of, ranges
from loaders.similarity import Method, Request
from loaders.statistics import best_in_groups

# Each takes sorted scores and where each rule's run of them starts.
AGGREGATES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "sum": np.add.reduceat,
    "max": np.maximum.reduceat,
    "avg": lambda scores, at: np.add.reduceat(scores, at) / np.diff(at, append=len(scores)),
}
# Even a true binary rule has false parts: "X gain seat on Y" gives "X gain".
PART_CONFIDENCE = 0.8

_BINARY_RULES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Derivation:
    """`source` learns the binary rules when the request brings none."""

    aggregate: str
    source: Method

    def __call__(self, request: Request) -> RuleBase:
        if request.base is None:
            binary = self.source(replace(request, hypotheses=None))
            parameters = request.parameters
        else:
            binary, parameters = request.base, {"top": request.top, "base": request.base.name}
            if not any(read_template(key).arity == 2 for key in binary.templates):
                raise InputError(
                    f'"{binary.name}" has no binary rules to derive unary ones from. '
                    "Name a base that has, or give an INPUT in its place."
                )
        templates, rules = derive(binary, self.aggregate, request.top, request.hypotheses)
        return RuleBase(request.name, request.method, parameters, templates, rules)


def derive(
    binary: RuleBase, aggregate: str, top: int, hypotheses: Collection[str] | None = None
) -> tuple[list[str], dict[str, Any]]:
    """The keys and the columns of the best unary rules, worked out a share of them at a time."""
    parts = [keys for key in binary.templates for keys in _slots(key)]
    templates = sorted({key for keys in parts for key in keys})
    numbers = {key: number for number, key in enumerate(templates)}
    flat = np.array([numbers[key] for keys in parts for key in keys], np.int64)
    owners = np.repeat(np.arange(len(parts)), [len(keys) for keys in parts])
    wanted = np.array([hypotheses is None or key in hypotheses for key in templates], bool)[flat]

    def spread(slots: np.ndarray, allowed: Any) -> tuple[np.ndarray, np.ndarray]:
        """A row for each allowed part of each slot: the slot's place, and the part."""
        sizes = np.bincount(owners[allowed], minlength=len(parts))
        cells = ranges(bounds_of(sizes)[slots], sizes[slots])
        return np.repeat(np.arange(len(slots)), sizes[slots]), flat[allowed][cells]

    left, right, swapped, score, confidence = (c.to_numpy() for c in binary.rules.columns[:5])
    left = np.concatenate([2 * left + swapped, 2 * left + 1 - swapped])
    right = np.concatenate([2 * right, 2 * right + 1])
    shares, found = len(binary) // _BINARY_RULES_AT_ONCE + 1, []
    for share in range(shares):
        slots, hypothesis = spread(right, wanted & (flat % shares == share))
        places, premise = spread(left[slots], slice(None))
        keys, sources = hypothesis[places] << 32 | premise, slots[places] % max(len(binary), 1)
        order = np.argsort(keys, kind="stable")
        order = order[(hypothesis[places] != premise)[order]]
        keys, starts = np.unique(keys[order], return_index=True)
        scores = AGGREGATES[aggregate](score[sources[order]], starts)
        surest = AGGREGATES["max"](confidence[sources[order]], starts)
        best = best_in_groups(keys >> 32, scores, top)
        found.append((keys[best], scores[best], surest[best]))
    keys, scores, surest = map(np.concatenate, zip(*found, strict=True))
    sides = {"premise": keys & 0xFFFFFFFF, "hypothesis": keys >> 32}
    return templates, {**sides, "score": scores, "confidence": PART_CONFIDENCE * surest}


def unary_parts(template: Template, variable: str) -> list[str]:
    """The keys that section 3.2 makes of a template for one variable of its key.

    For "X find solution to Y" they are "X find" and "X find solution", or "solution/n to X" and
    "find solution to X".
    """
    keys = []
    for root in _paths(_nested(template.root), tree.variable(variable)):
        with suppress(TemplateError):
            keys.append(Template.from_tree(root).key)
    return sorted(set(keys))


def _slots(key: str) -> list[list[str]]:
    template = read_template(key)
    return [unary_parts(template, name) if template.arity == 2 else [] for name in "XY"]


def _nested(head: Node) -> Node:
    """Hang a variable's preposition back on the noun before it, from which its key moved it up."""
    edges: list[Edge] = []
    for relation, child in head.edges:
        own, host = edges[-1] if edges else (tree.SUBJECT, head)
        hangs = own not in tree.BEFORE_HEAD and host.pos == NOUN and not tree.variable_names(host)
        if hangs and child.pos == VARIABLE and relation not in tree.CORE:
            edges[-1] = own, host._replace(edges=(*host.edges, (relation, child)))
        else:
            edges.append((relation, _nested(child)))
    return head._replace(edges=tuple(edges))


def _paths(head: Node, variable: Node) -> Iterator[Node]:
    """Paths from the variable up to its first verb, then on to each of that verb's modifiers."""
    for relation, child in head.edges:
        lower = list(_paths(child, variable))
        yield from lower
        if child != variable and (not lower or any(each.pos == VERB for each in lower)):
            continue
        way = (relation, lower[-1] if lower else child)
        yield head._replace(edges=(way,))
        for other, word in head.edges if head.pos == VERB and not lower else ():
            if word.pos != VARIABLE and other != tree.SUBJECT:
                yield head._replace(edges=(way, (other, word._replace(edges=()))))
