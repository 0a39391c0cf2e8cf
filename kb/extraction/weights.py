"""Linear models of matches, each a JSON file with a weight for each named piece of evidence."""

import json
from functools import cache
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"

Evidence = dict[str, float]


@cache
def _weights(model: Path) -> Evidence:
    return json.loads(model.read_text("utf-8"))


def score(model: Path, evidence: Evidence) -> float:
    """Log odds. Evidence that was too rare to fit counts for nothing."""
    weights = _weights(model)
    return sum(weights.get(name, 0) * value for name, value in evidence.items())
