"""The workbench through its Python interface and over HTTP."""

import csv
import io
import json
import random
import socket

import pytest
from click.testing import CliRunner
from kb_cli.main import commands
from workbench_samples import SEED, SENTENCES, TEXT, load_rules

import kb
from kb.text.documents import Document
from kb.views.tally import Claim
from kb.workbench import Workbench, create_app

SUE = Claim("{buyer} sue {company}", SEED)
NOUN = Claim("acquisition/n of {company}", "acquire {company}")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """More sentences than one step reads, in documents whose ids repeat."""
    choose = random.Random(0)
    texts = (" ".join(choose.sample(SENTENCES, 5)) for _ in range(60))
    documents = [Document(f"d{n % 7}", text, {"year": n}) for n, text in enumerate(texts)]
    return kb.parse(documents, tmp_path_factory.mktemp("corpus"), jobs=1)


@pytest.fixture
def rules(embedded, ladybug_db):
    load_rules(ladybug_db)
    return embedded


@pytest.fixture
def bench(rules):
    with Workbench(rules, Document("d", TEXT), SEED, jobs=1) as bench:
        bench.read(60)
        yield bench


@pytest.fixture
def client(bench):
    return create_app(bench).test_client()


def counts(bench):
    return {line.claim: line.matches for line in bench.search("Acquire").tally.lines()}


def test_rules_with_the_most_matches_come_first(bench):
    found = counts(bench)
    assert next(iter(found.items())) == (SUE, 3)
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert found[Claim("{company} belong to {buyer}", SEED)] == 1


def test_an_event_noun_is_listed_and_also_credits_its_verb(bench):
    found = counts(bench)
    assert found[NOUN] == 1
    assert found[Claim("acquire {company}", "acquire {company}")] == 2


@pytest.mark.parametrize(("claim", "word"), [(SUE, "sued"), (NOUN, "acquisition")])
def test_a_rejected_rules_matches_go_before_any_reading_and_return_on_undo(bench, claim, word):
    before = list(bench.events())
    bench.judge(claim, False)
    tally = bench.search("Acquire").tally
    assert word not in {event.trigger.text for event in tally.events()}
    assert (tally.lines()[-1].claim, tally.lines()[-1].accepted) == (claim, False)
    assert bench.undo() == claim
    assert list(bench.events()) == before
    assert bench.knowledge.verdicts() == []


def test_undo_restores_the_earlier_verdict(bench):
    bench.knowledge.accept("X sue Y", "X acquire Y")
    bench.judge(SUE, False)
    bench.undo()
    assert [verdict.accepted for verdict in bench.knowledge.verdicts()] == [True]
    assert "fought" in {event.trigger.text for event in bench.events()}


def test_a_verdict_reads_again_only_what_it_can_touch(bench):
    bench.judge(SUE, False)
    assert bench.search("Acquire").pending == 3


def test_any_verdicts_at_any_stage_end_in_the_events_of_extract(knowledge, db, corpus):
    load_rules(db)
    seeds = {"Acquire": "{buyer} acquire {company} {when:time}", "Arrest": "X arrest Y"}
    choose, reading = random.Random(1), kb.Reading(keep=("year",))
    with Workbench(knowledge, [corpus, corpus], seeds, reading=reading) as bench:
        for turn in range(12):
            bench.read(0)
            lines = [line for line in bench.search("Acquire").tally.lines() if line.kind != "seed"]
            bench.judge(choose.choice(lines).claim, choose.choice([True, False, False, None]))
            if turn % 3 == 2:
                extractor = knowledge.extractor(seeds)
                expected = list(extractor.extract_files([corpus, corpus], reading=reading, jobs=1))
                assert list(bench.events()) == expected
                assert bench.search("Acquire").tally.total == sum(
                    event.event == "Acquire" for event in expected
                )


