"""The server engine: Neo4j, through its official driver."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import unquote, urlsplit

import neo4j
from neo4j import exceptions
from neo4j.graph import Entity, Path

from kb.errors import StoreError
from kb.store.engine import FORMAT_VERSION, Parameters, Row, Writer, check_format, search_too_large
from kb.store.statements import statement, used_parameters

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")

# The driver logs each failure that it also raises.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

_SCHEMES = {f"{name}{tls}" for name in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")}
_CONNECT_SECONDS = 4
_ATTEMPTS = 20
_COLLISIONS = ("DeadlockDetected", "EntityNotFound")
_EXHAUSTED = ("TransactionTimedOut", "OutOfMemory")
_UNIQUE_KEYS = {
    "Template": "text",
    "Argument": "text",
    "RuleBase": "name",
    "KbLock": "name",
    "KbFormat": "version",
}
_PLAIN_TYPES = {str, int, float, bool, type(None)}


class ServerEngine:
    dialect = "neo4j"

    def __init__(self, address: str) -> None:
        self.address, self._credentials = _read_address(address)
        self._database = os.environ.get("NEO4J_DATABASE") or None
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                self.address,
                auth=self._credentials,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=_CONNECT_SECONDS,
                liveness_check_timeout=5,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        try:
            self._is_set_up()
        except BaseException:
            self.close()
            raise

    def exists(self) -> bool:
        return True

    def read(self, query: str, parameters: Parameters, timeout: float | None = None) -> list[Row]:
        with self._explained(timeout), self.session(neo4j.READ_ACCESS) as session:
            timed = neo4j.Query(query, timeout=timeout)
            return rows_of(session.run(timed, used_parameters(query, parameters)))

    def read_table(self, query: str, parameters: Parameters, schema: pa.Schema) -> pa.Table:
        import pyarrow as pa

        batches = []
        with self._explained(), self.session(neo4j.READ_ACCESS) as session:
            result = session.run(query, dict(parameters))
            while records := result.fetch(100_000):
                columns = zip(*map(tuple.__iter__, records), strict=True)
                batches.append(pa.record_batch(list(columns), schema=schema))
        return pa.Table.from_batches(batches, schema)

    def write(self, query: str, parameters: Parameters) -> list[Row]:
        with self._explained(), self.session() as session:
            return rows_of(session.run(query, dict(parameters)))

    def amend(self, steps: Sequence[tuple[str, Parameters]]) -> None:
        def run_all(transaction: neo4j.Transaction) -> None:
            for name, parameters in steps:
                transaction.run(statement(self.dialect, name), dict(parameters)).consume()

        self._set_up()
        with self._explained():
            self.transact(run_all)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        from kb.store.server_writer import ServerWriter

        self._set_up()
        with self._explained(), ServerWriter(self).in_turn() as writer:
            yield writer

    def close(self) -> None:
        self._driver.close()

    def session(self, access: str = neo4j.WRITE_ACCESS) -> neo4j.Session:
        return self._driver.session(
            database=self._database,
            default_access_mode=access,
            fetch_size=20_000,
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )

    def transact(self, work: Callable[[neo4j.Transaction], T]) -> T:
        """Commit `work`, again if it collides with another transaction.

        The driver's own retries would also wait for a stopped server, and repeat a lost commit.
        """
        for attempt in count(1):
            try:
                with self.session() as session, session.begin_transaction() as transaction:
                    return work(transaction)
            except exceptions.Neo4jError as error:
                if attempt == _ATTEMPTS or not (error.code or "").endswith(_COLLISIONS):
                    raise
                time.sleep(0.02 * attempt)
        raise AssertionError

    def claim(self, label: str) -> None:
        """Refuse a label that only other people's nodes have."""
        (owners,) = self.read(statement(self.dialect, "label_owners", label=label), {})
        if owners["others"] and not owners["ours"]:
            raise StoreError(
                f"{self.address} already has nodes labelled {label} that kb did not make, so "
                "nothing was written. Use another server, or name a database in NEO4J_DATABASE."
            )

    def define(self, name: str, label: str, key: str) -> None:
        def run(transaction: neo4j.Transaction) -> None:
            transaction.run(statement(self.dialect, name, label=label, key=key)).consume()

        # Two writers that set up at once can both find the index missing.
        try:
            self.transact(run)
        except exceptions.ClientError as error:
            if not (error.code or "").endswith("AlreadyExists"):
                raise

    def _is_set_up(self) -> bool:
        marks = self.read(statement(self.dialect, "format_version"), {})
        for mark in marks:
            check_format(mark["version"], self.address)
        return bool(marks)

    def _set_up(self) -> None:
        if self._is_set_up():
            return
        for label in _UNIQUE_KEYS:
            self.claim(label)
        with self._explained():
            for label, key in _UNIQUE_KEYS.items():
                self.define("unique_key", label, key)
        self.write(statement(self.dialect, "mark_format"), {"version": FORMAT_VERSION})

    @contextmanager
    def _explained(self, timeout: float | None = None) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError:
            raise StoreError(
                f"{self.address} refused the user name or password. "
                "Set NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except exceptions.Neo4jError as error:
            code, reason = error.code or "", error.message
            if timeout and any(word in code for word in _EXHAUSTED):
                raise search_too_large() from error
            if code.endswith("AccessMode"):
                reason = "The query would write, and is run read-only. Add --write to allow it."
            raise StoreError(f"{self.address}: {reason}") from error
        except exceptions.ConfigurationError as error:
            raise StoreError(f"{self.address}: {error}") from error
        except (exceptions.DriverError, OSError) as error:
            raise StoreError(
                f"Cannot reach a Neo4j server at {self.address}. Check the address, and that the "
                "server is running; `kb neo4j` starts a local one."
            ) from error


def rows_of(result: neo4j.Result) -> list[Row]:
    names = result.keys()
    return [dict(zip(names, map(_plain, tuple.__iter__(record)), strict=True)) for record in result]


def _plain(value: Any) -> Any:
    """A node or an edge becomes its properties, and a path its nodes and edges in turn."""
    if type(value) in _PLAIN_TYPES:
        return value
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        value = [value.start_node, *(each for step in steps for each in step)]
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, Entity | dict):
        return {name: _plain(each) for name, each in value.items()}
    return value


def _read_address(address: str) -> tuple[str, tuple[str, str] | None]:
    """The address as it may be shown, and the credentials from it or from the environment."""
    scheme, _, rest = address.partition("://")
    userinfo, _, place = rest.rpartition("@")
    shown = f"{scheme.lower()}://{place}"
    try:
        parts = urlsplit(shown)
        valid = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise StoreError(
            f"That {scheme}:// address is not a Neo4j server's. Write one like "
            "bolt://localhost:7687 or neo4j+s://example.org, or give the path of a file."
        )
    user, _, password = map(unquote, userinfo.partition(":"))
    user = user or os.environ.get("NEO4J_USERNAME") or "neo4j"
    password = password or os.environ.get("NEO4J_PASSWORD", "")
    return shown, (user, password) if password else None
