from collections import Counter

import pytest
from rule_samples import run_kb

import kb
from kb.canonical import canonical_graph
from kb.canonical.paths import filler_text, path_template, unary_paths
from kb.errors import KbError
from kb.rulebase import Rule, RuleBase
from kb.templates import read_rule, read_template
from kb.text.documents import Document
from loaders import counting, learn
from loaders.counting import count
from loaders.derived import unary_parts
from loaders.learning import DEFAULT_METHOD, METHODS

DEALS = [("Norvik", "factory"), ("Telda", "bakery"), ("Brask", "shipyard"), ("Drummel", "hotel")]
ARRESTS = [("Police", "thief"), ("Soldiers", "rebel"), ("Guards", "smuggler"), ("Agents", "spy")]
DOCUMENTS = [
    *(f"{a} acquired the {b}. {a} bought the {b}. The {b} belongs to {a}." for a, b in DEALS),
    *(f"{a} arrested a {b}. {a} detained a {b}. {a} took a {b} into custody." for a, b in ARRESTS),
]
PAPER_METHODS = [name for name in METHODS if name != "calibrated"]


def documents(texts):
    return [Document(str(number), text) for number, text in enumerate(texts)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kb.text.parsing.SHARD_CHARACTERS", 200)
        return kb.parse(documents(DOCUMENTS), tmp_path_factory.mktemp("learn") / "corpus", jobs=1)


def binc(inputs, **options):
    return learn(inputs, "news", **{"method": "binc", "jobs": 1, **options})


def premises(base, hypothesis):
    return [(rule.premise, rule.swapped) for rule in base if rule.hypothesis == hypothesis]


def test_counts_over_several_shards_are_those_of_a_plain_loop(corpus):
    expected = Counter(
        (path_template(path).key, filler_text(graph, filler))
        for shard in corpus.shards
        for graph in map(canonical_graph, shard.sentences())
        for path, _, (filler,) in unary_paths(graph)
    )
    with count(corpus, jobs=1) as counts:
        unary, anchors = counts.unary, counts.anchors
    cells = unary.counts.todok().items()
    assert len(corpus.shards) > 2
    assert {(unary.templates[t], unary.fillers[f]): n for (t, f), n in cells} == expected
    together, numbers = (anchors @ anchors.T).toarray(), unary.numbers
    assert together[numbers["detain X"], numbers["arrest X"]] == len(ARRESTS)
    assert together[numbers["X detain"], numbers["arrest X"]] == 0


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_every_method_learns_paraphrases_from_two_dozen_sentences(corpus, method):
    base = learn(corpus, "news", method=method, jobs=1)
    if "dirt" in method or "binary" in method:
        assert set(premises(base, "X acquire Y")) == {("X buy Y", False), ("X belong to Y", True)}
    else:
        assert ("detain X", False) in premises(base, "arrest X")
        assert ("buy X", False) not in premises(base, "arrest X")
    assert base.method == method
    assert all(read_template(key).key == key for key in base.templates)


def test_a_learned_base_is_stored_with_its_fillers_and_expands_by_default(corpus, db):
    learned = run_kb("learn", corpus.path, "--name", "news", "--method", "binc", "--db", db)
    assert 'Learned "news"' in learned.stderr
    with kb.connect(db) as knowledge:
        found = {row.template for row in knowledge.expand("arrest X")}
        assert found >= {"detain X", "take X into custody"}
        fillers = knowledge.fillers(["arrest X"])["arrest X"]
        assert {filler[0] for filler in fillers} == {suspect for _, suspect in ARRESTS}
        assert knowledge.counts(["arrest X"]) == {"arrest X": 4}
    again = run_kb("learn", "no-such-file.txt", "--name", "news", "--db", db, fails=True)
    assert "already exists" in again.stderr


def test_raw_text_and_corpora_in_any_mix_give_the_same_base(corpus, tmp_path):
    first = kb.parse(documents(DOCUMENTS[:3]), tmp_path / "first", jobs=1)
    (tmp_path / "rest.txt").write_text("\n\n".join(DOCUMENTS[3:]))
    assert binc([first, tmp_path / "rest.txt"]) == binc(documents(DOCUMENTS)) == binc(corpus)


def test_workers_and_a_cluster_give_the_same_base(corpus, tmp_path, monkeypatch):
    from distributed import LocalCluster

    expected = binc(corpus)
    monkeypatch.setattr("loaders.kernel.HYPOTHESES_IN_A_TASK", 4)
    monkeypatch.setattr(counting, "COUNTS_VERSION", "by workers")
    assert binc(corpus, jobs=2) == expected
    monkeypatch.setattr(counting, "COUNTS_VERSION", "by a cluster")
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    ) as cluster:
        assert binc(corpus, scheduler=cluster.scheduler_address) == expected


