"""Writers that fail, each run in a process of its own."""

import itertools
import multiprocessing
import os
import resource
import signal

from rule_samples import base_of, learned_base

from kb.errors import KbError
from kb.exports import write_export
from kb.knowledge import connect
from kb.store import embedded_file, statements

REFUSED = 3
WRITES = {
    "replace": lambda knowledge: knowledge.add(base_of("deals", "X get -> X own"), replace=True),
    "drop": lambda knowledge: knowledge.drop("deals"),
    "accept": lambda knowledge: knowledge.accept("X grab Y", "X acquire Y"),
}

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["kb.store.server_writer", "kb.store.embedded_writer", "pytest"])


def start(function, *arguments):
    process = _processes.Process(target=_run, args=(dict(os.environ), function, *arguments))
    process.start()
    return process


def outcome(function, *arguments):
    process = start(function, *arguments)
    process.join()
    return process.exitcode


def _run(environment, function, *arguments):
    os.environ.update(environment)
    try:
        function(*arguments)
    except KbError:
        os._exit(REFUSED)


def write_until_killed(db, write, last, in_place):
    """Die just before the statement with the number `last`."""
    numbers, find = itertools.count(), statements.statements

    def find_or_die(*place):
        if next(numbers) == last:
            os.kill(os.getpid(), signal.SIGKILL)
        return find(*place)

    statements.statements = find_or_die
    if in_place:
        embedded_file.COPY_LIMIT_BYTES = 0
    WRITES[write](connect(db))


def write_to_a_full_disk(db, write, room, in_place):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    write_until_killed(db, write, None, in_place)


def export_to_a_full_disk(path):
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    write_export(learned_base("newer"), path)


def load_and_accept(db, name, in_place):
    if in_place:
        embedded_file.COPY_LIMIT_BYTES = 0
    with connect(db) as knowledge:
        for number in range(2):
            knowledge.accept(f"X {name}{number}", "X keep")
            rules = (f"X {verb}{number} -> X own" for verb in ("buy", "get", "win"))
            knowledge.add(base_of("shared", *rules), replace=True)
