"""Candidate rules from a model-written table of paraphrases for frequent English predicates.

A row has up to three variables, as in `Z borrow Y from X` for `X lend Y to Z`. It gives a rule for
each variable and each pair of them, and more for the two predicates' other roles.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations
from typing import NamedTuple

from kb.errors import TemplateError
from kb.store.chains import Pair
from kb.tables import read_rows
from kb.templates import Template, read_template, tree
from loaders.calibrated.shapes import Shape, shapes_of
from loaders.shipped.labelled import LABELS

TABLE = LABELS / "paraphrases.tsv.gz"
STRENGTHS = {"always": 3, "implied": 2.5, "mostly": 2}
"""`implied` rows were listed under their premise, as what it entails."""


class Listed(NamedTuple):
    """How a rule stands in the table. Without its other variables a premise may say less."""

    strength: float
    keeps_prepositions: bool
    keeps_object: bool
    keeps_variables: bool
    rows: int = 1


@cache
def listed_rules() -> dict[Pair, Listed]:
    found: dict[Pair, list[Listed]] = defaultdict(list)
    for _, row in read_rows(TABLE, ["premise", "hypothesis", "holds"]):
        premise, hypothesis = read_template(row["premise"]), read_template(row["hypothesis"])
        shared = [name for name in hypothesis.variables if name in premise.variables]
        for names in (*combinations(shared, 2), *combinations(shared, 1)):
            with suppress(TemplateError):
                own, other = premise.project(names), hypothesis.project(names)
                rule = own.key, other.key, own.variables != other.variables
                if (rule[0] != rule[1] or rule[2]) and (rule[2] or not own.contains(other)):
                    found[rule].append(Listed(STRENGTHS[row["holds"]], *_kept(premise, names)))
    return {rule: max(own)._replace(rows=len(own)) for rule, own in found.items()}


def _kept(premise: Template, names: Sequence[str]) -> tuple[bool, bool, bool]:
    lost = {
        relation
        for head in tree.walk(premise.named_root)
        for relation, child in head.edges
        if child.pos == tree.VARIABLE and child.word not in names
    }
    return lost <= set(tree.CORE), tree.OBJECT not in lost, not lost


def carried_rules(rules: Iterable[Pair], seen: Sequence[str]) -> Iterator[Pair]:
    """Rules among `seen` templates, for predicates that have a rule with their roles unchanged."""
    by_predicate: dict[tuple[str, ...], dict[tuple[str, ...], str]] = defaultdict(dict)
    for key, shapes in zip(seen, shapes_of(seen), strict=True):
        if shapes and not any(shape.is_event_compound for shape in shapes):
            by_predicate[shapes[0].predicate].setdefault(_roles(shapes), key)
    predicates = set()
    for premise, hypothesis, swapped in rules:
        own, other = shapes_of([premise, hypothesis])
        if own and other and _roles(own[::-1] if swapped else own) == _roles(other):
            predicates.add((own[0].predicate, other[0].predicate))
    for own_predicate, other_predicate in sorted(predicates):
        premises = by_predicate[own_predicate]
        for roles, key in by_predicate[other_predicate].items():
            for swapped, wanted in ((False, roles), (True, roles[::-1]))[: len(roles)]:
                if premises.get(wanted, key) != key:
                    yield premises[wanted], key, swapped


def _roles(shapes: Sequence[Shape]) -> tuple[str, ...]:
    return tuple(shape.role.lstrip("+") for shape in shapes)