def test_a_corpus_is_counted_once_for_each_canonical_form(corpus, monkeypatch):
    binc(corpus)
    counted, write = [], counting.write_occurrences
    monkeypatch.setattr(counting, "write_occurrences", lambda t: counted.append(t) or write(t))
    learn(corpus, method="dirt", jobs=1)
    assert not counted
    monkeypatch.setattr(counting, "CANONICAL_VERSION", "next")
    binc(corpus)
    assert len(counted) == len(corpus.shards)


def test_top_and_hypotheses_cut_the_rules_without_changing_them(corpus):
    whole = binc(corpus)
    best = [rule for rule, rank in zip(whole, whole.ranks(), strict=True) if rank == 1]
    assert list(binc(corpus, top=1)) == best
    chosen = [rule for rule in whole if rule.hypothesis in ("X arrest", "arrest X")]
    assert list(binc(corpus, hypotheses=["{police} arrests {suspect}"])) == chosen


@pytest.mark.parametrize("method", METHODS)
def test_text_with_nothing_to_learn_gives_an_empty_base_and_says_so(method, caplog):
    for texts in (["Hello."], [""]):
        assert not len(learn(documents(texts), method=method, jobs=1))
    assert "No rules were found" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "bink"}, 'Did you mean "binc"'),
        ({"top": 0}, "from 1 to 1000"),
        ({"min_count": 0}, "at least 1"),
        ({"inputs": []}, "Give an INPUT"),
        ({"base": RuleBase.from_rules("b", "table", [])}, "Only the derived- methods"),
        ({"base": RuleBase.from_rules("b", "table", []), "method": "derived-max"}, "not both"),
    ],
)
def test_a_wrong_request_is_refused(corpus, options, message):
    with pytest.raises(KbError, match=message):
        learn(**{"inputs": corpus, **options})


def test_the_help_names_every_method():
    words = run_kb("learn", "--help").stdout.replace(",", " ").split()
    assert [word for word in words if word in METHODS][0] == DEFAULT_METHOD  # noqa: RUF015
    assert set(METHODS) <= set(words)


def binary_base(*rules):
    return RuleBase.from_rules("pairs", "table", [Rule(*read_rule(p, h), s) for p, h, s in rules])


def derived(aggregate, *rules):
    base = learn(method=f"derived-{aggregate}", base=binary_base(*rules))
    return {(rule.premise, rule.hypothesis): rule.score for rule in base}


def test_the_papers_binary_rule_gives_its_four_unary_rules():
    assert derived("avg", ("X find solution to Y", "X solve Y", 0.4)) == {
        ("X find", "X solve"): 0.4,
        ("X find solution", "X solve"): 0.4,
        ("solution/n to X", "solve X"): 0.4,
        ("find solution to X", "solve X"): 0.4,
    }


def test_a_true_binary_rule_gives_the_papers_false_unary_one():
    assert ("X gain", "elect X") in derived("max", ("X gain seat on Y", "elect X to Y", 1))


@pytest.mark.parametrize("at_once", [100, 1])
@pytest.mark.parametrize(("aggregate", "expected"), [("sum", 0.8), ("avg", 0.4), ("max", 0.6)])
def test_a_rule_derived_twice_joins_its_scores(aggregate, expected, at_once, monkeypatch):
    monkeypatch.setattr("loaders.derived._BINARY_RULES_AT_ONCE", at_once)
    rules = [("X hire Y", "X employ Y", 0.6), ("hire Y for Z", "employ Y for Z", 0.2)]
    assert derived(aggregate, *rules) == {
        ("hire X", "employ X"): pytest.approx(expected),
        ("X hire", "X employ"): 0.6,
        ("hire for X", "employ for X"): 0.2,
    }


def test_a_swapped_rule_crosses_its_parts():
    assert set(derived("max", ("X buy from Y", "Y sell to X", 1))) == {
        ("X buy", "sell to X"),
        ("buy from X", "X sell"),
    }


@pytest.mark.parametrize(
    ("template", "for_x", "for_y"),
    [
        ("X agree to buy Y", ["X agree", "X agree to buy"], ["buy X"]),
        ("X's takeover of Y", ["X's takeover/n"], ["takeover/n of X"]),
        (
            "X take Y into custody",
            ["X take", "X take into custody"],
            ["take X", "take X into custody"],
        ),
    ],
)
def test_parts_stop_at_the_first_verb_and_take_its_modifiers(template, for_x, for_y):
    assert [unary_parts(read_template(template), name) for name in "XY"] == [for_x, for_y]


def test_unary_rules_are_derived_from_a_stored_base(embedded, ladybug_db):
    embedded.add(binary_base(("X buy Y", "X acquire Y", 1)))
    options = ("--method", "derived-avg", "--db", ladybug_db)
    run_kb("learn", "--base", "pairs", "--name", "parts", *options)
    assert premises(embedded.base("parts"), "acquire X") == [("buy X", False)]
    assert (
        "no binary rules"
        in run_kb("learn", "--base", "parts", "--name", "x", *options, fails=True).stderr
    )
