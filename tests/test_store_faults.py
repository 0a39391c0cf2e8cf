"""Nothing is lost when a writer is killed, the disk is full, or several work at once."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import store_faults as faults
from rule_samples import base_of, learned_base, listed

from kb.errors import StoreError
from kb.exports import read_export, write_export
from kb.knowledge import connect
from kb.store import catalogue, embedded_file

# Every so many statements, so that the kills fall all through each write.
STRIDES = {"replace": 17, "drop": 15, "accept": 5}


def state(knowledge):
    return [knowledge.base(base.name) for base in knowledge.info()], knowledge.verdicts()


def assert_kills_lose_nothing(knowledge, db, write, stride, in_place=False):
    knowledge.add(learned_base())
    before, states = state(knowledge), []
    for last in itertools.count(stride, stride):
        killed = faults.outcome(faults.write_until_killed, db, write, last, in_place)
        states.append(state(knowledge))
        if states[-1] != before:
            break
        assert killed < 0
    assert len(states) > 1
    assert states[-1][0] == {"replace": [base_of("deals", "X get -> X own")], "drop": []}.get(
        write, before[0]
    )
    assert len(states[-1][1]) == (write == "accept")

    knowledge.add(base_of("deals"), replace=True)
    assert knowledge.cypher("MATCH ()-[edge:ENTAILS|FILLS|COUNTS]->() RETURN edge") == []
    assert knowledge.cypher("MATCH (argument:Argument) RETURN argument") == []


def files_beside(db):
    return sorted(each.name for each in Path(db).parent.iterdir())


@pytest.mark.parametrize("write", faults.WRITES)
def test_a_killed_writer_leaves_the_old_state_or_the_new_and_the_next_cleans_up(
    knowledge, db, write
):
    on_server = "://" in db
    assert_kills_lose_nothing(knowledge, db, write, STRIDES[write] // (1 + on_server))
    assert on_server or files_beside(db) == [".rules.db.kb-lock", "rules.db"]


def test_so_does_a_verdict_that_is_written_in_place(embedded, ladybug_db):
    assert_kills_lose_nothing(embedded, ladybug_db, "accept", 2, in_place=True)


@pytest.mark.parametrize("share", [0.5, 1])
def test_a_full_disk_is_an_error_that_changes_nothing(embedded, ladybug_db, share):
    embedded.add(learned_base())
    before, room = state(embedded), int(Path(ladybug_db).stat().st_size * share)
    outcome = faults.outcome(faults.write_to_a_full_disk, ladybug_db, "replace", room, False)
    assert outcome == faults.REFUSED
    assert state(embedded) == before
    assert files_beside(ladybug_db) == [".rules.db.kb-lock", "rules.db"]


def test_a_write_in_place_needs_room_and_recovers_if_it_runs_out(embedded, ladybug_db, monkeypatch):
    embedded.add(learned_base())
    room = Path(ladybug_db).stat().st_size // 2
    assert faults.outcome(faults.write_to_a_full_disk, ladybug_db, "accept", room, True)
    assert embedded.base("deals") == learned_base()
    assert files_beside(ladybug_db) == [".rules.db.kb-lock", "rules.db"]

    monkeypatch.setattr(embedded_file, "COPY_LIMIT_BYTES", 0)
    monkeypatch.setattr(embedded_file, "SPARE_BYTES_IN_PLACE", 1 << 60)
    with pytest.raises(StoreError, match="is full"):
        embedded.accept("X buy", "X own")


def test_a_full_disk_keeps_an_earlier_export(tmp_path):
    write_export(learned_base(), tmp_path / "deals.kb")
    assert faults.outcome(faults.export_to_a_full_disk, tmp_path / "deals.kb") == faults.REFUSED
    assert [read_export(path) for path in tmp_path.iterdir()] == [learned_base()]


def test_writers_take_turns_while_readers_see_only_whole_states(knowledge, db):
    knowledge.add(base_of("shared", "X buy9 -> X own", "X get9 -> X own", "X win9 -> X own"))
    writers = [faults.start(faults.load_and_accept, db, name, name == "a") for name in "ab"]

    while running := [writer for writer in writers if writer.is_alive()]:
        found = listed(knowledge, "X own")
        assert len(found) == 3
        assert len({template[-1] for template in found}) == 1
        running[0].join(0.05)
    assert [writer.exitcode for writer in writers] == [0, 0]
    assert set(listed(knowledge, "X keep")) == {"X a0", "X a1", "X b0", "X b1"}
    assert set(listed(knowledge, "X own")) == {"X buy1", "X get1", "X win1"}


def test_a_read_starts_again_if_its_base_is_replaced_under_it(embedded):
    def read(bases):
        if bases[0].rules == 5:
            embedded.add(base_of("deals"), replace=True)
        return bases[0].rules

    embedded.add(learned_base())
    assert catalogue.from_one_state(embedded.engine, ["deals"], read) == 0


def test_threads_share_one_knowledge_base(knowledge, db):
    def accept_and_see(number):
        knowledge.accept(f"X verb{number}", "X own")
        return f"X verb{number}" in listed(knowledge, "X own")

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(accept_and_see, range(6)))
    assert len(connect(db).verdicts()) == 6
