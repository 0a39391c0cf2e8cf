"""Rules that only a chain suggests, put to the NLI model so that the base can back or doubt it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from kb.rulebase import RuleBase
from kb.settings import Settings
from loaders.calibrated.evidence import Columns
from loaders.calibrated.model import load_calibration, logit
from loaders.calibrated.sparse import cells
from loaders.calibrated.verified import RuleGroups

CHAIN_MODEL = Path(__file__).parents[1] / "data" / "chain_model.json"
LEAST_BACKED = 0.62
"""About four in five of the chains above this are right."""
# A sum of such high powers is close to its largest term.
_POWER = 20


def confidences_of(base: RuleBase) -> np.ndarray:
    return base.rules["confidence"].to_numpy()


def _ends(base: RuleBase) -> tuple[np.ndarray, np.ndarray]:
    """A template t is 2t, or 2t + 1 when its variables have changed places."""
    premises, hypotheses = (2 * base.rules[name].to_numpy() for name in ("premise", "hypothesis"))
    return premises + base.rules["swapped"].to_numpy(), hypotheses


def _matrix(base: RuleBase, least: float = 0) -> csr_array:
    strong = confidences_of(base) >= least
    ends = [np.append(side[strong], side[strong] ^ 1) for side in _ends(base)]
    return csr_array(
        (np.tile(confidences_of(base)[strong], 2), ends), (2 * len(base.templates),) * 2
    )


def _products(base: RuleBase) -> csr_array:
    links = _matrix(base, Settings.min_confidence).power(_POWER)
    return (links @ links).power(1 / _POWER).minimum(0.99)


def best_products(base: RuleBase) -> np.ndarray:
    """For each rule, about the best product of two rules between its ends."""
    return cells(_products(base), *_ends(base))


def unbacked(base: RuleBase) -> RuleBase:
    """The ends of strong chains that no rule lifts to the floor, with their products."""
    products, floor = _products(base).tocoo(), Settings.min_confidence
    direct = cells(_matrix(base), products.row, products.col)
    open_ = (products.col % 2 == 0) & (products.data > floor) & (products.data * direct < floor**2)
    premises, confidences = products.row[open_], products.data[open_]
    rules = {
        "premise": premises // 2,
        "hypothesis": products.col[open_] // 2,
        "swapped": premises % 2 == 1,
    }
    return replace(base, rules=rules | {"score": direct[open_], "confidence": confidences})


def chain_evidence(ends: RuleBase, groups: RuleGroups, entailment: np.ndarray) -> Columns:
    direct = ends.rules["score"].to_numpy()
    return groups.evidence(entailment) | {"direct": logit(direct.clip(min=0.05))}


def backing(ends: RuleBase, groups: RuleGroups, entailment: np.ndarray) -> RuleBase:
    """The chains that are likely to hold, as rules.

    Expansion takes the geometric mean of a chain and its rule, so a rule gets the confidence that
    makes that mean the model's. The chain's evidence is then not counted twice.
    """
    likely = load_calibration(CHAIN_MODEL)(chain_evidence(ends, groups, entailment)).astype(float)
    own = np.minimum(likely, likely**2 / confidences_of(ends)).round(3)
    kept = groups.answered(entailment) & (likely >= LEAST_BACKED)
    rules = {name: ends.rules[name].filter(kept) for name in ("premise", "hypothesis", "swapped")}
    return replace(ends, rules=rules | {"score": own[kept], "confidence": own[kept]})
