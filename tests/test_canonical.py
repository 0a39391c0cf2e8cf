"""The canonical graph, on parses written by hand so that the model plays no part."""

import json
from pathlib import Path

import pytest

from kb.canonical import canonical_graph
from kb.canonical.matching import find, needed_below
from kb.canonical.paths import binary_paths, path_template, unary_paths
from kb.lexicon import possible_lemmas
from kb.templates import read_template
from kb.text.sentence import Sentence
from kb.text.texts import parse_texts


def graph_of(parse):
    """Each token is word/TAG/dep/head."""
    words, tags, deps, heads = zip(*(token.split("/") for token in parse.split()), strict=True)
    places = list(range(len(words)))
    heads = [int(head) for head in heads]
    return canonical_graph(Sentence([*words], [*tags], [*deps], heads, places, places))


def templates_of(graph, paths, *fillers):
    found = (each for each in paths(graph) if [graph.words[t] for t in each.fillers] == [*fillers])
    return {path_template(each.path).key for each in found}


def matches(template, graph):
    found = find(read_template(template), graph)
    return {
        tuple(graph.words[each.fillers[name]] for name in sorted(each.fillers)) for each in found
    }


def test_the_papers_example():
    graph = graph_of(
        "The/DT/det/2 losing/VBG/amod/2 party/NN/nsubj/3 played/VBD/ROOT/3 it/PRP/dobj/3 "
        "safe/JJ/oprd/3"
    )
    assert templates_of(graph, unary_paths, "party") == {"X lose", "X play", "X play safe"}


@pytest.mark.parametrize("head", [1, 2])
def test_one_key_wherever_the_preposition_hangs(head):
    graph = graph_of(
        f"Ada/NNP/nsubj/1 found/VBD/ROOT/1 solutions/NNS/dobj/1 to/IN/prep/{head} bugs/NNS/pobj/3"
    )
    assert "find solution to X" in templates_of(graph, unary_paths, "bugs")
    assert matches("X find solution to Y", graph) == {("Ada", "bugs")}


def test_a_tree_matches_though_it_is_no_path():
    graph = graph_of(
        "Aspirin/NN/nsubj/1 cuts/VBZ/ROOT/1 stroke/NN/compound/3 risk/NN/dobj/1 in/IN/prep/1 "
        "men/NNS/pobj/4"
    )
    assert matches("X cut Y risk in Z", graph) == {("Aspirin", "stroke", "men")}
    assert templates_of(graph, binary_paths, "Aspirin", "stroke") == {"X cut Y risk"}


SHARED = {
    "passive": "Telda/NNP/nsubjpass/2 was/VBD/auxpass/2 bought/VBN/ROOT/2 by/IN/agent/2 "
    "Norvik/NNP/pobj/3",
    "relative clause": "Norvik/NNP/ROOT/0 which/WDT/nsubj/2 bought/VBD/relcl/0 Telda/NNP/dobj/2",
    "gap": "Telda/NNP/ROOT/0 Norvik/NNP/nsubj/2 bought/VBD/relcl/0",
    "reduced clause": "Telda/NNP/ROOT/0 bought/VBN/acl/0 by/IN/agent/1 Norvik/NNP/pobj/2",
    "control": "Norvik/NNP/nsubj/1 hopes/VBZ/ROOT/1 to/TO/aux/3 buy/VB/xcomp/1 Telda/NNP/dobj/3",
    "control by a noun": "Norvik/NNP/poss/2 's/POS/case/0 offer/NN/ROOT/2 to/TO/aux/4 "
    "buy/VB/acl/2 Telda/NNP/dobj/4",
    "conjoined verbs": "Norvik/NNP/nsubj/1 grew/VBD/ROOT/1 and/CC/cc/1 bought/VBD/conj/1 "
    "Telda/NNP/dobj/3",
    "transparent head": "Norvik/NNP/nsubj/1 bought/VBD/ROOT/1 half/NN/dobj/1 of/IN/prep/2 "
    "Telda/NNP/pobj/3",
    "stake": "Norvik/NNP/nsubj/1 bought/VBD/ROOT/1 stakes/NNS/dobj/1 in/IN/prep/1 Telda/NNP/pobj/3",
    "hyphen": "Norvik/NNP/npadvmod/2 -/HYPH/punct/2 bought/VBN/amod/3 Telda/NNP/ROOT/3",
    "headline": "Telda/NNP/nsubj/1 bought/VBD/ROOT/1 by/IN/agent/1 Norvik/NNP/pobj/2",
}


@pytest.mark.parametrize("parse", SHARED.values(), ids=SHARED)
def test_constructions_come_to_one_form(parse):
    assert matches("X buy Y", graph_of(parse)) == {("Norvik", "Telda")}


def test_a_time_is_its_own_slot():
    graph = graph_of("Ada/NNP/nsubj/1 left/VBD/ROOT/1 in/IN/prep/1 May/NNP/pobj/2")
    assert templates_of(graph, unary_paths, "May") == {"leave at_time X"}


def test_every_template_of_a_sentence_matches_it():
    lines = (Path(__file__).parent / "constructions.jsonl").read_text("utf-8").splitlines()
    documents = parse_texts([json.loads(line)["text"] for line in lines])
    checked = 0
    for graph in (canonical_graph(s) for document in documents for s in document.sentences):
        for path, _, fillers in [*unary_paths(graph), *binary_paths(graph)]:
            template = path_template(path)
            wanted = {key: fillers["XY".index(name)] for key, name in template.names.items()}
            assert wanted in [each.fillers for each in find(template, graph)], path
            assert read_template(template.key).root == template.root
            held = set().union(*map(possible_lemmas, graph.words))
            assert needed_below(template.root).union(template.predicate.split("_")) <= held, path
            checked += 1
    assert checked > 500
