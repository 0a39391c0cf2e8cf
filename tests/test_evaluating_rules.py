import json

import pytest
from click.testing import CliRunner
from kb_cli.main import commands

from kb.errors import InputError
from kb.evaluation.rule_pairs import COLUMNS
from kb.evaluation.rules import evaluate_rules
from kb.rulebase import Rule, RuleBase

RULES = [
    Rule("X buy Y", "X acquire Y", confidence=0.9),
    Rule("X rent Y", "X acquire Y", confidence=0.7),
    Rule("X buy from Y", "X sell to Y", swapped=True, confidence=0.6),
    Rule("X grab Y", "X acquire Y", confidence=0.2),
]


@pytest.fixture
def graph(embedded):
    embedded.add(RuleBase.from_rules("deals", "table", RULES))
    return embedded


def gold(folder, *rows):
    path = folder / "gold.tsv"
    path.write_text("\n".join(["|".join(COLUMNS), *rows]).replace("|", "\t"))
    return path


def test_pairs_are_aligned_and_checked_in_the_files_order(graph, ladybug_db, tmp_path):
    expected = {
        "Ann|bought|mice|Ann|acquires|a mouse|1": 0.9,
        "Ann|bought|mice|The mouse|was acquired by|ann|1": 0.9,
        "Ann|bought|mice|Mice|acquire|Ann|0": 0,
        "The old firm|buys from|Bo|Bo|sells to|firms|1": 0.6,
        "Ann|grabbed|Bo|Ann|acquired|Bo|1": 0.2,
        "Ann|did not buy|Bo|Ann|acquired|Bo|0": 0,
        "Ann|didn't acquire|Bo|Ann|never bought|Bo|1": 0.9,
        "Ann|didn't buy|Bo|Ann|never acquired|Bo|0": 0,
        "Ann|quickly bought|Bo|Ann|acquired|Bo|1": 0.81,
        "Ann|managed to buy|Bo|Ann|bought|Bo|1": 0.9,
        "Ann|almost bought|Bo|Ann|bought|Bo|0": 0,
        "Ann|wanted to buy|Bo|Ann|bought|Bo|0": 0,
        "Ann|bought|Bo|Ann|quickly bought|Bo|0": 0,
        "Ann|saw and bought|Bo|Ann|also acquired|Bo|1": 0.9,
        "Ann|met and (?)|Bo|Ann|met|Bo|1": 0,
    }
    words = ["evaluate", "rules", str(gold(tmp_path, *expected)), "--db", ladybug_db]
    printed = CliRunner().invoke(commands, [*words, "--pairs", "--format", "jsonl"]).stdout
    rows = [json.loads(line) for line in printed.splitlines()]
    found = {"|".join(str(row[name]) for name in COLUMNS): row["confidence"] for row in rows}
    assert list(found.items()) == list(expected.items())


def test_the_area_stops_where_precision_falls_below_a_half(graph, tmp_path):
    rows = ["a|bought|b|a|acquired|b|1", *["a|rented|b|a|acquired|b|0"] * 2]
    rows += ["a|buys from|b|b|sells to|a|1", *["a|grabbed|b|a|acquired|b|0"] * 2]
    result = evaluate_rules(graph, gold(tmp_path, *rows, "a|got|b|a|acquired|b|1"))
    assert result.auc == pytest.approx((1 + 2 / 4) / 3)
    assert result.summary()["coverage"] == pytest.approx(6 / 7, abs=1e-4)
    result.plot(tmp_path / "curve.svg")
    assert "0.500" in (tmp_path / "curve.svg").read_text()


def test_the_files_order_does_not_break_ties(graph, tmp_path):
    rows = ["a|met|b|a|saw|b|1"] * 50 + ["a|met|b|a|ate|b|0"] * 450
    assert evaluate_rules(graph, gold(tmp_path, *rows)).auc < 0.02


def test_a_bad_label_is_named(graph, tmp_path):
    with pytest.raises(InputError, match=r'line 3: the label is "maybe"'):
        evaluate_rules(graph, gold(tmp_path, "a|met|b|a|saw|b|TRUE", "a|met|b|a|saw|b|maybe"))
