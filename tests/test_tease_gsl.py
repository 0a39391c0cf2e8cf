"""GSL against the paper's example, and against conditions A and B read word for word."""

import random
from collections import defaultdict
from itertools import combinations

import pytest

from kb.templates import Template
from kb.templates.tree import Node
from loaders.teasing.gsl import ParseGraph, X, Y, learn_structures

VARIABLES = {"X": X, "Y": Y}


def graph(text):
    """Arcs such as "stop/v subj X". A digit tells apart two tokens of one word."""
    arcs = [arc.split() for arc in text.split(",")]
    tokens = list(dict.fromkeys(word for head, _, child in arcs for word in (head, child)))
    labels = [VARIABLES.get(word) or tuple(word.rstrip("12").split("/")) for word in tokens]
    numbered = [(tokens.index(head), rel, tokens.index(child)) for head, rel, child in arcs]
    return ParseGraph(dict(enumerate(labels)), numbered)


def learned(*texts, max_words=5):
    structures = learn_structures(map(graph, texts), 2, max_words)
    return {Template.from_tree(each.tree).text: set(each.sentences) for each in structures}


def test_words_that_only_one_sentence_has_are_left_out():
    assert learned(
        "stop/v subj X, stop/v obj Y, stop/v by absorbing/n",
        "stop/v subj X, stop/v obj Y, stop/v in woman/n",
    ) == {"X stop Y": {0, 1}}


def test_a_template_grows_beyond_the_path_between_its_variables():
    custody = "take/v subj X, take/v obj Y, take/v into custody/n"
    assert learned(custody, custody + ", take/v at dawn/n") == {"X take Y into custody": {0, 1}}


def test_a_template_gives_way_to_a_more_general_one_inside_it():
    plain = "take/v subj X, take/v obj Y"
    custody = plain + ", take/v into custody/n"
    assert learned(custody, custody, plain) == {"X take Y": {0, 1, 2}}


def test_two_tokens_of_one_word_do_not_join_into_a_template():
    apart = "stop/v1 subj X, stop/v2 obj Y"
    assert learned(apart, apart, "stop/v subj X, stop/v obj Y") == {}


def test_a_long_template_is_removed_and_not_cut_short():
    long = "take/v subj X, take/v obj Y, take/v into custody/n, take/v at dawn/n"
    assert learned(long, long, max_words=2) == {}


def tree_of(labels, arcs):
    """The tree that these arcs make, if they make one that spans X and Y."""
    children = [child for _, _, child in arcs]
    roots = {head for head, _, _ in arcs} - set(children)
    variables = sorted(labels[child] for child in children if labels[child] in (X, Y))
    if len(roots) != 1 or len(set(children)) < len(children) or variables != [X, Y]:
        return None
    if any(labels[head] in (X, Y) for head, _, _ in arcs):
        return None
    used = []

    def build(token):
        own = [arc for arc in arcs if arc[0] == token]
        used.extend(own)
        return Node(*labels[token], tuple(sorted((rel, build(child)) for _, rel, child in own)))

    tree = build(*roots)
    return tree if len(used) == len(arcs) else None


def brute_force(graphs, min_sentences, max_words):
    sentences, inside, words = defaultdict(set), set(), {}
    for number, (labels, arcs) in enumerate(graphs):
        subsets = (subset for size in range(len(arcs) + 1) for subset in combinations(arcs, size))
        trees = {frozenset(s): tree for s in subsets if (tree := tree_of(labels, s))}
        for own, tree in trees.items():
            sentences[tree].add(number)
            words[tree] = len(own) - 1
            inside.update((part, tree) for other, part in trees.items() if other < own)
    fails_a = {whole for part, whole in inside if sentences[part] > sentences[whole]}
    fails_b = {part for part, whole in inside if not sentences[whole] < sentences[part]}
    return {
        (tree, frozenset(own))
        for tree, own in sentences.items()
        if len(own) >= min_sentences and words[tree] <= max_words and tree not in fails_a | fails_b
    }


def random_graphs(rng):
    """Variations on one graph, with repeated words and variables, shared dependents and cycles."""

    def label():
        return rng.choice([("a", "v"), ("a", "v"), ("b", "v"), ("b", "v"), ("c", "n"), X, Y])

    def arc():
        head = rng.randrange(2, 6)
        return head, rng.choice("rs"), rng.choice([token for token in range(6) if token != head])

    labels, arcs = [X, Y, *(label() for _ in range(4))], [arc() for _ in range(8)]
    return [
        ParseGraph(
            dict(enumerate(each if rng.random() < 0.9 else label() for each in labels)),
            sorted({each if rng.random() < 0.8 else arc() for each in arcs}),
        )
        for _ in range(rng.randint(2, 5))
    ]


@pytest.mark.parametrize(("min_sentences", "max_words"), [(2, 9), (2, 2), (3, 9), (1, 9)])
def test_gsl_gives_exactly_the_templates_that_meet_conditions_a_and_b(min_sentences, max_words):
    rng = random.Random(min_sentences * max_words)
    grown = 0
    for _ in range(250):
        graphs = random_graphs(rng)
        structures = list(learn_structures(graphs, min_sentences, max_words))
        found = [(each.tree, each.sentences) for each in structures]
        assert sorted(found) == sorted(brute_force(graphs, min_sentences, max_words))
        grown += sum(each.tree != each.core for each in structures)
    assert grown >= 10
