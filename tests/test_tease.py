"""TE/ASE on a small invented corpus, from pivots to extracted events."""

import json
import logging

import pytest
from rule_samples import kb_rows, run_kb

from kb.errors import InputError, KbError, TemplateError
from kb.templates import read_template
from kb.text.parsing import parse
from loaders.teasing.acquisition import acquire, tease
from loaders.teasing.anchors import AnchorSetExtraction
from loaders.teasing.pivots import read_pivots
from loaders.teasing.sampling import first_sample, instances
from loaders.teasing.search import CorpusSearch
from loaders.teasing.thresholds import Thresholds

CURES = [
    ("vaccine", "infection"),
    ("helmet", "injury"),
    ("fence", "theft"),
    ("dam", "flood"),
    ("alarm", "burglary"),
    ("filter", "illness"),
    ("coating", "corrosion"),
    ("diet", "disease"),
    ("cream", "rash"),
    ("barrier", "collision"),
]
DEALS = [("Norvik", "Telda"), ("Brennik", "Oxlane"), ("Darrow", "Wexmoor"), ("Reskov", "Stavely")]
ARRESTS = [("officer", "burglar"), ("sheriff", "smuggler"), ("guard", "intruder")]
WRITINGS = [("poet", "sonnet"), ("clerk", "memo"), ("judge", "opinion"), ("mayor", "letter")]
WRITINGS += [("student", "essay"), ("novelist", "story")]
OTHER_WRITINGS = [
    (writer, text)
    for writer in ("doctor", "teacher", "engineer", "pilot")
    for text in ("book", "report", "manual")
]
FRAMES = {
    "The {} prevented the {}.": CURES,
    "The {} reduced the risk of {}.": CURES,
    "The {} averted the {} last year.": CURES[:6],
    "The {} did not cause the {}.": CURES,
    "The {} lowered the {} risk.": CURES[:4],
    "The {} halted the {}.": CURES[:1],
    "{} bought {} in May.": DEALS,
    "{}'s acquisition of {} was costly.": DEALS,
    "{1} was sold to {0}.": DEALS,
    "{} is responsible for {}.": DEALS,
    "The {} arrested the {}.": ARRESTS,
    "The {} took the {} into custody.": ARRESTS,
    "The {} penned the {}.": WRITINGS,
    "The {} wrote the {}.": WRITINGS + OTHER_WRITINGS,
    "The {} and the {} were in the news.": OTHER_WRITINGS,
}
# "Storm" and "bridge" meet too often by chance to be an anchor set without "valley".
STORMS = [
    "The storm destroyed the bridge in the valley.",
    "The fire destroyed the barn in the valley.",
    "In the valley, the storm wrecked the bridge.",
    *(f"The storm and the bridge are on page {page}." for page in range(20, 30)),
]
SENTENCES = [frame.format(*pair) for frame, pairs in FRAMES.items() for pair in pairs] + STORMS


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tease")
    source = folder / "texts.jsonl"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in SENTENCES))
    return parse(source, folder / "corpus", jobs=1).path


def templates(pivot, corpus, **thresholds):
    """The pivot template, and its findings by their text."""
    ((template, findings),) = acquire(pivot, corpus, Thresholds(**thresholds)).findings.items()
    return template.text, {each.template.text: each for each in findings}


def anchor_sets(pivot, corpus, **thresholds):
    search, template = CorpusSearch(corpus), read_template(pivot)
    limits = Thresholds(**thresholds).scaled(search.count([]))
    ase = AnchorSetExtraction(template, search, limits)
    sample = instances(template, first_sample([template], search, limits.sample_size))
    return set(map(str, ase.anchor_sets(ase.extended(sample))))


def test_templates_are_ranked_by_anchor_sets_and_need_two(corpus):
    pivot, found = templates("prevent", corpus)
    assert pivot == "X prevent Y"
    assert [(text, each.anchor_sets) for text, each in found.items()] == [
        ("X reduce risk of Y", 10),
        ("X avert Y", 6),
        ("X lower Y risk", 4),
    ]


