"""The starter's confidences, once the paraphrase table and the model-graded rules are taken in.

A model predicts each rule's grade from its neighbours, and its own grade, if any, then moves the
prediction. This is done twice, since the first round finds the chains that the second one weighs.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from kb.rulebase import RuleBase
from kb.store.chains import Pair
from kb.templates import read_template
from loaders.calibrated.evidence import Columns
from loaders.calibrated.fitting import fit
from loaders.calibrated.model import logit
from loaders.calibrated.neighbours import Web, confidences_of, widened, with_confidences
from loaders.calibrated.verified import RuleGroups
from loaders.shipped.labelled import LABELS, SHARES, read_labels
from loaders.shipped.paraphrases import STRENGTHS, Listed, carried_rules, listed_rules

GRADED, AGAIN = "graded.tsv.gz", "graded_again.tsv.gz"
UNKNOWN = 0.1
"""The confidence of a candidate that the corpus did not suggest."""
LEAST_KEPT, LEAST_CHAIN = 0.2, 0.62


@cache
def grades_in(name: str) -> dict[Pair, int]:
    return {rule[1:4]: rule.grade for rule in read_labels(LABELS / name)}


class Round:
    """A base with its candidates, and what is known of each rule before the round."""

    def __init__(self, base: RuleBase) -> None:
        self.base, self.web, self.groups = base, Web(base), RuleGroups(base)
        self.grades = self._column(grades_in(GRADED), -1)
        """Each rule's grade, or -1."""

    def evidence(self) -> Columns:
        own, web = confidences_of(self.base), self.web
        known = np.append(self.with_grades(own), UNKNOWN)
        converse, projections = web.converses(), known[np.array(web.projections())]
        premises, hypotheses = (end // 2 for end in web.ends)
        listed = self._column(listed_rules(), Listed(0, False, False, False, 0)).T
        strength, is_graded = listed[0], self.grades >= 0
        surprise = np.where(is_graded, SHARES[self.grades] - own, 0)
        columns = {
            "confidence": logit(own),
            "new": own <= UNKNOWN,
            **{f"listed as {name}": strength == value for name, value in STRENGTHS.items()},
            **dict(zip(Listed._fields[1:], listed[1:], strict=True)),
            "converse": logit(known[converse]),
            "converse is implied": np.append(strength, 0)[converse] == STRENGTHS["implied"],
            "weaker projection": logit(projections.min(axis=0)),
            "stronger projection": logit(projections.max(axis=0)),
            "chain": web.best_products(known[:-1]),
            "premise count": np.log1p(self.groups.counts[0]),
            "hypothesis count": np.log1p(self.groups.counts[1]),
            "group's confidence": _mean_of_others(self.groups.groups, logit(own), own > 0),
            "group's grade": _mean_of_others(
                self.groups.groups, SHARES[self.grades] - 0.5, is_graded
            ),
        }
        for name, owners in (
            ("group", self.groups.groups),
            ("premise", premises),
            ("hypothesis", hypotheses),
        ):
            columns[f"{name}'s surprise"] = _mean_of_others(owners, surprise, is_graded)
            columns[f"{name}'s listings"] = np.log1p(np.bincount(owners, strength > 0))[owners]
        return columns | self.groups.facts

    def predicted(self) -> np.ndarray:
        columns, graded = self.evidence(), self.grades >= 0
        known = {name: column[graded] for name, column in columns.items()}
        return fit(known, SHARES[self.grades[graded]], units=12, penalty=10)(columns).astype(float)

    def with_grades(self, predicted: np.ndarray) -> np.ndarray:
        """How far to trust a grade is learned from rules that were graded a second time."""
        columns = {"predicted": logit(predicted)}
        columns |= {f"grade {grade}": self.grades == grade for grade in range(1, len(SHARES))}
        again = self._column(grades_in(AGAIN), -1)
        twice = (again >= 0) & (self.grades >= 0)
        model = fit({name: own[twice] for name, own in columns.items()}, SHARES[again[twice]])
        return np.where(self.grades >= 0, model(columns), predicted).astype(float)

    def _column(self, values: Mapping[Pair, object], missing: object) -> np.ndarray:
        places = self.web.places(values)
        column = np.array([missing] * (len(self.base) + 1))
        column[places] = list(values.values())
        return column[:-1]


def _mean_of_others(owners: np.ndarray, values: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """For each rule, the mean value of its owner's other counted rules, shrunk towards 0."""
    own = values * counted
    others = np.bincount(owners, counted)[owners] - counted
    return (np.bincount(owners, own)[owners] - own) / (others + 1)


def regraded(base: RuleBase) -> RuleBase:
    """The base with the listed and graded rules and the ends of strong chains, all weighed."""
    seen = [base.templates[at] for at in base.counts["template"].to_pylist()]
    candidates = [*listed_rules(), *carried_rules(listed_rules(), seen), *grades_in(GRADED)]
    first = Round(widened(base, candidates, UNKNOWN))
    guessed = first.predicted()
    ends = first.web.chain_ends(first.with_grades(guessed), LEAST_CHAIN)
    second = Round(widened(with_confidences(first.base, guessed), filter(_is_new, ends), UNKNOWN))
    confidences = second.with_grades(second.predicted())
    return with_confidences(second.base, confidences.round(3), LEAST_KEPT)


def _is_new(rule: Pair) -> bool:
    """Not the hypothesis plus a word, which it matches anyway."""
    return rule[2] or not read_template(rule[0]).contains(read_template(rule[1]))
