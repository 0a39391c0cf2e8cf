import csv
import io
import json
import pickle

import pytest
from click.testing import CliRunner
from kb_cli.main import commands

import kb
from kb.errors import InputError
from kb.templates import read_rule

RULES = [
    ("X buy Y", "X acquire Y", 0.9),
    ("X snap up Y", "X buy Y", 0.9),
    ("X sell to Y", "Y buy from X", 1),
    ("take X into custody", "arrest X", 0.8),
    ("X take into custody", "X arrest", 0.8),
    ("find X", "discover X", 0.9),
    ("X be bug", "X be flaw", 0.9),
]
ACQUIRE = "{buyer} acquire {company}"


@pytest.fixture
def rules(embedded):
    given = (kb.Rule(*read_rule(p, h), score, score) for p, h, score in RULES)
    embedded.add(kb.RuleBase.from_rules("mine", "table", given))
    return embedded


@pytest.fixture
def extract(rules):
    return lambda seed, text, **options: list(rules.extractor(seed, **options).extract([text]))


@pytest.fixture
def run(rules, ladybug_db):
    def invoke(text, *arguments):
        return CliRunner().invoke(commands, ["extract", *arguments, "--db", ladybug_db, "-"], text)

    return invoke


def roles(events):
    return [[(each.role, each.text) for each in event.arguments] for event in events]


def test_an_event_has_its_offsets_and_its_chain(run):
    result = run("Norvik snapped up Telda.", "--seed", ACQUIRE, "--format", "jsonl")
    event = json.loads(result.stdout)
    assert event["trigger"] == {"text": "snapped", "start": 7, "end": 14}
    assert (event["confidence"], event["negated"], event["cue"]) == (0.81, False, None)
    assert event["arguments"][1] == {
        "role": "company",
        "text": "Telda",
        "start": 18,
        "end": 23,
        "head": 18,
        "confidence": 0.81,
        "chain": ["X snap_up Y", "X buy Y", "X acquire Y"],
    }


def test_offsets_count_the_text_as_given(extract):
    text = "🎉 Good news.\r\n\r\nCafe\u0301 Holdings   bought dozens\r\nof bakeries."
    (event,) = extract(ACQUIRE, text)
    assert [text[a.start : a.end] for a in event.arguments] == [
        "Cafe\u0301 Holdings",
        "dozens\r\nof bakeries",
    ]
    assert text[event.arguments[1].head :] == "bakeries."


def test_swapped_rules_keep_the_roles(extract):
    events = extract("{buyer} buy from {seller}", "The farmer sold to a supermarket.")
    assert roles(events) == [[("seller", "The farmer"), ("buyer", "a supermarket")]]


def test_unary_matches_join_at_their_words_and_not_at_a_filler(extract):
    events = extract("X arrest Y", "Officers took a man into custody and later arrested his son.")
    assert [event.trigger.text for event in events] == ["took", "arrested"]
    assert roles(events)[0] == [("X", "Officers"), ("Y", "a man")]


def test_an_argument_may_be_missing_unless_complete(extract):
    assert roles(extract(ACQUIRE, "The firm was bought in May.")) == [[("company", "The firm")]]
    assert extract(ACQUIRE, "The firm was bought in May.", complete=True) == []
    assert extract(ACQUIRE, "The firm was bought in May.", plain=True) == []


@pytest.mark.parametrize(
    ("text", "negated", "uncertain", "cue"),
    [
        ("The bank agreed to buy the firm.", False, True, "agreed to"),
        ("The bank denied buying the firm.", True, False, "denied"),
        ("The bank did not manage to buy the firm.", True, False, "not"),
        ("The bank may not buy the firm.", True, False, "not"),
        ("The bank said that it had bought the firm.", False, False, None),
    ],
)
def test_flags_come_with_their_cue(extract, text, negated, uncertain, cue):
    (event,) = extract(ACQUIRE, text)
    assert (event.negated, event.uncertain, event.cue) == (negated, uncertain, cue)


@pytest.mark.parametrize(
    ("text", "antecedents"),
    [
        ("Acme Corp said it bought a mill.", ["Acme Corp", None]),
        ("Acme Corp grew fast.\n\nThe company bought a mill.", ["Acme Corp", None]),
        ("Acme Corp bought it.", [None, None]),
        ("The analysts said it bought a mill.", [None, None]),
    ],
)
def test_antecedents_are_given_only_when_clear(extract, text, antecedents):
    (event,) = extract(ACQUIRE, text)
    assert [argument.resolved for argument in event.arguments] == antecedents


