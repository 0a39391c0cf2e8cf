"""Build the starter base: python -m loaders.shipped.starter NEWS_CORPUS

It is learned from the corpus, widened to general English, verified (this needs the `verify` extra),
joined with the paraphrase table and the model-graded rules, and cut to size.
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
from loaders.calibrated.method import MARGIN, Learner
from loaders.calibrated.neighbours import ENDS, Web, confidences_of, with_confidences
from loaders.calibrated.verified import RuleGroups
from loaders.counting import count
from loaders.nli import DEFAULT_MODEL
from loaders.shipped.grading import LEAST_KEPT, regraded
from loaders.shipped.paraphrases import listed_rules
from loaders.similarity import Request
from loaders.statistics import best_in_groups, ranks_in_groups
from loaders.verification import VERIFIED, entailments

RULES = 650_000
ASKED = 600_000
"""Rules put to the NLI model: about an hour of one core."""
LEAST_VERIFIED = 0.15
"""The NLI model hardly ever lifts a weaker rule to the default floor."""
FILLERS, FILLERS_OF_A_SLOT = 200_000, 8
_PASSES = 3


def learned(corpus: str) -> RuleBase:
    with count(corpus) as counts:
        request = Request(STARTER, "calibrated", counts, Settings.top)
        base = Learner(counts, *general_templates()).base(request)
    return replace(base, rules=base.rules.filter(confidences_of(base) >= LEAST_VERIFIED))


def verified(base: RuleBase) -> RuleBase:
    groups = RuleGroups(base)
    confidences = groups.revised(entailments(base, groups.by_worth()[:ASKED]))
    parameters = base.parameters | {VERIFIED: {"model": DEFAULT_MODEL, "top": Settings.top}}
    return with_confidences(replace(base, parameters=parameters), confidences, LEAST_KEPT)


def net_of_chains(base: RuleBase) -> RuleBase:
    """Expansion averages a rule with a stronger chain, whose evidence must not count twice.

    So such a rule is stored with the confidence that makes the geometric mean its true one.
    """
    web = Web(base)
    stored = likely = confidences_of(base)
    for _ in range(_PASSES):
        stored = likely**2 / np.maximum(likely, web.best_products(stored))
    return with_confidences(base, stored.round(2))


def cut_to_size(base: RuleBase) -> RuleBase:
    one_word = np.array([len(read_template(key).lemmas) == 1 for key in base.templates])
    return _with_best_fillers(base, base.rules.take(_best_rules(base, one_word)), one_word)


def _best_rules(base: RuleBase, one_word: np.ndarray) -> np.ndarray:
    """The rules likeliest to be of use: sure ones, between frequent templates, into usual seeds."""
    seeds = {hypothesis for _, hypothesis, _ in listed_rules()}
    usual = 0.1 * one_word + 0.05 * np.array([key in seeds for key in base.templates])
    seen = np.log(base.totals().clip(min=1)).clip(max=8)
    premises, hypotheses = (base.rules[name].to_numpy() for name in ENDS[:2])
    own = confidences_of(base)
    redundant = own <= np.append(own, -1)[Web(base).simpler()] + MARGIN
    worth = own + (usual + 0.04 * seen)[hypotheses] + 0.055 * seen[premises] - redundant
    best = best_in_groups(hypotheses, worth, Settings.top)
    worth = worth[best] - 0.03 * np.log1p(ranks_in_groups(hypotheses[best]))
    return best[np.argsort(-worth, kind="stable")[:RULES]]


def _with_best_fillers(base: RuleBase, rules: pa.Table, one_word: np.ndarray) -> RuleBase:
    used = np.union1d(rules["premise"].to_numpy(), rules["hypothesis"].to_numpy())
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
    whole = regraded(verified(learned(sys.argv[1])))
    write_export(net_of_chains(cut_to_size(whole)), STARTER_FILE)
