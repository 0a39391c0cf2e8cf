"""The kernel against the formulas, written out plainly over dictionaries."""

from collections import Counter
from math import log, sqrt

import numpy as np
import pytest
from scipy.sparse import csr_array

from loaders import kernel, measures
from loaders.counting import frequent
from loaders.kernel import Scored, best_premises, overlaps
from loaders.ledir import keep_directional
from loaders.similarity import confidences
from loaders.statistics import Statistics, ranks_in_groups


def cover(u, v):
    return sum(u[f] for f in u.keys() & v.keys()) / sum(u.values())


def lin(u, v):
    shared = sum(u[f] + v[f] for f in u.keys() & v.keys())
    return shared / (sum(u.values()) + sum(v.values()))


FORMULAS = {
    measures.lin: lin,
    measures.precision: cover,
    measures.weeds_arithmetic: lambda u, v: (cover(u, v) + cover(v, u)) / 2,
    measures.weeds_harmonic: lambda u, v: 2 / (1 / cover(u, v) + 1 / cover(v, u)),
    measures.weeds_directional: lambda u, v: 0.75 * cover(u, v) + 0.25 * cover(v, u),
    measures.balanced_inclusion: lambda u, v: sqrt(lin(u, v) * cover(u, v)),
}


def score(measure, u, v):
    return FORMULAS[measure](u, v) if u.keys() & v.keys() else 0


def statistics_of(counts, totals=None, arity=1):
    counts = np.array(counts)
    totals = counts.sum(axis=1)[::arity] if totals is None else np.array(totals)
    fillers = [f"f{n}" for n in range(counts.shape[1])]
    return Statistics(
        [f"t{n}" for n in range(len(totals))], fillers, csr_array(counts), totals, arity
    )


@pytest.fixture(scope="module")
def weights():
    """Random weights, with an empty row and two that are the same."""
    chance = np.random.default_rng(0)
    values = chance.uniform(0.1, 5, (150, 60)) * (chance.random((150, 60)) < 0.9 / np.arange(1, 61))
    values[7], values[90] = 0, values[20]
    return csr_array(values.astype(np.float32))


def vectors(weights):
    return [{f: w for f, w in enumerate(row) if w} for row in weights.toarray().tolist()]


def assert_best(found, hypothesis, expected, top):
    own = found.take(found.hypothesis == hypothesis)
    ranked = sorted(filter(None, expected.values()), reverse=True)[:top]
    assert own.score == pytest.approx(ranked, rel=1e-5)
    pairs = list(zip(own.premise.tolist(), own.swapped.tolist(), strict=True))
    assert len(set(pairs)) == len(pairs)
    assert own.score == pytest.approx([expected[pair] for pair in pairs], rel=1e-5)


@pytest.mark.parametrize("measure", FORMULAS, ids=lambda measure: measure.__name__)
def test_the_kernel_finds_the_best_premises_of_the_plain_formula(weights, measure):
    rows, found = vectors(weights), best_premises(weights, measure, 9)
    for h, v in enumerate(rows):
        expected = {(p, False): score(measure, u, v) for p, u in enumerate(rows) if p != h}
        assert_best(found, h, expected, 9)


@pytest.mark.parametrize("slots", [1, 2])
def test_binary_rules_are_scored_both_ways_round(weights, slots):
    rows = vectors(weights)
    found = best_premises(weights, measures.lin, 200, arity=2, slots=slots)
    for h in range(75):
        expected = {}
        for p, swapped in np.ndindex(75, 2):
            x = score(measures.lin, rows[2 * p + swapped], rows[2 * h])
            y = score(measures.lin, rows[2 * p + 1 - swapped], rows[2 * h + 1])
            expected[p, bool(swapped)] = x if slots == 1 else sqrt(x * y)
        del expected[h, False]
        assert_best(found, h, expected, 200)


