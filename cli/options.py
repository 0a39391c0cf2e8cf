"""Options that several commands share, and the one way that rows are printed."""

import dataclasses
import functools
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from kb.settings import Settings
from kb.views.rows import WRITERS, Row

Command = Callable[..., Any]

db_option = click.option(
    "--db",
    envvar="KB_DB",
    metavar="PATH|URI",
    help="An embedded database's path, or a Neo4j address. [default: KB_DB, else your data folder]",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="Processes to use. [default: all cores]"
)


def format_option(*extra: str) -> Callable[[Command], Command]:
    choice = click.Choice([*WRITERS, *extra], case_sensitive=False)
    return click.option(
        "--format",
        "output_format",
        type=choice,
        default="table",
        show_default=True,
        help="How to print the results.",
    )


def print_rows(rows: Iterable[Row], columns: Sequence[str], output_format: str) -> None:
    WRITERS[output_format](rows, columns, sys.stdout)


def gathered(name: str, record: Any, *options: Callable[[Command], Command]) -> Command:
    """Add options named like the fields of a dataclass, and pass them on as one instance."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**values: Any) -> Any:
            names = [field.name for field in dataclasses.fields(record) if field.name in values]
            gathered_values = record(**{field: values.pop(field) for field in names})
            return command(**values, **{name: gathered_values})

        decorated: Command = run
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


settings_options = gathered(
    "settings",
    Settings,
    click.option("--base", multiple=True, help="Use this rule base (repeatable). [default: all]"),
    click.option(
        "--depth",
        default=Settings.depth,
        show_default=True,
        help="The longest chain of rules; 0 is the seed alone.",
    ),
    click.option(
        "--top",
        default=Settings.top,
        show_default=True,
        help="Use each base's best K rules into each template.",
    ),
    click.option(
        "--min-confidence",
        default=Settings.min_confidence,
        show_default=True,
        help="The least confidence of a whole chain.",
    ),
    click.option(
        "--plain", is_flag=True, help="No back-off, context scores or borrowed arguments."
    ),
)
