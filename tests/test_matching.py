"""Constructions and parser mistakes of real text, and the arguments that come out of them."""

import pytest
from test_canonical import graph_of, matches

from kb.canonical import canonical_graph
from kb.extraction.phrases import phrase
from kb.text.texts import parse_texts

# Each parse is one that the model gives for such a sentence, mistakes included.
PARSES = {
    "unknown word before a hyphen": (
        "velorin/RB/advmod/2 -/HYPH/punct/2 induced/VBN/amod/3 rash/NN/ROOT/3",
        "X induce Y",
        {("velorin", "rash")},
    ),
    "unknown word in a list": (
        "Heat/NN/nsubj/3 or/CC/cc/0 velorin/JJ/conj/0 causes/VBZ/ROOT/3 rash/NN/dobj/3",
        "X cause Y",
        {("Heat", "rash"), ("velorin", "rash")},
    ),
    "dropped hyphen": (
        "Ada/NNP/nsubj/1 developed/VBD/ROOT/1 velorin/NN/dobj/1 induced/VBD/advcl/1 rash/NN/dobj/3",
        "X induce Y",
        {("velorin", "rash")},
    ),
    "following": (
        "We/PRP/nsubj/1 saw/VBD/ROOT/1 rashes/NNS/dobj/1 following/VBG/prep/1 velorin/NN/pobj/3",
        "X follow Y",
        {("rashes", "velorin")},
    ),
    "category": (
        "Velorin/NNP/nsubj/1 is/VBZ/ROOT/1 medicine/NN/attr/1 that/WDT/nsubj/4 "
        "causes/VBZ/relcl/2 rash/NN/dobj/4",
        "X cause Y",
        {("Velorin", "rash"), ("medicine", "rash")},
    ),
    "name with and": (
        "Brask/NNP/nsubj/3 and/CC/cc/0 Co/NNP/conj/0 bought/VBD/ROOT/3 Telda/NNP/dobj/3",
        "X buy Y",
        {("Co", "Telda")},
    ),
    "two companies": (
        "Brask/NNP/nsubj/4 and/CC/cc/0 Norvik/NNP/compound/3 Corp/NNP/conj/0 bought/VBD/ROOT/4 "
        "Telda/NNP/dobj/4",
        "X buy Y",
        {("Brask", "Telda"), ("Corp", "Telda")},
    ),
    "name after its description": (
        "Ada/NNP/nsubj/1 bought/VBD/ROOT/1 half/NN/dobj/1 of/IN/prep/2 subsidiary/NN/pobj/3 "
        "Telda/NNP/appos/2",
        "X buy Y",
        {("Ada", "subsidiary"), ("Ada", "Telda")},
    ),
    "measured stake": (
        "Norvik/NNP/nsubj/1 took/VBD/ROOT/1 stakes/NNS/dobj/1 of/IN/prep/2 ten/CD/nummod/5 "
        "pct/NN/pobj/3 in/IN/prep/5 Telda/NNP/pobj/6",
        "X take stake in Y",
        {("Norvik", "Telda")},
    ),
    "offer from": (
        "offer/NN/ROOT/0 from/IN/prep/0 Norvik/NNP/pobj/1 to/TO/aux/4 buy/VB/acl/0 "
        "Telda/NNP/dobj/4",
        "X buy Y",
        {("Norvik", "Telda")},
    ),
    "means": (
        "Norvik/NNP/nsubj/1 released/VBD/ROOT/1 updates/NNS/dobj/1 to/TO/aux/4 fix/VB/acl/2 "
        "bugs/NNS/dobj/4",
        "X fix Y",
        {("Norvik", "bugs")},
    ),
    "sum paid": (
        "Norvik/NNP/nsubj/1 paid/VBD/ROOT/1 dollars/NNS/dobj/1 to/TO/aux/4 buy/VB/advcl/1 "
        "Telda/NNP/dobj/4",
        "X buy Y",
        {("Norvik", "Telda")},
    ),
    "participle after an object": (
        "Norvik/NNP/nsubj/1 sent/VBD/ROOT/1 letters/NNS/dobj/1 offering/VBG/advcl/1 cash/NN/dobj/3",
        "X offer Y",
        {("Norvik", "cash")},
    ),
    "include": (
        "Stolen/VBN/amod/1 files/NNS/nsubj/2 included/VBD/ROOT/2 passwords/NNS/dobj/2",
        "steal X",
        {("files",), ("passwords",)},
    ),
    "version": (
        "Patch/VB/ROOT/0 versions/NNS/dobj/0 of/IN/prep/1 Telda/NNP/pobj/2",
        "patch X",
        {("Telda",)},
    ),
    "abbreviation": (
        "Heat/NN/nsubj/1 causes/VBZ/ROOT/1 failure/NN/dobj/1 (/-LRB-/punct/2 ARF/NNP/appos/2 "
        ")/-RRB-/punct/2",
        "X cause Y",
        {("Heat", "failure")},
    ),
}


