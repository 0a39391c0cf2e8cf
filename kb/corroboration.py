"""A chain of learned rules is weighed against what its base says about the two ends.

Rules do not multiply through a word of two senses: `use X` → `employ X` → `hire X`. A calibrated
base has judged the ends' own rule as well, so a weak or missing one counts against the chain, and a
fair one is lifted by it. Chains with any other kind of rule are plain products.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from math import isclose, prod, sqrt

from kb.settings import Settings
from kb.store.catalogue import choose, list_bases
from kb.store.chains import Chain, Chains, Pair, Step, chains_between, keep_best, single_rules
from kb.store.engine import Engine

CALIBRATED = "calibrated"
UNSTORED = 0.15
"""The confidence taken for a rule that a calibrated base did not keep."""
# A rule this sure explains a match better than a chain that adds this little.
_SURE, _DETOUR = 0.65, 0.1


def corroborated(
    engine: Engine, chains: Chains, settings: Settings, rejected: Collection[Pair]
) -> Chains:
    """Give each such chain the geometric mean of its product and its ends' own confidence."""
    if settings.plain:
        return chains
    long = [chain for own in chains.values() for chain in own.values() if len(chain.steps) > 2]
    chosen = choose(list_bases(engine), settings.base) if long else []
    if not (bases := tuple(base.name for base in chosen if base.method == CALIBRATED)):
        return chains
    ends = [(chain.keys[0], chain.keys[-1]) for chain in long]
    links = [pair for chain in long for pair in pairwise(chain.keys)]
    learned = single_rules(engine, ends + links, replace(settings, base=bases))
    for chain in long:
        own = [_confidence(learned, *link) for link in pairwise(chain.steps)]
        if isclose(prod(own), chain.confidence):
            del chains[chain.keys[-1]][chain.steps[0]]
            direct = _confidence(learned, chain.steps[0], chain.steps[-1])
            revised = _revised(chain, direct, settings.min_confidence)
            if revised.confidence >= settings.min_confidence:
                keep_best(chains[chain.keys[-1]], revised)

    # A chain that has fallen may have hidden one of the user's own.
    if others := tuple(base.name for base in chosen if base.name not in bases):
        found = chains_between(engine, ends, replace(settings, base=others), rejected)
        for key, rivals in found.items():
            for chain in rivals.values():
                keep_best(chains[key], chain)
    return chains


def _revised(chain: Chain, direct: float, floor: float) -> Chain:
    confidence = sqrt(chain.confidence * min(direct or UNSTORED, chain.confidence))
    if direct >= max(confidence - _DETOUR, _SURE, floor):
        return Chain((chain.steps[0], chain.steps[-1]), direct)
    return chain._replace(confidence=confidence)


def _confidence(rules: dict[Pair, float], premise: Step, hypothesis: Step) -> float:
    return rules.get((premise[0], hypothesis[0], premise[1] != hypothesis[1]), 0)
