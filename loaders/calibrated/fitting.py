"""Fit a `Calibration` to graded labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from loaders.calibrated.model import Calibration, Columns, sigmoid


def stacked(parts: Sequence[Columns]) -> dict[str, np.ndarray]:
    """Several sets of cases with the same evidence, as one."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def fit(
    columns: Columns, targets: np.ndarray, units: int = 0, members: int = 1, penalty: float = 5
) -> Calibration:
    """The mean of `members` networks from different starts, as one with all their units."""
    table = np.column_stack([np.asarray(values, float) for values in columns.values()])
    ranges = table.min(axis=0), table.max(axis=0), table.mean(axis=0), table.std(axis=0) + 1e-3
    empty = np.zeros(0)
    scaling = Calibration(list(columns), *ranges, empty, empty, empty)
    inputs = scaling.inputs(columns).astype(float)
    fitted = [_descend(inputs, targets, units, penalty, seed) for seed in range(members)]
    linear, hidden, output = zip(*fitted, strict=True)
    return replace(
        scaling,
        linear=np.mean(linear, axis=0),
        hidden=np.hstack(hidden),
        output=np.concatenate(output) / members,
    )


def _descend(
    inputs: np.ndarray, targets: np.ndarray, units: int, penalty: float, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    width = inputs.shape[1]
    penalties = np.full(width + width * units + units, penalty)
    penalties[width - 1] = 0

    def parts(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        linear, hidden, output = np.split(weights, [width, width + width * units])
        return linear, hidden.reshape(width, units), output

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        linear, hidden, output = parts(weights)
        active = np.tanh(inputs @ hidden)
        scores = inputs @ linear + active @ output
        loss = np.sum(np.logaddexp(0, scores) - targets * scores) + penalties @ weights**2 / 2
        errors = sigmoid(scores) - targets
        through = inputs.T @ (errors[:, None] * output * (1 - active**2))
        gradient = np.concatenate([errors @ inputs, through.ravel(), errors @ active])
        return loss, gradient + penalties * weights

    start = np.random.default_rng(seed).normal(0, 0.1, len(penalties))
    found = minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": 300}
    )
    return parts(found.x)
