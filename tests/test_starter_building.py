"""The steps that build the starter base, and the fitting of the models beside it."""

import numpy as np
import pytest
from rule_samples import base_of, listed
from test_calibrated import calibrated

from loaders.calibrated.neighbours import Web, confidences_of
from loaders.shipped.matches import fit_choices
from loaders.shipped.paraphrases import carried_rules
from loaders.shipped.starter import net_of_chains


def test_a_rules_neighbours_are_found():
    base = base_of(
        "b",
        "X buy Y -> X own Y: 0.8",
        "Y sell to X -> X buy Y: 0.9",
        "X buy Y -> Y sell to X: 0.7",
        "buy X -> own X: 0.6",
        "buy X for cash -> own X: 0.5",
    )
    web, names = Web(base), [rule[:2] for rule in base] + [None]

    def pairs(places):
        return {names[at]: names[other] for at, other in enumerate(places) if other >= 0}

    assert pairs(web.converses())["X buy Y", "X sell to Y"] == ("X sell to Y", "X buy Y")
    assert pairs(web.projections()[1]) == {("X buy Y", "X own Y"): ("buy X", "own X")}
    assert pairs(web.simpler()) == {("buy X for cash", "own X"): ("buy X", "own X")}
    assert web.chain_ends(confidences_of(base), 0.7) == [("X sell to Y", "X own Y", True)]


def test_a_rule_is_carried_only_with_its_roles_unchanged():
    seen = ["bomb in X", "attack in X", "die in X", "kill in X", "bomb with X"]
    rules = [("bomb X", "attack X", False), ("kill X", "X die", False)]
    assert list(carried_rules(rules, seen)) == [("bomb in X", "attack in X", False)]


def test_expansion_gives_back_the_confidence_that_a_chain_was_taken_out_of(embedded):
    rules = ["nab X -> detain X: 0.9", "detain X -> arrest X: 0.9", "nab X -> arrest X: 0.6"]
    embedded.add(net_of_chains(calibrated(*rules)))
    assert listed(embedded, "arrest X")["nab X"] == pytest.approx(0.6, abs=0.01)


def test_fitting_recovers_the_weights_of_a_choice():
    random, truth = np.random.default_rng(0), {"near": 1.5, "any": -1.0}
    choices = []
    for nearness in random.normal(size=(3000, 3)):
        odds = np.append(np.exp(truth["near"] * nearness + truth["any"]), 1)
        right = random.choice(4, p=odds / odds.sum())
        choices.append([({"near": x, "any": 1}, at == right) for at, x in enumerate(nearness)])
    assert fit_choices(choices, penalty=0.1) == pytest.approx(truth, abs=0.15)
