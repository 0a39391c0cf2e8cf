"""Run the benchmarks, and print each row beside its baseline, as Markdown."""

import importlib
import logging
import platform
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.harness import Row, print_table
from kb.workers import count_jobs

# Each benchmark's function, and the options that are its arguments.
BENCHMARKS = {
    "parsing": ("parsing:rows", "news"),
    "long-parse": ("parsing:long_document_rows", "news"),
    "extraction": ("extraction:rows", "news", "corpus"),
    "learning": ("learning:rows", "news", "corpus"),
    "expansion": ("expansion:rows", "db"),
    "loading": ("loading:rows",),
    "tease": ("tease:rows", "corpus"),
    "workbench": ("workbench:rows", "corpus", "db"),
    "methods": ("learning:method_rows", "corpus"),
}
ONLY_BY_NAME = ("methods",)
EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--news", type=EXISTING, help="A file or folder of raw news.")
@click.option("--corpus", type=EXISTING, help="The same news, parsed.")
@click.option("--db", type=EXISTING, help="An embedded database with a base learned from it.")
def main(names: tuple[str, ...], **paths: Path | None) -> None:
    """Run the benchmarks that are named, or else all but `methods`, which is the longest.

    \b
      python -m benchmarks --news news/ --corpus news.corpus --db news.db
    """
    chosen = names or [name for name in BENCHMARKS if name not in ONLY_BY_NAME]
    for name in chosen:
        if lacking := [f"--{option}" for option in BENCHMARKS[name][1:] if not paths[option]]:
            raise click.UsageError(f"{name} needs {' and '.join(lacking)}.")
    failed = []

    def rows() -> Iterator[Row]:
        for name in chosen:
            target, *options = BENCHMARKS[name]
            module, function = target.split(":")
            try:
                measure = getattr(importlib.import_module(f"benchmarks.{module}"), function)
                yield from measure(*(paths[option] for option in options))
            except Exception:
                logging.exception(f"{name} failed, and the others go on.")
                failed.append(name)

    print(f"{count_jobs()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print_table(rows())
    if failed:
        raise click.ClickException(f"These failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
