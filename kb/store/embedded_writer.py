"""Bulk changes to a private copy of an embedded database."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import ladybug
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kb.store.embedded import execute, rows_of
from kb.store.engine import Parameters, Row
from kb.store.statements import statement

# For each table of a base's edges: the key of their source, and what carries the base's version.
_EDGES_OF_A_BASE = {
    "ENTAILS": {"key": "text", "owner": "edge"},
    "FILLS": {"key": "text", "owner": "edge"},
    "COUNTS": {"key": "version", "owner": "source"},
}
# Deleting an edge takes about as long as writing this many afresh.
_COST_OF_DELETING = 15


class EmbeddedWriter:
    """A node's handle is its key."""

    # Each batch rewrites the table, so they are as large as fits the buffer pool.
    batch_size = 3_000_000

    def __init__(self, database: ladybug.Database, scratch: Path) -> None:
        self._database = database
        self._scratch = scratch

    def run(self, name: str, **parameters: Any) -> list[Row]:
        return self._run(name, parameters)

    def add_nodes(self, label: str, nodes: pa.Table) -> pa.Array:
        keys = nodes[0].combine_chunks()
        with ladybug.Connection(self._database) as connection:
            query = statement("ladybug", "node_keys", label=label, key=nodes.column_names[0])
            present = execute(connection, query, {}).get_as_arrow(1 << 20)["key"]
        self._copy(label, nodes.filter(pc.invert(pc.is_in(keys, present.combine_chunks()))))
        return keys

    def add_edges(self, kind: str, edges: pa.Table, **shared: Any) -> None:
        for name, value in shared.items():
            edges = edges.append_column(name, pa.repeat(value, len(edges)))
        self._copy(kind, edges)

    @contextmanager
    def replacing(self, old: int | None, header: Row) -> Iterator[pa.Scalar]:
        if old is not None:
            self._remove(old)
        yield self.add_nodes("RuleBase", pa.Table.from_pylist([header]))[0]
        if old is not None:
            self._remove_unused()

    def drop(self, version: int) -> None:
        self._remove(version)
        self._remove_unused()

    def atomically(self, labels: Sequence[str]) -> AbstractContextManager[None]:
        return nullcontext()

    def _remove(self, version: int) -> None:
        for table, slots in _EDGES_OF_A_BASE.items():
            rows = self._run("count_edges", {"version": version}, table=table, **slots)
            doomed = sum(row["count"] for row in rows if row["doomed"])
            if doomed * _COST_OF_DELETING > sum(row["count"] for row in rows):
                self._rewrite_without(version, table)
            elif doomed:
                self._run("delete_edges", {"version": version}, table=table, **slots)
        self.run("delete_base", version=version)

    def _rewrite_without(self, version: int, table: str) -> None:
        spill = self._scratch / f"{table}.parquet"
        file = str(spill).replace("\\", "\\\\").replace("'", "\\'")
        slots = _EDGES_OF_A_BASE[table]
        self._run("spill_other_edges", {"version": version}, table=table, file=file, **slots)
        self._run("drop_table", {}, table=table)
        self.run("checkpoint")  # frees the old table's pages for the new one
        self.run(table)
        with pq.ParquetFile(spill) as survivors:
            for batch in survivors.iter_batches(self.batch_size):
                self._copy(table, pa.Table.from_batches([batch]))

    def _remove_unused(self) -> None:
        for label in ("Template", "Argument"):
            self._run("delete_unused", {}, label=label)

    def _copy(self, table: str, rows: pa.Table) -> None:
        if len(rows):
            self._run("copy_rows", {"rows": rows}, table=table)

    def _run(self, name: str, parameters: Parameters, **slots: str) -> list[Row]:
        # A connection keeps its prepared statements, and with them every table that they copied.
        with ladybug.Connection(self._database) as connection:
            return rows_of(execute(connection, statement("ladybug", name, **slots), parameters))
