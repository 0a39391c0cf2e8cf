import json
import re

import pytest
from click.testing import CliRunner
from kb_cli.main import commands

from kb.errors import InputError
from kb.evaluation.events import SWEEP, LabelledEvents, evaluate_events
from kb.evaluation.gold import read_entailments, read_gold
from kb.evaluation.pairing import binary_seeds
from kb.rulebase import Rule, RuleBase
from kb.templates import read_template

SEEDS = {"Buy": "{buyer} acquire {company}", "Arrest": "arrest {suspect}"}
# [role words] is an argument, and *word* the trigger.
LABELLED = [
    ("Buy", "[buyer Norvik] *acquired* [company Telda and Brask]."),
    ("Buy", "[buyer Drummel] *bought* [company a shipyard]."),
    ("Buy", "Children acquire skills."),
    ("Arrest", "Police *detained* [suspect a broker] on Friday."),
]
UNARY = [Rule("buy X", "acquire X", score=2), Rule("detain X", "acquire X", score=1)]


def record(event, marked, name="d"):
    text, arguments, trigger = "", [], None
    for role, words, verb, plain in re.findall(r"\[(\w+) ([^]]+)\]|\*(\w+)\*|([^[*]+)", marked):
        span = {"start": len(text), "end": len(text + words + verb), "text": words + verb}
        arguments += [{"role": role, **span}] if role else []
        trigger = span if verb else trigger
        text += words + verb + plain
    events = [{"event": event, "trigger": trigger, "arguments": arguments}]
    return {"id": name, "text": text, "events": events}


