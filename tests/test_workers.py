import itertools
import os
import socket
import subprocess
import sys

import psutil
import pytest
from text_samples import die, process_id, slow_square, warn_and_fail

from kb.errors import InputError, KbError, SetupError
from kb.workers import map_shards


def test_results_come_in_order():
    assert list(map_shards(slow_square, range(12), jobs=2)) == [n * n for n in range(12)]


def test_one_item_or_one_job_starts_no_worker():
    assert list(map_shards(process_id, [1], jobs=2)) == [os.getpid()]
    assert list(map_shards(process_id, [1, 2], jobs=1)) == [os.getpid()] * 2


def test_items_are_taken_lazily_and_closing_ends_the_workers():
    items = itertools.count()
    results = map_shards(process_id, items, jobs=2)
    workers = set(itertools.islice(results, 8))
    results.close()
    assert len(workers - {os.getpid()}) == 2
    assert not any(map(psutil.pid_exists, workers))
    assert next(items) < 20


def test_a_workers_messages_and_errors_reach_the_caller(caplog):
    results = map_shards(warn_and_fail, range(4), jobs=2)
    assert [next(results), next(results)] == [0, 1]
    with pytest.raises(InputError, match="item 2 is bad"):
        next(results)
    assert "item 1" in caplog.text


def test_a_worker_that_dies_is_reported():
    with pytest.raises(KbError, match="stopped with status 9"):
        list(map_shards(die, range(4), jobs=2))


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from kb.workers import map_shards\nprint(*map_shards(abs, [-1, -2], 2))")
    assert subprocess.check_output([sys.executable, script], text=True) == "1 2\n"


def test_an_address_with_no_scheduler_gets_a_remedy(monkeypatch):
    monkeypatch.setattr("kb.workers.CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(SetupError, match="dask scheduler"):
            list(map_shards(abs, [1], scheduler=address))
