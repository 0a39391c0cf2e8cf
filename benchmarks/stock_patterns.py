"""Templates as `DependencyMatcher` patterns, as a careful user would write them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from kb.templates import tree
from kb.templates.tree import ADJECTIVE, NOUN, VARIABLE, VERB, Node

Pattern = list[dict[str, Any]]
# The arcs from a head down to its dependent, each with the word that it must end on, if any.
Arcs = list[tuple[str, str | None]]

POS = {VERB: "VERB", NOUN: "NOUN", ADJECTIVE: "ADJ"}
FILLER = {"TAG": {"IN": ["NN", "NNS", "NNP", "NNPS", "PRP", "PRP$", "CD"]}}
ACTIVE: dict[str, Arcs] = {
    tree.SUBJECT: [("nsubj", None)],
    tree.OBJECT: [("dobj", None)],
    tree.POSSESSOR: [("poss", None)],
    tree.MODIFIER: [("compound", None)],
    tree.COMPLEMENT: [("acomp", None)],
}
PASSIVE: dict[str, Arcs] = ACTIVE | {
    tree.SUBJECT: [("agent", "by"), ("pobj", None)],
    tree.OBJECT: [("nsubjpass", None)],
}


def can_express(root: Node) -> bool:
    """Times, adverbs, clauses and prepositions of two words have no plain pattern."""
    return root.pos in (*POS, VARIABLE) and all(
        relation not in (tree.TIME, tree.MANNER)
        and "_" not in relation
        and child.pos != VERB
        and can_express(child)
        for relation, child in root.edges
    )


def patterns_of(roots: Iterable[Node]) -> list[Pattern]:
    """Active and passive. Templates of one shape share a pattern, which is many times faster."""
    predicates = defaultdict(set)
    for root in roots:
        for voice in (ACTIVE, PASSIVE) if root.pos == VERB else (ACTIVE,):
            shape = json.dumps([POS[root.pos], list(_below(root, "root", voice))])
            predicates[shape].add(root.word.partition("_")[0])
    patterns = []
    for shape, lemmas in predicates.items():
        pos, nodes = json.loads(shape)
        own = {"LEMMA": {"IN": sorted(lemmas)}, "POS": pos}
        patterns.append([{"RIGHT_ID": "root", "RIGHT_ATTRS": own}, *nodes])
    return patterns


def _below(node: Node, name: str, voice: dict[str, Arcs]) -> Iterator[dict[str, Any]]:
    """A variable's node has the variable's name, and the others have names in lower case."""
    if particle := node.word.partition("_")[2]:
        yield _arc(name, f"{name} prt", "prt", {"LOWER": particle})
    for place, (relation, child) in enumerate(node.edges):
        *steps, (dep, _) = voice.get(relation) or [("prep", relation), ("pobj", None)]
        head = name
        for step, word in steps:
            yield _arc(head, head := f"{head} {place}", step, {"LOWER": word})
        if child.pos == VARIABLE:
            yield _arc(head, child.word, dep, FILLER)
        else:
            yield _arc(head, own := f"{head} word {place}", dep, {"LEMMA": child.word})
            yield from _below(child, own, ACTIVE)


def _arc(head: str, name: str, dep: str, attributes: dict[str, Any]) -> dict[str, Any]:
    attributes = {"DEP": dep, **attributes}
    return {"LEFT_ID": head, "REL_OP": ">", "RIGHT_ID": name, "RIGHT_ATTRS": attributes}
