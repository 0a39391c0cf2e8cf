"""The user's verdicts on rules, and what a rejection rules out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from kb.errors import InputError, KbError, StoreError
from kb.store.catalogue import fetch, list_bases
from kb.store.chains import Chain, Chains, Pair, Step, keep_best
from kb.store.engine import Engine, Parameters
from kb.tables import read_rows
from kb.templates import Template, read_rule, read_template

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Verdict:
    """A rule as people write it: its variables show whether X and Y change places."""

    premise: str
    hypothesis: str
    accepted: bool


def record(engine: Engine, verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Store all the verdicts or none. A later one on the same rule replaces an earlier one."""
    rulings = {rule_of(each.premise, each.hypothesis): each.accepted for each in verdicts}
    steps: list[tuple[str, Parameters]] = []
    for key in sorted({key for pair in rulings for key in pair[:2]}):
        template = read_template(key)
        node = {"text": key, "predicate": template.predicate, "arity": template.arity}
        steps.append(("merge_template", node))
    for pair, accepted in rulings.items():
        steps.append(("record_verdict", _parameters(pair) | {"accepted": accepted}))
    if engine.exists():
        list_bases(engine)  # refuses what a newer release wrote
    engine.amend(steps)
    return [as_written(pair, accepted) for pair, accepted in rulings.items()]


def read_verdicts(path: str | Path, encoding: str = "utf-8") -> list[Verdict]:
    """Read a table or JSON Lines with `premise`, `hypothesis` and `accepted`."""
    found = []
    for line, row in read_rows(path, ["premise", "hypothesis", "accepted"], encoding=encoding):
        premise, hypothesis = str(row["premise"]), str(row["hypothesis"])
        try:
            rule_of(premise, hypothesis)
            if (accepted := _TRUTH.get(str(row["accepted"]).strip().lower())) is None:
                raise InputError(f'accepted is "{row["accepted"]}". Write true or false.')
        except KbError as error:
            raise type(error)(f"Nothing was loaded. {path}, line {line}: {error}") from error
        found.append(Verdict(premise, hypothesis, accepted))
    return found


def undo(engine: Engine, premise: str, hypothesis: str) -> None:
    pair = rule_of(premise, hypothesis)
    if pair not in stored_rulings(engine):
        raise StoreError(
            f'There is no verdict on "{premise}" → "{hypothesis}". `kb verdicts` lists them.'
        )
    engine.amend([("undo_verdict", _parameters(pair))])


def stored_rulings(engine: Engine) -> dict[Pair, bool]:
    """Whether each rule with a verdict was accepted."""
    rows = fetch(engine, "verdicts")
    return {(row["premise"], row["hypothesis"], row["swapped"]): row["accepted"] for row in rows}


def rule_of(premise: str, hypothesis: str) -> Pair:
    pair = read_rule(premise, hypothesis)
    if pair[0] == pair[1] and not pair[2]:
        raise InputError(
            f'"{premise}" and "{hypothesis}" are the same template, which always entails itself. '
            "A verdict needs two different ones."
        )
    return pair


def as_written(pair: Pair, accepted: bool) -> Verdict:
    premise, hypothesis, swapped = pair
    if swapped:
        hypothesis = read_template(hypothesis).renamed("YX").text
    return Verdict(premise, hypothesis, accepted)


def rejected_pairs(rulings: dict[Pair, bool]) -> set[Pair]:
    """The rejected rules and their unary projections, less any that the user accepted."""
    rejected = {pair for pair, accepted in rulings.items() if not accepted}
    projected = {side for pair in rejected for side in unary_sides(pair) if side[0] != side[1]}
    return rejected | (projected - rulings.keys())


def unary_sides(pair: Pair) -> list[Pair]:
    """What a binary rule says of the hypothesis's X, and of its Y. A unary rule has no sides."""
    premise, hypothesis, swapped = pair
    if read_template(premise).arity != 2:
        return []
    return [
        (_side((premise, swapped), place), _side((hypothesis, False), place), False)
        for place in (0, 1)
    ]


def without_rejected_roles(chains: Chains, rulings: dict[Pair, bool]) -> Chains:
    """Stop binary chains from giving a role whose unary rule is rejected.

    With `buy X` → `acquire X` rejected, the chain from `X buy Y` to `X acquire Y` shrinks to one
    from `X buy` to `X acquire`. A binary rule that the user accepted stays whole.
    """
    unary = {
        pair[:2]
        for pair, accepted in rulings.items()
        if not accepted and read_template(pair[0]).arity == 1
    }
    if not unary:
        return chains
    rejected = {pair[:2] for pair in rejected_pairs(rulings)}
    predicates = {read_template(hypothesis).predicate for _, hypothesis in unary}
    result = {hypothesis: dict(found) for hypothesis, found in chains.items()}
    for hypothesis, found in chains.items():
        if read_template(hypothesis).arity != 2:
            continue
        for step, chain in found.items():
            if not any(read_template(key).predicate in predicates for key in chain.keys[1:]):
                continue
            if not any(_passes(chain, place, unary, rulings) for place in (0, 1)):
                continue
            del result[hypothesis][step]
            for place in (0, 1):
                keys = list(dict.fromkeys(_side(each, place) for each in chain.steps[::-1]))[::-1]
                if keys[-1] in result and not _passes(chain, place, rejected, rulings):
                    steps = tuple((key, False) for key in keys)
                    keep_best(result[keys[-1]], Chain(steps, chain.confidence))
    return result


def without_carried_rules(
    chains: Chains, projections: Sequence[Template], rulings: dict[Pair, bool]
) -> Chains:
    """One seed's chains, less a rejected predicate's rules for the seed's other roles.

    With `X buy Y` → `X acquire Y` rejected, `buy for X` gives `X acquire Y for Z` no price either.
    """
    own = {each.key: chains[each.key] for each in projections}
    for (premise, hypothesis, _), accepted in rulings.items():
        if accepted or hypothesis not in own or read_template(hypothesis).arity != 2:
            continue
        if (words := _words(premise)) == _words(hypothesis):
            continue
        covered = {each.key for each in read_template(hypothesis).projections()}
        for key in own.keys() - covered:
            own[key] = {
                step: chain
                for step, chain in own[key].items()
                if rulings.get((step[0], key, step[1])) or words not in map(_words, chain.keys[:-1])
            }
    return own


def _words(key: str) -> tuple[str, frozenset[str]]:
    template = read_template(key)
    return template.predicate, template.lemmas


def _passes(
    chain: Chain, place: int, unary: set[tuple[str, str]], rulings: dict[Pair, bool]
) -> bool:
    """Whether what a binary chain says of one variable passes through one of these unary rules."""
    return any(
        (_side(earlier, place), _side(later, place)) in unary
        and not rulings.get((earlier[0], later[0], earlier[1] != later[1]))
        for earlier, later in combinations(chain.steps, 2)
    )


@lru_cache(1 << 16)
def _side(step: Step, place: int) -> str:
    """The key of a binary step's projection on the hypothesis's X (place 0) or Y (place 1)."""
    key, swapped = step
    template = read_template(key)
    return template.project([template.variables[place ^ swapped]]).key


def _parameters(pair: Pair) -> dict[str, str | bool]:
    return dict(zip(("premise", "hypothesis", "swapped"), pair, strict=True))
