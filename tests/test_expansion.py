import random
import subprocess
import sys
from itertools import combinations, permutations

import pytest
from rule_samples import base_of, kb_rows, learned_base, listed, run_kb

from kb.errors import LimitError, StoreError
from kb.rulebase import Rule, RuleBase
from kb.settings import MAX_DEPTH, Settings
from kb.store import chains
from kb.verdicts import as_written


def test_the_seed_and_its_projections_come_first_then_binary_then_unary_rows(knowledge, db):
    knowledge.add(base_of("a", "X snap up -> X acquire: 0.9", "X buy Y -> X acquire Y: 0.8"))
    assert [list(row.values()) for row in kb_rows("expand", "{a} acquires {b}", "--db", db)] == [
        ["{a} acquire {b}", 1, 0, ["X acquire Y"]],
        ["{a} acquire", 1, 0, ["X acquire"]],
        ["acquire {b}", 1, 0, ["acquire X"]],
        ["{a} buy {b}", 0.8, 1, ["X buy Y", "X acquire Y"]],
        ["{a} snap_up", 0.9, 1, ["X snap_up", "X acquire"]],
    ]


def test_a_seed_of_three_variables_is_expanded_pair_by_pair(embedded):
    embedded.add(base_of("a", "Y buy X -> sell X to Y: 0.8"))
    rows = embedded.expand("A sell B to C")
    assert [row.depth for row in rows] == [0] * 7 + [1]
    assert rows[0].roles == ("A", "B", "C")
    assert (rows[-1].template, rows[-1].key, rows[-1].roles) == ("C buy B", "X buy Y", ("C", "B"))


def test_a_chain_across_two_bases_that_swaps_twice_keeps_the_roles(knowledge):
    knowledge.add(base_of("a", "Y belong to X -> X own Y: 0.7"))
    knowledge.add(base_of("b", "X inherit Y -> Y belong to X: 0.7"))
    seed = "{owner} own {thing}"
    assert listed(knowledge, seed, min_confidence=0.49) == {
        "{thing} belong to {owner}": 0.7,
        "{owner} inherit {thing}": 0.49,
    }
    assert listed(knowledge, seed, min_confidence=0, base="a") == {"{thing} belong to {owner}": 0.7}
    assert listed(knowledge, seed, depth=0) == {}
    with pytest.raises(StoreError, match=r'no rule base named "c".*a, b'):
        knowledge.expand(seed, base="c", depth=0)


def test_a_template_can_entail_itself_swapped(knowledge):
    knowledge.add(base_of("a", "X merge with Y -> Y merge with X"))
    assert listed(knowledge, "X merge with Y", depth=4) == {"Y merge with X": 1}


def plain_search(bases, rulings, hypothesis, settings):
    """Every path, one by one; the best is the surest, then the shortest, then first by text."""
    edges = [(*pair, 1.0) for pair, accepted in rulings.items() if accepted]
    for base in bases:
        for into in base.templates if not settings.base or base.name in settings.base else ():
            rules = [rule for rule in base if rule.hypothesis == into]
            rules.sort(key=lambda rule: (-rule.score, rule.premise, rule.swapped))
            edges += [(*rule[:3], rule.confidence) for rule in rules[: settings.top]]
    best = {}

    def walk(path, confidence):
        way = (-round(confidence, 12), len(path), path)
        best[path[-1]] = min(way, best.get(path[-1], way))
        for premise, into, swapped, sure in edges if len(path) <= settings.depth else ():
            step = (premise, path[-1][1] != swapped)
            barred = any(rulings.get((premise, key, step[1] != s)) is False for key, s in path)
            enough = confidence * sure >= settings.min_confidence - 1e-9
            if into == path[-1][0] and step not in path and enough and not barred:
                walk([*path, step], confidence * sure)

    walk([(hypothesis, False)], 1.0)
    return {step: (-way[0], [key for key, _ in way[2][::-1]]) for step, way in best.items()}


@pytest.mark.parametrize("seed", range(2))
def test_the_database_agrees_with_a_plain_search_on_random_graphs(knowledge, seed):
    chance = random.Random(seed)
    keys = [f"X {verb} Y" for verb in "buy own hold get take win gain keep grab éclair".split()]
    keys += ["X buy from Y", "X buy_up Y"]

    def pair():
        return *chance.sample(keys, 2), chance.random() < 0.3

    def rule():
        return Rule(*pair(), chance.randint(1, 4), chance.choice([0, 0.6, 0.72, 0.8, 0.9, 1]))

    bases = [RuleBase.from_rules(name, "table", [rule() for _ in range(30)]) for name in "ab"]
    for base in bases:
        knowledge.add(base)
    rulings = {pair(): chance.random() < 0.3 for _ in range(12 * seed)}
    knowledge.add_verdicts(as_written(*ruling) for ruling in rulings.items())

    for settings in (
        Settings(),
        Settings(depth=1, top=1, min_confidence=0),
        Settings(depth=3, top=2, min_confidence=0, base=("b",)),
        Settings(depth=4, top=3, min_confidence=0.6),
    ):
        expected = {key: plain_search(bases, rulings, key, settings) for key in keys}
        for key, rows in zip(keys, knowledge.expand_all(keys, settings), strict=True):
            binary = [row for row in rows if len(row.roles) == 2]
            found = {(r.key, r.roles[0] == "Y"): (r.confidence, list(r.chain)) for r in binary}
            assert found == expected[key]
            assert len(binary) == len(found)
        pairs = list(permutations(keys[:-2], 2))
        for (left, right), check in zip(pairs, knowledge.check_all(pairs, settings), strict=True):
            assert (check.confidence, list(check.chain)) == expected[right].get(
                (left, False), (0, [])
            )


