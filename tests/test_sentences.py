"""Whole sentences, from text to arguments and flags, with no rules but the seed."""

import pytest

CASES = {
    "an active verb with a preposition is no headline": (
        "X invest in Y",
        "According to company filings, Halbrook Trust invested in the mine in 2017.",
        {"X": ["Halbrook Trust"], "Y": ["the mine"]},
    ),
    "fronted participle": (
        "X found/v Y",
        "Founded in 1871 by a Quaker grocer, the company still makes biscuits.",
        {"X": ["a Quaker grocer"], "Y": ["the company"]},
    ),
    "relative clause through a verb of saying": (
        "X found/v Y",
        "The woman who colleagues say founded the movement rarely gives interviews.",
        {"X": ["The woman"], "Y": ["the movement"]},
    ),
    "both of whom": (
        "X die",
        "The ward admitted two infants, both of whom later died.",
        {"X": ["two infants"]},
    ),
    "among those": (
        "X detain Y",
        "Among those detained was a prominent human rights lawyer.",
        {"Y": ["a prominent human rights lawyer"]},
    ),
    "pseudo-cleft": (
        "X destroy Y",
        "What the fire destroyed was the east wing.",
        {"X": ["the fire"], "Y": ["the east wing"]},
    ),
    "absolute": (
        "X detain Y",
        "With its leader detained, the party has struggled to campaign.",
        {"Y": ["its leader"]},
    ),
    "passive with a preposition": (
        "X invest in Y",
        "Rural broadband has not been invested in for years.",
        {"Y": ["Rural broadband"]},
    ),
    "hard to": (
        "X repair Y",
        "The turbine will be difficult for local mechanics to repair.",
        {"X": ["local mechanics"], "Y": ["The turbine"]},
    ),
    "perception": (
        "X collide with Y",
        "A camera filmed the lorry colliding with a bus shelter.",
        {"X": ["the lorry"], "Y": ["a bus shelter"]},
    ),
    "the subject's own offer": (
        "X invest in Y",
        "Lathom Partners withdrew its offer to invest in the club.",
        {"X": ["Lathom Partners"], "Y": ["the club"]},
    ),
    "dateline": (
        "X launch Y",
        "OSLO — Fjellmark Telecom launched a satellite phone service on Wednesday.",
        {"X": ["Fjellmark Telecom"], "Y": ["a satellite phone service"]},
    ),
    "ampersand": (
        "X open Y",
        "Fallon & Reeve opened a Dublin office last month.",
        {"X": ["Fallon & Reeve"], "Y": ["a Dublin office"]},
    ),
    "new title": (
        "X appoint Y",
        "Tessaly Group appointed Ravi Dunmore chief executive.",
        {"X": ["Tessaly Group"], "Y": ["Ravi Dunmore"]},
    ),
    "agent hung on a noun's object": (
        "X inhibit Y",
        "Inhibition of the enzyme by corvastatin was rapid and reversible.",
        {"X": ["corvastatin"], "Y": ["the enzyme"]},
    ),
    "a deadline is no agent": (
        "X kill Y",
        "By the end of 1972, 496 had been killed.",
        {"Y": ["496"]},
    ),
    "title": (
        "X be founder of Y",
        "Greywater Games founder Kit Sallow declined to comment.",
        {"X": ["Kit Sallow"], "Y": ["Greywater Games"]},
    ),
    "apposition": (
        "X be chairman of Y",
        "Kit Sallow, the chairman of Greywater, declined to comment.",
        {"X": ["Kit Sallow"], "Y": ["Greywater"]},
    ),
    "possessive description": (
        "X be chairman of Y",
        "Kit Sallow is Greywater's chairman.",
        {"X": ["Kit Sallow"], "Y": ["Greywater"]},
    ),
    "due to": (
        "X be due to Y",
        "Toxic psychosis due to chloroquine is rare.",
        {"X": ["Toxic psychosis"], "Y": ["chloroquine"]},
    ),
}


@pytest.fixture
def events(embedded):
    embedded.accept("X rent Y", "X lease Y")
    return lambda seed, text, **options: list(embedded.extractor(seed, **options).extract(text))


@pytest.mark.parametrize(("seed", "text", "expected"), CASES.values(), ids=CASES)
def test_a_sentence_gives_its_arguments(events, seed, text, expected):
    (event,) = events(seed, text)
    found = {}
    for argument in event.arguments:
        found.setdefault(argument.role, []).append(argument.text)
    assert found == expected


def test_a_description_needs_something_described_and_is_not_plain(events):
    assert events("X be chairman of Y", "The chairman of Greywater resigned.") == []
    assert events("X be founder of Y", CASES["title"][1], plain=True) == []


@pytest.mark.parametrize(
    ("seed", "text", "negated", "uncertain"),
    [
        ("X release Y", "The hostages were not released until the spring.", False, False),
        ("X release Y", "The hostages will not be released until the spring.", True, False),
        ("X inhibit Y", "Calverine has been shown to inhibit tumour growth.", False, False),
        ("X win Y", "Yara Solheim became the first woman to win the award.", False, False),
        ("X attack Y", "There could be another attack on the pipeline.", False, True),
        ("X drown", "The swimmer nearly drowned.", True, False),
        ("X double", "The company's profits nearly doubled.", False, False),
        ("X destroy Y", "It had two churches, neither of which was destroyed.", True, False),
        ("X be chairman of Y", "Kit Sallow is not Greywater's chairman.", True, False),
    ],
)
def test_flags(events, seed, text, negated, uncertain):
    (event,) = events(seed, text)
    assert (event.negated, event.uncertain) == (negated, uncertain)