def test_the_search_by_stretches_misses_no_premise():
    chance = np.random.default_rng(2)
    weights = csr_array(chance.integers(0, 3, (1000, 6)).astype(np.float32))
    every = best_premises(weights, measures.lin, 1000, hypotheses=range(30))
    expected = every.take(ranks_in_groups(every.hypothesis) < 4)
    np.testing.assert_equal(best_premises(weights, measures.lin, 4, hypotheses=range(30)), expected)


def test_confidence_falls_with_inclusion_and_with_rank():
    own = np.eye(12, dtype=int)
    statistics = statistics_of([own[:8].sum(0), own[:8].sum(0), own[7:].sum(0), *(3 * own)])
    rules = Scored(
        np.array([1] * 51 + [2]), np.array([0] * 51 + [1]), np.zeros(52, bool), np.ones(52)
    )
    first, *_, last, unlike = confidences(statistics, rules)
    assert (first, last) == (0.7, 0.35)
    assert unlike < 0.2


def test_of_equal_scores_the_first_premise_is_kept():
    found = best_premises(csr_array(np.ones((200, 3), np.float32)), measures.lin, 3)
    assert found.premise[found.hypothesis == 1].tolist() == [0, 2, 3]


def test_chosen_hypotheses_and_any_number_of_jobs_give_the_same_rules(weights, monkeypatch):
    whole = best_premises(weights, measures.lin, 5, jobs=1)
    monkeypatch.setattr(kernel, "HYPOTHESES_IN_A_TASK", 7)
    np.testing.assert_equal(best_premises(weights, measures.lin, 5, jobs=3), whole)
    chosen = best_premises(weights, measures.lin, 5, hypotheses=[3, 40])
    np.testing.assert_equal(chosen, whole.take(np.isin(whole.hypothesis, [3, 40])))
    assert not len(best_premises(weights, measures.lin, 5, hypotheses=[]).score)


def test_given_pairs_get_the_scores_of_the_plain_formula(weights):
    rows, measure = vectors(weights), measures.balanced_inclusion
    pairs = [(p, h) for h in (20, 3, 20) for p in range(150) if rows[p]]
    expected = [score(measure, rows[p], rows[h]) for p, h in pairs]
    assert measure(overlaps(weights, *np.array(pairs).T)) == pytest.approx(expected)


def test_a_weight_is_pmi_where_that_is_positive():
    statistics = statistics_of([[3, 1, 0], [1, 4, 1]], totals=[4, 8])
    expected = [[log(3 / 4 / (4 / 12)), 0, 0], [0, log(4 / 8 / (5 / 12)), log(1 / 8 / (1 / 12))]]
    assert statistics.weights.toarray() == pytest.approx(np.array(expected))
    strongest = statistics.strongest_fillers(1)
    assert (strongest["argument"].to_pylist(), strongest["count"].tolist()) == (
        ["f0", "f1"],
        [3, 4],
    )


def test_ledir_drops_a_rule_from_a_far_broader_template_or_between_unlike_ones():
    own = np.eye(8, dtype=int)
    broad, narrow, other = [1, 1, 1, 1, 0, 0, 0, 0], own[0], own[7]
    statistics = statistics_of([broad, narrow, other, *(3 * own)])
    rules = Scored(np.array([1, 0, 2]), np.array([0, 1, 0]), np.zeros(3, bool), np.ones(3))
    assert keep_directional(statistics, rules).tolist() == [True, False, False]


@pytest.mark.parametrize("in_a_pass", [10_000, 700])
def test_merged_counts_are_exact_and_the_threshold_rises_to_fit(monkeypatch, in_a_pass):
    monkeypatch.setattr("loaders.counting.KEYS_IN_A_PASS", in_a_pass)
    pieces = np.random.default_rng(1).zipf(1.3, (10, 500)).astype(np.uint64)
    counted = Counter(pieces.ravel().tolist())
    for most, least in [(5000, 3), (20, sorted(counted.values())[-21] + 1)]:
        keys, counts = frequent(lambda: pieces, pieces.size, 3, most)
        expected = sorted((key, count) for key, count in counted.items() if count >= least)
        assert list(zip(keys.tolist(), counts.tolist(), strict=True)) == expected
