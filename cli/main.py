"""The entry point: finds the command, and turns errors into messages and exit codes."""

import atexit
import gc
import importlib
import io
import logging
import os
import sys
from pathlib import Path

import click

import kb
from kb.errors import KbError
from kb.views.safety import printable

# Each command's module, in the order of the help. A module is imported when its command runs.
COMMANDS = {
    "extract": "extracting",
    "expand": "asking",
    "check": "asking",
    "template": "asking",
    "ui": "workbench",
    "accept": "verdicts",
    "reject": "verdicts",
    "verdicts": "verdicts",
    "parse": "parsing",
    "learn": "learning",
    "tease": "teasing",
    "verify": "verifying",
    "load": "loading",
    "export": "bases",
    "drop": "bases",
    "info": "bases",
    "cypher": "database",
    "neo4j": "database",
    "evaluate": "evaluating",
}
INTERRUPTED = 130
PIPE_CLOSED = 141


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        return getattr(importlib.import_module(f".{COMMANDS[name]}", __package__), name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each command with its whole first sentence, where click would cut it short."""
        found = {name: self.get_command(ctx, name) for name in COMMANDS}
        rows = [(name, each.get_short_help_str(200)) for name, each in found.items() if each]
        with formatter.section("Commands"):
            formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            # Python flushes standard output again at exit, which would print a second error.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(PIPE_CLOSED)
        except KbError as error:
            raise click.ClickException(printable(str(error))) from error
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
            raise click.ClickException(printable(message)) from error


class Messages(logging.Handler):
    """What the library logs is what the command says on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        click.echo(printable(record.getMessage()), err=True)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="entailment-kb")
def commands() -> None:
    """Extract events from text through a knowledge base of entailment rules.

    \b
      kb extract --seed "{buyer} acquire {company}" news.txt
    """
    for name in ("kb", "loaders"):
        logger = logging.getLogger(name)
        logger.setLevel(logging.INFO)
        logger.handlers = [Messages()]


def main() -> None:
    # The collector would search spaCy's modules and every parse again and again, and at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # The product's own `loaders` must win over a user's loaders.py on PYTHONPATH.
    sys.path.insert(0, str(Path(kb.__file__).parent.parent))
    # A file of results is UTF-8 under any locale. A terminal gets what it can show.
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="replace")
    commands(prog_name="kb")
