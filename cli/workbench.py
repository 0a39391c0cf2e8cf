"""`kb ui`."""

import dataclasses
import logging
from pathlib import Path
from typing import Any

import click

import kb
from kb.settings import Settings

from .extracting import seed_option, seeds_option, types_option
from .options import db_option, jobs_option, settings_options
from .parsing import model_option, reading_options


@click.command()
@click.argument("inputs", metavar="[INPUT...]", nargs=-1)
@seed_option
@seeds_option
@types_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port on 127.0.0.1. [default: 0, which picks a free one]",
)
@click.option("--no-browser", is_flag=True, help="Print the address, and open nothing.")
@settings_options
@reading_options
@model_option
@jobs_option
@db_option
def ui(
    inputs: tuple[str, ...],
    seed: tuple[str, ...],
    seeds: Path | None,
    port: int,
    no_browser: bool,
    settings: Settings,
    db: str | None,
    **options: Any,
) -> None:
    """Open the workbench: try seeds on documents, and accept or reject the rules they bring.

    An INPUT is as for `kb extract`. With none, paste text into the page.

    \b
      kb ui examples/news.txt
    """
    if seed and seeds:
        raise click.UsageError('Give either --seed "X acquire Y" or --seeds FILE, not both.')
    import signal
    import threading
    import webbrowser

    from kb.workbench import Workbench, serving

    options |= dataclasses.asdict(settings)
    with (
        kb.connect(db) as knowledge,
        Workbench(knowledge, inputs, seeds or seed, **options) as bench,
        serving(bench, port) as (address, server),
    ):
        # Being told to stop must delete the temporary copies of the documents, as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        click.echo(address)
        logging.getLogger("kb").info("The workbench is at that address. Ctrl-C stops it.")
        if not no_browser:
            # A browser that runs in the terminal returns only when it is closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
