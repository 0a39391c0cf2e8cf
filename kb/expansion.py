"""From a seed to the templates that entail it, and whether one template entails another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from kb import backoff
from kb.composition import parts_of, with_composed_rules
from kb.corroboration import corroborated
from kb.settings import Settings
from kb.store.chains import Chain, Chains, Pair, best_chains, chains_between
from kb.store.engine import Engine
from kb.templates import Template, read_rule, read_template
from kb.verdicts import (
    rejected_pairs,
    stored_rulings,
    unary_sides,
    without_carried_rules,
    without_rejected_roles,
)


@dataclass(frozen=True)
class Expansion:
    """A template that entails a seed or one of its projections.

    `roles` are the seed's variables in the order of the key's X and Y. `chain` holds keys, from
    this template to the seed or its projection.
    """

    key: str
    roles: tuple[str, ...]
    confidence: float
    depth: int
    chain: tuple[str, ...]

    @cached_property
    def template(self) -> str:
        """The text with the seed's own variables."""
        return read_template(self.key).renamed(self.roles).text

    def to_dict(self) -> dict[str, Any]:
        return {
            "template": self.template,
            "confidence": self.confidence,
            "depth": self.depth,
            "chain": list(self.chain),
        }


class Expansions(list[Expansion]):
    """A seed's rows: a list that a notebook displays, and that converts to a data frame."""

    def to_pandas(self) -> Any:
        from kb.views.notebook import data_frame

        return data_frame([row.to_dict() for row in self])

    def _repr_html_(self) -> str | None:
        from kb.views.notebook import expansion_html

        return expansion_html(self) if self else None


@dataclass(frozen=True)
class Check:
    """How one template entails another. With no chain, the confidence is 0 and this is false.

    Where it goes by a unary chain for each variable, `chain` is the weaker of the two.
    """

    confidence: float = 0.0
    chain: tuple[str, ...] = ()
    second_chain: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.chain)

    def to_dict(self) -> dict[str, Any]:
        second = {"second_chain": list(self.second_chain)} if self.second_chain else {}
        return {"confidence": self.confidence, "chain": list(self.chain), **second}


def expand_all(
    engine: Engine, seeds: Sequence[Template], settings: Settings
) -> list[list[Expansion]]:
    """Each seed's rows: itself and its projections, then binary and unary premises, best first."""
    projections = [seed.projections() for seed in seeds]
    keys, rulings = (each.key for group in projections for each in group), stored_rulings(engine)
    chains = _chains_into(engine, keys, settings, rulings)
    return [
        _rows(seed, group, without_carried_rules(chains, group, rulings))
        for seed, group in zip(seeds, projections, strict=True)
    ]


def _chains_into(
    engine: Engine, keys: Iterable[str], settings: Settings, rulings: dict[Pair, bool]
) -> Chains:
    """The best chain from every premise into each key, as the rules and the verdicts allow."""
    rejected = rejected_pairs(rulings)

    def search(hypotheses: Iterable[str]) -> Chains:
        found = best_chains(engine, hypotheses, settings, rejected)
        return corroborated(engine, found, settings, rejected)

    chains = search(keys)
    if _backs_off(settings):
        chains = with_composed_rules(chains, search, settings, rejected)
    return without_rejected_roles(chains, rulings)


def _backs_off(settings: Settings) -> bool:
    return not settings.plain and settings.depth > 0


def _rows(seed: Template, projections: Iterable[Template], chains: Chains) -> list[Expansion]:
    rows = [Expansion(seed.key, seed.variables, 1.0, 0, (seed.key,))] if seed.arity > 2 else []
    for projection in projections:
        for (key, swapped), chain in chains[projection.key].items():
            roles = projection.variables[::-1] if swapped else projection.variables
            depth = len(chain.steps) - 1
            rows.append(Expansion(key, roles, round(chain.confidence, 12), depth, chain.keys))
    own = [row for row in rows if not row.depth]
    return own + sorted(
        (row for row in rows if row.depth),
        key=lambda row: (-len(row.roles), -row.confidence, row.depth, row.key, row.roles),
    )


