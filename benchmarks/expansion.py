"""Expanding 20 seeds on each engine, against a variable-length query for each seed.

python -m benchmarks.expansion [DATABASE]

The bases of an embedded DATABASE are copied to a fresh Neo4j server. With none, a million rules
are generated.
"""

import math
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import kb
from benchmarks.harness import Row, Run, print_table, run, run_kb
from benchmarks.loading import MILLION, fresh_server, generated_base
from kb.settings import Settings

SEEDS = [
    f"X {verb} Y"
    for verb in "acquire arrest kill attack hire sue meet elect injure sell found marry fine "
    "accuse build win visit approve release defeat".split()
]
SETTINGS = Settings()
PATHS = f"""
    MATCH path = (h:Template {{text: $key}})<-[:ENTAILS*1..{SETTINGS.depth}]-(p:Template)
    RETURN p.text AS premise,"""
COLUMNS = ("confidence", "rank", "swapped")
LIST_OF = {
    "ladybug": "properties(rels(path), '{0}') AS {0}",
    "neo4j": "[rule IN relationships(path) | rule.{0}] AS {0}",
}
REPEATS = 3

Found = dict[tuple[str, str, tuple[str, ...]], float]


def with_plain_queries(knowledge: kb.KnowledgeBase, seeds: Sequence[str]) -> Found:
    """The baseline: every path into each projection of each seed, filtered afterwards."""
    query = PATHS + ", ".join(map(LIST_OF[knowledge.engine.dialect].format, COLUMNS))
    found: Found = {}
    for seed in seeds:
        for projection in kb.read_template(seed).projections():
            found[seed, projection.key, projection.variables] = 1.0
            for row in knowledge.cypher(query, key=projection.key):
                confidence = round(math.prod(row["confidence"]), 9)
                if confidence >= SETTINGS.min_confidence and max(row["rank"]) <= SETTINGS.top:
                    roles = projection.variables[:: -1 if sum(row["swapped"]) % 2 else 1]
                    name = seed, row["premise"], roles
                    found[name] = max(confidence, found.get(name, 0))
    return found


def with_kb(knowledge: kb.KnowledgeBase, seeds: Sequence[str], plain: bool = False) -> Found:
    expansions = zip(seeds, knowledge.expand_all(seeds, Settings(plain=plain)), strict=True)
    return {(seed, row.key, row.roles): row.confidence for seed, own in expansions for row in own}


def best_of(job: Callable[..., Found], *arguments: Any) -> tuple[Run, Found]:
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        found = job(*arguments)
        seconds.append(time.perf_counter() - started)
    return Run(min(seconds)), found


def engine_row(knowledge: kb.KnowledgeBase, seeds: Sequence[str]) -> Row:
    baseline, expected = best_of(with_plain_queries, knowledge, seeds)
    own, found = best_of(with_kb, knowledge, seeds)[0], with_kb(knowledge, seeds, plain=True)
    assert found.keys() == expected.keys()
    assert all(math.isclose(found[name], expected[name], abs_tol=1e-8) for name in found)
    rules = sum(base.rules for base in knowledge.info())
    note = f"{rules:,} rules; with --plain, the same {len(found):,} rows"
    return Row(f"expanding {len(seeds)} seeds, {knowledge.engine.dialect}", baseline, own, 5, note)


def embedded_rows(database: str | Path, seeds: Sequence[str]) -> Iterator[Row]:
    with kb.connect(database) as knowledge:
        yield engine_row(knowledge, seeds)
    spacy = run([sys.executable, "-c", "import spacy"])
    note = "baseline: `import spacy`"
    yield Row("`kb expand`", spacy, run_kb("expand", seeds[0], "--db", database), 1, note)
    yield Row("`kb --help`", spacy, run_kb("--help"), 1, note)


def server_rows(database: str | Path, seeds: Sequence[str]) -> Iterator[Row]:
    with fresh_server() as server, kb.connect(server.address_with_password()) as copy:
        with kb.connect(database) as knowledge:
            for base in knowledge.info():
                copy.add(knowledge.base(base.name))
        yield engine_row(copy, seeds)


def rows(database: str | Path | None = None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        seeds = SEEDS
        if database is None:
            base, database = generated_base(MILLION, top=100), Path(folder, "generated.db")
            seeds = base.templates[:: len(base.templates) // len(SEEDS)][: len(SEEDS)]
            with kb.connect(database) as knowledge:
                knowledge.add(base)
        yield from embedded_rows(database, seeds)
        yield from server_rows(database, seeds)


if __name__ == "__main__":
    print_table(rows(*sys.argv[1:]))