def write(path, *records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
    return path


@pytest.fixture
def gold(tmp_path):
    """Every document has the same id, which must not mix their labels."""
    return write(tmp_path / "gold.jsonl", *(record(*each) for each in LABELLED))


@pytest.fixture
def run(gold, tmp_path, ladybug_db, embedded):
    embedded.add(RuleBase.from_rules("unary", "table", UNARY))
    embedded.add(RuleBase.from_rules("$none$", "table", []))
    seeds = tmp_path / "seeds.toml"
    seeds.write_text("".join(f'{name} = "{seed}"\n' for name, seed in SEEDS.items()))
    fixed = ["evaluate", "events", gold, "--seeds", seeds, "--db", ladybug_db, "--format", "jsonl"]

    def run(*options):
        result = CliRunner().invoke(
            commands, [*map(str, [*fixed, *options])], catch_exceptions=False
        )
        return result.stderr if result.exit_code else [*map(json.loads, result.stdout.splitlines())]

    return run


def counts(score):
    return score.found, score.right, score.gold, score.caught


def test_precision_counts_heads_and_recall_counts_spans(embedded, gold):
    result = evaluate_events(embedded, gold, SEEDS, plain=True)
    assert counts(result.by_event["Buy"]) == (5, 3, 4, 2)
    assert counts(result.by_event["Arrest"]) == (0, 0, 1, 0)
    assert (result.micro.precision, result.micro.recall, result.micro.f1) == (0.6, 0.4, 0.48)
    assert result.macro.f1 == pytest.approx(2 * 0.6 * 0.5 / 1.1 / 2)


def test_bases_are_compared_over_k(run):
    rows = run("--compare", "--k", 0, "--k", 1, "--k", 2, "--plain")
    micro = {(r["base"], r["top"]): (r["found"], r["right"]) for r in rows if r["event"] == "micro"}
    assert micro == {("$none$", k): (5, 3) for k in range(3)} | {
        ("unary", 0): (5, 3),
        ("unary", 1): (6, 4),
        ("unary", 2): (7, 4),
    }
    assert [row["event"] for row in run()] == ["micro", "macro", "Arrest", "Buy"]


def test_a_sweep_gives_each_hint_once(embedded, gold, caplog):
    embedded.add(RuleBase.from_rules("unary", "table", UNARY))
    caplog.set_level("INFO", "kb")
    list(LabelledEvents(gold, SEEDS).sweep(embedded, [1, 2, 3]))
    assert caplog.text.count("arrest {suspect}") == 1


def test_false_positives_are_listed_by_their_rule(run):
    rows = run("--list", "false-positives", "--plain")
    assert {(*row["chain"], row["wrong"], row["right"], row["argument"]) for row in rows} == {
        ("X acquire", 1, 1, "Children"),
        ("acquire X", 1, 2, "skills"),
        ("detain X", "acquire X", 1, 0, "a broker"),
    }


def test_a_miss_has_its_sentence_and_a_template_that_would_catch_it(run, embedded):
    rows = run("--list", "misses", "--plain")
    assert [(row["template"], row["argument"], row["sentence"]) for row in rows] == [
        ("{buyer} buy", "Drummel", "Drummel bought a shipyard."),
        ("detain {suspect}", "a broker", "Police detained a broker on Friday."),
    ]
    embedded.accept(rows[0]["template"], "{buyer} acquire")
    embedded.accept(rows[1]["template"], "arrest {suspect}")
    assert run("--list", "misses", "--plain") == []


@pytest.mark.parametrize("suffix", ["svg", "png", "pdf"])
def test_a_plot_replaces_only_an_earlier_plot(run, tmp_path, suffix, monkeypatch):
    assert (SWEEP[0], SWEEP[-1]) == (0, 100)
    monkeypatch.setattr("kb.evaluation.events.SWEEP", (0, 1))
    plot = tmp_path / f"scores.{suffix}"
    plot.write_text("someone's own")
    assert "was kept" in run("--plot", plot)
    plot.unlink()
    assert {row["top"] for row in run("--plot", plot, "--compare")} == {0, 1}
    assert suffix != "svg" or ">$none$<" in plot.read_text()
    assert "was kept" not in run("--plot", plot, "--base", "missing")


def test_binary_seeds_join_unary_ones_with_the_same_predicate():
    unary = map(read_template, ["A injure", "injure V", "injure in {T:time}", "V bleed"])
    joined = binary_seeds(list(unary))
    assert [seed.variables for seed in joined] == [("A", "V"), ("A", "T"), ("V", "T")]
    assert (joined[0].text, joined[1].types) == ("A injure V", {"T": ("time",)})
    (meet,) = binary_seeds([read_template("E meet"), read_template("meet with E")])
    assert (meet.key, meet.variables) == ("X meet with Y", ("E", "E"))


def test_a_binary_base_is_scored_with_binary_seeds(knowledge, tmp_path):
    marked = [
        "[b Norvik] bought [c Telda].",
        "[c Brask] was acquired.",
        "[c Telda] belongs to [b Norvik].",
    ]
    gold = write(tmp_path / "gold.jsonl", *(record("Buy", each) for each in marked))
    rules = [Rule("X buy Y", "X acquire Y"), Rule("X belong to Y", "X acquire Y", swapped=True)]
    knowledge.add(RuleBase.from_rules("binary", "table", rules))
    knowledge.add(RuleBase.from_rules("unary", "table", UNARY))
    labelled = LabelledEvents(gold, {"Buy": ["{b} acquire", "acquire {c}"]})
    results = labelled.sweep(knowledge, [10], compare=True, plain=True)
    assert {each.base: counts(each.micro) for each in results} == {
        "binary": (4, 4, 5, 4),
        "unary": (2, 2, 5, 2),
    }


def test_a_role_that_entails_another_counts_for_it(embedded, tmp_path):
    gold = write(
        tmp_path / "gold.jsonl", record("Divorce", "[Person Ann] will divorce in [Place Oslo].")
    )
    embedded.add(RuleBase.from_rules("a", "table", [Rule("X divorce", "X marry")]))
    seeds = {"Marry": "{Person} marry in {Place}", "entails": {"Divorce.Person": "Marry.Person"}}
    assert counts(evaluate_events(embedded, gold, seeds, plain=True).micro) == (1, 1, 1, 1)
    with pytest.raises(InputError, match=r"leads to Mary\.Person"):
        LabelledEvents(gold, seeds | {"entails": {"Divorce.Person": "Mary.Person"}})
    with pytest.raises(InputError, match=r"labels are for Divorce\.Person"):
        LabelledEvents(gold, seeds | {"entails": {}})


def test_entailments_chain_and_need_no_quotes(tmp_path):
    seeds = tmp_path / "seeds.toml"
    seeds.write_text('[entails]\n"B.r" = ["C.r"]\nA.r = "B.r"\n')
    assert read_entailments(seeds) == {
        ("A", "r"): {("B", "r"), ("C", "r")},
        ("B", "r"): {("C", "r")},
    }
    with pytest.raises(InputError, match="not an event and a role"):
        read_entailments({"entails": {"Divorce": "Marry"}})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": 1}, 'are "orvik", not "Norvik"'),
        ({"end": 99}, "no span"),
        ({"start": None}, '"start" must be a whole number'),
        ({"role": 3}, '"role" must be a string'),
    ],
)
def test_a_wrong_label_is_refused_with_its_line(tmp_path, change, message):
    wrong = record(*LABELLED[0])
    wrong["events"][0]["arguments"][0].update(change)
    with pytest.raises(InputError, match=f"gold.jsonl, line 2: .*{message}"):
        read_gold(write(tmp_path / "gold.jsonl", record(*LABELLED[1]), wrong))
