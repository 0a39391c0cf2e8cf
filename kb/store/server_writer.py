"""Bulk changes to a Neo4j server, in batches that no reader sees until the last."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import neo4j
import pyarrow as pa

from kb.store.engine import Parameters, Row
from kb.store.server import ServerEngine, rows_of
from kb.store.statements import statement

log = logging.getLogger(__name__)


class ServerWriter:
    """A node's handle is its number on the server."""

    # Batches go one at a time: two at once cost the server half as much work again.
    batch_size = 20_000

    def __init__(self, engine: ServerEngine) -> None:
        self._engine = engine
        self._transaction: neo4j.Transaction | None = None
        self._claimed: set[str] = set()

    @contextmanager
    def in_turn(self) -> Iterator["ServerWriter"]:
        """Wait for other writers, and clean up after one that was killed."""
        message = f"Waiting for another writer of {self._engine.address} to finish."
        notice = threading.Timer(2, log.info, [message])
        # Closing the session rolls the lock's transaction back.
        with self._engine.session() as session:
            notice.start()
            try:
                session.begin_transaction().run(statement("neo4j", "lock")).consume()
            finally:
                notice.cancel()
            self._delete_pending()
            yield self

    def run(self, name: str, **parameters: Any) -> list[Row]:
        return self._run(statement("neo4j", name), parameters)

    def add_nodes(self, label: str, nodes: pa.Table) -> pa.Array:
        query = statement("neo4j", "merge_nodes", label=label, key=nodes.column_names[0])
        numbers = []
        for batch in nodes.to_batches(self.batch_size):
            numbers += self._run(query, {"rows": batch.to_pylist()})[0]["numbers"]
        return pa.array(numbers, pa.int64())

    def add_edges(self, kind: str, edges: pa.Table, **shared: Any) -> None:
        names = [name for name in edges.column_names if edges[name].null_count < len(edges)]
        properties = [f"{name}: ${name}[at]" for name in names[2:]]
        properties += [f"{name}: ${name}" for name in shared]
        query = statement("neo4j", "create_edges", type=kind, properties=", ".join(properties))
        self._run(query, {name: _as_list(edges[name]) for name in names} | shared)

    @contextmanager
    def replacing(self, old: int | None, header: Row) -> Iterator[pa.Scalar]:
        yield pa.scalar(self.run("begin_base", header=header)[0]["number"])
        with self.atomically(()):
            self.run("retire_base", version=old)
            self.run("publish_base", version=header["version"])
        self._delete_pending()

    def drop(self, version: int) -> None:
        self.run("retire_base", version=version)
        self._delete_pending()

    @contextmanager
    def atomically(self, labels: Sequence[str]) -> Iterator[None]:
        new = [label for label in labels if label not in self._claimed]
        for label in new:
            self._engine.claim(label)
        for label in new:
            self._engine.define("index_key", label, "id")
            self._engine.read(statement("neo4j", "await_index", label=label), {})
        self._claimed.update(new)
        with self._engine.session() as session, session.begin_transaction() as self._transaction:
            try:
                yield
            finally:
                self._transaction = None

    def _delete_pending(self) -> None:
        versions = [row["version"] for row in self.run("pending_versions")]
        if versions:
            for name in (
                "delete_edges",
                "delete_pending_counts",
                "delete_unused",
                "delete_pending",
            ):
                self._engine.write(statement("neo4j", name), {"versions": versions})

    def _run(self, query: str, parameters: Parameters) -> list[Row]:
        def run(transaction: neo4j.Transaction) -> list[Row]:
            return rows_of(transaction.run(query, dict(parameters)))

        return run(self._transaction) if self._transaction else self._engine.transact(run)


def _as_list(column: pa.ChunkedArray) -> list[Any]:
    # By way of numpy is many times faster, but would turn a missing number into NaN.
    return column.to_pylist() if column.null_count else column.to_numpy().tolist()
