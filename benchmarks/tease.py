"""TE/ASE: yield and precision by model-made labels, the fit of its confidence, and its speed.

python -m benchmarks.tease {figures,calibration,new-pairs,speed,fit,unlabelled} NEWS BIOMED

NEWS and BIOMED are parsed corpora. A label says which way a template and its pivot entail each
other in some context, as the paper's judges were asked: "to pivot", "from pivot", "both" or "no".
"""

import csv
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Row, Run, print_table, run_function, run_kb
from kb.templates import Template
from kb.text.corpus import Corpus
from kb.views.rows import write_table
from loaders.teasing.acquisition import acquire
from loaders.teasing.confidence import Evidence
from loaders.teasing.direction import BOTH, FROM_PIVOT, TO_PIVOT
from loaders.teasing.results import Finding
from loaders.teasing.thresholds import Thresholds

LABELS = Path(__file__).parent / "labels"
# One random draw of 70 from the 1,000 most frequent verb lemmas of the news corpus.
VERBS = (
    "list accelerate ship permit correct violate fall blame qualify spy pledge listen perform "
    "close train hint collude chair lie air title follow sign matter purchase extend thrive "
    "talk hang compile"
).split()
TUNING_VERBS = (
    "police emphasize arise draft praise illustrate obstruct bet evolve fight support tackle "
    "break attract crack cap pack threaten label arm disclose stage plead resolve establish "
    "portray mock arrange ride play remember look strike hail assess estimate control overcome "
    "educate paint"
).split()
BIOMEDICAL = ["prevent", "cause", "reduce"]
BIOMEDICAL_TUNING = ["inhibit", "induce", "increase", "improve", "detect", "treat"]
WRONG = "no"

Labelled = tuple[Template, Finding, str | None]
Figures = Iterator[dict[str, Any]]


def labelled(verbs: Sequence[str], corpus: str, file: str, **thresholds: Any) -> list[Labelled]:
    with (LABELS / file).open(newline="", encoding="utf-8") as lines:
        labels = {(row["pivot"], row["template"]): row["label"] for row in csv.DictReader(lines)}
    found = acquire([f"{verb}/v" for verb in verbs], corpus, Thresholds(**thresholds)).findings
    return [
        (pivot, each, labels.get((pivot.text, each.template.text)))
        for pivot, findings in found.items()
        for each in findings
    ]


def reported(news: str, biomed: str, **thresholds: Any) -> dict[str, tuple[int, list[Labelled]]]:
    groups = {"news": (VERBS, news), "biomedical": (BIOMEDICAL, biomed)}
    return {
        name: (len(verbs), labelled(verbs, corpus, "tease.csv", **thresholds))
        for name, (verbs, corpus) in groups.items()
    }


def figures(news: str, biomed: str) -> Figures:
    """Correct templates a verb, and precision. A template with no label counts as wrong."""
    for name, (verbs, everything) in reported(news, biomed, min_plausibility=0).items():
        for floor in (Thresholds.min_plausibility, 0):
            labels = [label for _, each, label in everything if each.plausibility >= floor]
            correct = sum(label not in (None, WRONG) for label in labels)
            yield {
                "corpus": name,
                "min_plausibility": floor,
                "templates": len(labels),
                "correct": correct,
                "yield": correct / verbs,
                "precision": correct / len(labels),
                "unlabelled": labels.count(None),
            }


def calibration(news: str, biomed: str) -> Figures:
    """How often the stored rules hold in their own direction, by confidence and by direction."""
    found = [item for _, own in reported(news, biomed).values() for item in own]
    rules = [
        (rule.confidence, label in (BOTH, way))
        for pivot, each, label in found
        for rule, way in zip(each.rules(pivot), _ways(each), strict=True)
    ]
    for low, high in ((0, 0.3), (0.3, 0.4), (0.4, 0.5), (0.5, 0.6), (0.6, 1)):
        chances, holds = zip(*(rule for rule in rules if low <= rule[0] < high), strict=True)
        group = f"confidence {low} to {high}"
        yield {"group": group, "n": len(holds), "said": np.mean(chances), "true": np.mean(holds)}
    one_way = (TO_PIVOT, FROM_PIVOT)
    settled = [f.direction == label for _, f, label in found if {f.direction, label} <= {*one_way}]
    yield {"group": "one way by both label and method", "n": len(settled), "true": np.mean(settled)}
    halved = [f.direction != BOTH for _, f, label in found if label == BOTH]
    yield {"group": "both by label, kept so", "n": len(halved), "true": 1 - np.mean(halved)}


