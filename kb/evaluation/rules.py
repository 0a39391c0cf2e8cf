"""The graph scored on labelled rules, by the area under its precision-recall curve."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from kb.evaluation.figures import figure_file
from kb.evaluation.rule_pairs import LabelledPair, read_pairs
from kb.expansion import Check
from kb.knowledge import KnowledgeBase
from kb.settings import Settings

LEAST_PRECISION = 0.5
# Ties are broken at random. The mean over several seeded orders keeps that from being luck.
TIE_ORDERS = 25

Verifier = Callable[[Sequence[tuple[str, str]], Sequence[float]], Sequence[float]]
"""From pairs of sentences and the graph's confidence in each, to new confidences."""


@dataclass(frozen=True)
class RuleEvaluation:
    pairs: list[LabelledPair]
    checks: list[Check]
    confidences: list[float]

    @property
    def auc(self) -> float:
        """The area from recall 0, where precision is at least 0.5."""
        curves = (self.curve(seed)[1] for seed in range(TIE_ORDERS))
        return float(np.mean([(p * (p >= LEAST_PRECISION)).sum() / max(len(p), 1) for p in curves]))

    def curve(self, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Recall and precision at each true pair, from the most confident down."""
        ties = np.random.default_rng(seed).random(len(self.pairs))
        labels = np.array([pair.label for pair in self.pairs])
        ranks = np.flatnonzero(labels[np.lexsort((ties, -np.array(self.confidences)))]) + 1
        found = np.arange(1, len(ranks) + 1)
        return found / max(len(ranks), 1), found / ranks

    def summary(self) -> dict[str, Any]:
        """`coverage` is the share of pairs with a chain; `precision` and `recall` are theirs."""
        covered = [pair.label for pair, check in zip(self.pairs, self.checks, strict=True) if check]
        true = sum(pair.label for pair in self.pairs)
        return {
            "auc": round(self.auc, 4),
            "coverage": round(len(covered) / len(self.pairs), 4),
            "precision": round(sum(covered) / max(len(covered), 1), 4),
            "recall": round(sum(covered) / max(true, 1), 4),
            "pairs": len(self.pairs),
            "true": true,
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each pair with its confidence and chain, in the file's order."""
        for pair, check, confidence in zip(self.pairs, self.checks, self.confidences, strict=True):
            yield pair.to_dict() | {"confidence": confidence, "chain": list(check.chain)}

    def plot(self, path: str | PathLike[str]) -> None:
        recall, precision = self.curve()
        with figure_file(path, 6, 4.5) as figure:
            axes = figure.subplots()
            axes.plot(recall, precision)
            axes.fill_between(recall, precision, where=precision >= LEAST_PRECISION, alpha=0.15)
            axes.axhline(LEAST_PRECISION, color="grey", linestyle=":")
            axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
            axes.set_title(f"Area where precision is at least {LEAST_PRECISION}: {self.auc:.3f}")


def evaluate_rules(
    knowledge: KnowledgeBase,
    gold: str | PathLike[str],
    verifier: Verifier | None = None,
    encoding: str = "utf-8",
    **settings: Any,
) -> RuleEvaluation:
    """Check each pair of a labelled file. A ranking needs no floor, so `min_confidence` is 0."""
    pairs = read_pairs(gold, encoding)
    asked = {at: rule for at, pair in enumerate(pairs) if (rule := pair.templates())}
    texts = [(premise.text, hypothesis.text) for premise, hypothesis in asked.values()]
    answers = knowledge.check_all(texts, Settings(**{"min_confidence": 0.0, **settings}))
    found = dict(zip(asked, answers, strict=True))
    checks = [found.get(at, Check()) for at in range(len(pairs))]
    confidences = [check.confidence for check in checks]
    if verifier:
        sentences = [(pair.premise.sentence, pair.hypothesis.sentence) for pair in pairs]
        confidences = list(verifier(sentences, confidences))
    return RuleEvaluation(pairs, checks, confidences)
