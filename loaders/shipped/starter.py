"""Build the starter base: python -m loaders.shipped.starter NEWS_CORPUS

It is learned from the corpus, widened to general English, verified (which needs the `verify` extra)
and cut to size.
"""

import sys
from dataclasses import replace
from itertools import compress

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from kb.exports import write_export
from kb.rulebase import RuleBase
from kb.settings import Settings
from kb.starter import STARTER, STARTER_FILE
from kb.templates import read_template
from loaders.calibrated.general import general_templates
from loaders.calibrated.method import Learner
from loaders.calibrated.sparse import cells
from loaders.calibrated.verified import RuleGroups
from loaders.counting import count
from loaders.nli import DEFAULT_MODEL
from loaders.similarity import Request
from loaders.statistics import best_in_groups
from loaders.verification import VERIFIED, entailment_scores, fillers_of

RULES = 600_000
ASKED = 250_000
"""Rules put to the NLI model, which is about half an hour of one core."""
LEAST_VERIFIED = 0.15
"""The NLI model hardly ever lifts a weaker rule to the default floor."""
FILLERS, FILLERS_OF_A_SLOT = 200_000, 8


def learned(corpus: str) -> RuleBase:
    with count(corpus) as counts:
        request = Request(STARTER, "calibrated", counts, Settings.top)
        base = Learner(counts, *general_templates()).base(request)
    return replace(base, rules=base.rules.filter(_confidences(base) >= LEAST_VERIFIED))


def entailments(base: RuleBase, chosen: np.ndarray) -> np.ndarray:
    """The NLI model's answer for the chosen rules, and NaN for the rest."""
    asked = np.isin(np.arange(len(base)), chosen)
    scores = np.full(len(base), np.nan)
    scores[asked] = entailment_scores(compress(base, asked), fillers_of(base))
    return scores


def verified(base: RuleBase) -> RuleBase:
    groups = RuleGroups(base)
    confidences = groups.revised(entailments(base, groups.by_worth()[:ASKED]))
    column = base.rules.schema.get_field_index("confidence")
    return replace(
        base,
        parameters=base.parameters | {VERIFIED: {"model": DEFAULT_MODEL, "top": Settings.top}},
        rules=base.rules.set_column(column, "confidence", [confidences]),
    )


def cut_to_size(base: RuleBase) -> RuleBase:
    """Keep the surest rules. Those into frequent single words, the usual seeds, go deeper."""
    one_word = np.array([len(read_template(key).lemmas) == 1 for key in base.templates])
    confidences = _confidences(base).round(2)
    worth = np.maximum(confidences, np.sqrt(confidences * _best_chains(base)))
    seen = np.zeros(len(one_word))
    seen[base.counts["template"].to_numpy()] = np.log(base.counts["count"].to_numpy()).clip(max=6)
    worth += (0.15 * one_word + 0.04 * seen)[base.rules["hypothesis"].to_numpy()]
    worth += 0.01 * seen[base.rules["premise"].to_numpy()]
    kept = np.argsort(-worth, kind="stable")[:RULES]
    rules = {name: base.rules[name].take(kept) for name in ("premise", "hypothesis", "swapped")}
    rules |= dict.fromkeys(("score", "confidence"), confidences[kept])

    used = np.union1d(rules["premise"], rules["hypothesis"])
    fillers, counts = (
        table.filter(np.isin(table["template"], used)) for table in (base.fillers, base.counts)
    )
    owners = fillers["template"].to_numpy()
    slots = 2 * owners + (fillers["variable"].to_numpy() == "Y")
    strengths = fillers["count"].to_numpy() * fillers["pmi"].to_numpy()
    strongest = best_in_groups(slots, strengths, FILLERS_OF_A_SLOT)
    worth = fillers["count"].to_numpy()[strongest] * np.where(one_word[owners[strongest]], 3, 1)
    fillers = fillers.take(strongest[np.argsort(-worth, kind="stable")[:FILLERS]])
    fillers = fillers.set_column(4, "pmi", pa.array(fillers["pmi"].to_numpy().round(1)))
    return replace(base, rules=rules, fillers=fillers, counts=counts)


def _best_chains(base: RuleBase) -> np.ndarray:
    """For each rule, about the best product of two rules between its ends, which it can back."""
    premises, hypotheses = (2 * base.rules[name].to_numpy() for name in ("premise", "hypothesis"))
    premises = premises + base.rules["swapped"].to_numpy()
    strong = _confidences(base) >= Settings.min_confidence
    ends = [np.append(side[strong], side[strong] ^ 1) for side in (premises, hypotheses)]
    # A sum of high powers is close to the largest term.
    links = csr_array(
        (np.tile(_confidences(base)[strong], 2) ** 20, ends), (2 * len(base.templates),) * 2
    )
    return cells(links @ links, premises, hypotheses).clip(max=1) ** (1 / 20)


def _confidences(base: RuleBase) -> np.ndarray:
    return base.rules["confidence"].to_numpy()


if __name__ == "__main__":
    write_export(cut_to_size(verified(learned(sys.argv[1]))), STARTER_FILE)
