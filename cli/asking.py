"""kb template, kb expand and kb check."""

import logging

import click

from kb.settings import Settings

from .options import db_option, format_option, print_rows, settings_options
from .verifying import nli_model_option

log = logging.getLogger("kb")


@click.command()
@click.argument("text")
def template(text: str) -> None:
    """Print the key of a template: its one text in the graph.

    \b
      kb template "Y was acquired by X"
    """
    from kb.templates import read_template

    click.echo(read_template(text).key)


@click.command()
@click.argument("seed")
@settings_options
@db_option
@format_option("html")
def expand(seed: str, settings: Settings, db: str | None, output_format: str) -> None:
    """List the templates that entail a seed, each with its best chain of rules.

    \b
      kb expand "{buyer} acquire {company}"
    """
    from kb.knowledge import connect
    from kb.templates import read_template

    read_template(seed)
    with connect(db) as knowledge:
        (rows,) = knowledge.expand_all([seed], settings)
        if settings.depth and not any(row.depth for row in rows):
            log.info(knowledge.why_no_rules(seed))
        if output_format == "html":
            from kb.views.report import expansion_report

            click.echo(expansion_report(seed, rows, knowledge).encode(), nl=False)
            return
    columns = ["template", "confidence", "depth", "chain"]
    print_rows((row.to_dict() for row in rows), columns, output_format)


@click.command()
@click.argument("premise")
@click.argument("hypothesis")
@click.option("--verify", is_flag=True, help="Ask an NLI model about a pair that the graph lacks.")
@nli_model_option
@settings_options
@db_option
@format_option()
def check(
    premise: str,
    hypothesis: str,
    verify: bool,
    nli_model: str | None,
    settings: Settings,
    db: str | None,
    output_format: str,
) -> None:
    """Say whether one template entails another, and by which chain.

    The confidence is 0 when no chain is found.

    \b
      kb check "X buy Y" "X acquire Y"
    """
    from kb.knowledge import connect

    with connect(db) as knowledge:
        if verify:
            from loaders.verification import verify_check

            row = verify_check(knowledge, premise, hypothesis, nli_model, **vars(settings))
        else:
            row = knowledge.check_all([(premise, hypothesis)], settings)[0].to_dict()
    print_rows([row], list(row), output_format)