def check_all(engine: Engine, pairs: Iterable[tuple[str, str]], settings: Settings) -> list[Check]:
    """For each premise and hypothesis, the better of a chain of its own and two unary chains."""
    rules = [read_rule(premise, hypothesis) for premise, hypothesis in pairs]
    rulings = stored_rulings(engine)
    if not _backs_off(settings):
        return _check_rules(engine, rules, settings, rulings)
    simpler = [_simpler_rules(rule) for rule in rules]
    every = list(dict.fromkeys([*rules, *(rule for own in simpler for rule in own)]))
    checks = dict(zip(every, _check_rules(engine, every, settings, rulings), strict=True))

    def best(rule: Pair, others: list[Pair]) -> Check:
        found = [checks[other] for other in others if rulings.get(rule) is not False]
        longer = (_backed_off(rule, each) for each in found if each)
        ways = (way for way in longer if way.confidence >= settings.min_confidence)
        return max([checks[rule], *ways], key=lambda way: way.confidence)

    return [best(rule, others) for rule, others in zip(rules, simpler, strict=True)]


def _backed_off(rule: Pair, simpler: Check) -> Check:
    last = () if simpler.second_chain else (rule[1],)
    chain = tuple(key for key, _ in groupby((rule[0], *simpler.chain, *last)))
    return Check(round(simpler.confidence * backoff.CONFIDENCE, 12), chain, simpler.second_chain)


def _simpler_rules(rule: Pair) -> list[Pair]:
    premise, hypothesis = read_template(rule[0]), read_template(rule[1])
    if rule[2]:
        hypothesis = hypothesis.renamed("YX")
    goals = dict.fromkeys([hypothesis, backoff.equivalent(hypothesis)])
    pairs = [
        (each, goal)
        for goal in goals
        for each in (premise, *backoff.simpler_premises(premise, goal))
    ]
    pairs += [carried for pair in pairs if (carried := backoff.without_shared_role(*pair))]
    found = ((each.key, goal.key, each.variables != goal.variables) for each, goal in pairs)
    return [each for each in found if each != rule]


def _check_rules(
    engine: Engine, rules: list[Pair], settings: Settings, rulings: dict[Pair, bool]
) -> list[Check]:
    rejected = rejected_pairs(rulings)
    sides = {rule: unary_sides(rule) for rule in rules}
    wanted = [pair[:2] for rule, both in sides.items() for pair in (rule, *both)]

    def search(pairs: Iterable[tuple[str, str]]) -> Chains:
        found = chains_between(engine, pairs, settings, rejected)
        return corroborated(engine, found, settings, rejected)

    chains = search(wanted)
    if _backs_off(settings):
        parts = (zip(*map(parts_of, pair), strict=True) for pair in wanted)
        between = [(own, other) for both in parts for own, other in both if own and other]
        chains = with_composed_rules(chains, lambda _: search(between), settings, rejected)
    binary = {rule[1]: chains[rule[1]] for rule, both in sides.items() if both}
    chains |= without_rejected_roles(binary, rulings)

    def find(pair: Pair) -> Chain | None:
        premise, hypothesis, swapped = pair
        return chains[hypothesis].get((premise, swapped))

    def check(rule: Pair) -> Check:
        if rulings.get(rule) is False:
            return Check()
        ways = []
        if direct := find(rule):
            ways.append(Check(round(direct.confidence, 12), direct.keys))
        if len(both := [chain for side in sides[rule] if (chain := find(side))]) == 2:
            stronger, weaker = sorted(both, key=Chain.order)
            ways.append(Check(round(weaker.confidence, 12), weaker.keys, stronger.keys))
        return max(ways, key=lambda way: way.confidence, default=Check())

    return [check(rule) for rule in rules]
