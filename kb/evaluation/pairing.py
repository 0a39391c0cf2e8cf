"""Binary seeds for binary rule bases, made from unary ones (Szpektor and Dagan 2008, section 4)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

from kb.errors import TemplateError
from kb.extraction import Extractor
from kb.settings import Settings
from kb.store import catalogue
from kb.templates import Seeds, Template, read_template, tree

if TYPE_CHECKING:
    from kb.knowledge import KnowledgeBase


def is_binary(knowledge: "KnowledgeBase", names: Sequence[str]) -> bool:
    """Whether these bases, or all, have rules and none of them is unary."""
    bases = catalogue.choose(knowledge.info(), names)
    versions = catalogue.versions_of(bases)
    some = any(base.rules for base in bases)
    return some and not catalogue.fetch(knowledge.engine, "any_unary_rule", versions=versions)


def binary_seeds(seeds: Sequence[Template]) -> tuple[Template, ...]:
    """From "A injure" and "injure V", "A injure V". Both variables may have the same role."""
    unary = [seed.project([name]) for seed in seeds for name in seed.variables]
    joined = (seed for pair in combinations(unary, 2) for seed in _join(*pair))
    return tuple(dict.fromkeys(joined))


def binary_extractor(
    knowledge: "KnowledgeBase", seeds: Seeds, settings: Settings, **options: Any
) -> Extractor:
    """An extractor of the binary seeds and their binary premises alone."""
    paired = {event: binary_seeds(own) for event, own in seeds.items()}
    every = [seed.renamed("XY") for own in paired.values() for seed in own]
    remaining = iter(knowledge.expand_all(every, settings))
    expansions = {
        event: [
            [
                replace(row, roles=tuple(seed.names[name] for name in row.roles))
                for row in next(remaining)
                if len(row.roles) == 2
            ]
            for seed in own
        ]
        for event, own in paired.items()
    }
    return Extractor(paired, expansions, settings, **options)


def _join(first: Template, second: Template) -> Iterator[Template]:
    """One seed, if the two have the same predicate and their variables take different places."""
    left, right = first.root, second.renamed("Y").named_root
    edges = tuple(dict.fromkeys(left.edges + right.edges))
    if left[:2] == right[:2] and len({relation for relation, _ in edges}) == len(edges):
        with suppress(TemplateError):
            joined = Template.from_tree(tree.node(left.word, left.pos, edges))
            roles = {"X": first.variables[0], "Y": second.variables[0]}
            names = tuple(roles[name] for name in joined.variables)
            yield Template(read_template(joined.key).root, names, {**first.types, **second.types})
