"""`kb learn`: the kernel against scipy, counting against parsing, and the memory of each method.

python -m benchmarks.learning NEWS.jsonl.gz CORPUS
"""

import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, print_table, run_function, run_kb
from benchmarks.paper import PAPER_METHODS
from benchmarks.parsing import write_sample
from kb.workers import count_jobs
from loaders.counting import count
from loaders.kernel import best_premises
from loaders.measures import Overlap, balanced_inclusion

TOP = 100
BLOCK = 128
# The baseline scores one hypothesis in this many, and its time is scaled up.
SAMPLE_STEP = 10
TENTH_OF_NEWS = 3_800_000


def with_scipy(corpus: str) -> None:
    """The baseline: two sparse products for a block of hypotheses, then `argpartition`.

    It prints the sum of its best scores, as `with_kernel` does, and the seconds of the scoring.
    """
    with count(corpus) as counts:
        weights = counts.unary.without_rare_fillers().weights
    started = time.perf_counter()
    present, totals = weights.sign(), weights.sum(axis=1).clip(min=1e-9)
    by_filler, present_by_filler = weights.T.tocsr(), present.T.tocsr()

    def best(rows: np.ndarray) -> float:
        premise_shared = (present[rows] @ by_filler).toarray()
        hypothesis_shared = (weights[rows] @ present_by_filler).toarray()
        overlap = Overlap(premise_shared, hypothesis_shared, totals, totals[rows, None])
        scores = balanced_inclusion(overlap)
        scores[np.arange(len(rows)), rows] = 0
        premises = np.argpartition(scores, -TOP)[:, -TOP:]
        return float(np.take_along_axis(scores, premises, 1).sum(dtype=np.float64))

    sample = np.arange(0, len(totals), SAMPLE_STEP)
    with ThreadPoolExecutor(count_jobs()) as threads:
        total = sum(threads.map(best, np.array_split(sample, len(sample) // BLOCK + 1)))
    print(total, (time.perf_counter() - started) * SAMPLE_STEP)


def with_kernel(corpus: str) -> None:
    with count(corpus) as counts:
        weights = counts.unary.without_rare_fillers().weights
    started = time.perf_counter()
    rules = best_premises(weights, balanced_inclusion, TOP)
    seconds = time.perf_counter() - started
    print(rules.score[rules.hypothesis % SAMPLE_STEP == 0].sum(dtype=np.float64), seconds)


def only_count(corpus: str) -> None:
    with count(corpus) as counts:
        print(f"{len(counts.unary.templates):,} unary templates, {counts.unary.counts.nnz:,} cells")


def kernel_rows(corpus: str | Path) -> Iterator[Row]:
    """`corpus` is parsed. It is counted first if it has to be."""
    size = run_function("benchmarks.learning:only_count", corpus).output.strip()
    runs = [run_function(f"benchmarks.learning:with_{way}", corpus) for way in ("scipy", "kernel")]
    sums, seconds = np.array([run.output.split() for run in runs], float).T
    np.testing.assert_allclose(*sums, rtol=1e-5)
    baseline, own = (replace(run, seconds=s) for run, s in zip(runs, seconds, strict=True))
    yield Row(f"BInc for all pairs, {count_jobs()} threads", baseline, own, target=6, note=size)


def counting_rows(news: str | Path) -> Iterator[Row]:
    """`news` is a file or folder of raw documents. The baseline here is `kb parse` itself."""
    with tempfile.TemporaryDirectory() as name:
        sample, corpus = Path(name, "sample.jsonl"), Path(name, "corpus")
        write_sample(news, sample, TENTH_OF_NEWS)
        parsed = run_kb("parse", sample, "--out", corpus)
        counted = run_function("benchmarks.learning:only_count", corpus)
        job = f"counting templates, {TENTH_OF_NEWS:,} words"
        yield Row(job, parsed, counted, target=10, note=counted.output.strip())
        yield from method_rows(corpus, ["binc"])


def method_rows(corpus: str | Path, methods: Sequence[str] = PAPER_METHODS) -> Iterator[Row]:
    """The whole command, from a counted corpus to a new embedded database."""
    for method in methods:
        with tempfile.TemporaryDirectory() as folder:
            options = ("--name", method, "--method", method, "--db", Path(folder, "db"))
            yield Row(f"`kb learn --method {method}`", None, run_kb("learn", corpus, *options))


def rows(news: str | Path, corpus: str | Path) -> Iterator[Row]:
    yield from kernel_rows(corpus)
    yield from counting_rows(news)


if __name__ == "__main__":
    print_table(row for own in (rows(*sys.argv[1:]), method_rows(sys.argv[2])) for row in own)
