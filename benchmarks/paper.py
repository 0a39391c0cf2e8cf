"""The experiment of Szpektor and Dagan (2008, section 5): every method, scored over K.

python -m benchmarks.paper CORPUS GOLD.jsonl... --out FOLDER

Each gold file has its seeds beside it, as GOLD.toml. A method whose scores are in FOLDER is not
run again, so an interrupted experiment carries on.
"""

import argparse
import functools
import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import kb
from kb.evaluation.events import LabelledEvents
from kb.evaluation.figures import plot_scores
from kb.evaluation.pairing import binary_seeds
from kb.text.arrays import write_whole
from loaders.derived import Derivation
from loaders.learning import METHODS, learn

PAPER_SETTING = {"plain": True, "depth": 1, "min_confidence": 0}
PAPER_METHODS = [name for name in METHODS if name != "calibrated"]
PLOTTED = ("binc", "lin", "weeds-harmonic", "derived-avg", "dirt")
TABLED = (0, 10, 20, 50, 100)

Row = dict[str, Any]


def rows(corpus: Path, golds: Sequence[Path], out: Path, methods: Sequence[str]) -> Iterator[Row]:
    """Micro and macro scores for each method, labelled set and K."""
    sets = {gold.stem: LabelledEvents(gold, gold.with_suffix(".toml")) for gold in golds}
    # At depth 1 only the rules into the seeds are used, so only those are learned.
    groups = [own for labelled in sets.values() for own in labelled.seeds.values()]
    seeds = [seed for own in groups for seed in (*own, *(s.key for s in binary_seeds(own)))]
    dirt = functools.cache(lambda: learn(corpus, method="dirt"))

    def score(method: str) -> Iterator[Row]:
        source = {"base": dirt()} if isinstance(METHODS[method], Derivation) else {"inputs": corpus}
        base = learn(name=method, method=method, hypotheses=seeds, **source)
        with tempfile.TemporaryDirectory() as folder, kb.connect(Path(folder, "db")) as knowledge:
            knowledge.add(base)
            for name, labelled in sets.items():
                for result in labelled.sweep(knowledge, base=method, **PAPER_SETTING):
                    yield from ({"set": name, **row} for row in result.scores(by_event=False))

    out.mkdir(exist_ok=True)
    for method in methods:
        path = out / f"{method}-on-{'-'.join(sets)}.json"
        if not path.exists():
            write_whole(path, [json.dumps(list(score(method))).encode()])
        yield from json.loads(path.read_bytes())


def print_tables(scores: Sequence[Row]) -> None:
    """For each set, a Markdown table of macro / micro F1."""
    found = {(row["set"], row["base"], row["top"], row["event"]): row for row in scores}

    def cell(*key: Any) -> str:
        return " / ".join(f"{100 * found[*key, kind]['f1']:.1f}" for kind in ("macro", "micro"))

    for name in dict.fromkeys(row["set"] for row in scores):
        print(f"\n| {name} | {' | '.join(f'K = {top}' for top in TABLED)} | Best K (macro) |")
        print("|---" * (len(TABLED) + 2) + "|")
        for method in dict.fromkeys(row["base"] for row in scores):
            own = [
                row for key, row in found.items() if key[:2] + key[3:] == (name, method, "macro")
            ]
            best = max(own, key=lambda row: row["f1"])["top"]
            print(f"| `{method}` | {' | '.join(cell(name, method, k) for k in TABLED)} | {best} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("gold", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--method", action="append", choices=METHODS, help="default: the paper's")
    given = parser.parse_args()
    scores = list(rows(given.corpus, given.gold, given.out, given.method or PAPER_METHODS))
    print_tables(scores)
    macro = [
        row
        for row in scores
        if row["event"] == "macro" and row["base"] in (given.method or PLOTTED)
    ]
    panels = {gold.stem: [row for row in macro if row["set"] == gold.stem] for gold in given.gold}
    plot_scores(panels, given.out / "paper.png")


if __name__ == "__main__":
    main()
