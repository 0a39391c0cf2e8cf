"""Run one function over many items, in order: in this process, on local workers, or on Dask.

Local workers are fresh interpreters that import only what the function needs. `multiprocessing`
would either fork a process that holds threads and locks, or run the user's script again.
"""

import gc
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, TypeVar

from kb.errors import InputError, KbError, SetupError

Item = TypeVar("Item")
Result = TypeVar("Result")
# A function that starts on an item and returns a future, and how many items may be under way.
Pool = tuple[Callable[[Any], Any], int]

CONNECT_SECONDS = 10
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
WORKER = "import sys; sys.path[:] = sys.argv[1:]; from kb.workers import serve; serve()"


def count_jobs(jobs: int | None = None) -> int:
    """The number of processes to use: `jobs`, or else the cores that this process may run on."""
    if jobs is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}.")
    return jobs


def map_shards(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(item)` in the order of `items`, with only a few items under way at a time.

    `function` must be importable and picklable, and is sent once to each worker. One job, or a
    single item, runs in this process. Closing the iterator ends the workers.
    """
    jobs = count_jobs(jobs)
    items = iter(items)
    if scheduler is None and jobs > 1:
        several, items = _has_several(items)
        jobs = jobs if several else 1
    if scheduler is None and jobs == 1:
        yield from map(function, items)
        return

    pool = _cluster(function, scheduler) if scheduler else _local_pool(function, jobs)
    with pool as (submit, window):
        pending: deque[Any] = deque()
        failure = None
        while True:
            try:
                pending.append(submit(next(items)))
            except StopIteration:
                break
            except KbError as error:
                # What came before a bad input is still given, as it is with one job.
                failure = error
                break
            while pending and (len(pending) >= window or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        if failure:
            raise failure


def _has_several(items: Iterator[Item]) -> tuple[bool, Iterator[Item]]:
    def fail(error: KbError) -> Iterator[Item]:
        yield from ()
        raise error

    first: list[Item] = []
    try:
        for item in items:
            first.append(item)
            if len(first) > 1:
                break
    except KbError as error:
        items = fail(error)
    return len(first) > 1, chain(first, items)


@contextmanager
def _local_pool(function: Callable[[Any], Any], jobs: int) -> Iterator[Pool]:
    """Each of `jobs` threads starts a worker when it first gets an item, and waits on its pipe."""
    pickled = pickle.dumps(function)
    workers: list[subprocess.Popen[bytes]] = []
    own = threading.local()
    closed = threading.Event()

    def run(item: Any) -> Any:
        message = pickle.dumps(item)
        if not hasattr(own, "worker"):
            own.worker = subprocess.Popen(
                [sys.executable, "-c", WORKER, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | ONE_THREAD,
                # Ctrl-C then reaches only the parent, which ends its workers.
                start_new_session=True,
            )
            workers.append(own.worker)
            message = pickled + message
        if closed.is_set():
            own.worker.kill()
        return _ask(own.worker, message)

    threads = ThreadPoolExecutor(jobs)
    try:
        yield (lambda item: threads.submit(run, item)), 3 * jobs
    finally:
        closed.set()
        for worker in workers:
            worker.kill()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            with suppress(BrokenPipeError), worker:
                pass


def _ask(worker: Any, message: bytes) -> Any:
    try:
        worker.stdin.write(message)
        worker.stdin.flush()
        result, error, records = pickle.load(worker.stdout)
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):
        raise KbError(
            f"A worker process stopped with status {worker.wait()}. "
            "If it ran out of memory, try fewer --jobs."
        ) from None
    for record in records:
        logger = logging.getLogger(record.name)
        if logger.isEnabledFor(record.levelno):
            logger.handle(record)
    if error:
        raise error
    return result


def serve() -> None:
    """A local worker's life: read the function, then answer items until the parent goes."""
    import traceback
    from logging.handlers import QueueHandler

    # Parses are many small lists with no cycles, which the collector would search again and again.
    gc.set_threshold(100_000)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    logged: queue.SimpleQueue[logging.LogRecord] = queue.SimpleQueue()
    for name in ("kb", "loaders"):
        logging.getLogger(name).setLevel(logging.INFO)
        logging.getLogger(name).addHandler(QueueHandler(logged))

    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        function = pickle.load(sys.stdin.buffer)
        while True:
            item = pickle.load(sys.stdin.buffer)
            result = failure = None
            try:
                result = function(item)
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                failure = error
            records = [logged.get() for _ in range(logged.qsize())]
            answers.write(pickle.dumps((result, failure, records)))
            answers.flush()
    os._exit(0)


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


@contextmanager
def _cluster(function: Callable[[Any], Any], address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise SetupError("--scheduler needs Dask: pip install 'entailment-kb[dask]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SetupError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from error
    with client:
        # As a task's result, unlike scattered data, it is made again if its worker dies.
        shared = client.submit(_Shared, pickle.dumps(function), pure=False)
        threads = sum(client.nthreads().values())
        if not threads:
            logging.getLogger(__name__).warning(f"Waiting for workers to join {address}.")

        def submit(item: Any) -> Any:
            # Pickled here, so that Dask does not search the item for tasks of its own.
            return client.submit(_Shared.run, shared, pickle.dumps(item), pure=False)

        try:
            yield submit, 3 * max(threads, 2)
        except KilledWorker as error:
            raise KbError(f"One task killed several Dask workers in turn: {error}") from error


class _Shared:
    """A function that a Dask worker unpickles once, and its threads run one at a time."""

    def __init__(self, pickled: bytes) -> None:
        self.pickled = pickled
        self.function = pickle.loads(pickled)
        self.lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Shared, (self.pickled,)

    def run(self, item: bytes) -> Any:
        with self.lock:
            return self.function(pickle.loads(item))