def test_check_takes_the_better_of_a_binary_chain_and_two_unary_ones(knowledge, db):
    unary = ["X buy -> X acquire: 0.9", "buy X -> acquire X: 0.7", "X get -> X acquire: 0.9"]
    unary += ["sell to X -> X acquire: 0.6", "X sell -> acquire X: 0.8"]
    binary = ["X buy Y -> X acquire Y: 0.6", "Y sell to X -> X acquire Y: 0.65"]
    knowledge.add(base_of("a", *unary, *binary))
    assert kb_rows("check", "A bought B", "B was acquired by A", "--db", db) == [
        {"confidence": 0.7, "chain": ["buy X", "acquire X"], "second_chain": ["X buy", "X acquire"]}
    ]
    assert kb_rows("check", "X get Y", "X acquire Y", "--db", db) == [
        {"confidence": 0, "chain": []}
    ]
    assert knowledge.check("Y sell to X", "X acquire Y").confidence == 0.65
    assert not knowledge.check("X sell to Y", "X acquire Y")
    assert knowledge.check("X juggles Y", "Y was juggled by X").confidence == 1


def clique(size):
    keys = [f"X verb{number} Y" for number in range(size)]
    rules = [Rule(*pair, swapped) for pair in permutations(keys, 2) for swapped in (False, True)]
    return RuleBase.from_rules("clique", "table", rules)


def test_the_greatest_depth_ends_on_a_dense_graph_of_cycles(knowledge):
    knowledge.add(clique(40))
    rows = listed(knowledge, "X verb0 Y", depth=MAX_DEPTH, top=1000, min_confidence=0)
    assert len(rows) == 39 * 2 + 1


def test_a_search_that_outlasts_its_time_is_refused(embedded, monkeypatch):
    embedded.add(clique(40))
    monkeypatch.setattr(chains, "SEARCH_SECONDS", 0.001)
    with pytest.raises(LimitError, match="Lower --depth"):
        embedded.expand_all([f"X verb{number} Y" for number in range(40)], Settings(depth=6))


def test_more_seeds_than_one_query_takes(knowledge, monkeypatch):
    monkeypatch.setattr(chains, "_GOALS_PER_QUERY", 7)
    keys = [f"X verb{number}" for number in range(20)]
    rules = [Rule(later, earlier) for earlier, later in combinations(keys, 2)]
    knowledge.add(RuleBase.from_rules("a", "table", rules))
    assert [len(rows) for rows in knowledge.expand_all(keys)] == list(range(20, 0, -1))
    assert knowledge.expand_all([]) == knowledge.check_all([]) == []


def test_fillers_counts_and_completion(knowledge):
    knowledge.add(learned_base())
    knowledge.add(learned_base("more"))
    fillers = knowledge.fillers(["acquire X", "X lose"], base=["deals"])
    assert fillers == {
        "acquire X": [("stake", "X", 7, 3.0, "deals"), ("skill", "X", 3, 4.0, "deals")],
        "X lose": [],
    }
    assert knowledge.counts(["buy X", "X juggle"]) == {"buy X": 80, "X juggle": 0}
    assert knowledge.counts(["buy X"], base=["more"]) == {"buy X": 40}
    assert knowledge.complete("bu") == ["X buy Y", "buy X", "X buy from Y"]
    assert knowledge.complete("{buyer} buy f") == ["X buy from Y"]


def test_an_unknown_seed_gets_near_ones_or_the_reading_that_the_graph_knows(knowledge, db):
    knowledge.add(base_of("a", "X buy Y -> X acquire Y", "an attack on X -> bomb X"))
    assert knowledge.suggest("X acquire Y") == knowledge.suggest("X juggle Y") == []
    assert knowledge.suggest("attack on X") == ["attack/n on X"]
    assert 'mean "{a} acquire {b}"' in run_kb("expand", "{a} aquire {b}", "--db", db).stderr


def test_template_prints_the_key():
    assert run_kb("template", "Y was acquired by X").stdout == "X acquire Y\n"


def test_expand_imports_no_heavy_library(embedded, ladybug_db):
    embedded.add(base_of("a", "X buy Y -> X acquire Y"))
    code = "import sys, kb; kb.connect(sys.argv[1]).expand('X acquire Y'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, ladybug_db], text=True).split()
    assert not {"spacy", "neo4j", "pyarrow", "scipy"} & set(modules)
