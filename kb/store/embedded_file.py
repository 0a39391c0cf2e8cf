"""One Ladybug file, shared safely between processes.

Writers take turns by a lock file. A write goes to a copy, which is renamed into place, so readers
carry on meanwhile and a failure leaves nothing behind. Only a brief write to a file too large to
copy at once is made in place, under Ladybug's own log. Each query holds a shared lock on the file,
and renaming or writing in place holds it exclusively.
"""

import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import ladybug

from kb.errors import StoreError
from kb.store.statements import statement

log = logging.getLogger(__name__)

COPY_LIMIT_BYTES = 64 << 20
SPARE_BYTES_IN_PLACE = 64 << 20
_SPARE_BYTES = 1 << 20
_POOL_BYTES = 2 << 30
_LARGEST_FILE_BYTES = 64 << 30
_MAGIC = b"LBUG"
_LEFT_BY_A_KILL = ("wal", "wal.checkpoint", "shadow", "checkpoint.intent.lock")
# Elsewhere flock is missing, or collides with the lock that Ladybug takes on the same file.
_CAN_LOCK = sys.platform == "linux"


def is_database(path: Path) -> bool:
    """False if there is nothing at `path` to lose. Something else there is an error."""
    if path.is_dir():
        raise StoreError(f"{path} is a folder. Give a database file, such as {path / 'rules.db'}.")
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return False
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            raise not_ours(path)
    return True


def not_ours(path: Path) -> StoreError:
    return StoreError(f"{path} is not a kb database, and was left as it is. Give another path.")


def open_database(path: Path, read_only: bool) -> ladybug.Database:
    # Ladybug maps its pool and room for the largest file, and both must fit under `ulimit -v`.
    largest = _LARGEST_FILE_BYTES
    if sys.platform == "linux":
        import resource

        while 0 < resource.getrlimit(resource.RLIMIT_AS)[0] < 8 * largest:
            largest //= 2
    # A log that ends in half a record is what a killed writer leaves; the rest of it is good.
    return ladybug.Database(
        path,
        read_only=read_only,
        buffer_pool_size=min(_POOL_BYTES, largest),
        max_db_size=largest,
        throw_on_wal_replay_failure=False,
    )


@contextmanager
def steady(path: Path) -> Iterator[tuple[int, ...]]:
    """Keep the file from changing. Yields a stamp that differs whenever its content does."""
    while True:
        with _locked(path, exclusive=False):
            if not _interrupted(path):
                status = path.stat()
                yield status.st_ino, status.st_size, status.st_mtime_ns
                return
        with turn_to_write(path):
            pass


@contextmanager
def turn_to_write(path: Path) -> Iterator[None]:
    """Wait for other writers, and clean up after one that was killed."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f".{path.name}.kb-lock"))
    try:
        lock.acquire(timeout=1)
    except Timeout:
        log.info("Waiting for another writer of %s to finish.", path)
        lock.acquire()
    try:
        shutil.rmtree(work_folder(path), ignore_errors=True)
        if path.exists() and _interrupted(path):
            with _locked(path, exclusive=True), _opened_to_write(path):
                pass
            if _interrupted(path):
                raise StoreError(f"{path} cannot be recovered from the log files beside it.")
        yield
    finally:
        shutil.rmtree(work_folder(path), ignore_errors=True)
        lock.release()


@contextmanager
def changing(path: Path, brief: bool) -> Iterator[ladybug.Database]:
    """Yield the database to write to. Call this only inside `turn_to_write`."""
    exists = is_database(path)
    if brief and exists and _CAN_LOCK and path.stat().st_size > COPY_LIMIT_BYTES:
        _require_room(path, SPARE_BYTES_IN_PLACE)
        with _locked(path, exclusive=True), _opened_to_write(path) as database:
            yield database
        return

    work_folder(path).mkdir()
    copy = work_folder(path) / "copy"
    if exists:
        shutil.copy(path, copy)
    _require_room(path, _SPARE_BYTES)
    with _opened_to_write(copy) as database:
        yield database
    with copy.open("rb+") as file:
        os.fsync(file.fileno())
    with _locked(path, exclusive=True):
        copy.replace(path)


def work_folder(path: Path) -> Path:
    return path.with_name(f".{path.name}.kb-work")


def _require_room(path: Path, spare: int) -> None:
    # Ladybug aborts the whole process when it cannot write its log.
    if shutil.disk_usage(path.parent).free < spare:
        raise StoreError(f"The disk of {path} is full, and nothing was changed. Free some space.")


def _interrupted(path: Path) -> bool:
    return any(Path(f"{path}.{ending}").exists() for ending in _LEFT_BY_A_KILL)


@contextmanager
def _opened_to_write(path: Path) -> Iterator[ladybug.Database]:
    with open_database(path, read_only=False) as database:
        yield database
        # Closing would do the same, but hides a failure.
        with ladybug.Connection(database) as connection:
            connection.execute(statement("ladybug", "checkpoint"))


@contextmanager
def _locked(path: Path, exclusive: bool) -> Iterator[None]:
    if not _CAN_LOCK or not path.exists():
        yield
        return

    import fcntl

    while True:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
            # A writer may have renamed another file into place while this one was awaited.
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                yield
                return