def test_a_type_filters_its_role_and_says_so(run):
    text = "Police arrested a man in March. Police arrested a woman in a market."
    result = run(text, "--seed", "arrest {who} in {where:place}", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [(row["who"], row["where"]) for row in rows] == [("a man", ""), ("a woman", "a market")]
    assert "{where:place} removed 1 match" in result.stderr


def test_an_entity_label_is_a_type(extract):
    events = extract("acquire {what:GPE}", "America acquired Alaska. America acquired a fleet.")
    assert roles(events) == [[("what", "Alaska")]]
    with pytest.raises(InputError, match="--type drug="):
        extract("{what:drug} induce Y", "")


def test_a_word_list_is_a_type(run, tmp_path):
    (tmp_path / "drugs.txt").write_bytes("\ufeffVelorin\r\n\r\nbeta blocker\r\n".encode())
    text = "Beta blockers induced fatigue. Exercise induced sweating. Velorin therapy induced acne."
    options = ["--type", f"drug={tmp_path / 'drugs.txt'}", "--complete", "--format", "csv"]
    result = run(text, "--seed", "{cause:drug} induce {effect}", *options)
    assert [row["effect"] for row in csv.DictReader(io.StringIO(result.stdout))] == [
        "fatigue",
        "acne",
    ]


def test_a_rule_carries_over_to_other_roles_unless_plain(extract):
    seed, text = f"{ACQUIRE} for {{price:money}}", "The bank bought the firm for $5 million."
    (event,) = extract(seed, text)
    assert [(a.role, a.borrowed) for a in event.arguments][1:] == [
        ("company", False),
        ("price", True),
    ]
    assert len(extract(seed, text, plain=True)[0].arguments) == 2


def test_no_price_is_borrowed_from_inside_another_argument(extract):
    events = extract(f"{ACQUIRE} for {{price:money}}", "The mill was bought by a pension fund.")
    assert roles(events) == [[("company", "The mill"), ("buyer", "a pension fund")]]


def test_a_bare_copula_is_no_event(extract):
    events = extract("X is due to Y", "The delay was due to fog. The road is long.")
    assert roles(events) == [[("X", "The delay"), ("Y", "fog")]]


def test_an_object_may_be_understood_from_the_sentence(extract):
    text = "The gang demanded a ransom, and the family paid."
    assert roles(extract("X pay ransom", text)) == [[("X", "the family")]]
    assert extract("X pay ransom", text, plain=True) == []


def test_a_place_is_borrowed_from_a_neighbouring_event(extract):
    events = extract("{who} die in {where:place}", "Two soldiers died in an attack in Kabul.")
    assert roles(events) == [[("who", "Two soldiers"), ("where", "Kabul")]]


def test_rules_for_words_compose_into_rules_for_a_phrase(rules, extract):
    assert roles(extract("X discover flaw", "A student found a bug.")) == [[("X", "A student")]]
    assert extract("X discover flaw", "A student found a wallet.") == []
    assert extract("X discover flaw", "A student found a bug.", plain=True) == []
    assert rules.check("X find bug", "X discover flaw").chain[1] == "X find flaw"
    rules.reject("X find bug", "X discover flaw")
    assert extract("X discover flaw", "A student found a bug.") == []


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        (("X buy Y", "X acquire Y"), "The bank snapped up the firm."),
        (("X buy Y", "X acquire Y"), "The firm was bought."),
        (("acquisition of X", "acquire X"), "The acquisition of the firm surprised us."),
        (("X's acquisition of Y", "X acquire Y"), "Acme's acquisition of the firm surprised us."),
    ],
)
def test_a_rejection_removes_the_extraction(rules, extract, rule, text):
    assert extract(ACQUIRE, text)
    rules.reject(*rule)
    assert extract(ACQUIRE, text) == []


def test_an_extractor_needs_no_database(rules):
    extractor = pickle.loads(pickle.dumps(rules.extractor({"Acquire": ACQUIRE})))
    rules.drop("mine")
    assert [event.event for event in extractor.extract("The bank bought a mill.")] == ["Acquire"]


def test_a_table_has_a_row_for_each_combination(run):
    result = run(
        "Acme Corp said it bought a mill and a farm.", "--seed", ACQUIRE, "--format", "csv"
    )
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [(row["buyer"], row["company"]) for row in rows] == [
        ("Acme Corp", "a mill"),
        ("Acme Corp", "a farm"),
    ]


