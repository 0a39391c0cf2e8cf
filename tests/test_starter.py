"""What a new user gets: default settings and the shipped base."""

import json
from pathlib import Path

import pytest

import kb
from kb.starter import STARTER_FILE, read_starter

CASES = Path(__file__).parent / "constructions.jsonl"


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    with kb.connect(tmp_path_factory.mktemp("starter") / "rules.db") as knowledge:
        knowledge.add(read_starter())
        yield knowledge


def described(event):
    arguments = {}
    for argument in event.arguments:
        arguments.setdefault(argument.role, []).append(argument.text)
    return {"arguments": arguments, "negated": event.negated, "uncertain": event.uncertain}


def test_nine_in_ten_constructions_are_exactly_right(starter):
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    extractors = {seed: starter.extractor(seed) for seed in {case["seed"] for case in cases}}
    wrong = [
        case["id"]
        for case in cases
        if list(map(described, extractors[case["seed"]].extract(case["text"]))) != case["events"]
    ]
    assert len(wrong) <= len(cases) // 10, wrong


@pytest.mark.parametrize(
    "text",
    [
        "Police detained Omar Velt on Friday.",
        "Police apprehended Omar Velt after a chase.",
        "Police took Omar Velt into custody.",
        "Omar Velt was nabbed by Police.",
    ],
)
def test_everyday_paraphrases_give_both_arguments(starter, text):
    (event,) = starter.extractor("{police} arrest {suspect}").extract(text)
    assert described(event)["arguments"] == {"police": ["Police"], "suspect": ["Omar Velt"]}


def test_context_lowers_a_match_that_does_not_fit(starter):
    def confidence(text, **settings):
        events = starter.extractor("X attack Y", **settings).extract(text)
        return max((event.confidence for event in events), default=0)

    fitting, odd = "Rebels bombed the town.", "The joke bombed."
    assert confidence(odd) < min(confidence(fitting), confidence(odd, plain=True))
    assert (
        confidence("It was a terror attack.")
        < 0.5
        < confidence("It was a terror attack.", plain=True)
    )
    assert confidence("The joke attacked.") == 1


def test_the_base_is_small_and_its_keys_read_back():
    assert STARTER_FILE.stat().st_size <= 8_000_000
    keys = read_starter().templates[::50]
    assert [kb.read_template(key).key for key in keys] == keys


def test_context_leaves_the_seeds_own_noun_alone(starter):
    (event,) = starter.extractor("X merge with Y").extract("Telda's merger with Brask closed.")
    assert described(event)["arguments"] == {"X": ["Telda"], "Y": ["Brask"]}


@pytest.mark.parametrize(
    "text",
    [
        "Norvik welcomed the acquisition of Telda.",
        "Norvik said Telda was acquired.",
        "After Telda was acquired, Norvik closed two plants.",
    ],
)
def test_a_bystander_is_not_borrowed(starter, text):
    (event,) = starter.extractor("X acquire Y").extract(text)
    assert described(event)["arguments"] == {"Y": ["Telda"]}