@pytest.mark.parametrize(("parse", "template", "fillers"), PARSES.values(), ids=PARSES)
def test_a_construction_gives_its_arguments(parse, template, fillers):
    assert matches(template, graph_of(parse)) == fillers


def test_a_name_that_is_the_whole_sentence_stays_a_tree():
    assert phrase(graph_of("Brask/NNP/ROOT/0 and/CC/cc/0 Co/NNP/conj/0"), 2) == (0, 2)


def test_a_conjunction_is_no_part_of_a_subject():
    graph = graph_of(
        "We/PRP/nsubj/1 think/VBP/ROOT/1 that/DT/det/4 heavy/JJ/amod/4 use/NN/nsubj/5 "
        "hurts/VBZ/ccomp/1"
    )
    assert phrase(graph, 4) == (3, 4)


def test_a_dateline_is_no_part_of_a_name():
    (document,) = parse_texts(["NEW YORK - Norvik Industries Inc bought Telda."])
    graph = canonical_graph(document.sentences[0])
    assert phrase(graph, 5) == (3, 5)


ACQUIRE = "{a} acquire {b}"
TEXTS = {
    "sale": (
        "sell {a} to {b}",
        "Brask completed the sale of Telda to Norvik.",
        ["Telda", "Norvik"],
    ),
    "between": (
        "{a} be associated with {b}",
        "We found an association between smoking and asthma.",
        ["smoking", "asthma"],
    ),
    "another's offer": ("{a} offer", "The board considered Norvik's offer.", ["Norvik"]),
    "one company": (
        ACQUIRE,
        "Dunmere Distillers and Varn Chemical Corp said it acquired Telda.",
        ["Dunmere Distillers and Varn Chemical Corp", "Telda"],
    ),
    "they": (
        ACQUIRE,
        "Norvik Inc and Brask Corp said they acquired Telda.",
        ["Norvik Inc and Brask Corp", "Telda"],
    ),
    "description": (ACQUIRE, "The group said it acquired Telda.", ["The group", "Telda"]),
    "the other company": (
        ACQUIRE,
        "Norvik Inc said it wrote to Telda Corp, offering to acquire the company.",
        ["Norvik Inc", "Telda Corp"],
    ),
    "not the speaker": (
        ACQUIRE,
        "Norvik acquired half of the company, Darrow said.",
        ["Norvik", "half of the company"],
    ),
}


@pytest.mark.parametrize(("seed", "text", "shown"), TEXTS.values(), ids=TEXTS)
def test_both_parties_are_named(embedded, seed, text, shown):
    (event,) = embedded.extractor(seed).extract(text)
    assert [each.resolved or each.text for each in event.arguments] == shown


def test_a_listed_word_takes_the_role_with_the_list(embedded):
    seeds = ["{effect} be associated with {drug:drug}", "{drug:drug} be associated with {effect}"]
    extractor = embedded.extractor({"Harm": seeds}, types={"drug": ["velorin"]})
    (event,) = extractor.extract("Two years of velorin therapy were associated with acne.")
    assert [(each.role, each.text) for each in event.arguments] == [
        ("drug", "Two years of velorin therapy"),
        ("effect", "acne"),
    ]


def test_a_denied_noun_denies_its_participle(embedded):
    (event,) = embedded.extractor("{a} cause {b}").extract("There were no deaths caused by smoke.")
    assert (event.negated, event.cue) == (True, "no")
