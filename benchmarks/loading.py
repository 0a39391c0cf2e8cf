"""A million generated rules: into Neo4j against py2neo's bulk merge, and into the embedded engine.

python -m benchmarks.loading [RULES]
"""

import csv
import secrets
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path

import numpy as np

import kb
from benchmarks.harness import Row, Run, print_table, run_kb
from kb.exports import write_export
from kb.rulebase import RuleBase
from kb.store.launcher import LocalServer, local_server

MILLION = 1_000_000
BATCH = 20_000
PREPOSITIONS = ("", "from ", "with ", "to ")


def generated_base(rules: int, top: int) -> RuleBase:
    """`top` random rules into each template, whose confidence falls with their rank."""
    words = ("".join(letters) for letters in product(*["bkmptvz", "aiou"] * 3, "bkmp"))
    keys = (f"X {word} {preposition}Y" for word in words for preposition in PREPOSITIONS)
    templates = [kb.read_template(key).key for key in islice(keys, rules // top)]
    chance, places = np.random.default_rng(0), np.arange(rules)
    confidence = (chance.random(rules) * 0.2 + 0.75 / (1 + places % top / 10)).round(4)
    columns = {
        "premise": chance.integers(len(templates), size=rules),
        "hypothesis": places // top,
        "score": confidence,
        "confidence": confidence,
    }
    return RuleBase("generated", "random", {}, templates, columns)


@contextmanager
def fresh_server() -> Iterator[LocalServer]:
    password = secrets.token_hex(12)
    with (
        tempfile.TemporaryDirectory() as home,
        local_server(Path(home), port=0, password=password) as server,
    ):
        yield server


def with_py2neo(server: LocalServer, base: RuleBase) -> None:
    """The same nodes and edges, with an index on the templates' text."""
    from py2neo import Graph
    from py2neo.bulk import merge_nodes, merge_relationships

    graph, key = Graph(server.address, auth=("neo4j", server.password)), ("Template", "text")
    graph.run("CREATE CONSTRAINT FOR (t:Template) REQUIRE t.text IS UNIQUE")
    nodes = ([text, text.split()[1], 2] for text in base.templates)
    while batch := list(islice(nodes, BATCH)):
        merge_nodes(graph.auto(), batch, key, keys=["text", "predicate", "arity"])
    names = ["base", "version", "swapped", "score", "confidence", "rank"]
    edges = (
        (rule.premise, [base.name, 1, *rule[2:5], rank], rule.hypothesis)
        for rule, rank in zip(base, base.ranks().tolist(), strict=True)
    )
    while edge_batch := list(islice(edges, BATCH)):
        merge_relationships(graph.auto(), edge_batch, "ENTAILS", key, key, keys=names)


def with_kb(server: LocalServer, base: RuleBase) -> None:
    with kb.connect(server.address_with_password()) as knowledge:
        knowledge.add(base)


def on_fresh_server(load: Callable[[LocalServer, RuleBase], None], base: RuleBase) -> Run:
    with fresh_server() as server:
        started = time.perf_counter()
        load(server, base)
        seconds = time.perf_counter() - started
        with kb.connect(server.address_with_password()) as knowledge:
            (row,) = knowledge.cypher("MATCH ()-[r:ENTAILS]->() RETURN count(r) AS rules")
    assert row["rules"] == len(base)
    return Run(seconds)


def embedded_rows(base: RuleBase) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        export, table = Path(folder, "rules.kb"), Path(folder, "rules.csv")
        write_export(base, export)
        with table.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["premise", "hypothesis", "score"])
            writer.writerows((rule.premise, rule.hypothesis, rule.score) for rule in base)
        for path, kind in ((export, "an export"), (table, "a CSV table")):
            loaded = run_kb("load", path, "--db", f"{path}.db")
            job = f"`kb load` of {len(base):,} rules from {kind}, embedded"
            yield Row(job, None, loaded, note="target: under 10 s")


def server_rows(base: RuleBase) -> Iterator[Row]:
    runs = [on_fresh_server(load, base) for load in (with_py2neo, with_kb)]
    yield Row(f"{len(base):,} rules into Neo4j", *runs, 2, "baseline: py2neo's bulk merge")


def rows(rules: int = MILLION) -> Iterator[Row]:
    base = generated_base(rules, top=20)
    yield from embedded_rows(base)
    yield from server_rows(base)


if __name__ == "__main__":
    print_table(rows(*map(int, sys.argv[1:])))
