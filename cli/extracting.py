"""`kb extract`."""

import dataclasses
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

import kb
from kb.settings import Settings
from kb.text.reading import Reading

from .options import db_option, format_option, jobs_option, print_rows, settings_options
from .parsing import model_option, reading_options, scheduler_option

if TYPE_CHECKING:
    from kb.extraction import Event, Extractor


def _word_lists(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [value.partition("=") for value in values]
    if not all(name and path for name, _, path in pairs):
        raise click.BadParameter("write NAME=FILE, as in --type drug=drugs.txt")
    return {name: path for name, _, path in pairs}


def _seeds(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    if files := [value for value in values if value.endswith(".toml")]:
        raise click.BadParameter(f"for a file of seeds, write --seeds {files[0]}")
    return values


def _seeds_file(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path and " " in path.name and not path.suffix and not path.exists():
        raise click.BadParameter(f'this takes a file. For a seed, write --seed "{path}"')
    return path


seed_option = click.option(
    "--seed",
    multiple=True,
    metavar="SEED",
    callback=_seeds,
    help="A template whose variables are roles (repeatable).",
)
seeds_option = click.option(
    "--seeds",
    type=Path,
    metavar="FILE",
    callback=_seeds_file,
    help="A TOML file of events and their seeds.",
)
types_option = click.option(
    "--type",
    "types",
    multiple=True,
    metavar="NAME=FILE",
    callback=_word_lists,
    help="Make a type from a list with a word or phrase on each line (repeatable).",
)


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@seed_option
@seeds_option
@types_option
@click.option("--complete", is_flag=True, help="Keep only events with every role of a seed.")
@click.option("--save", is_flag=True, help="Also store the events in the graph.")
@settings_options
@reading_options
@model_option
@jobs_option
@scheduler_option
@format_option("html")
@db_option
def extract(
    inputs: tuple[str, ...],
    seed: tuple[str, ...],
    seeds: Path | None,
    save: bool,
    settings: Settings,
    reading: Reading,
    jobs: int | None,
    scheduler: str | None,
    output_format: str,
    db: str | None,
    **options: object,
) -> None:
    """Expand seeds through the rules, and print the events found in documents.

    An INPUT is a .txt, .jsonl or .csv file (each also gzipped), a folder of them, a parsed
    corpus, or - for standard input.

    \b
      kb extract --seed "{buyer} acquire {company}" examples/news.txt
    """
    if bool(seed) == bool(seeds):
        raise click.UsageError('Give either --seed "X acquire Y" or --seeds FILE.')
    with kb.connect(db) as knowledge:
        extractor = knowledge.extractor(seeds or seed, **options, **dataclasses.asdict(settings))
        found = extractor.extract_files(inputs, reading=reading, jobs=jobs, scheduler=scheduler)
        with closing(found):
            events = list(found) if save else found
            if save:
                knowledge.save(events)
            if output_format == "html":
                from kb.views.report import events_report

                click.echo(events_report(events, extractor, knowledge).encode(), nl=False)
            else:
                _print_events(iter(events), extractor, reading, output_format)


def _print_events(
    events: Iterator["Event"], extractor: "Extractor", reading: Reading, output_format: str
) -> None:
    from kb.views.events import EventTable

    table = EventTable.of(extractor.roles, reading.keep)
    if output_format == "jsonl":
        print_rows((event.to_dict() for event in events), (), output_format)
    elif output_format == "csv":
        print_rows(table.rows(events), table.columns, output_format)
    else:
        table.write_table(events, len(extractor.seeds) > 1, sys.stdout)
