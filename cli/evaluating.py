"""`kb evaluate`, and its subcommand for events."""

import dataclasses
from pathlib import Path
from typing import Any

import click

import kb
from kb.settings import Settings
from kb.text.reading import Reading

from .evaluating_rules import rules
from .extracting import types_option
from .options import db_option, format_option, print_rows, settings_options
from .parsing import model_option

# Each listing is the method of `Evaluation` with its name, and has these columns.
_LISTINGS = {
    "scores": "event precision recall f1 found right gold caught",
    "false-positives": "event role chain wrong right doc argument sentence",
    "misses": "event role template trigger doc argument sentence",
}


@click.group()
def evaluate() -> None:
    """Measure the rules, on labelled events or labelled rules.

    \b
      kb evaluate events examples/labelled.jsonl --seeds examples/labelled.toml
    """


@evaluate.command()
@click.argument("gold")
@click.option("--seeds", type=Path, required=True, metavar="FILE", help="Each event's seeds.")
@click.option("--sweep", is_flag=True, help="Score eight K from 0 to 100, not --top.")
@click.option(
    "--k", "tops", type=int, multiple=True, metavar="K", help="Sweep over this K (repeatable)."
)
@click.option("--compare", is_flag=True, help="Score each base alone, side by side.")
@click.option(
    "--binary/--no-binary",
    default=None,
    help="Use binary seeds and rules alone. [default: if the bases have no unary rule]",
)
@click.option(
    "--list",
    "listing",
    type=click.Choice(list(_LISTINGS), case_sensitive=False),
    default="scores",
    show_default=True,
    help="What to print.",
)
@click.option(
    "--by-event/--no-by-event",
    default=None,
    help="Print each event's scores too. [default: for a single setting]",
)
@click.option("--plot", type=Path, metavar="FILE", help="Draw the sweep, as .png, .svg or .pdf.")
@types_option
@click.option("--complete", is_flag=True, help="Keep only events with every role of a seed.")
@settings_options
@click.option("--encoding", default=Reading.encoding, show_default=True, help="That of GOLD.")
@model_option
@format_option()
@db_option
def events(
    gold: str,
    seeds: Path,
    sweep: bool,
    tops: tuple[int, ...],
    compare: bool,
    binary: bool | None,
    listing: str,
    by_event: bool | None,
    plot: Path | None,
    settings: Settings,
    output_format: str,
    db: str | None,
    **options: Any,
) -> None:
    """Score extraction against documents whose event arguments are labelled.

    GOLD is JSON Lines. An argument is right when its head lies in a labelled span of the same
    event and role. The 2008 paper's setting is --plain --depth 1 --min-confidence 0.

    \b
      kb evaluate events examples/labelled.jsonl --seeds examples/labelled.toml
    """
    from kb.evaluation.events import SWEEP, LabelledEvents
    from kb.evaluation.figures import check_plot_path, plot_scores

    if plot:
        check_plot_path(plot)
    labelled = LabelledEvents(gold, seeds, **options)
    tops = tops or (SWEEP if sweep or plot else (settings.top,))
    fields = dataclasses.asdict(settings)
    with kb.connect(db) as knowledge:
        results = list(labelled.sweep(knowledge, tops, compare=compare, binary=binary, **fields))
    shown = {"by_event": len(results) == 1 if by_event is None else by_event}
    arguments = shown if listing == "scores" else {}
    rows = (
        row for each in results for row in getattr(each, listing.replace("-", "_"))(**arguments)
    )
    print_rows(rows, ["base", "top", *_LISTINGS[listing].split()], output_format)
    if plot:
        pooled = [row for each in results for row in each.scores(by_event=False)]
        plot_scores(
            {name: [r for r in pooled if r["event"] == name] for name in ("macro", "micro")}, plot
        )


evaluate.add_command(rules)
