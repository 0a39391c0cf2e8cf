"""The rule graph, on an embedded database or a Neo4j server."""

from os import PathLike, fspath
from pathlib import Path

from kb.store.engine import Engine


def dialect_of(address: str | PathLike[str]) -> str:
    """An address with a scheme is a server; anything else is the path of an embedded database."""
    return "neo4j" if "://" in fspath(address) else "ladybug"


def open_engine(address: str | PathLike[str]) -> Engine:
    if dialect_of(address) == "neo4j":
        from kb.store.server import ServerEngine

        return ServerEngine(fspath(address))

    from kb.store.embedded import EmbeddedEngine

    return EmbeddedEngine(Path(address))
