"""Each published format gives the right rules, and any damage gives only the product's errors."""

import gzip
import random
from contextlib import suppress

import pytest
from format_samples import FILES, WORDNET, framenet_files, write_folder

from kb.errors import InputError, KbError
from kb.predicates import read_predicate
from kb.templates import read_rule, read_template
from loaders import read_rules


@pytest.fixture
def sample(tmp_path):
    write_folder(tmp_path, FILES)
    return lambda start: read_rules(next(tmp_path.glob(f"{start}*")))


def confidence(base, premise, hypothesis):
    wanted = read_rule(premise, hypothesis)
    return next((rule.confidence for rule in base if rule[:3] == wanted), 0)


def holds_exactly(base, *rules):
    return {rule[:3] for rule in base} == {read_rule(*rule.split(" -> ")) for rule in rules}


@pytest.mark.parametrize(
    ("words", "lemmatised", "text", "negated"),
    [
        ("had been succeeded by", False, "Y succeed X", False),
        ("isn't found in", False, "find X in Y", True),
        ("can never cure", False, "X cure Y", True),
        ("has no effect on", False, "X have effect on Y", True),
        ("is A source of", False, "X be source of Y", False),
        ("be name after", True, "name X after Y", False),
        ("may be cause by", True, "Y cause X", False),
        ("be set up by", True, "Y set up X", False),
        ("be part of", True, "X be part of Y", False),
        ("be lighter than", True, "X is lighter than Y", False),
        ("be work with", True, "X work with Y", False),
        ("have tell", True, "X tell Y", False),
        ("to stop", True, "X stop Y", False),
    ],
)
def test_free_text_predicates(words, lemmatised, text, negated):
    assert read_predicate(words, lemmatised) == (read_template(text), negated)


def test_reverb_keeps_argument_order_and_accounts_for_every_line(sample):
    base = sample("reverb")
    assert holds_exactly(
        base,
        "X buy Y -> X acquire Y",
        "X buy from Y -> Y sell to X",
        "X buy Y -> X own Y",
        "X sell Y -> X dispose of Y",
    )
    assert base.name == "reverb"
    assert (base.parameters["read"], base.parameters["merged"]) == (9, 1)
    assert list(base.parameters["skipped"].values()) == [1, 1, 1, 1]


def test_reverb_trusts_a_lone_rule_more_than_one_of_a_crowd(tmp_path):
    verbs = "make take give keep hold show leave bring find lose move play".split()
    lines = ["buy\tacquire", *(f"{one}\t{other}" for one in verbs for other in verbs)]
    base = read_rules(write_folder(tmp_path, {"g": "\n".join(lines)}) / "g", format="reverb")
    assert (
        confidence(base, "X buy Y", "X acquire Y") > 0.5 > confidence(base, "X make Y", "X lose Y")
    )


def test_reverb_local_scores_are_cut_at_zero(tmp_path):
    lines = "buy\tacquire\t3.5\nrent\tacquire\t0.1\nsell\tacquire\t-0.2\n"
    base = read_rules(write_folder(tmp_path, {"reverb_local.txt": lines}) / "reverb_local.txt")
    assert [(rule.score, rule.confidence > 0.5) for rule in base] == [(3.5, True), (0.1, False)]


def test_typed_rules_align_by_type_or_arrow(sample):
    base = sample("Resource")
    assert holds_exactly(
        base,
        "X contain Y -> Y is found in X",
        "X beat Y -> Y lose to X",
        "X beat Y -> X defeat Y",
        "X cause Y -> X lead to Y",
        "X is based in Y -> X is present in Y",
        "X visit Y -> X host Y",
        "X visit Y -> Y host X",
    )
    types = {rule.premise: rule.types for rule in base}
    assert types["X contain Y"] == "drug#metal|food#metal|fruit#metal"
    assert types["X cause Y"] == "germ#disease"
    assert (
        confidence(base, "X contain Y", "Y is found in X")
        > confidence(base, "X beat Y", "X defeat Y")
        > confidence(base, "X visit Y", "X host Y")
    )


def test_verbocean_directions_and_opposites(sample):
    base = sample("verbocean")
    pairs = ["slay hurt", "divorce marry", "mend repair", "repair mend"]
    shapes = ["X {} Y -> X {} Y", "X {} -> X {}", "{} X -> {} X"]
    assert holds_exactly(base, *(s.format(*pair.split()) for pair in pairs for s in shapes))
    assert confidence(base, "slay X", "hurt X") > 0.5 > confidence(base, "divorce X", "marry X")


def test_catvar_links_a_verb_with_its_event_and_agent(sample):
    base = sample("catvar")
    assert confidence(base, "X's destruction of Y", "X destroy Y") > 0.5
    assert confidence(base, "destroy X", "the destruction of X") > 0.5
    assert confidence(base, "X is the destroyer of Y", "X destroy Y") > 0.5
    assert not confidence(base, "X's destruction of Y", "Y destroy X")


