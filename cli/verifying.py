"""kb verify"""

import logging

import click

import kb

from .options import db_option

nli_model_option = click.option(
    "--nli-model",
    envvar="KB_NLI_MODEL",
    metavar="NAME|FOLDER",
    help="An NLI model. [default: KB_NLI_MODEL, else MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli]",
)


@click.command()
@click.argument("name")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="K",
    help="Score only the best K rules into each template. [default: all]",
)
@nli_model_option
@db_option
def verify(name: str, top: int | None, nli_model: str | None, db: str | None) -> None:
    """Rescore the rules of a base with an NLI model. This needs the extra "verify".

    Scores are cached, so a run that was stopped goes on where it was. The base changes only
    when all are in.

    \b
      kb verify news --top 20
    """
    from loaders.verification import verify_base

    with kb.connect(db) as knowledge:
        base = verify_base(knowledge.base(name), nli_model, top)
        knowledge.add(base, replace=True)
    logging.getLogger("kb").info(f'Stored the new confidences of "{name}".')
