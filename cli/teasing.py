"""`kb tease`."""

import logging
from pathlib import Path
from typing import Any

import click

import kb
from kb.errors import InputError
from loaders.teasing.thresholds import Thresholds

from .options import db_option, format_option, gathered, jobs_option, print_rows

_THRESHOLDS = {
    "sample-size": "Sentences in the pivot's first sample.",
    "associated-phrases": "Phrases with which to extend the sample.",
    "max-phrase-frequency": "MAXPHRASEF: the most sentences that an anchor may be in.",
    "min-set-frequency": "MINSETF: the fewest sentences that an anchor set may be in.",
    "max-set-frequency": "MAXSETF: the most sentences that an anchor set may be in.",
    "min-set-probability": "SETMINP: the least share of a set's sentences that has the pivot.",
    "max-set-probability": "SETMAXP: the greatest share.",
    "anchor-sets": "Anchor sets for each pivot.",
    "sentences-per-set": "Sentences to fetch for an anchor set or an associated phrase.",
    "max-words": "The most nouns, verbs and adjectives in a template.",
    "min-plausibility": "The least chance of entailment either way. 0 keeps all that GSL finds.",
}


def _threshold_option(name: str, text: str) -> Any:
    default = getattr(Thresholds, name.replace("-", "_"))
    if not default:
        return click.option(
            f"--{name}", default=default, help=f"{text} [default: by the corpus's size]"
        )
    return click.option(f"--{name}", default=default, show_default=True, help=text)


@click.command()
@click.argument("pivots", metavar="PIVOT...", nargs=-1)
@click.option("--corpus", required=True, metavar="CORPUS", help="A folder made by kb parse.")
@click.option("--name", required=True, help="The name of the new rule base.")
@click.option("--lexicon", multiple=True, metavar="FILE", help="More pivots, one on each line.")
@click.option("--encoding", default="utf-8", show_default=True, help="The lexicon's encoding.")
@click.option("--explain", is_flag=True, help="Show each template's anchor sets and sentences.")
@click.option("--replace", is_flag=True, help="Replace a base that has this name.")
@db_option
@format_option()
@jobs_option
@gathered("thresholds", Thresholds, *map(_threshold_option, _THRESHOLDS, _THRESHOLDS.values()))
def tease(
    pivots: tuple[str, ...],
    corpus: str,
    name: str,
    lexicon: tuple[str, ...],
    encoding: str,
    explain: bool,
    replace: bool,
    db: str | None,
    output_format: str,
    jobs: int | None,
    thresholds: Thresholds,
) -> None:
    """Acquire rules for each pivot from a parsed corpus, with TE/ASE.

    A PIVOT is a word, a phrase, a template, or a file with one of those on each line (- is
    standard input).

    \b
      kb tease prevent "fall to" "X take Y into custody" --corpus news.corpus --name teased
    """
    from loaders.teasing import acquisition, results

    with kb.connect(db) as knowledge:
        knowledge.check_name(name, replace)
        run = acquisition.acquire(
            [*pivots, *map(Path, lexicon)], corpus, thresholds, jobs, encoding
        )
        base = run.rule_base(name)
        if not len(base):
            raise InputError(f'No pivot gave a rule, so "{name}" was not stored.')
        knowledge.add(base, replace)
    logging.getLogger("kb").info(f'Acquired "{name}": {len(base):,} rules.')
    columns = results.EXPLAINED_COLUMNS if explain else results.COLUMNS
    print_rows(run.rows(explain), columns, output_format)
