"""Fit the starter's say in `kb learn`: python -m loaders.shipped.own_corpora CYBER BIOMED

The arguments are the parsed corpora that the labelled rules were drawn from.
"""

import sys

import numpy as np

from kb.settings import Settings
from kb.starter import read_starter
from loaders.calibrated.fitting import fit, stacked
from loaders.calibrated.general_knowledge import GENERAL_MODEL, general_evidence
from loaders.calibrated.method import Learner
from loaders.calibrated.neighbours import Web
from loaders.counting import count
from loaders.shipped.labelled import CORPORA, LABELS, read_labels, shares
from loaders.similarity import Request


def main(corpora: list[str]) -> None:
    labels, starter = read_labels(LABELS / "own_corpora.tsv.gz"), read_starter()
    parts, targets = [], []
    for name, corpus in zip(CORPORA[1:], corpora, strict=True):
        with count(corpus) as counts:
            base = Learner(counts).base(Request(name, "calibrated", counts, Settings.top))
        own = [rule for rule in labels if rule.corpus == name]
        places = Web(base).places(rule[1:4] for rule in own)
        evidence = general_evidence(base, starter)
        parts.append({key: column[places[places >= 0]] for key, column in evidence.items()})
        targets.append(shares(own)[places >= 0])
    fit(stacked(parts), np.concatenate(targets), units=6, members=3).save(GENERAL_MODEL)


if __name__ == "__main__":
    main(sys.argv[1:])
