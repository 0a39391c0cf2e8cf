"""kb evaluate rules"""

import dataclasses
import functools
from pathlib import Path

import click

import kb
from kb.settings import Settings

from .options import db_option, format_option, print_rows, settings_options
from .verifying import nli_model_option


@click.command()
@click.argument("gold")
@click.option("--pairs", is_flag=True, help="Print each row with its confidence instead.")
@click.option("--plot", type=Path, metavar="FILE", help="Draw the curve, as .png, .svg or .pdf.")
@click.option("--verify", is_flag=True, help="Combine the graph with an NLI model.")
@nli_model_option
@settings_options
@click.option("--encoding", default="utf-8", show_default=True, help="That of GOLD.")
@format_option()
@db_option
def rules(
    gold: str,
    pairs: bool,
    plot: Path | None,
    verify: bool,
    nli_model: str | None,
    settings: Settings,
    encoding: str,
    output_format: str,
    db: str | None,
) -> None:
    """Score the graph on labelled pairs of triples, such as the Levy/Holt set.

    GOLD has the columns premise_subject, premise_predicate, premise_object, the same three for
    the hypothesis, and label (1 or 0). auc is the area under the precision-recall curve where
    precision is at least 0.5.

    \b
      kb evaluate rules examples/rule_pairs.tsv
    """
    from kb.evaluation.figures import check_plot_path
    from kb.evaluation.rules import evaluate_rules
    from loaders.verification import verify_sentences

    if plot:
        check_plot_path(plot)
    verifier = functools.partial(verify_sentences, model=nli_model) if verify else None
    with kb.connect(db) as knowledge:
        result = evaluate_rules(knowledge, gold, verifier, encoding, **dataclasses.asdict(settings))
    rows = list(result.rows()) if pairs else [result.summary()]
    print_rows(rows, list(rows[0]), output_format)
    if plot:
        result.plot(plot)


# A ranking has no use for a floor.
next(option for option in rules.params if option.name == "min_confidence").default = 0.0
