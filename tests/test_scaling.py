"""Whatever makes a run faster or larger leaves its output as it was."""

import json
import subprocess
import sys

import pytest
from rule_samples import kb_rows, run_kb
from text_samples import DiesHalfWay, write_news

import kb
from kb import lexicon
from kb.templates import read_rule
from kb.text.stems import Screen
from kb.text.texts import parse_texts

RULES = [("X buy Y", "X acquire Y"), ("take X into custody", "arrest X")]
SEEDS = ["{buyer} acquire {company}", "arrest {suspect}"]
SEED_OPTIONS = [word for seed in SEEDS for word in ("--seed", seed)]
# The antecedent's paragraph holds no word of any template.
STORY = "Halloran Bank reported a profit.\n\nIt expects more.\n\nIt bought Telda on Friday."


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("scaling") / "rules.db"
    rules = (kb.Rule(*read_rule(*rule), 0.9, 0.9) for rule in RULES)
    with kb.connect(path) as knowledge:
        knowledge.add(kb.RuleBase.from_rules("mine", "table", rules))
    return path


@pytest.fixture(scope="module", autouse=True)
def small_batches():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kb.text.parsing.SHARD_CHARACTERS", 4000)
        patch.setattr("kb.text.scanning.BATCH_CHARACTERS", 4000)
        patch.setattr("kb.text.scanning.BATCH_SENTENCES", 20)
        yield


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    path = write_news(tmp_path_factory.mktemp("scaling") / "news.jsonl", 60)
    path.write_text(path.read_text() + json.dumps({"id": "story", "text": STORY}))
    return path


@pytest.fixture(scope="module")
def corpus(news):
    kb.parse(news, news.with_name("corpus"), jobs=1)
    return news.with_name("corpus")


@pytest.fixture(scope="module")
def extract(database):
    return lambda *words: kb_rows("extract", *SEED_OPTIONS, *words, "--db", database)


@pytest.fixture(scope="module")
def expected(news, database):
    """The events of a full parse, with every sentence matched."""
    records = map(json.loads, news.read_text().splitlines())
    with kb.connect(database) as knowledge:
        events = knowledge.extractor(SEEDS).events(
            parse_texts((record["id"], record["text"]) for record in records)
        )
    assert {event.event for event in events} == set(SEEDS)
    assert events[-1].arguments[0].resolved == "Halloran Bank"
    return [event.to_dict() for event in events]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's address, and a file whose presence costs it a worker."""
    from distributed import Client, LocalCluster, WorkerPlugin

    folder = tmp_path_factory.mktemp("dask")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, local_directory=folder, **loopback) as own:
        with Client(own, set_as_default=False) as client:
            plugin = type("Plugin", (DiesHalfWay, WorkerPlugin), {})
            client.register_plugin(plugin(folder / "doomed"))
        yield own.scheduler_address, folder / "doomed"


@pytest.fixture
def losing_a_worker(cluster):
    address, marker = cluster
    marker.touch()
    yield "--scheduler", address
    assert not marker.exists()


@pytest.mark.parametrize("jobs", [1, 2])
def test_text_and_its_corpus_give_the_events_of_a_full_parse(extract, news, corpus, expected, jobs):
    assert extract(news, "--jobs", jobs) == expected
    assert extract(corpus, "--jobs", jobs) == expected


def test_the_screen_passes_every_form_of_a_lemma():
    stems = "acquir carr chair hop hopp bo buz chur da potat phishat re-us co-sign".split()
    endings = {"", *(old for pairs in lexicon._REPLACEMENTS.values() for old, _ in pairs)}
    irregular = "bought Took WERE 's children mice lying re-bought sub-indices".split()
    for word in [*(stem + ending for stem in stems for ending in endings), *irregular]:
        for lemma in lexicon.possible_lemmas(word):
            assert Screen([lemma]).passes(f'("{word},'), (word, lemma)
    assert Screen(["acquire"]).passes("ac\u00adquired")
    assert Screen(["be"]).passes("it’s")
    assert not Screen(["acquire", "buy"]).passes("Telda")


def test_a_cluster_extracts_the_same(extract, news, corpus, expected, losing_a_worker):
    assert extract(news, corpus, *losing_a_worker) == expected * 2


def test_a_cluster_parses_the_same(news, corpus, tmp_path, losing_a_worker):
    run_kb("parse", news, "--out", tmp_path / "corpus", *losing_a_worker)
    remote, local = (
        [path.read_bytes() for path in sorted((folder / "shards").iterdir())]
        for folder in (tmp_path / "corpus", corpus)
    )
    assert remote == local


def test_a_cluster_learns_the_same(corpus, ladybug_db, losing_a_worker, monkeypatch):
    options = (corpus, "--method", "binc", "--db", ladybug_db)
    run_kb("learn", *options, "--name", "remote", *losing_a_worker)
    monkeypatch.setattr("loaders.counting.COUNTS_VERSION", "counted again")
    run_kb("learn", *options, "--name", "local", "--jobs", 1)
    with kb.connect(ladybug_db) as knowledge:
        remote, local = (list(knowledge.base(name)) for name in ("remote", "local"))
    assert local
    assert remote == local


def test_commands_that_parse_nothing_do_not_import_spacy(corpus, database):
    code = (
        "import json, sys; from kb_cli.main import commands\n"
        "for words in json.loads(sys.argv[1]): commands(words, standalone_mode=False)\n"
        "assert 'spacy' not in sys.modules"
    )
    runs = [
        ["--help"],
        ["expand", SEEDS[0], "--db", str(database)],
        ["extract", *SEED_OPTIONS, str(corpus), "--jobs", "1", "--db", str(database)],
    ]
    output = subprocess.check_output([sys.executable, "-c", code, json.dumps(runs)], text=True)
    assert "Halloran Bank" in output
