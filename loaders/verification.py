"""Rules rescored by an NLI model, which reads them as sentences with real fillers."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from kb.errors import InputError
from kb.knowledge import KnowledgeBase
from kb.rulebase import Rule, RuleBase
from kb.settings import Settings
from kb.templates import read_rule
from loaders.calibrated.model import logit, sigmoid
from loaders.calibrated.verified import RuleGroups
from loaders.nli import DEFAULT_MODEL, Pair, entailment_probabilities
from loaders.verbalising import Fillers, group_fillers, verbalise_rule

log = logging.getLogger(__name__)

# The parameter that names the model and the K of a verified base.
VERIFIED = "verified"
# For a single pair, these are added to the model's log odds: the graph's confidence, and the
# model's probability backwards, since it takes a general statement for a specific one too readily.
GRAPH_WEIGHT, REVERSE_WEIGHT = 0.5, -0.2


def entailment_scores(
    rules: Iterable[Rule], fillers: Fillers | None = None, model: str | None = None
) -> list[float]:
    """The model's probability that each rule's premise entails its hypothesis."""
    return entailment_probabilities([verbalise_rule(r, fillers or {}) for r in rules], model)


def fillers_of(base: RuleBase) -> Fillers:
    rows = zip(*base.fillers.to_pydict().values(), strict=True)
    return group_fillers((base.templates[template], *rest) for template, *rest in rows)


def entailments(base: RuleBase, chosen: np.ndarray, model: str | None = None) -> np.ndarray:
    """The model's answer for the rules chosen, by mask or by place, and NaN for the rest."""
    asked = np.zeros(len(base), bool)
    asked[chosen] = True
    scores = np.full(len(base), np.nan)
    scores[asked] = entailment_scores(compress(base, asked), fillers_of(base), model)
    return scores


def verify_base(base: RuleBase, model: str | None = None, top: int | None = None) -> RuleBase:
    """The base with new confidences for all its rules, or for the best `top` into each template."""
    model, ranks = model or DEFAULT_MODEL, base.ranks()
    # A rule is moved once, so verifying again only adds the rules that were left out.
    earlier = base.parameters.get(VERIFIED, {"model": model, "top": 0})
    if earlier["model"] != model:
        raise InputError(
            f'"{base.name}" was verified with {earlier["model"]}. To use another model, first '
            "load or learn it again."
        )
    top = max(earlier["top"], top or int(ranks.max(initial=0)))
    chosen = (earlier["top"] < ranks) & (ranks <= top)
    scores = entailments(base, chosen, model)
    before = base.rules["confidence"].to_numpy()
    after = np.where(chosen, RuleGroups(base).revised(scores), before) if chosen.any() else before
    log.info(
        f"Verified {chosen.sum():,} rules: {(after > before).sum():,} rose and "
        f"{(after < before).sum():,} fell."
    )
    column = base.rules.schema.get_field_index("confidence")
    return replace(
        base,
        parameters=base.parameters | {VERIFIED: {"model": model, "top": top}},
        rules=base.rules.set_column(column, "confidence", [after]),
    )


def verify_sentences(
    pairs: Sequence[Pair], confidences: Sequence[float], model: str | None = None
) -> list[float]:
    """The graph's confidence in each pair of sentences, combined with the model's opinion."""
    scores = entailment_probabilities([*pairs, *(pair[::-1] for pair in pairs)], model)
    forward, backward = np.reshape(scores, (2, len(pairs)))
    odds = logit(forward) + REVERSE_WEIGHT * backward + GRAPH_WEIGHT * np.asarray(confidences)
    return sigmoid(odds).round(8).tolist()


def verify_check(
    knowledge: KnowledgeBase,
    premise: str,
    hypothesis: str,
    model: str | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """`check` as a row, with the model's answer where there is neither a chain nor a verdict."""
    found = knowledge.check(premise, hypothesis, **settings)
    rule = read_rule(premise, hypothesis)
    if found or any(read_rule(v.premise, v.hypothesis) == rule for v in knowledge.verdicts()):
        return found.to_dict() | {"source": "graph"}
    fillers = group_fillers(
        (key, each.variable, each.argument, each.count, each.pmi)
        for key, own in knowledge.fillers(rule[:2], Settings(**settings).base).items()
        for each in own
    )
    sentences = verbalise_rule(Rule(*rule), fillers)
    (confidence,) = verify_sentences([sentences], [0.0], model)
    return {"confidence": confidence, "chain": [], "source": "nli", "sentences": list(sentences)}
