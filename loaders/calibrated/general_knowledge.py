"""A corpus's rules weighed against the starter base, which knows general English better.

Like fillers do not tell "report a flaw" from "patch a flaw". The starter does, while a sense that
belongs to the corpus's own field keeps the confidence that its evidence earned.
"""

from pathlib import Path

import numpy as np

from kb.corroboration import UNSTORED
from kb.rulebase import RuleBase
from kb.starter import read_starter
from loaders.calibrated.evidence import Columns
from loaders.calibrated.model import load_calibration, logit
from loaders.calibrated.neighbours import Web, confidences_of, ends_of

GENERAL_MODEL = Path(__file__).parents[1] / "data" / "general_model.json"


def general_evidence(base: RuleBase, starter: RuleBase) -> Columns:
    numbers = {key: number for number, key in enumerate(starter.templates)}
    there = np.array([numbers.get(key, -1) for key in base.templates], np.int64)
    ends = ends_of(base)
    premises, hypotheses = (2 * there[end // 2] + end % 2 for end in ends)
    general, stored = Web(starter), np.append(confidences_of(starter), UNSTORED)
    places = general.find(premises, hypotheses)
    properties = {
        "count": np.log1p(base.totals()),
        "count in starter": np.log1p(np.append(starter.totals(), 0)[there]),
        "words": np.array([key.count(" ") - key.count("Y") for key in base.templates]),
        "is marked": np.array(["/" in key for key in base.templates]),
    }
    return {
        "confidence": logit(confidences_of(base)),
        "stored": places >= 0,
        "starter": logit(stored[places]),
        "starter's converse": logit(stored[general.find(hypotheses, premises)]),
        "binary": np.array(["Y" in key for key in base.templates])[ends[1] // 2],
        **{f"premise {name}": own[ends[0] // 2] for name, own in properties.items()},
        **{f"hypothesis {name}": own[ends[1] // 2] for name, own in properties.items()},
    }


def general_confidences(base: RuleBase) -> np.ndarray:
    """Half way to the model's answer: the whole way loses more true matches than false ones."""
    weighed = load_calibration(GENERAL_MODEL)(general_evidence(base, read_starter()))
    return (confidences_of(base) + weighed) / 2
