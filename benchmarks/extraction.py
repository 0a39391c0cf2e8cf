"""`kb extract` against stock spaCy with a `DependencyMatcher`, from raw text and from a corpus.

python -m benchmarks extraction --news NEWS --corpus CORPUS
python -m benchmarks.extraction NEWS [WORDS]    lists what the baseline finds and kb does not

The rules are those of the starter base. The baseline has the templates that it can express, while
kb has them all. The baseline is timed on a part of the input, and all but its start is scaled up.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import kb
from benchmarks.expansion import SEEDS
from benchmarks.harness import ENVIRONMENT, KB, Row, Run, run_function, run_kb
from benchmarks.parsing import LONG_DOCUMENT, paragraphs_of, write_line, write_sample
from benchmarks.stock_patterns import can_express, patterns_of
from kb.text.corpus import Corpus
from kb.text.model import model_folder
from kb.workers import count_jobs

WORDS = 3_800_000
BASELINE_WORDS = 200_000
ONE, TEN = SEEDS[:1], SEEDS[:10]
STOCK = "benchmarks.stock_matcher"


@dataclass(frozen=True)
class Contest:
    """The same seeds on both sides, with a folder for their files."""

    folder: Path
    seeds: Sequence[str]

    @property
    def database(self) -> Path:
        return self.folder / "rules.db"

    def write_patterns(self) -> tuple[Path, str]:
        """The baseline's file, and how many of the templates are in it."""
        with kb.connect(self.database) as knowledge:
            expansions = {seed: knowledge.expand(seed, plain=True) for seed in self.seeds}
        patterns, expressed = [], 0
        for seed, rows in expansions.items():
            roots = [*filter(can_express, (kb.read_template(row.key).root for row in rows))]
            patterns += [(seed, pattern) for pattern in patterns_of(roots)]
            expressed += len(roots)
        path = self.folder / "patterns.json"
        path.write_text(json.dumps(patterns), "utf-8")
        return path, f"{expressed:,} of {sum(map(len, expansions.values())):,} templates"

    def stock(self, texts: Path, jobs: int) -> Run:
        patterns = self.write_patterns()[0]
        return run_function(f"{STOCK}:from_text", model_folder(), patterns, texts, jobs)

    def arguments(self, source: str | Path) -> list[object]:
        seeds = (word for seed in self.seeds for word in ("--seed", seed))
        return ["extract", source, *seeds, "--db", self.database]

    def kb(self, source: str | Path) -> Run:
        return run_kb(*self.arguments(source), "--plain", "--format", "jsonl")


@contextmanager
def starter_folder() -> Iterator[tuple[Path, Run]]:
    """A folder whose database holds the starter base, and the run that loaded it."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name), run_kb("load", "starter", "--db", Path(name, "rules.db"))


def missed(baseline: Run, own: Run) -> list[dict[str, Any]]:
    """The baseline's fillers that lie in no argument that kb gives to the same event name."""
    spans: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for event in map(json.loads, own.output.splitlines()):
        spans[event["doc"], event["event"]] += [(a["start"], a["end"]) for a in event["arguments"]]
    return [
        found
        for found in fillers(baseline)
        if not any(
            start <= head < end
            for start, end in spans[found["doc"], found["event"]]
            for head in found["heads"]
        )
    ]


def fillers(baseline: Run) -> list[dict[str, Any]]:
    """Each once, however many patterns found it."""
    rows = map(json.loads, baseline.output.splitlines())
    return list({(row["doc"], row["event"], row["heads"][0]): row for row in rows}.values())


def through_python(database: str, texts: str, seed: str) -> None:
    with kb.connect(database) as knowledge:
        extractor = knowledge.extractor(seed, plain=True)
    with Path(texts).open(encoding="utf-8") as file:
        print(sum(1 for _ in extractor.extract(json.loads(line)["text"] for line in file)))


