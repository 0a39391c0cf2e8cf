"""How right the defaults are: python -m benchmarks.accuracy EVENTS_FOLDER --db DB [--own BASE]

The database holds the starter base and, as `--own`, a base learned from security news, which only
the casie set uses. Three tables come out: what each part adds on the development sets, the
calibration of the starter base, and the expansions of everyday seeds.
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import kb
from kb.templates import Template
from kb.views.rows import Row, write_table
from loaders.shipped.labelled import SHARES, read_labels

LABELS = Path(__file__).parent / "labels"
SETS = ("m2e2", "wikievents", "casie")
RIGHT = 2
"""The least grade of a rule that holds more often than not."""


_NO_CONTEXT = {"kb.extraction.extractor.Extractor._in_context": lambda self, event: event}
_NO_BORROWING = {"kb.extraction.extractor.Extractor._borrow": lambda self, groups, labels: None}
# Settings, and the parts that are replaced by ones that do nothing.
STEPS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "seeds and their nouns": ({"depth": 0, "plain": True}, {}),
    "+ rules, depth 1": ({"depth": 1, "plain": True}, {}),
    "+ back-off, composed rules, nouns, descriptions": ({"depth": 1}, _NO_CONTEXT | _NO_BORROWING),
    "+ context": ({"depth": 1}, _NO_BORROWING),
    "+ borrowed arguments": ({"depth": 1}, {}),
    "+ depth 2: the defaults": ({}, {}),
    "depth 2 as plain products, for comparison": (
        {},
        {"kb.expansion.corroborated": lambda engine, chains, *rest: chains},
    ),
}


def parts(knowledge: kb.KnowledgeBase, folder: Path, own: str | None) -> Iterator[Row]:
    sets = {n: kb.LabelledEvents(folder / f"{n}.jsonl", folder / f"{n}.toml") for n in SETS}
    for step, (settings, replaced) in STEPS.items():
        row = {"micro / macro F1": step}
        with ExitStack() as stack:
            for name, value in replaced.items():
                stack.enter_context(patch(name, value))
            for name, events in sets.items():
                bases = ["starter", *([own] if own and name == "casie" else [])]
                found = events.evaluate(knowledge, base=bases, **settings)
                row[name] = f"{100 * found.micro.f1:.1f} / {100 * found.macro.f1:.1f}"
        yield row


def calibration(knowledge: kb.KnowledgeBase) -> Iterator[Row]:
    """Rules that no model was fitted on, by their stored confidence."""
    stored = {rule[:3]: rule.confidence for rule in knowledge.base("starter")}
    labels = [r for r in read_labels(LABELS / "fresh_rules.tsv") if r[1:4] in stored]
    for tenth in range(3, 10):
        if own := [r for r in labels if int(10 * stored[r[1:4]] + 1e-6) == tenth]:
            yield {
                "confidence": fmean(stored[r[1:4]] for r in own),
                "labelled share": fmean(SHARES[r.grade] for r in own),
                "right": fmean(r.grade >= RIGHT for r in own),
                "rules": len(own),
            }


def new_templates(knowledge: kb.KnowledgeBase, seed: Template) -> list[tuple[str, str, bool]]:
    """The default expansion as rules into the seed's projections, less the seed plus a word."""
    own = {frozenset(each.variables): each for each in seed.projections()}
    rules = (
        (row, own[frozenset(row.roles)])
        for row in knowledge.expand(seed, base="starter")
        if row.depth
    )
    return [
        (row.key, part.key, row.roles != part.variables)
        for row, part in rules
        if seed.predicate not in kb.read_template(row.key).lemmas
    ]


def expansions(knowledge: kb.KnowledgeBase) -> Iterator[Row]:
    grades = {r[1:4]: r.grade for r in read_labels(LABELS / "everyday_rules.tsv")}
    seeds = (LABELS / "everyday_seeds.txt").read_text("utf-8").splitlines()
    rules = [rule for seed in seeds for rule in new_templates(knowledge, kb.read_template(seed))]
    yield {
        "seeds": len(seeds),
        "templates a seed": len(rules) / len(seeds),
        "right": fmean(grades.get(rule, 0) >= RIGHT for rule in rules),
        "right in some contexts": fmean(grades.get(rule, 0) > 0 for rule in rules),
        "unlabelled, counted wrong": sum(rule not in grades for rule in rules),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=Path)
    parser.add_argument("--db", required=True)
    parser.add_argument("--own")
    given = parser.parse_args()
    with kb.connect(given.db) as knowledge:
        tables = (
            parts(knowledge, given.events, given.own),
            calibration(knowledge),
            expansions(knowledge),
        )
        for table in map(list, tables):
            write_table(table, list(table[0]), sys.stdout)
            print()


if __name__ == "__main__":
    main()
