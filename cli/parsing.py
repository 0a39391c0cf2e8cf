"""`kb parse`, and the options of every command that reads documents."""

import logging

import click

from kb.text.reading import INPUT_FORMATS, Reading

from .options import gathered, jobs_option

reading_options = gathered(
    "reading",
    Reading,
    click.option(
        "--input-format",
        type=click.Choice(INPUT_FORMATS, case_sensitive=False),
        help="Read the input as this. [default: by extension; txt for standard input]",
    ),
    click.option(
        "--text-field",
        default=Reading.text_field,
        show_default=True,
        metavar="FIELD",
        help="The field of a record that holds its text.",
    ),
    click.option(
        "--keep",
        multiple=True,
        metavar="FIELD",
        help="Carry this field to the output (repeatable).",
    ),
    click.option(
        "--encoding",
        default=Reading.encoding,
        show_default=True,
        metavar="NAME",
        help="The encoding of the input files.",
    ),
)
model_option = click.option(
    "--model",
    metavar="NAME|PATH",
    help="A spaCy pipeline for English. [default: en_core_web_sm, fetched on first use]",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, over shared storage."
)


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--out", required=True, metavar="CORPUS", help="The folder to write.")
@reading_options
@model_option
@jobs_option
@scheduler_option
def parse(
    inputs: tuple[str, ...],
    out: str,
    reading: Reading,
    model: str | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Parse documents once, into a corpus that is an INPUT to the other commands.

    An INPUT is a .txt, .jsonl or .csv file (each also gzipped), a folder of them, or - for
    standard input. After an interruption, the same command carries on where it stopped.

    \b
      kb parse news/ --out news.corpus
    """
    from kb.text import parsing

    corpus = parsing.parse(
        inputs, out, reading=reading, model=model, jobs=jobs, scheduler=scheduler
    )
    counts = (corpus.document_count, corpus.sentence_count, corpus.token_count)
    sizes = (
        f"{count:,} {unit}{'' if count == 1 else 's'}"
        for count, unit in zip(counts, ("document", "sentence", "token"), strict=True)
    )
    logging.getLogger("kb").info(f"{out} holds {', '.join(sizes)}.")
