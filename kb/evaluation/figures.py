"""Plots as files, and the plot of scores over K (Figure 1 of Szpektor and Dagan 2008)."""

import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kb.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each format's field for the program that made the file, by which a plot of ours is known again.
_MAKER_FIELDS = {".png": "Software", ".svg": "Creator", ".pdf": "Creator"}
_MAKER = "entailment-kb plot"
_FIGURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def check_plot_path(path: str | PathLike[str]) -> None:
    """Refuse, before any work, a path that cannot be written or that holds something else."""
    path = Path(path)
    if path.suffix.lower() not in _MAKER_FIELDS:
        raise InputError(f"{path}: a plot's name must end in {', '.join(_MAKER_FIELDS)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it, or give another path.")
    if path.is_dir() or (
        path.exists() and (data := path.read_bytes()) and _MAKER.encode() not in data
    ):
        raise InputError(
            f"{path} exists and is not a plot of kb's, so it was kept. Give another path."
        )


@contextmanager
def figure_file(path: str | PathLike[str], width: float, height: float) -> Iterator["Figure"]:
    """Yield a figure of some inches, and save it. The same figure always gives the same bytes."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    check_plot_path(path)
    suffix, out = Path(path).suffix.lower(), io.BytesIO()
    undated = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}.get(suffix, {})
    # A base's name is text, even with dollar signs in it.
    with rc_context({"text.parse_math": False, "svg.hashsalt": _MAKER, "svg.fonttype": "none"}):
        figure = Figure((width, height), dpi=110, layout="constrained")
        yield figure
        figure.savefig(out, format=suffix[1:], metadata={_MAKER_FIELDS[suffix]: _MAKER, **undated})
    Path(path).write_bytes(out.getvalue())


def plot_scores(
    panels: Mapping[str, Iterable[Mapping[str, Any]]], path: str | PathLike[str]
) -> None:
    """Precision, recall and F1 over K, with a line for each base and a row for each title.

    The rows are those of `Evaluation.scores`, one for each base and K.
    """
    with figure_file(path, 12, 3.3 * len(panels) + 0.5) as figure:
        grid = figure.subplots(len(panels), len(_FIGURES), squeeze=False)
        for own_axes, (title, rows) in zip(grid, panels.items(), strict=True):
            by_base: dict[str, list[Mapping[str, Any]]] = {}
            for row in rows:
                by_base.setdefault(row["base"], []).append(row)
            for axes, (name, label) in zip(own_axes, _FIGURES.items(), strict=True):
                for own, marker in zip(by_base.values(), cycle("os^vDPX"), strict=False):
                    points = sorted((row["top"], 100 * row[name]) for row in own)
                    axes.plot(*zip(*points, strict=True), marker=marker, markersize=4)
                axes.set(
                    title=f"{label}, {title}", xlabel="Top K rules", ylabel="%", ylim=(0, None)
                )
                axes.grid(alpha=0.3)
        figure.legend(axes.lines, list(by_base), loc="outside lower center", ncols=7, frameon=False)
