"""`kb learn`."""

import logging
from typing import Any

import click

import kb
from kb.text.reading import Reading

from .options import db_option, jobs_option
from .parsing import model_option, reading_options, scheduler_option


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1)
@click.option("--name", required=True, help="The name of the new rule base.")
@click.option("--method", metavar="M", help="One of the methods above. [default: the first]")
@click.option("--top", default=100, show_default=True, help="Rules to keep into each template.")
@click.option(
    "--min-count",
    type=int,
    help="Leave out templates that occur less often. [default: grows with the input, from 1]",
)
@click.option("--base", metavar="NAME", help="For a derived- method: use this base, not INPUT.")
@click.option("--replace", is_flag=True, help="Replace a base that has this name.")
@db_option
@reading_options
@model_option
@jobs_option
@scheduler_option
def learn(
    inputs: tuple[str, ...],
    name: str,
    method: str | None,
    base: str | None,
    replace: bool,
    db: str | None,
    reading: Reading,
    **options: Any,
) -> None:
    """Learn a rule base from documents or a parsed corpus.

    A parsed corpus keeps its counts, so a second method does not count again.

    \b
    The default:   calibrated, which pools the evidence into a probability
    Unary rules:   binc, lin, ledir, weeds-precision, weeds-arithmetic,
                   weeds-harmonic, weeds-directional
    Binary rules:  dirt, dirt-pairs, binc-binary
    Unary rules from binary ones:  derived-sum, derived-avg, derived-max

    \b
      kb learn news.corpus --name news
    """
    from loaders import learning

    with kb.connect(db) as knowledge:
        knowledge.check_name(name, replace)
        learned = learning.learn(
            inputs,
            name,
            method=(method or learning.DEFAULT_METHOD).lower(),
            base=knowledge.base(base) if base else None,
            reading=reading,
            **options,
        )
        knowledge.add(learned, replace)
    logging.getLogger("kb").info(
        f'Learned "{name}": {len(learned):,} rules, {len(learned.templates):,} templates.'
    )
