"""Build the starter base: python -m loaders.shipped.starter NEWS_CORPUS

It is learned from the corpus, widened to general English, verified (which needs the `verify` extra)
and cut to size.
"""

import sys
from dataclasses import replace

import numpy as np
import pyarrow as pa

from kb.exports import write_export
from kb.rulebase import RuleBase
from kb.settings import Settings
from kb.starter import STARTER, STARTER_FILE
from kb.templates import read_template
from loaders.calibrated.general import general_templates
from loaders.calibrated.method import Learner
from loaders.counting import count
from loaders.similarity import Request
from loaders.statistics import best_in_groups
from loaders.verification import verify_base

RULES = 500_000
LEAST_VERIFIED = 0.15
"""The NLI model hardly ever lifts a weaker rule to the default floor."""
FILLERS, FILLERS_OF_A_SLOT = 200_000, 8


def learned(corpus: str) -> RuleBase:
    with count(corpus) as counts:
        request = Request(STARTER, "calibrated", counts, Settings.top)
        base = Learner(counts, *general_templates()).base(request)
    return replace(base, rules=base.rules.filter(_confidences(base) >= LEAST_VERIFIED))


def cut_to_size(base: RuleBase) -> RuleBase:
    """Keep the surest rules. Those into one word, which most seeds come down to, go deeper."""
    one_word = np.array([len(read_template(key).lemmas) == 1 for key in base.templates])
    confidences = _confidences(base).round(2)
    worth = confidences + 0.15 * one_word[base.rules["hypothesis"].to_numpy()]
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


def _confidences(base: RuleBase) -> np.ndarray:
    return base.rules["confidence"].to_numpy()


if __name__ == "__main__":
    write_export(cut_to_size(verify_base(learned(sys.argv[1]))), STARTER_FILE)
