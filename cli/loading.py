"""kb load"""

import logging

import click

import kb

from .options import db_option


@click.command()
@click.argument("source")
@click.option("--name", help="The base's name. [default: the table's file name, or the format]")
@click.option(
    "--from",
    "source_format",
    metavar="FORMAT",
    help="table, export, reverb, typed, verbocean, catvar, nomlex, ppdb, entgraph, wordnet or "
    "framenet. [default: by the published file name, else table]",
)
@click.option("--replace", is_flag=True, help="Replace a base of the same name.")
@click.option("--confidence", type=float, help="Give every rule this confidence, from 0 to 1.")
@click.option("--encoding", default="utf-8", show_default=True, help="The file's encoding.")
@db_option
def load(
    source: str,
    name: str | None,
    source_format: str | None,
    replace: bool,
    confidence: float | None,
    encoding: str,
    db: str | None,
) -> None:
    """Load a rule base: a table, an export, a published resource, or "starter".

    A table (CSV, TSV or JSON Lines) has the columns premise, hypothesis and, optionally, score.

    \b
      kb load my_rules.csv --name mine
      kb load /usr/share/wordnet
    """
    from loaders.formats import name_for, read_rules

    name = name or name_for(source, source_format)
    with kb.connect(db) as knowledge:
        if name:
            knowledge.check_name(name, replace)
        base = read_rules(source, name, source_format, confidence, encoding)
        knowledge.add(base, replace=replace)
    logging.getLogger("kb").info(f'Loaded {len(base):,} rules as "{base.name}".')
