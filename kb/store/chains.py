"""The best chains of rules into templates, searched for inside the database."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kb.settings import Settings
from kb.store.catalogue import BaseInfo, fetch, from_one_state, versions_of
from kb.store.engine import SEARCH_SECONDS, Engine, Row
from kb.store.statements import statement

# More seeds than this go in several queries, so that each keeps within the time and memory allowed.
_GOALS_PER_QUERY = 2000
# 0.7 * 0.7 falls just short of 0.49.
_ROUNDING = 1e-9

Pair = tuple[str, str, bool]
"""A premise's key, a hypothesis's key, and whether X and Y change places between them."""

Step = tuple[str, bool]
"""A key, and whether its X and Y have changed places with those of the chain's hypothesis."""


class Chain(NamedTuple):
    """Steps from a premise to a hypothesis. One step alone is a template entailing itself."""

    steps: tuple[Step, ...]
    confidence: float

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(key for key, _ in self.steps)

    def order(self) -> tuple[float, int, tuple[Step, ...]]:
        """Best first: the most confident, then the shortest, then by text."""
        return -round(self.confidence, 12), len(self.steps), self.steps[::-1]


Chains = dict[str, dict[Step, Chain]]
"""For each hypothesis, the best chain from each premise and orientation."""


def best_chains(
    engine: Engine,
    hypotheses: Iterable[str],
    settings: Settings,
    rejected: Iterable[Pair] = (),
) -> Chains:
    """Every template that entails each hypothesis, which itself is among them.

    No chain holds both the premise of a rejected pair and, later, its hypothesis.
    """
    return _search(engine, [(key, "") for key in dict.fromkeys(hypotheses)], settings, rejected)


def chains_between(
    engine: Engine,
    pairs: Iterable[tuple[str, str]],
    settings: Settings,
    rejected: Iterable[Pair] = (),
) -> Chains:
    """As `best_chains`, but only from the premise of each pair to its hypothesis."""
    goals = [(hypothesis, premise) for premise, hypothesis in dict.fromkeys(pairs)]
    return _search(engine, goals, settings, rejected)


def single_rules(
    engine: Engine, pairs: Iterable[tuple[str, str]], settings: Settings
) -> dict[Pair, float]:
    """The best confidence that the bases give each premise and hypothesis, however low."""
    premises = defaultdict(set)
    for premise, hypothesis in pairs:
        premises[hypothesis].add(premise)
    goals = [{"hypothesis": key, "premises": sorted(own)} for key, own in premises.items()]

    def search(bases: list[BaseInfo]) -> dict[Pair, float]:
        found: dict[Pair, float] = {}
        values = {"top": settings.top, "versions": versions_of(bases)}
        for start in range(0, len(goals), _GOALS_PER_QUERY):
            batch = goals[start : start + _GOALS_PER_QUERY]
            for row in fetch(engine, "rules_among", goals=batch, **values):
                pair = row["premise"], row["hypothesis"], row["swapped"]
                found[pair] = max(row["confidence"], found.get(pair, 0))
        return found

    return from_one_state(engine, settings.base, search)


def _search(
    engine: Engine, goals: Sequence[tuple[str, str]], settings: Settings, rejected: Iterable[Pair]
) -> Chains:
    bars = _bars(rejected)
    parameters = {
        "top": settings.top,
        "floor": settings.min_confidence - _ROUNDING,
        "line": "\n",
        "tab": "\t",
        "bar_by_step": bars,
        "guarded": [*bars, ""],
        "bars": ["", *bars.values()],
    }
    query = _query(engine.dialect, settings.depth)
    reachable = _with_known_premises(engine, goals) if settings.depth else []

    def search(bases: list[BaseInfo]) -> Chains:
        found: Chains = {key: {(key, False): Chain(((key, False),), 1.0)} for key, _ in goals}
        for start in range(0, len(reachable), _GOALS_PER_QUERY):
            batch = [
                {"hypothesis": key, "premise": premise, "barred": bars.get(_spell(key, False), "")}
                for key, premise in reachable[start : start + _GOALS_PER_QUERY]
            ]
            values = parameters | {"goals": batch, "versions": versions_of(bases)}
            for row in engine.read(query, values, SEARCH_SECONDS):
                keep_best(found[row["hypothesis"]], _chain(row))
        return found

    return from_one_state(engine, settings.base, search)


def keep_best(chains: dict[Step, Chain], chain: Chain) -> None:
    rival = chains.setdefault(chain.steps[0], chain)
    if rival is not chain and chain.order() < rival.order():
        chains[chain.steps[0]] = chain


def _with_known_premises(engine: Engine, goals: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    premises = sorted({premise for _, premise in goals if premise})
    rows = fetch(engine, "known_templates", keys=premises) if premises else []
    known = {"", *(row["key"] for row in rows)}
    return [goal for goal in goals if goal[1] in known]


def _query(dialect: str, depth: int) -> str:
    start, end = statement(dialect, "chains_start"), statement(dialect, "chains_end")
    onward, last = (statement(dialect, "chains_hop", onward=flag) for flag in ("true", "false"))
    lengths = ("\n".join([start, *[onward] * before, last, end]) for before in range(depth))
    return "\nUNION ALL\n".join(lengths)


def _bars(rejected: Iterable[Pair]) -> dict[str, str]:
    """For a step, the steps that may not follow it anywhere in a chain."""
    bars: dict[str, str] = defaultdict(str)
    for premise, hypothesis, swapped in sorted(rejected):
        for turned in (False, True):
            bars[_spell(hypothesis, turned)] += _spell(premise, turned != swapped)
    return dict(bars)


def _spell(key: str, swapped: bool) -> str:
    return f"\n{key}\t{swapped:d}"


def _chain(row: Row) -> Chain:
    steps = [(step[:-2], step[-1] == "1") for step in row["chain"].split("\n")[:0:-1]]
    return Chain((*steps, (row["hypothesis"], False)), row["confidence"])
