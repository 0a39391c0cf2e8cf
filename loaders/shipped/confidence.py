"""Fit the confidence models: python -m loaders.shipped.confidence NEWS CYBER BIOMED

The arguments are the parsed corpora that the labelled rules were drawn from. Each model is written
as soon as it is fitted, since the next one builds on it. It needs the `verify` extra.
"""

import sys
from contextlib import ExitStack

import numpy as np

from kb.rulebase import RuleBase
from kb.tables import read_rows
from loaders.calibrated.evidence import Columns
from loaders.calibrated.fitting import fit, stacked
from loaders.calibrated.general import general_templates
from loaders.calibrated.method import BINARY_MODEL, SCARCE_MODEL, UNARY_MODEL, Learner
from loaders.calibrated.verified import VERIFIED_MODEL, RuleGroups
from loaders.counting import count
from loaders.kernel import Scored
from loaders.shipped import starter
from loaders.shipped.labelled import CORPORA, LABELS, SHARES, Labelled, read_labels, shares
from loaders.verification import entailments


def gathered(
    learners: dict[str, Learner], labels: list[Labelled], binary: bool
) -> tuple[Columns, np.ndarray]:
    """The evidence and the target of each labelled rule whose templates its corpus has."""
    parts, found = [], []
    for corpus, learner in learners.items():
        keys = learner.binary.keys if binary else learner.universe.keys
        numbers = {key: number for number, key in enumerate(keys)}
        own = [
            r for r in labels if r.corpus == corpus and {r.premise, r.hypothesis} <= numbers.keys()
        ]
        columns = ((numbers[r.premise], numbers[r.hypothesis], r.swapped, 0) for r in own)
        rules = Scored(*map(np.array, zip(*columns, strict=True)))
        if binary:
            parts.append(learner.evidence.binary_rule(rules, learner.projected(rules)))
        else:
            parts.append(learner.evidence.unary(rules.premise, rules.hypothesis))
        found += own
    return stacked(parts), shares(found)


def fit_verified(base: RuleBase, labels: list[Labelled]) -> None:
    """A rule is seen with its own answer, and again without it if only its group was asked."""
    by_rule = {rule[1:4]: rule for rule in labels if rule.corpus == "news"}
    found = {at: by_rule[rule[:3]] for at, rule in enumerate(base) if rule[:3] in by_rule}
    groups, labelled = RuleGroups(base), np.array(list(found))
    usual = groups.by_worth()[: starter.ASKED]
    without = entailments(base, usual)
    pooled = labelled[groups.answered(without)[labelled] & np.isnan(without[labelled])]
    own = groups.evidence(entailments(base, np.union1d(usual, labelled)))
    others = groups.evidence(without)
    columns = {name: np.append(own[name][labelled], others[name][pooled]) for name in own}
    targets = shares([found[at] for at in (*labelled, *pooled)])
    fit(columns, targets, units=4, members=4, penalty=3).save(VERIFIED_MODEL)


def fit_scarce() -> None:
    """These labels hold, in the columns after the grade, each rule's evidence."""
    rows = [row for _, row in read_rows(LABELS / "small_corpora.tsv.gz", ["grade"])]
    names = list(rows[0])[list(rows[0]).index("grade") + 1 :]
    columns = {name: np.array([float(row[name]) for row in rows]) for name in names}
    fit(columns, SHARES[[int(row["grade"]) for row in rows]], penalty=3).save(SCARCE_MODEL)


def main(corpora: list[str]) -> None:
    labels = read_labels(LABELS / "rules.tsv.gz")
    with ExitStack() as stack:
        learners = {
            name: Learner(
                stack.enter_context(count(path)), *(general_templates() if name == "news" else ())
            )
            for name, path in zip(CORPORA, corpora, strict=True)
        }
        fit(*gathered(learners, labels, False), units=10, members=4, penalty=10).save(UNARY_MODEL)
        fit(*gathered(learners, labels, True), units=4, members=4, penalty=4).save(BINARY_MODEL)
    fit_verified(starter.learned(corpora[0]), labels)
    fit_scarce()


if __name__ == "__main__":
    main(sys.argv[1:])
