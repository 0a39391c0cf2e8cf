"""kb accept, kb reject and kb verdicts."""

import logging
from dataclasses import asdict
from pathlib import Path

import click

from .options import db_option, format_option, print_rows

log = logging.getLogger("kb")


@click.command()
@click.argument("premise")
@click.argument("hypothesis")
@db_option
def accept(premise: str, hypothesis: str, db: str | None) -> None:
    """Make a rule hold with confidence 1, whatever the rule bases say.

    \b
      kb accept "X gobble up Y" "X acquire Y"
    """
    from kb.knowledge import connect

    with connect(db) as knowledge:
        verdict = knowledge.accept(premise, hypothesis)
    log.info("Accepted %s → %s.", verdict.premise, verdict.hypothesis)


@click.command()
@click.argument("premise")
@click.argument("hypothesis")
@db_option
def reject(premise: str, hypothesis: str, db: str | None) -> None:
    """Stop a rule from giving matches, directly or by any chain.

    \b
      kb reject "X sell Y" "X acquire Y"
    """
    from kb.knowledge import connect

    with connect(db) as knowledge:
        verdict = knowledge.reject(premise, hypothesis)
    log.info("Rejected %s → %s.", verdict.premise, verdict.hypothesis)


@click.command()
@click.option("--undo", nargs=2, metavar="PREMISE HYPOTHESIS", help="Take back one verdict.")
@click.option("--load", type=Path, metavar="FILE", help="Add the verdicts of a CSV or JSONL file.")
@click.option("--encoding", default="utf-8", show_default=True, help="The encoding of that file.")
@db_option
@format_option()
def verdicts(
    undo: tuple[str, str] | None,
    load: Path | None,
    encoding: str,
    db: str | None,
    output_format: str,
) -> None:
    """List your verdicts, take one back, or load a list of them.

    \b
      kb verdicts --format csv > verdicts.csv
      kb verdicts --load verdicts.csv --db other.db
      kb verdicts --undo "X sell Y" "X acquire Y"
    """
    from kb.knowledge import connect

    with connect(db) as knowledge:
        if load:
            log.info("Loaded %d verdicts.", len(knowledge.load_verdicts(load, encoding)))
        if undo:
            knowledge.undo(*undo)
            log.info("Took back the verdict on %s → %s.", *undo)
        if not (load or undo):
            rows = knowledge.verdicts()
            if not rows:
                log.info("There are no verdicts. `kb accept` and `kb reject` record them.")
            print_rows(map(asdict, rows), ["premise", "hypothesis", "accepted"], output_format)
