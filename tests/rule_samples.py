"""Small rule bases, and a way to run commands, for the tests of the graph."""

import json

from click.testing import CliRunner
from kb_cli.main import commands

from kb.rulebase import Rule, RuleBase
from kb.templates import read_rule


def base_of(name, *rules):
    """Each rule is written "premise -> hypothesis", or with ": confidence" after it."""
    read = []
    for rule in rules:
        sides, _, number = rule.partition(": ")
        confidence = float(number or 1)
        read.append(Rule(*read_rule(*sides.split(" -> ")), confidence, confidence))
    return RuleBase.from_rules(name, "table", read)


def learned_base(name="deals"):
    """A base with every part: swaps, types, scores that are not confidences, fillers and counts."""
    return RuleBase(
        name,
        "binc",
        {"top": 2, "inputs": ["Zürich's `news` {2}"]},
        ["X buy Y", "X acquire Y", "X sell to Y", "X buy from Y", "buy X", "acquire X", "X lose"],
        rules={
            "premise": [0, 1, 2, 3, 4],
            "hypothesis": [1, 0, 3, 0, 5],
            "swapped": [False, False, True, False, False],
            "score": [0.31, 0.3, 12.5, -1.0, 0.2],
            "confidence": [0.9, 0.8, 0.7, 0.6, 0.75],
            "types": ["org,org", "", "", "", ""],
        },
        fillers={
            "template": [4, 4, 5, 5, 0],
            "variable": ["X", "X", "X", "X", "Y"],
            "argument": ["stake", "o'\"clock`$x", "stake", "skill", "stake"],
            "count": [9, 2, 7, 3, 4],
            "pmi": [2.5, 0.5, 3.0, 4.0, 1.0],
        },
        counts={"template": [4, 5, 6, 0], "count": [40, 30, 5, 90]},
    )


def listed(knowledge, seed, **settings):
    """The rows that rules add to a seed, as {template: confidence}."""
    return {row.template: row.confidence for row in knowledge.expand(seed, **settings) if row.depth}


def run_kb(*words, fails=False):
    result = CliRunner().invoke(commands, [str(word) for word in words], catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result


def kb_rows(*words):
    return [json.loads(line) for line in run_kb(*words, "--format", "jsonl").stdout.splitlines()]