def test_a_role_may_have_a_columns_name(run):
    result = run("The bank bought a mill.", "--seed", "{doc} buy {sentence}", "--format", "csv")
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert (row["sentence_"], row["sentence"]) == ("a mill", "The bank bought a mill.")


@pytest.mark.parametrize("output_format", ["table", "csv", "jsonl"])
def test_text_stays_text(run, output_format):
    text = "=SUM(A1) [red] said \x1b[2J the bank bought a mill."
    output = run(text, "--seed", ACQUIRE, "--format", output_format).stdout
    assert "[red]" in output and "\x1b" not in output
    assert ",=SUM" not in output


def test_it_says_when_nothing_matched_and_suggests_seeds(run):
    result = run("It rained.", "--seed", "X acqire Y")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Nothing matched" in result.stderr and "X acquire Y" in result.stderr


@pytest.mark.parametrize(
    ("seed", "text", "fillers"),
    [
        ("X pass Y", "The senate passed the bill on Monday.", ["The senate", "the bill"]),
        (
            "X obtain Y",
            "The memo was obtained by the Washington Times.",
            ["The memo", "the Washington Times"],
        ),
        ("X buy Y", "Norvik bought Telda but not Brask.", ["Norvik", "Telda"]),
        ("X acquire Y", "Norvik, not Brask, acquired Telda.", ["Norvik", "Telda"]),
        ("buy X {when:time}", "Norvik bought Telda two years ago.", ["Telda", "two years ago"]),
        ("arrest X in {where:place}", "Before his arrest, Velt lived in Oslo.", ["his"]),
        ("arrest X in {where:place}", "Velt was arrested at the end of 2003.", ["Velt"]),
        ("X pass", "The bill passed on Monday.", ["The bill"]),
        ("X buy Y", "It was the bank that bought the mill.", ["the bank", "the mill"]),
        ("X resign", "Neither Ada nor Brask resigned.", ["Ada", "Brask"]),
    ],
)
def test_small_words_do_not_mislead(extract, seed, text, fillers):
    assert [[text for _, text in event] for event in roles(extract(seed, text))] == [fillers]


def test_a_double_negation_is_a_doubt(extract):
    (event,) = extract(ACQUIRE, "The bank did not deny buying the firm.")
    assert (event.negated, event.uncertain) == (False, True)


def test_a_possessive_pronoun_does_not_repeat_its_subject(rules, extract):
    rules.accept("X's resignation", "X resign")
    events = extract("X resign", "The envoy tendered her resignation.")
    assert roles(events) == [[("X", "The envoy")]]


def test_a_rejection_covers_the_seeds_other_roles(rules, extract):
    carried = kb.Rule(*read_rule("X buy for Y", "X acquire for Y"))
    rules.add(kb.RuleBase.from_rules("prices", "table", [carried]))
    seed, text = f"{ACQUIRE} for {{price:money}}", "The bank bought the firm for $5 million."
    rules.reject("X buy Y", "X acquire Y")
    assert extract(seed, text) == []
    rules.accept("X buy for Y", "X acquire for Y")
    assert roles(extract(seed, text)) == [[("buyer", "The bank"), ("price", "$5 million")]]


def test_a_date_fills_no_role_through_a_rule_about_things(rules, extract):
    rules.accept("raid/n on X", "attack X")
    rules.accept("X's raid/n", "X attack")
    assert extract("X attack Y", "Monday's raid followed a raid on March 18.") == []
    assert roles(extract("X attack Y", "A raid on the depot failed.")) == [[("Y", "the depot")]]


def test_a_compound_that_names_a_kind_or_a_purpose_is_no_event(rules, extract):
    rules.accept("X hunt", "X chase")
    assert extract("X chase", "She sharpened a hunting knife.") == []
    assert extract("X acquire Y", "Land acquisition is slow.") == []
    assert roles(extract("X acquire Y", "The Telda acquisition is done.")) == [[("Y", "Telda")]]


def test_no_rule_gives_a_seeds_own_preposition_another_role(rules, extract):
    rules.accept("kill Y in X", "X kill Y")
    text = "Two were killed in a brawl."
    assert roles(extract("X kill Y", text)) == [[("Y", "Two"), ("X", "a brawl")]]
    assert roles(extract("X kill Y in {where:place}", text)) == [[("Y", "Two")]]


def test_no_price_is_borrowed_from_a_conjoined_verb(extract):
    text = "The bank bought the mill and sold its printing division for $90 million."
    events = extract(f"{ACQUIRE} for {{price:money}}", text)
    assert roles(events) == [[("buyer", "The bank"), ("company", "the mill")]]
