"""kb export, kb drop and kb info."""

import logging
from dataclasses import asdict
from pathlib import Path

import click

from .options import db_option, format_option, print_rows

log = logging.getLogger("kb")


@click.command()
@click.argument("name")
@click.option("--out", required=True, type=Path, metavar="FILE", help="The file to write.")
@db_option
def export(name: str, out: Path, db: str | None) -> None:
    """Save a rule base whole, in a file that `kb load` reads into either engine.

    \b
      kb export news --out news.kb
    """
    from kb.knowledge import connect

    with connect(db) as knowledge:
        knowledge.export(name, out)
    log.info("Wrote %s to %s.", name, out)


@click.command()
@click.argument("name")
@db_option
def drop(name: str, db: str | None) -> None:
    """Remove one rule base. Verdicts and saved events stay.

    \b
      kb drop news
    """
    from kb.knowledge import connect

    with connect(db) as knowledge:
        knowledge.drop(name)
    log.info("Dropped %s.", name)


@click.command()
@db_option
@format_option()
def info(db: str | None, output_format: str) -> None:
    """List the rule bases. With --format jsonl, also their parameters.

    \b
      kb info
    """
    from kb.knowledge import connect

    with connect(db) as knowledge:
        bases = knowledge.info()
    if not bases:
        log.info("%s has no rule bases. `kb load starter` adds one.", knowledge.engine.address)
    print_rows(map(asdict, bases), ["name", "rules", "method"], output_format)
