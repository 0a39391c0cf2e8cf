"""What the store asks of a database, and what both engines share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

from kb.errors import LimitError, StoreError

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT_VERSION = 1
SEARCH_SECONDS = 60

Row = dict[str, Any]
Parameters = Mapping[str, Any]


class Writer(Protocol):
    """The only writer of a database, for as long as `Engine.writing` lasts."""

    batch_size: int

    def run(self, name: str, **parameters: Any) -> list[Row]:
        """Run a named statement."""

    def add_nodes(self, label: str, nodes: pa.Table) -> pa.Array:
        """Add the nodes whose key, the first column, is new. Return a handle for every row."""

    def add_edges(self, kind: str, edges: pa.Table, **shared: Any) -> None:
        """Add edges between the handles in `source` and `target`, all with `shared` properties."""

    def replacing(self, old: int | None, header: Row) -> AbstractContextManager[pa.Scalar]:
        """Yield a new base's handle. When the block ends, it takes the place of version `old`."""

    def drop(self, version: int) -> None:
        """Remove a base, and the templates and arguments that nothing else uses."""

    def atomically(self, labels: Sequence[str]) -> AbstractContextManager[None]:
        """Keep all of the block's writes to nodes with these labels, or none."""


class Engine(Protocol):
    """A database. Its methods may be called from several threads, and raise only `KbError`."""

    dialect: str
    address: str

    def exists(self) -> bool: ...

    def read(self, query: str, parameters: Parameters, timeout: float | None = None) -> list[Row]:
        """Run a query that may not write."""

    def read_table(self, query: str, parameters: Parameters, schema: pa.Schema) -> pa.Table:
        """The same, for many rows."""

    def write(self, query: str, parameters: Parameters) -> list[Row]:
        """Run a user's query that may write."""

    def amend(self, steps: Sequence[tuple[str, Parameters]]) -> None:
        """Run a few named statements as one transaction, quickly however large the graph is."""

    def writing(self) -> AbstractContextManager[Writer]:
        """Wait for any other writer, set the database up if it is new, and yield a writer."""

    def close(self) -> None: ...


def check_format(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{what} has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade entailment-kb to a newer release."
        )


def search_too_large() -> LimitError:
    return LimitError(
        f"The search needs more than {SEARCH_SECONDS} s, or more memory than the database has. "
        "Lower --depth or --top, or raise --min-confidence."
    )