@pytest.mark.parametrize(
    ("pivot", "template", "expected"),
    [
        ("prevents", "X prevent Y", "X avert Y"),
        ("Y was prevented by X", "X prevent Y", "X avert Y"),
        ("{cure} avert {harm}", "X avert Y", "X prevent Y"),
        ("reduce risk of", "X reduce risk of Y", "X prevent Y"),
        ("arrest", "X arrest Y", "X take Y into custody"),
        ("take into custody", "X take Y into custody", "X arrest Y"),
        ("acquisition", "X's acquisition/n of Y", "X buy Y"),
        ("responsible", "X responsible/a for Y", "X buy Y"),
        ("responsible for", "X responsible/a for Y", "sell Y to X"),
        ("arrest V", "arrest X", "take X into custody"),
    ],
)
def test_a_pivot_is_a_word_a_phrase_or_a_template(corpus, pivot, template, expected):
    completed, found = templates(pivot, corpus)
    assert completed == template
    assert expected in found


def test_a_pivot_with_three_variables_is_taken_pair_by_pair():
    texts = [pivot.stems[0].text for pivot in read_pivots("A sell B to C")]
    assert texts == ["X sell Y", "X sell to Y", "sell X to Y"]


@pytest.mark.parametrize(
    ("text", "predicate"), [("heart attack", ("attack", "n")), ("like", ("like", "v"))]
)
def test_a_pivot_has_each_reading_of_its_words(text, predicate):
    (pivot,) = read_pivots(text)
    assert predicate in [stem.root[:2] for stem in pivot.stems]


def test_a_rule_swaps_when_the_variables_change_places(corpus):
    rules = {rule[:2]: rule.swapped for rule in tease("buy", corpus)}
    assert rules["sell X to Y", "X buy Y"] and rules["X buy Y", "sell X to Y"]
    assert not rules["X responsible/a for Y", "X buy Y"]


@pytest.mark.parametrize(("pivot", "direction"), [("write", "to pivot"), ("pen", "from pivot")])
def test_the_template_whose_fillers_are_included_is_the_premise(corpus, pivot, direction):
    (finding,) = templates(pivot, corpus)[1].values()
    assert finding.direction == direction
    assert [rule[:2] for rule in tease(pivot, corpus)] == [("X pen Y", "X write Y")]


def test_with_few_fillers_both_directions_are_stored(corpus):
    pair = ("X arrest Y", "X take Y into custody")
    assert {rule[:2] for rule in tease("arrest", corpus)} == {pair, pair[::-1]}


@pytest.mark.parametrize(
    "thresholds",
    [
        {"max_phrase_frequency": 1},
        {"min_set_frequency": 3},
        {"min_set_frequency": 1, "max_set_frequency": 1},
        {"min_set_probability": 0.6},
        {"max_set_probability": 0.4},
    ],
)
def test_each_filter_drops_anchor_sets(corpus, thresholds):
    assert "X=guard, Y=intruder" in anchor_sets("X arrest Y", corpus)
    assert not anchor_sets("X arrest Y", corpus, **thresholds)


def test_a_context_anchor_makes_a_loose_set_specific(corpus):
    assert anchor_sets("X destroy Y", corpus) == {"X=storm, Y=bridge"}
    strict = anchor_sets("X destroy Y", corpus, min_set_probability=0.2)
    assert strict == {"X=storm, Y=bridge, with valley"}


def test_associated_phrases_extend_the_sample(tmp_path):
    source = tmp_path / "texts.txt"
    frames = ("The {} prevented the {} in the hospital.", "The {} stopped the {}.")
    source.write_text("\n\n".join(frame.format(*pair) for frame in frames for pair in CURES))
    corpus = parse(source, tmp_path / "corpus", jobs=1)
    assert len(anchor_sets("X prevent Y", corpus, sample_size=3, associated_phrases=0)) == 3
    assert len(anchor_sets("X prevent Y", corpus, sample_size=3)) == len(CURES)


def test_the_defaults_grow_with_the_corpus_and_a_given_threshold_stays():
    small, large = Thresholds().scaled(100), Thresholds(max_set_frequency=70).scaled(10**8)
    assert large.max_phrase_frequency > small.max_phrase_frequency
    assert large.min_set_frequency > small.min_set_frequency
    assert large.max_set_frequency == 70


