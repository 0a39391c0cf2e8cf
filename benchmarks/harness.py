"""Time a job in a fresh process, and set kb's figure beside its baseline."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

# These would slow both sides: older kernels in numpy's BLAS, and modules compiled at every start.
UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in UNSET}
KB = Path(sys.executable).with_name("kb")
SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Run:
    """Wall and processor seconds, the peak resident megabytes of all its processes, its output."""

    seconds: float
    megabytes: float = 0
    output: str = ""
    cpu_seconds: float = 0


@dataclass(frozen=True)
class Row:
    """`target` is the least ratio of the baseline's seconds to kb's."""

    job: str
    baseline: Run | None
    kb: Run
    target: float | None = None
    note: str = ""

    @property
    def ratio(self) -> float | None:
        return self.baseline.seconds / self.kb.seconds if self.baseline else None


def run(command: Sequence[object]) -> Run:
    """Run a command to its end, sampling the memory of its whole process tree."""
    with tempfile.TemporaryFile("w+") as output:
        before, started = os.times(), time.perf_counter()
        process = psutil.Popen([str(word) for word in command], stdout=output, env=ENVIRONMENT)
        peak, sampled = 0, 0.0
        while process.poll() is None:
            if time.perf_counter() - sampled > SAMPLE_SECONDS:
                sampled = time.perf_counter()
                with suppress(psutil.Error):
                    tree = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in tree))
            time.sleep(0.005)
        seconds, after = time.perf_counter() - started, os.times()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        return Run(seconds, peak / 1e6, output.read(), sum(after[2:4]) - sum(before[2:4]))


def run_kb(*arguments: object) -> Run:
    return run([KB, *arguments])


def run_function(name: str, *arguments: object) -> Run:
    """Call "module:function" in a fresh interpreter, with the arguments as strings."""
    module, function = name.split(":")
    code = f"import sys; from {module} import {function}; {function}(*sys.argv[1:])"
    return run([sys.executable, "-c", code, *arguments])


def print_table(rows: Iterable[Row]) -> None:
    """Print the rows as Markdown, each as soon as it is measured."""

    def figures(measured: Run | None) -> str:
        if measured is None:
            return ""
        memory = f", {measured.megabytes:,.0f} MB" if measured.megabytes else ""
        return f"{measured.seconds:,.{1 if measured.seconds >= 10 else 3}f} s{memory}"

    print("| Job | Baseline | kb | Ratio | Target | Note |\n|---|---|---|---|---|---|")
    for row in rows:
        ratio = f"{row.ratio:.1f}×" if row.ratio else ""
        target = f"{row.target:g}×" if row.target else ""
        cells = (row.job, figures(row.baseline), figures(row.kb), ratio, target, row.note)
        print(f"| {' | '.join(cells)} |", flush=True)
