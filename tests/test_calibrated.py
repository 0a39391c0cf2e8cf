"""The default method of learning, and the models behind its confidence."""

import numpy as np
import pytest
from rule_samples import base_of, listed

from kb.rulebase import RuleBase
from kb.text.documents import Document
from loaders import learn
from loaders.calibrated.fitting import fit
from loaders.calibrated.general_knowledge import general_confidences
from loaders.calibrated.model import load_calibration, sigmoid
from loaders.calibrated.verified import RuleGroups

DEALS = [("Norvik", "factory"), ("Telda", "bakery"), ("Brask", "shipyard"), ("Drummel", "hotel")]
GAMES = [("Oslo", "final"), ("Bergen", "match"), ("Malmo", "race"), ("Turku", "contest")]


@pytest.fixture(scope="module")
def confidences():
    texts = [
        *(f"{a} acquired the {b}. {a} bought the {b}. {a} painted the {b}." for a, b in DEALS),
        *(f"{a} acquired the {b} on Friday. {a} acquired the {b} with pride." for a, b in DEALS),
        *(f"{a} won the {b}. {a} lost the {b}." for a, b in GAMES),
    ]
    base = learn([Document(str(n), text) for n, text in enumerate(texts * 3)], jobs=1)
    assert base.method == "calibrated"
    return {(rule.premise, rule.hypothesis): rule.confidence for rule in base if not rule.swapped}


def test_a_paraphrase_passes_the_default_floor(confidences):
    assert confidences["buy X", "acquire X"] > 0.5
    assert confidences["X buy Y", "X acquire Y"] > 0.5


@pytest.mark.parametrize("rule", [("paint X", "acquire X"), ("lose X", "win X")])
def test_the_same_few_fillers_are_not_enough(confidences, rule):
    assert confidences.get(rule, 0) < 0.5


def test_no_rank_goes_to_what_the_hypothesis_matches_anyway(confidences):
    assert any(hypothesis == "acquire X with pride" for _, hypothesis in confidences)
    assert ("acquire X with pride", "acquire X") not in confidences


def test_fitting_recovers_probabilities_and_survives_a_file(tmp_path):
    random = np.random.default_rng(0)
    columns = {"a": random.normal(size=4000), "b": random.normal(size=4000)}
    truth = sigmoid(columns["a"] - np.abs(columns["b"]))
    fit(columns, random.random(4000) < truth, units=3, members=2, penalty=0.1).save(tmp_path / "m")
    model = load_calibration(tmp_path / "m")
    assert np.abs(model(columns) - truth).mean() < 0.03
    beyond = model({"a": np.array([columns["a"].max(), 99]), "b": np.zeros(2)})
    assert beyond[0] == pytest.approx(beyond[1], abs=1e-3)


def test_an_answer_about_one_role_moves_the_predicates_other_rules():
    rules = ["buy X -> own X: 0.6", "X buy -> X own: 0.6", "X rent -> X own: 0.6"]
    base = base_of("b", *rules)

    def revised(answer):
        answers = np.array([answer if rule.premise == "buy X" else np.nan for rule in base])
        return dict(
            zip((rule.premise for rule in base), RuleGroups(base).revised(answers), strict=True)
        )

    assert revised(0.001)["X buy"] < 0.5 < revised(0.999)["X buy"]
    assert revised(0.001)["X rent"] == 0.6


def calibrated(*rules):
    return RuleBase.from_rules("learned", "calibrated", base_of("learned", *rules))


def test_a_learned_chain_needs_support_from_its_ends(knowledge):
    rules = ["employ X -> hire X: 0.9", "use X -> employ X: 0.9", "recruit X -> employ X: 0.9"]
    knowledge.add(calibrated(*rules, "recruit X -> hire X: 0.36"))
    assert listed(knowledge, "hire X") == {"employ X": 0.9, "recruit X": pytest.approx(0.54)}
    assert listed(knowledge, "hire X", plain=True)["use X"] == pytest.approx(0.81)
    assert not knowledge.check("use X", "hire X")
    assert knowledge.check("recruit X", "hire X").chain == ("recruit X", "employ X", "hire X")


def test_a_users_chain_is_a_plain_product_even_behind_a_learned_one(embedded):
    embedded.add(calibrated("employ X -> hire X: 0.9", "use X -> employ X: 0.9"))
    mine = ["use X -> engage X: 0.8", "engage X -> hire X: 0.8", "sign X -> employ X: 0.7"]
    embedded.add(base_of("mine", *mine))
    found = listed(embedded, "hire X")
    assert (found["use X"], found["sign X"]) == (pytest.approx(0.64), pytest.approx(0.63))


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("X quickly buy Y", "X acquire Y"),
        ("X buy tons of Y", "X acquire Y"),
        ("X is known to buy Y", "X acquire Y"),
        ("X buy Y", "X acquire the city of Y"),
    ],
)
def test_check_backs_off_to_simpler_templates(embedded, premise, hypothesis):
    embedded.add(base_of("mine", "X buy Y -> X acquire Y"))
    assert embedded.check(premise, hypothesis).confidence == 0.9
    assert not embedded.check(premise, hypothesis, plain=True)


def test_check_carries_a_rule_to_a_role_that_both_sides_share(embedded):
    embedded.add(base_of("mine", "bomb X -> attack X"))
    assert embedded.check("bomb X in Y", "attack X in Y").confidence == 0.9
    assert not embedded.check("bomb X in Y", "attack X with Y")
    assert not embedded.check("bomb X in Y", "attack X in Y", plain=True)
    embedded.reject("bomb X in Y", "attack X in Y")
    assert not embedded.check("bomb X in Y", "attack X in Y")


def test_the_starter_tells_a_paraphrase_from_a_sibling_with_the_same_evidence():
    base = base_of("b", "purchase X -> buy X: 0.55", "sell X -> buy X: 0.55")
    found = dict(zip((rule.premise for rule in base), general_confidences(base), strict=True))
    assert found["sell X"] < 0.55 < 0.65 < found["purchase X"]