def _ways(finding: Finding) -> tuple[str, ...]:
    return (TO_PIVOT, FROM_PIVOT) if finding.direction == BOTH else (finding.direction,)


def unlabelled(news: str, biomed: str) -> Figures:
    for _, found in reported(news, biomed, min_plausibility=0).values():
        for pivot, each, label in found:
            if label is None:
                yield {"pivot": pivot.text, "template": each.template.text}


def fit(news: str, biomed: str) -> Figures:
    """The weights of loaders/teasing/confidence.py, from the tuning pivots alone."""
    found = [
        (each, label)
        for verbs, corpus in ((TUNING_VERBS, news), (BIOMEDICAL_TUNING, biomed))
        for _, each, label in labelled(verbs, corpus, "tease-tuning.csv", min_plausibility=0)
        if label
    ]
    plausible = [(each.evidence, label != WRONG) for each, label in found]
    directed = [
        ((sign * each.generality,), label in (BOTH, way))
        for each, label in found
        for sign, way in ((-1, TO_PIVOT), (1, FROM_PIVOT))
        if label != WRONG
    ]
    names = ("bias", *Evidence._fields, "direction bias", "direction weight")
    for name, weight in zip(names, [*_regress(plausible), *_regress(directed)], strict=True):
        yield {"name": name, "weight": round(weight, 2)}


def _regress(cases: Sequence[tuple[Sequence[float], bool]]) -> list[float]:
    """A logistic regression by Newton's method, with the bias first."""
    inputs = np.array([(1, *features) for features, _ in cases])
    outcomes = np.array([outcome for _, outcome in cases])
    weights = np.zeros(inputs.shape[1])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T @ (inputs * (chances * (1 - chances))[:, None])
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chances))
    return weights.tolist()


def new_pairs(news: str, biomed: str) -> Figures:
    """The pairs that `kb extract` finds for "X prevent Y", without and with the acquired rules."""
    with tempfile.TemporaryDirectory() as folder:
        db = ("--db", Path(folder, "rules.db"))
        run_kb("tease", "prevent", "--corpus", biomed, "--name", "teased", *db)
        for name, options in (("seed alone", ("--depth", 0)), ("default settings", ())):
            seed = ("--seed", "X prevent Y", "--complete", "--format", "jsonl")
            lines = run_kb("extract", *seed, *options, *db, biomed).output.splitlines()
            events = [json.loads(line)["arguments"] for line in lines]
            pairs = {
                (x["text"].lower(), y["text"].lower())
                for arguments in events
                for x in arguments
                for y in arguments
                if (x["role"], y["role"]) == ("X", "Y")
            }
            yield {"rules": name, "events": len(events), "pairs": len(pairs)}


def time_pivots(corpus: str, *verbs: str) -> None:
    """Print the seconds of each verb, in a process that has the library loaded."""
    for verb in verbs:
        started = time.perf_counter()
        acquire(verb, corpus)
        print(time.perf_counter() - started)


def rows(news: str) -> Iterator[Row]:
    verbs = [f"{verb}/v" for verb in VERBS]
    Corpus(news).index()
    timed = run_function("benchmarks.tease:time_pivots", news, *verbs)
    seconds = sorted(map(float, timed.output.split()))
    note = f"median of {len(verbs)} verbs; the slowest took {seconds[-1]:.2f} s"
    yield Row("One pivot, from Python", None, Run(statistics.median(seconds)), note=note)
    with tempfile.TemporaryDirectory() as folder:
        options = ("--corpus", news, "--db", Path(folder, "rules.db"), "--name", "t", "--replace")
        one, every = (run_kb("tease", *verbs, *options, *jobs) for jobs in (("--jobs", 1), ()))
        yield Row("kb tease, 30 verbs", one, every, note="baseline: --jobs 1")
        yield Row("kb tease kill", None, run_kb("tease", "kill", *options), note="whole run")


if __name__ == "__main__":
    task, *corpora = sys.argv[1:]
    if task == "speed":
        print_table(rows(corpora[0]))
    else:
        tasks = (figures, calibration, new_pairs, fit, unlabelled)
        table = list({each.__name__: each for each in tasks}[task.replace("-", "_")](*corpora))
        write_table(table, list(table[0]) if table else [], sys.stdout)
