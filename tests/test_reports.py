"""HTML reports, display in a notebook, and data frames."""

import subprocess
import sys
from html import escape, unescape
from itertools import count
from re import findall, sub

import pytest
from click.testing import CliRunner
from kb_cli.main import commands
from workbench_samples import MARKUP, SEED, SENTENCES, TEXT, load_rules

import kb
from kb.errors import SetupError
from kb.extraction import Argument, Event, Trigger
from kb.views.graph import lay_out
from kb.views.tally import Tally


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return load_rules(str(tmp_path_factory.mktemp("reports") / "rules.db"))


@pytest.fixture(scope="module")
def rules(database):
    with kb.connect(database) as knowledge:
        yield knowledge


def text_of(html):
    return unescape(sub(r"(?s)<style>.*?</style>|<[^>]*>", "", html))


def test_extract_writes_one_page_with_every_event(database, rules):
    arguments = ["extract", "--db", database, "--seed", SEED, "--format", "html", "-"]
    page = CliRunner().invoke(commands, arguments, input=TEXT).stdout
    events = list(rules.extractor(SEED).extract(TEXT))
    listing = page[page.index(f"{len(events)} events") :]
    sentences = findall(r'<p class="sentence"[^>]*>(.*?)</p>', listing)
    assert [text_of(each) for each in sentences] == [event.sentence for event in events]
    assert page.startswith("<!doctype html>")
    assert not findall(r"<script|<link|src=|url\(|@import", page)


def test_expand_writes_one_page_without_importing_spacy(database, rules):
    code = (
        "import sys; from kb_cli.main import commands; "
        "commands(sys.argv[1:], standalone_mode=False); assert 'spacy' not in sys.modules"
    )
    command = [sys.executable, "-c", code, "expand", SEED, "--db", database, "--format", "html"]
    page = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    assert "X purchase Y → X buy Y → X acquire Y" in text_of(page)
    drawn = findall(r'data-premise="([^"]*)"', page)
    assert sorted(drawn) == sorted(row.template for row in rules.expand(SEED))


def test_the_graph_follows_the_chains_and_its_nodes_do_not_overlap(rules):
    tally = Tally([kb.read_template(SEED)])
    tally.set_rules([rules.expand(SEED)])
    nodes = lay_out(tally.lines()).nodes
    for node in nodes:
        assert (node.target.line.chain if node.target else ()) == node.line.chain[1:]
        level = [other for other in nodes if other is not node and abs(other.y - node.y) < 24]
        assert all(o.x > node.x + node.width or node.x > o.x + o.width for o in level)


def test_overlapping_spans_and_markup_keep_the_sentence_whole():
    sentence = f"a takeover of {MARKUP}"
    outer = Argument(MARKUP, sentence, 5, 5 + len(sentence), 7, 1.0, (MARKUP,), resolved=MARKUP)
    trigger = Trigger("takeover", 7, 15)
    fields = {MARKUP: [MARKUP]}
    event = Event(MARKUP, MARKUP, sentence, trigger, 1.0, True, False, MARKUP, (outer,), 5, fields)
    html = event._repr_html_()
    assert sentence in text_of(html)
    assert '<b class="trigger">takeover</b>' in html
    assert not findall("<img|<script", html)
    assert escape("<img") in html


def test_displaying_events_uses_none_up_and_reads_only_the_first(rules):
    endless = (f"{SENTENCES[0]} {'.' * 20_000}" for _ in count())
    events = rules.extractor(SEED).extract(endless)
    assert next(events).doc == "0"
    html = events._repr_html_()
    assert html == events._repr_html_()
    assert "More events follow" in html
    assert [next(events).doc for _ in range(30)] == [str(number) for number in range(1, 31)]


def test_events_become_the_rows_of_the_csv(rules):
    extractor = rules.extractor(SEED)
    frame = extractor.extract(["Norvik bought Telda and Brask."]).to_pandas()
    assert frame[["buyer", "company"]].values.tolist() == [["Norvik", "Telda"], ["Norvik", "Brask"]]
    assert list(extractor.extract([]).to_pandas().columns) == list(frame.columns)


def test_an_expansion_is_a_list_that_displays_and_converts(rules, monkeypatch):
    rows = rules.expand(SEED)
    assert isinstance(rows, list)
    assert "{company} belong to {buyer}" in text_of(rows._repr_html_())
    assert rows.to_pandas().to_dict("records") == [row.to_dict() for row in rows]
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(SetupError, match="pip install pandas"):
        rows.to_pandas()