def until_first_row(*arguments: object) -> Run:
    started = time.perf_counter()
    command = [str(word) for word in (KB, *arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=ENVIRONMENT) as process:
        assert process.stdout and process.stdout.readline()
        return Run(time.perf_counter() - started)


def text_rows(folder: Path, news: str | Path, words: int, part_words: int) -> Iterator[Row]:
    jobs, one = count_jobs(), Contest(folder, ONE)
    sample, part, short = (folder / f"{name}.jsonl" for name in ("sample", "part", "short"))
    write_sample(news, sample, words)
    write_sample(news, part, part_words)
    text = "\n\n".join(islice(paragraphs_of(sample), 10))
    short.write_text(json.dumps({"id": "short", "text": text}), "utf-8")

    start = one.stock(short, 1)
    yield Row("`kb extract`, ten lines, one seed", start, one.kb(short))

    def scaled(run: Run) -> Run:
        rest = (run.seconds - start.seconds) * words / part_words
        return replace(run, seconds=start.seconds + rest)

    for contest, name, target in ((Contest(folder, TEN), "10 seeds", 8), (one, "one seed", 20)):
        baseline, own = contest.stock(part, jobs), contest.kb(sample)
        note = (
            f"baseline: {contest.write_patterns()[1]}; "
            f"kb lacks {len(missed(baseline, own))} of its {len(fillers(baseline)):,} fillers"
        )
        job = f"`kb extract`, {words:,} words of raw text, {name}"
        yield Row(job, scaled(baseline), own, target, note)

    own = run_function("benchmarks.extraction:through_python", one.database, sample, *ONE)
    note = f"the baseline has {jobs} processes"
    yield Row("`extractor.extract`, the same, 1 process", scaled(baseline), own, note=note)


def corpus_rows(folder: Path, news: str | Path, corpus: str | Path, words: int) -> Iterator[Row]:
    jobs, one = count_jobs(), Contest(folder, ONE)
    part, docbin, tokens = folder / "part.jsonl", folder / "part.spacy", Corpus(corpus).token_count
    Corpus(corpus).index()
    write_sample(news, part, words)
    run_function(f"{STOCK}:write_docbin", model_folder(), part, docbin)
    baseline = run_function(f"{STOCK}:from_docbin", one.write_patterns()[0], docbin)
    read, seconds = map(float, baseline.output.split())
    baseline = replace(baseline, seconds=seconds * tokens / read / jobs)

    own = one.kb(corpus)
    note = f"{len(own.output.splitlines()):,} events; baseline: one process's time over {jobs}"
    yield Row(f"`kb extract`, a corpus of {tokens:,} tokens, one seed", baseline, own, 100, note)
    for name, options in (("`--plain`", ["--plain"]), ("default settings", [])):
        first = until_first_row(*one.arguments(corpus), *options)
        yield Row(f"the same, to the first row, {name}", None, first, note="target: under 2 s")


def rows(
    news: str | Path,
    corpus: str | Path,
    words: int = WORDS,
    part_words: int = BASELINE_WORDS,
    characters: int = LONG_DOCUMENT,
) -> Iterator[Row]:
    """`news` is a file or folder of raw documents, and `corpus` is its parse."""
    with starter_folder() as (folder, loaded):
        yield Row("`kb load starter`, into a new database", None, loaded)
        yield from text_rows(folder, news, words, part_words)
        yield from corpus_rows(folder, news, corpus, part_words)
        write_line(news, folder / "line.txt", characters)
        job = f"`kb extract`, one line of {characters / 1e6:g} MB, one seed"
        yield Row(job, None, Contest(folder, ONE).kb(folder / "line.txt"))


def list_misses(news: str, words: int | str = BASELINE_WORDS) -> None:
    with starter_folder() as (folder, _):
        contest, part = Contest(folder, TEN), folder / "part.jsonl"
        write_sample(news, part, int(words))
        baseline = contest.stock(part, count_jobs())
        for found in missed(baseline, contest.kb(part)):
            print(json.dumps(found, ensure_ascii=False))
        print(f"The baseline found {len(fillers(baseline)):,} fillers.", file=sys.stderr)


if __name__ == "__main__":
    list_misses(*sys.argv[1:])