def test_pasted_text_joins_the_search_and_is_deleted_at_the_end(rules, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with Workbench(rules, seeds=SEED) as bench:
        assert list(bench.events()) == []
        bench.paste(SENTENCES[0])
        bench.paste(SENTENCES[1])
        assert [event.doc for event in bench.events()] == ["pasted-1", "pasted-2"]
    assert list(tmp_path.iterdir()) == []


def test_downloads_are_what_extract_prints(rules, ladybug_db, corpus, tmp_path):
    with Workbench(rules, corpus) as bench:
        client = create_app(bench).test_client()
        typed = "{buyer} acquire {company}; {buyer:org|person} take over {company} {when:time}"
        client.post("/api/event", json={"text": typed, "name": 'Deal "α"'})
        client.post("/api/event", json={"text": "X arrest Y"})
        rules.reject("X sue Y", "X acquire Y")
        seeds = tmp_path / "seeds.toml"
        seeds.write_bytes(client.get("/download/seeds.toml").data)
        assert kb.read_seeds(seeds) == bench.seeds
        for suffix in ("csv", "jsonl"):
            arguments = ["--seeds", seeds, "--db", ladybug_db, "--format", suffix, corpus.path]
            printed = CliRunner().invoke(commands, ["extract", *map(str, arguments)]).stdout
            assert "bought" in printed
            assert client.get(f"/download/events.{suffix}").text == printed


def test_a_formula_stays_text_in_the_csv(bench, client):
    bench.add_documents([Document("=1+1", SENTENCES[0])])
    rows = list(csv.DictReader(io.StringIO(client.get("/download/events.csv").text)))
    assert rows[-1]["doc"] == "'=1+1"


def suggested(client, text):
    found = client.post("/api/suggest", json={"text": text}).json["suggestions"]
    return {each["text"]: each["note"] for each in found}


def test_completion_keeps_the_users_variables_and_earlier_seeds(client):
    assert list(suggested(client, "{who:org} pur")) == ["{who:org} purchase X"]
    assert list(suggested(client, "X buy Y; X sna")) == ["X buy Y; X snap_up Y"]


def test_a_sentence_offers_its_templates(client):
    sentence = "A rich trust bought the old mill."
    assert suggested(client, sentence)["X buy Y"] == "X = A rich trust, Y = the old mill"
    assert client.post("/api/event", json={"text": sentence}).json["suggestions"]


@pytest.mark.parametrize(
    ("action", "body", "words"),
    [
        ("event", {"text": "acquire", "event": "Acquire"}, "has no variable"),
        ("event", {"text": "{a:drug} cure Y", "event": "Acquire"}, "is unknown"),
        ("event", {"text": "X buy Y", "name": "Acquire"}, "Give another name"),
        ("event", {"text": 3}, 'valid "text"'),
        ("view", [], None),
        ("verdict", {"premise": SEED, "hypothesis": SEED, "accepted": False}, "same template"),
        ("undo", {}, "no verdict"),
        ("paste", {"text": " "}, "no text"),
        ("paste", {"text": "word " * 500_000}, "kb ui FILE"),
        ("suggest", {"text": "word " * 1000}, "one sentence"),
        ("settings", {"depth": 99, "min_confidence": 0.5}, "depth must be"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_request_is_explained_and_loses_nothing(bench, client, action, body, words):
    before = counts(bench)
    answer = client.post(f"/api/{action}", json=body).json
    assert words in answer["error"] if words else "error" not in answer
    assert counts(bench) == before


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Host": "localhost.other.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused(bench, client, headers):
    body = SUE._asdict() | {"accepted": False}
    assert client.post("/api/verdict", json=body, headers=headers).status_code in (400, 403)
    for path in ("/", "/download/events.csv", "/static/workbench.js"):
        assert client.get(path, headers=headers).status_code in (400, 403)
    assert client.post("/api/verdict", data=json.dumps(body)).status_code == 415
    assert bench.knowledge.verdicts() == []
    assert client.post("/api/verdict", json=body, headers={"Origin": "http://localhost"}).json == {}


def test_the_command_explains_what_stops_it(rules, ladybug_db, tmp_path):
    def error(*arguments):
        result = CliRunner().invoke(commands, ["ui", "--no-browser", *map(str, arguments)])
        assert result.exit_code == 1
        return result.stderr

    assert "does not exist" in error("--db", tmp_path / "missing.db")
    assert "no file or folder" in error("--db", ladybug_db, tmp_path / "missing.txt")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port 0" in error("--db", ladybug_db, "--port", taken.getsockname()[1])
