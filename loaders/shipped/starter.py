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
from loaders.calibrated.verified import RuleGroups
from loaders.counting import count
from loaders.nli import DEFAULT_MODEL
from loaders.shipped.chains import backing, best_products, confidences_of, unbacked
from loaders.similarity import Request
from loaders.statistics import best_in_groups
from loaders.verification import VERIFIED, entailments

RULES = 600_000
ASKED, CHAINS_ASKED = 250_000, 40_000
"""Rules, and ends of chains, put to the NLI model: about half an hour of one core."""
LEAST_VERIFIED = 0.15
"""The NLI model hardly ever lifts a weaker rule to the default floor."""
FILLERS, FILLERS_OF_A_SLOT = 200_000, 8


def learned(corpus: str) -> RuleBase:
    with count(corpus) as counts:
        request = Request(STARTER, "calibrated", counts, Settings.top)
        base = Learner(counts, *general_templates()).base(request)
    return replace(base, rules=base.rules.filter(confidences_of(base) >= LEAST_VERIFIED))


def verified(base: RuleBase) -> RuleBase:
    groups = RuleGroups(base)
    confidences = groups.revised(entailments(base, groups.by_worth()[:ASKED]))
    rules = {name: base.rules[name] for name in ("premise", "hypothesis", "swapped")}
    rules |= dict.fromkeys(("score", "confidence"), confidences)
    return replace(
        base,
        parameters=base.parameters | {VERIFIED: {"model": DEFAULT_MODEL, "top": Settings.top}},
        rules=pa.table(rules).filter(confidences >= LEAST_VERIFIED),
    )


def with_backed_chains(base: RuleBase) -> RuleBase:
    ends = unbacked(base)
    groups = RuleGroups(ends)
    backed = backing(ends, groups, entailments(ends, groups.by_worth()[:CHAINS_ASKED]))
    return merged(base, backed)


def merged(base: RuleBase, more: RuleBase) -> RuleBase:
    """The base with more rules between its templates, less those matched anyway."""
    numbers = {key: number for number, key in enumerate(base.templates)}
    rows = [
        rule._asdict() | {"premise": numbers[rule.premise], "hypothesis": numbers[rule.hypothesis]}
        for rule in more
        if not read_template(rule.premise).contains(read_template(rule.hypothesis))
    ]
    added = pa.Table.from_pylist(rows, base.rules.schema)
    return replace(base, rules=pa.concat_tables([base.rules, added]))


def cut_to_size(base: RuleBase) -> RuleBase:
    """Keep the surest rules. Those into frequent single words, the usual seeds, go deeper."""
    one_word = np.array([len(read_template(key).lemmas) == 1 for key in base.templates])
    confidences = confidences_of(base).round(2)
    worth = np.maximum(confidences, np.sqrt(confidences * best_products(base)))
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


if __name__ == "__main__":
    write_export(cut_to_size(with_backed_chains(verified(learned(sys.argv[1])))), STARTER_FILE)