def test_nomlex_puts_arguments_where_the_entry_says(sample):
    base = sample("NOMLEX")
    for nominal in ["X's invasion of Y", "X's invasion upon Y", "the invasion of Y by X"]:
        assert confidence(base, nominal, "X invade Y") == 0.9
    assert confidence(base, "X is the founder of Y", "X founded Y")
    assert confidence(base, "the handover of X", "hand over X")
    assert not confidence(base, "the handover by X", "X hand over")
    assert not confidence(base, "X's invasion", "invade X")
    assert base.parameters["skipped"] == {}


def test_ppdb_relations_and_slots(sample):
    base = sample("ppdb")
    assert holds_exactly(
        base,
        "X murder Y -> X kill Y",
        "X murder -> X kill",
        "murder X -> kill X",
        "X poison Y -> X harm Y",
        "poison X -> harm X",
        "X own Y -> Y belong to X",
        "X belong to Y -> Y own X",
    )
    assert confidence(base, "murder X", "kill X") == pytest.approx(0.72)


def test_entgraph_reads_one_measure_of_each_block(sample, tmp_path):
    base = sample("person")
    assert holds_exactly(
        base,
        "X wield Y -> X fight with Y",
        "X wield Y -> X hold Y",
        "X is the owner of Y -> Y is registered to X",
    )
    assert confidence(base, "X wield Y", "X fight with Y") == 0.65
    assert read_rules(tmp_path) == base


def test_wordnet_follows_pointers_frames_and_sense_counts(tmp_path):
    base = read_rules(write_folder(tmp_path, WORDNET))
    for premise, hypothesis in [
        ("X patch up Y", "X mend Y"),
        ("mend X", "improve X"),
        ("fell/v X", "X fall"),
        ("X snore", "X sleep"),
        ("the improvement of X", "improve X"),
    ]:
        assert confidence(base, premise, hypothesis) > 0.5
    for premise, hypothesis in [
        ("improve X", "mend X"),
        ("snore X", "sleep X"),
        ("worsen X", "improve X"),
        ("X mend", "X heal"),
    ]:
        assert not confidence(base, premise, hypothesis)


def test_framenet_joins_templates_that_fill_the_same_elements(tmp_path):
    base = read_rules(write_folder(tmp_path, framenet_files()))
    assert confidence(base, "bomb X", "attack X") > 0.5 > confidence(base, "attack X", "bomb X")
    assert confidence(base, "the death of X", "X die") > 0.5
    assert confidence(base, "X buy from Y", "Y sell to X")
    assert not confidence(base, "X bomb", "attack X")


@pytest.mark.parametrize(("files", "damaged"), [(WORDNET, "data.verb"), (None, "lu/lu0.xml")])
def test_a_damaged_folder_is_named(tmp_path, files, damaged):
    files = files or framenet_files()
    write_folder(tmp_path, {**files, damaged: files[damaged][:60]})
    with pytest.raises(InputError, match=tmp_path.name):
        read_rules(tmp_path)


@pytest.mark.parametrize("name", FILES)
def test_a_file_saved_on_windows_and_gzipped_reads_the_same(tmp_path, name):
    saved = tmp_path / f"{name}.gz"
    saved.write_bytes(gzip.compress(FILES[name].replace("\n", "\r\n\r\n").encode("utf-8-sig")))
    assert read_rules(saved) == read_rules(write_folder(tmp_path, FILES) / name)


def test_a_file_in_another_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="--from"):
        read_rules(write_folder(tmp_path, FILES) / "catvar21.signed", format="ppdb")


SPLINTERS = [
    *'()"#_%:;,.<>[]{}/\\\t\n\r\0 é😀X',
    *["::", " ||| ", "@R@", "nan", "1e999", "-", "not ", "[NP,2]", "predicate:", "sims", "()"],
    *[":VERB", ":PVAL", ":VERB-SUBC", "null", "[]", "\\ud800", " be ", " by", "x" * 600],
]
TABLES = {
    "t.csv": 'premise,hypothesis,score\nX buy Y,"X owns Y",0.9\n{a} die,{a:person} perish,\n',
    "t.jsonl": '{"premise": "X buy from Y", "hypothesis": "Y sell to X", "score": 0.5}\n' * 2,
}


@pytest.mark.parametrize("name", [*FILES, *TABLES, "data.verb", "index.verb", "cntlist.rev"])
def test_only_the_products_errors_come_out_of_a_damaged_file(tmp_path, name):
    chance, loaded = random.Random(name), 0
    original = (FILES | TABLES | WORDNET)[name]
    source = write_folder(tmp_path, WORDNET) if name in WORDNET else tmp_path / name
    for _ in range(150):
        text = original
        for _ in range(chance.randint(1, 5)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(["", *SPLINTERS]) + text[at + chance.randint(0, 9) :]
        write_folder(tmp_path, {name: text})
        with suppress(KbError):
            base = read_rules(source)
            assert all(read_template(key).key == key for key in base.templates)
            loaded += 1
    assert loaded
