import importlib.util
import json
import sys

import pytest
from click.testing import CliRunner
from kb_cli.main import commands

from kb.errors import InputError, SetupError
from kb.rulebase import Rule, RuleBase
from loaders import nli
from loaders.verbalising import verbalise_rule
from loaders.verification import verify_base

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
GOOD, BAD = Rule("X murder Y", "X kill Y"), Rule("X greet Y", "X kill Y", score=0.5)
needs_model = pytest.mark.skipif(
    not importlib.util.find_spec("transformers"), reason="needs the extra verify"
)


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(nli, "cache_file", lambda: tmp_path / "nli.sqlite")
    monkeypatch.setenv("KB_NLI_MODEL", MODEL)


def run(*words):
    result = CliRunner().invoke(commands, words)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize(
    ("rule", "sentences"),
    [
        (
            Rule("X buy from Y", "X sell to Y", swapped=True),
            ("The shop buys from Germany.", "Germany sells to the shop."),
        ),
        (
            Rule("arrest/n of X", "take X into custody"),
            ("There is an arrest of the suspect.", "Someone takes the suspect into custody."),
        ),
        (Rule("X pass_away", "X dead/a"), ("John passes away.", "John is dead.")),
    ],
)
def test_a_rule_is_spoken_with_fillers_that_fit_both_sides(rule, sentences):
    fillers = {
        ("X buy from Y", "X"): {"he": 9, "tourist": 8, "shop": 2},
        ("X buy from Y", "Y"): {"germany": 3},
        ("X sell to Y", "Y"): {"he": 9, "shop": 1},
        ("take X into custody", "X"): {"suspect": 1},
    }
    assert verbalise_rule(rule, fillers) == sentences


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SetupError, match=r"entailment-kb\[verify\]"):
        verify_base(RuleBase.from_rules("mine", "table", [GOOD]))


@needs_model
def test_verify_moves_each_rule_once(embedded, ladybug_db):
    embedded.add(RuleBase.from_rules("mine", "table", [GOOD._replace(confidence=0.6), BAD]))

    def verified(*options):
        run("verify", "mine", "--db", ladybug_db, *options)
        return [rule.confidence for rule in embedded.base("mine")]

    good, unseen = verified("--top", "1")
    assert (good > 0.6, unseen) == (True, 1)
    both = verified()
    assert both[0] == good and both[1] < 0.5
    assert verified() == both
    with pytest.raises(InputError, match="was verified with"):
        verify_base(embedded.base("mine"), "another/model")


@needs_model
def test_an_interrupted_run_resumes_and_a_finished_one_needs_no_model(monkeypatch, caplog):
    base = RuleBase.from_rules("mine", "table", [GOOD, BAD])
    score = nli.Classifier.score

    def interrupted(self, pairs):
        yield from score(self, pairs[:1])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(nli.Classifier, "score", interrupted)
        verify_base(base, MODEL)
    with caplog.at_level("INFO", "loaders"):
        whole = verify_base(base, MODEL)
    assert "Scoring 1 sentence pairs" in caplog.text
    monkeypatch.setitem(sys.modules, "torch", None)
    assert verify_base(base, MODEL) == whole


@needs_model
def test_batches_with_narrowed_positions_equal_the_plain_model():
    from transformers import pipeline

    pairs = [("Ann bought a boat.", "Ann owns a boat."), ("Bo " + "ran and " * 30, "Bo sat.")]
    plain = pipeline("text-classification", MODEL, top_k=None, device="cpu")
    labels = plain([{"text": premise, "text_pair": hypothesis} for premise, hypothesis in pairs])
    expected = [each["score"] for own in labels for each in own if each["label"] == "entailment"]
    assert nli.entailment_probabilities(pairs, MODEL) == pytest.approx(expected, abs=0.02)


@needs_model
def test_check_asks_the_model_only_where_the_graph_and_the_user_are_silent(embedded, ladybug_db):
    embedded.add(RuleBase.from_rules("mine", "table", [BAD]))
    embedded.reject("X slay Y", "X kill Y")

    def check(premise):
        words = ["check", premise, "X kill Y", "--verify", "--db", ladybug_db, "--format", "jsonl"]
        row = json.loads(run(*words).stdout)
        return round(row["confidence"]), row["source"]

    premises = ["X greet Y", "X slay Y", "X murder Y", "X visit Y"]
    assert list(map(check, premises)) == [(1, "graph"), (0, "graph"), (1, "nli"), (0, "nli")]


@needs_model
def test_a_folder_without_a_model_is_a_clear_error(tmp_path):
    with pytest.raises(SetupError, match="--nli-model"):
        nli.entailment_probabilities([("a", "b")], str(tmp_path))
