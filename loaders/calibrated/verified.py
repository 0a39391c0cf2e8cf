"""A rule's confidence once an NLI model has read it, or the rules of its other roles."""

from pathlib import Path

import numpy as np

from kb.corroboration import CALIBRATED
from kb.rulebase import RuleBase
from kb.templates.tree import OBJECT, SUBJECT
from loaders.calibrated.model import load_calibration, logit
from loaders.calibrated.shapes import Shape, shapes_of
from loaders.calibrated.sparse import numbered
from loaders.statistics import ranks_in_groups

VERIFIED_MODEL = Path(__file__).parents[1] / "data" / "verified_model.json"
MOST_TRUSTED = 0.7
"""Another source's confidence counts for this at most, so that the NLI model can outweigh it."""


class RuleGroups:
    """One sentence is a noisy witness, so rules between the same two predicates are pooled.

    `buy X` → `acquire X` and `X buy` → `X acquire` are a group. One that changes a role is alone.
    """

    def __init__(self, base: RuleBase) -> None:
        shapes = [
            (*own, *own)[:2] or (Shape(key, "", "", ""),) * 2
            for key, own in zip(base.templates, shapes_of(base.templates), strict=True)
        ]
        predicates, _ = numbered(first.predicate for first, _ in shapes)
        roles, _ = numbered([SUBJECT, OBJECT, *(shape.role for own in shapes for shape in own)])
        roles = roles[2:].reshape(-1, 2)
        p, h = (base.rules[name].to_numpy() for name in ("premise", "hypothesis"))
        swapped = base.rules["swapped"].to_numpy()[:, None]
        aligned = (np.where(swapped, roles[p, ::-1], roles[p]) == roles[h]).all(axis=1)
        pairs = np.where(
            aligned, predicates[p] * len(shapes) + predicates[h], -1 - np.arange(len(p))
        )
        is_verb = np.array([first.root.endswith("/v") for first, _ in shapes])
        is_phrase = np.array([bool(first.second) for first, _ in shapes])
        counts = base.totals()

        self.groups = np.unique(pairs, return_inverse=True)[1]
        self.confidences = base.rules["confidence"].to_numpy()
        self.most_trusted = 1 if base.method == CALIBRATED else MOST_TRUSTED
        self.counts = counts[p], counts[h]
        self.facts = {
            "same roles": aligned,
            "same predicate": predicates[p] == predicates[h],
            "subject or object": (roles[h] < 2).all(axis=1),
            "binary": np.array([first != second for first, second in shapes])[h],
            "premise is verb": is_verb[p],
            "hypothesis is verb": is_verb[h],
            "premise has second word": is_phrase[p],
            "hypothesis has second word": is_phrase[h],
        }

    def revised(self, entailment: np.ndarray) -> np.ndarray:
        """`entailment` has the NLI model's probability for each rule, or NaN if it was not asked.

        A rule keeps its confidence if none of its group was asked about.
        """
        revised = load_calibration(VERIFIED_MODEL)(self.evidence(entailment))
        return np.where(self.answered(entailment), revised.astype(float).round(3), self.confidences)

    def answered(self, entailment: np.ndarray) -> np.ndarray:
        return np.bincount(self.groups, ~np.isnan(entailment))[self.groups] > 0

    def evidence(self, entailment: np.ndarray) -> dict[str, np.ndarray]:
        asked = ~np.isnan(entailment)
        answers = logit(np.nan_to_num(entailment))
        before = logit(self.confidences.clip(max=self.most_trusted))
        weights = np.where(self.facts["subject or object"], 2.0, 1.0)
        mean_answer = self._pooled(answers, asked * weights)
        return self.facts | {
            "confidence": before,
            "asked": asked,
            "entailment": np.where(asked, answers, mean_answer),
            "group's entailment": mean_answer,
            "group's confidence": self._pooled(before, weights),
            "group's size": np.log(np.bincount(self.groups))[self.groups],
        }

    def by_worth(self) -> np.ndarray:
        """The rules in the order to ask about them, when there is no time to ask about all.

        First come likely rules between frequent templates into what seeds are made of: a single
        verb's subject and object. A group's first answer is worth more than its later ones.
        """
        facts, (premises, hypotheses) = self.facts, self.counts
        hypotheses = hypotheses * np.where(facts["binary"], 0.3, 1)
        worth = np.minimum(hypotheses + 1.5, 400) ** 0.65 * np.minimum(premises + 0.7, 200) ** 0.35
        worth *= np.minimum(self.confidences, 0.5) ** 1.7
        worth *= np.where(facts["subject or object"], 1, 0.3)
        worth *= np.where(facts["hypothesis is verb"], 1, 0.2)
        worth *= np.where(facts["hypothesis has second word"], 0.2, 1)
        order = np.lexsort((-worth, self.groups))
        ranks = ranks_in_groups(self.groups[order])
        shares = np.where(ranks == 0, 1, 0.2 / ranks.clip(min=1))
        totals = np.bincount(self.groups, worth)[self.groups[order]]
        return order[np.argsort(-totals * shares, kind="stable")]

    def _pooled(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        totals = np.bincount(self.groups, weights).clip(min=1e-9)
        return (np.bincount(self.groups, values * weights) / totals)[self.groups]
