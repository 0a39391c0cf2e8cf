"""The embedded engine: Ladybug, in one file."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ladybug

from kb.errors import StoreError
from kb.store import embedded_file
from kb.store.engine import FORMAT_VERSION, Parameters, Row, Writer, check_format, search_too_large
from kb.store.statements import statement, statements, used_parameters

if TYPE_CHECKING:
    import pyarrow as pa

_EXHAUSTED = ("Interrupted", "Buffer manager exception")
_INTERNAL_PROPERTIES = {"_ID", "_LABEL", "_SRC", "_DST"}


class EmbeddedEngine:
    dialect = "ladybug"

    def __init__(self, path: Path) -> None:
        self.address = str(path)
        self._path = path.expanduser().resolve()
        self._lock = threading.RLock()
        self._database: ladybug.Database | None = None
        self._stamp: tuple[int, ...] = ()

    def exists(self) -> bool:
        return embedded_file.is_database(self._path)

    def read(self, query: str, parameters: Parameters, timeout: float | None = None) -> list[Row]:
        with self._reading(timeout) as connection:
            return rows_of(execute(connection, query, parameters))

    def read_table(self, query: str, parameters: Parameters, schema: pa.Schema) -> pa.Table:
        with self._reading() as connection:
            return execute(connection, query, parameters).get_as_arrow(1 << 20).cast(schema)

    def write(self, query: str, parameters: Parameters) -> list[Row]:
        with self._changing(brief=False) as database, ladybug.Connection(database) as connection:
            return rows_of(execute(connection, query, parameters))

    def amend(self, steps: Sequence[tuple[str, Parameters]]) -> None:
        with self._changing(brief=True) as database, ladybug.Connection(database) as connection:
            for name, parameters in [("begin", {}), *steps, ("commit", {})]:
                execute(connection, statement(self.dialect, name), parameters)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        from kb.store.embedded_writer import EmbeddedWriter

        with self._changing(brief=False) as database:
            yield EmbeddedWriter(database, embedded_file.work_folder(self._path))

    def close(self) -> None:
        with self._lock:
            if self._database is not None:
                self._database.close()
            self._database, self._stamp = None, ()

    @contextmanager
    def _reading(self, timeout: float | None = None) -> Iterator[ladybug.Connection]:
        if not self.exists():
            raise StoreError(
                f"There is no database at {self.address}: it does not exist. "
                f"Make it with: kb load starter --db {self.address}"
            )
        with self._explained(timeout), self._lock, embedded_file.steady(self._path) as stamp:
            if self._database is None or stamp != self._stamp:
                self.close()
                self._database = embedded_file.open_database(self._path, read_only=True)
                self._check(self._database)
                self._stamp = stamp
            with ladybug.Connection(self._database) as connection:
                if timeout:
                    connection.set_query_timeout(round(timeout * 1000))
                yield connection

    @contextmanager
    def _changing(self, brief: bool) -> Iterator[ladybug.Database]:
        self.exists()
        with self._explained(), embedded_file.turn_to_write(self._path):
            new = not self.exists()
            with embedded_file.changing(self._path, brief) as database:
                if new:
                    _create_tables(database)
                self._check(database)
                yield database

    def _check(self, database: ladybug.Database) -> None:
        with ladybug.Connection(database) as connection:
            try:
                marks = rows_of(execute(connection, statement(self.dialect, "format_version"), {}))
            except RuntimeError as error:
                raise embedded_file.not_ours(self._path) from error
        for mark in marks:
            check_format(mark["version"], self.address)

    @contextmanager
    def _explained(self, timeout: float | None = None) -> Iterator[None]:
        try:
            yield
        except (RuntimeError, OSError) as error:
            reason = str(error)
            if timeout and reason.startswith(_EXHAUSTED):
                raise search_too_large() from error
            if "read-only" in reason and isinstance(error, RuntimeError):
                reason = "The query would write, and is run read-only. Add --write to allow it."
            raise StoreError(f"{self.address}: {reason}") from error


def execute(
    connection: ladybug.Connection, query: str, parameters: Parameters
) -> ladybug.QueryResult:
    """Run a query, on another thread so that Ctrl-C can stop it."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(connection.execute, query, used_parameters(query, parameters))
        try:
            results = running.result()
        except KeyboardInterrupt:
            connection.interrupt()
            raise
    return results[-1] if isinstance(results, list) else results


def rows_of(result: ladybug.QueryResult) -> list[Row]:
    names, rows = result.get_column_names(), result.get_all()
    types = " ".join(result.get_column_data_types())
    if "NODE" in types or "REL" in types:
        rows = _plain(rows)
    return [dict(zip(names, row, strict=True)) for row in rows]


def _plain(value: Any) -> Any:
    """A node or an edge becomes its properties, and a path its nodes and edges in turn."""
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"_NODES", "_RELS"}:
        nodes, edges = value["_NODES"], value["_RELS"]
        if len(nodes) < len(edges):  # a variable-length edge, which lacks its ends
            return _plain(edges)
        steps = zip(edges, nodes[1:], strict=True)
        return _plain([nodes[0], *(each for step in steps for each in step)])
    if "_ID" in value:
        return {k: v for k, v in value.items() if v is not None and k not in _INTERNAL_PROPERTIES}
    return {name: _plain(each) for name, each in value.items()}


def _create_tables(database: ladybug.Database) -> None:
    with ladybug.Connection(database) as connection:
        for table in statements("ladybug", "schema").values():
            connection.execute(table)
        connection.execute(statement("ladybug", "mark_format"), {"version": FORMAT_VERSION})
