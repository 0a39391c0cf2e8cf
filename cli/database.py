"""kb cypher and kb neo4j."""

import json
import logging
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from kb.store.launcher import PORT, RELEASE

from .options import db_option, format_option, print_rows

log = logging.getLogger("kb")


def _read_parameters(_: click.Context, __: click.Parameter, given: list[str]) -> dict[str, Any]:
    parameters = {}
    for name, equals, value in (each.partition("=") for each in given):
        if not equals:
            raise click.BadParameter(f'"{name}" has no value. Write --param {name}=VALUE.')
        parameters[name] = value
        with suppress(ValueError):
            # NaN and Infinity are words, although Python's reader takes them for numbers.
            parameters[name] = json.loads(value, parse_constant=str)
    return parameters


@click.command()
@click.argument("query", required=False)
@click.option(
    "--param",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_read_parameters,
    help="A value for $NAME (repeatable): a number, list or other JSON, or else text.",
)
@click.option("--write", is_flag=True, help="Allow the query to change the database.")
@click.option("--show", is_flag=True, help="Print a cookbook query instead of running it.")
@db_option
@format_option()
def cypher(
    query: str | None,
    parameters: dict[str, Any],
    write: bool,
    show: bool,
    db: str | None,
    output_format: str,
) -> None:
    """Run Cypher on the rule graph, or a cookbook query by name.

    With no QUERY, list the cookbook.

    \b
      kb cypher premises --param template="X acquire Y"
      kb cypher "MATCH (t:Template) RETURN count(t) AS templates"
    """
    from kb.knowledge import connect
    from kb.store import dialect_of
    from kb.store.cookbook import cookbook, find_recipe

    if query is None:
        recipes = (recipe._asdict() for recipe in cookbook(dialect_of(db or "")).values())
        print_rows(recipes, ["name", "parameters", "summary"], output_format)
    elif show:
        click.echo(find_recipe(dialect_of(db or ""), query).query, nl=False)
    else:
        with connect(db) as knowledge:
            rows = knowledge.cypher(query, parameters, write=write)
        if rows:
            print_rows(rows, list(rows[0]), output_format)
        else:
            log.info("The query returned no rows.")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=PORT, show_default=True)
@click.option("--home", type=Path, help="The folder for its data. [default: in your data folder]")
@click.option("--release", default=RELEASE, show_default=True, help="The Neo4j release to run.")
def neo4j(port: int, home: Path | None, release: str) -> None:
    """Run a local Neo4j server without Docker, until Ctrl-C.

    It listens on loopback only. The first start takes its password from NEO4J_PASSWORD, or makes
    one up and keeps it in a file.

    \b
      kb neo4j
    """
    from kb.store.launcher import local_server

    # A shell starts a background job with Ctrl-C ignored, so that signal is set here too.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with local_server(home, port, release) as server, suppress(KeyboardInterrupt):
        log.info("Neo4j is running on %s. Ctrl-C stops it. To connect:", server.home)
        click.echo(server.instructions())
        server.wait()
    log.info("Neo4j has stopped.")