@pytest.mark.parametrize(
    "thresholds",
    [
        {"anchor_sets": 0},
        {"max_words": 50},
        {"min_plausibility": float("nan")},
        {"min_set_probability": 0.9},
    ],
)
def test_an_impossible_threshold_is_named(corpus, thresholds):
    with pytest.raises(KbError, match=next(iter(thresholds)).replace("_", "-")):
        tease("prevent", corpus, **thresholds)


def test_a_pivot_with_too_little_evidence_does_not_stop_the_others(corpus, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("loaders"), "handlers", [])
    base = tease(["juggle", "destroy", "prevent"], corpus=corpus, name="cures", jobs=1)
    assert base == tease("prevent", corpus, "cures")
    assert '"juggle": no sentence' in caplog.text
    assert '"X destroy Y" gave no rule (matches: 2, anchor sets: 1' in caplog.text


def test_a_lexicon_on_two_cores_gives_the_same_rules(corpus, tmp_path):
    lexicon = tmp_path / "verbs.txt"
    lexicon.write_bytes("\ufeff# Verbs\r\nPrevent \r\n\r\ntake into custody\r\nprevent".encode())
    expected = tease(["prevent", "take into custody"], corpus, jobs=1)
    assert tease(str(lexicon), corpus, jobs=2) == expected


def test_a_pivot_that_cannot_be_read_is_named_with_its_line(corpus, tmp_path):
    lexicon = tmp_path / "verbs.txt"
    lexicon.write_text("prevent\nof\n")
    with pytest.raises(TemplateError, match=r'verbs\.txt, line 2: .*"of"'):
        tease(lexicon, corpus)
    with pytest.raises(InputError, match="no pivots"):
        tease([], corpus)


def test_acquired_rules_find_what_the_seed_misses_with_default_settings(corpus, db, tmp_path):
    text = tmp_path / "new.txt"
    text.write_text("The gate reduced the risk of accidents.")
    run_kb("tease", "prevent", "--corpus", corpus, "--name", "cures", "--db", db)
    extract = ("extract", "--seed", "X prevent Y", "--db", db, text)
    assert not kb_rows(*extract, "--depth", 0)
    (event,) = kb_rows(*extract)
    assert [each["text"] for each in event["arguments"]] == ["The gate", "accidents"]


def test_every_explaining_sentence_matches_its_template(corpus, ladybug_db):
    options = ("--corpus", corpus, "--name", "all", "--db", ladybug_db, "--jobs", 1)
    rows = kb_rows("tease", "prevent", "arrest", "buy", "--explain", *options)
    assert {"X=dam, Y=flood", "X=norvik, Y=telda"} <= {row["anchors"] for row in rows}
    search = CorpusSearch(corpus)
    hits = {hit.text: hit for hit in search.fetch([[]], len(SENTENCES))[0]}
    assert sorted(hits) == sorted(SENTENCES)
    for row in rows:
        ((hit, x, y),) = instances(read_template(row["template"]), [hits[row["sentence"]]])
        assert row["anchors"] == f"X={hit.graph.lemmas[x]}, Y={hit.graph.lemmas[y]}"


def test_a_base_is_replaced_only_on_request_and_never_by_nothing(corpus, ladybug_db):
    options = ("--corpus", corpus, "--name", "mine", "--db", ladybug_db)
    run_kb("tease", "arrest", *options)
    assert "--replace" in run_kb("tease", "prevent", *options, fails=True).stderr
    assert "not stored" in run_kb("tease", "juggle", *options, "--replace", fails=True).stderr
    assert [row["rules"] for row in kb_rows("info", "--db", ladybug_db)] == [2]
    run_kb("tease", "prevent", *options, "--replace")
    assert [row["rules"] for row in kb_rows("info", "--db", ladybug_db)] != [2]


def test_unparsed_text_is_refused_with_the_remedy(tmp_path, ladybug_db):
    options = ("--corpus", tmp_path, "--name", "none", "--db", ladybug_db)
    assert "kb parse" in run_kb("tease", "prevent", *options, fails=True).stderr
