"""A small model from named columns of evidence to a probability, stored as JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

Columns = Mapping[str, np.ndarray]


def logit(probabilities: np.ndarray) -> np.ndarray:
    clipped = np.clip(probabilities, 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def sigmoid(values: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(values / 2)) / 2


@dataclass(frozen=True)
class Calibration:
    """Logistic regression on standardised evidence, plus one layer of tanh units, if any.

    Evidence is first clipped to the range that the model was fitted on, so it never extrapolates.
    """

    names: list[str]
    lowest: np.ndarray
    highest: np.ndarray
    means: np.ndarray
    scales: np.ndarray
    linear: np.ndarray
    """A weight for each column, and the intercept last."""
    hidden: np.ndarray
    """The same for each unit, in a column."""
    output: np.ndarray

    def inputs(self, columns: Columns) -> np.ndarray:
        table = np.ones((len(self.names) + 1, len(columns[self.names[0]])), np.float32)
        for at, name in enumerate(self.names):
            clipped = np.clip(columns[name], self.lowest[at], self.highest[at], dtype=np.float32)
            table[at] = (clipped - self.means[at]) / self.scales[at]
        return table.T

    def __call__(self, columns: Columns) -> np.ndarray:
        inputs = self.inputs(columns)
        return sigmoid(inputs @ self.linear + np.tanh(inputs @ self.hidden) @ self.output)

    def save(self, path: Path) -> None:
        arrays = {name: value for name, value in asdict(self).items() if name != "names"}
        values = {name: np.round(value.astype(float), 4).tolist() for name, value in arrays.items()}
        path.write_text(json.dumps({"names": self.names, **values}, separators=(",", ":")) + "\n")


@cache
def load_calibration(path: Path) -> Calibration:
    values = json.loads(path.read_text("utf-8"))
    names = values.pop("names")
    return Calibration(names, **{name: np.array(v, np.float32) for name, v in values.items()})
