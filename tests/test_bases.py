import gzip
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from rule_samples import base_of, kb_rows, learned_base, listed, run_kb

from kb import exports, starter
from kb.errors import InputError, SetupError, StoreError
from kb.exports import read_export, write_export
from kb.knowledge import connect
from kb.rulebase import Rule, RuleBase

FIXTURES = Path(__file__).parent / "fixtures"


def census(knowledge):
    edges = knowledge.cypher("MATCH ()-[edge]->() RETURN count(edge) AS count")[0]["count"]
    nodes = knowledge.cypher("MATCH (node) WHERE node.text IS NOT NULL RETURN node.text AS text")
    return edges, sorted(node["text"] for node in nodes)


def test_a_base_merges_duplicates_drops_self_rules_and_ranks_with_ties_by_text():
    rules = [Rule("X own", "X have", score=score) for score in (1, 3, 2)]
    rules += [Rule("X hold", "X have", score=3), Rule("X keep", "X have", score=4)]
    rules += [Rule("X win", "X win"), Rule("X meet Y", "X meet Y", swapped=True)]
    base = RuleBase.from_rules("a", "table", rules)
    assert [(r.premise, r.score, rank) for r, rank in zip(base, base.ranks(), strict=True)] == [
        ("X keep", 4, 1),
        ("X hold", 3, 2),
        ("X own", 3, 3),
        ("X meet Y", 1, 1),
    ]
    assert "X win" not in base.templates
    assert base == RuleBase.from_rules("a", "table", reversed(rules))
    with pytest.raises(InputError, match="confidence from 0 to 1"):
        RuleBase.from_rules("a", "table", [Rule("X own", "X have", confidence=1.5)])


def test_a_base_comes_back_whole_and_exports_to_the_same_bytes(knowledge, db, tmp_path):
    write_export(learned_base(), tmp_path / "first.kb")
    knowledge.add(base_of("other", "X buy Y -> X acquire Y"))
    knowledge.add(read_export(tmp_path / "first.kb"))
    assert knowledge.base("deals") == learned_base()
    assert knowledge.cypher("MATCH (t:Template {text: 'X sell to Y'}) RETURN t") == [
        {"t": {"text": "X sell to Y", "predicate": "sell", "arity": 2}}
    ]
    run_kb("export", "deals", "--out", tmp_path / "second.kb", "--db", db)
    assert (tmp_path / "second.kb").read_bytes() == (tmp_path / "first.kb").read_bytes()
    bases = kb_rows("info", "--db", db)
    assert [(base["name"], base["rules"]) for base in bases] == [("deals", 5), ("other", 1)]


def test_a_name_in_use_is_replaced_only_on_request(knowledge):
    name = 'it\'s "a" `{name}` $x\\'
    knowledge.add(learned_base(name))
    newer = base_of(name, "X get Y -> X acquire Y")
    with pytest.raises(StoreError, match="--replace"):
        knowledge.add(newer)
    with pytest.raises(InputError, match="needs a name"):
        knowledge.add(replace(newer, name=" "))
    assert knowledge.base(name) == learned_base(name)
    knowledge.add(newer, replace=True)
    assert knowledge.base(name) == newer
    assert census(knowledge) == (1, ["X acquire Y", "X get Y"])


def test_drop_removes_one_base_and_nothing_else(knowledge, db):
    large = base_of("large", *(f"X verb{number} Y -> X acquire Y" for number in range(100)))
    knowledge.add(large)
    before = census(knowledge)
    knowledge.add(learned_base("small"))
    run_kb("drop", "small", "--db", db)
    assert census(knowledge) == before
    assert knowledge.base("large") == large

    knowledge.add(learned_base("small"))
    knowledge.add(learned_base("twin"))
    knowledge.drop("large")
    knowledge.drop("twin")
    assert knowledge.base("small") == learned_base("small")
    assert "has small" in run_kb("drop", "large", "--db", db, fails=True).stderr
    knowledge.drop("small")
    assert census(knowledge) == (0, [])


def test_a_base_may_be_empty(knowledge):
    knowledge.add(base_of("empty"))
    assert knowledge.base("empty") == base_of("empty")


def test_reading_a_database_that_does_not_exist_is_an_error_and_makes_nothing(tmp_path):
    for words in (["info"], ["expand", "X buy Y"], ["drop", "a"], ["verdicts"]):
        assert "no database" in run_kb(*words, "--db", tmp_path / "no.db", fails=True).stderr
    assert not list(tmp_path.iterdir())


def test_reading_writes_nothing(embedded, ladybug_db):
    def files():
        return {each: each.stat().st_mtime_ns for each in Path(ladybug_db).parent.iterdir()}

    embedded.add(learned_base())
    before = files(), Path(ladybug_db).parent.stat().st_mtime_ns
    assert listed(embedded, "X acquire Y")
    assert (files(), Path(ladybug_db).parent.stat().st_mtime_ns) == before


def test_other_files_are_never_overwritten(embedded, tmp_path):
    import ladybug

    notes, foreign = tmp_path / "notes.txt", tmp_path / "foreign.db"
    notes.write_text("mine")
    ladybug.Database(foreign).close()
    embedded.add(learned_base())
    for path in (notes, foreign):
        before = path.read_bytes()
        with pytest.raises(StoreError, match="not a kb database"):
            connect(path).accept("X buy", "X own")
        with pytest.raises(InputError, match="not an export"):
            embedded.export("deals", path)
        assert path.read_bytes() == before
    with pytest.raises(StoreError, match="is a folder"):
        connect(tmp_path).add(learned_base())
    embedded.export("deals", tmp_path / "deals.kb")
    embedded.export("deals", tmp_path / "deals.kb")


def test_a_damaged_export_is_named(tmp_path):
    path = tmp_path / "deals.kb"
    write_export(learned_base(), path)
    whole = path.read_bytes()
    path.write_bytes(whole[:-100])
    assert exports.is_export(path)
    with pytest.raises(InputError, match=r"deals\.kb is damaged"):
        read_export(path)
    for at in range(0, len(whole), 37):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x5C]) + whole[at + 1 :])
        try:
            assert read_export(path) == learned_base()
        except InputError as error:
            assert "damaged" in str(error)


def test_files_of_format_1_still_open(tmp_path):
    assert read_export(FIXTURES / "export-1.kb") == learned_base()
    path = tmp_path / "rules.db"
    path.write_bytes(gzip.decompress((FIXTURES / "database-1.db.gz").read_bytes()))
    with connect(path) as knowledge:
        assert knowledge.base("deals") == learned_base()
        knowledge.accept("X get Y", "X acquire Y")
        assert set(listed(knowledge, "X acquire Y", depth=1)) == {"X buy Y", "X get Y"}


def test_a_newer_export_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.kb", "w") as archive:
        archive.writestr("manifest.json", '{"format_version": 2}')
    with pytest.raises(InputError, match=r"format version 2.*Upgrade"):
        read_export(tmp_path / "new.kb")


@pytest.mark.parametrize(
    "change", ["CREATE (:KbFormat {version: 2})", "MATCH (b:RuleBase) SET b.format_version = 2"]
)
def test_a_newer_database_is_refused(knowledge, db, change):
    knowledge.add(learned_base())
    knowledge.cypher(change, write=True)
    for words in (["expand", "X buy Y"], ["drop", "deals"], ["accept", "X buy", "X own"]):
        assert "format version 2" in run_kb(*words, "--db", db, fails=True).stderr


@pytest.fixture
def ship(tmp_path, monkeypatch):
    """Give the package a starter base, for a user who has no database yet."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setattr(starter, "STARTER_FILE", tmp_path / "starter.kb")
    return lambda rule: write_export(base_of("starter", rule), starter.STARTER_FILE)


def test_the_default_database_starts_with_the_starter_base_and_refreshes_it(ship):
    ship("X buy -> X own")
    assert listed(connect(), "X own") == {"X buy": 1}
    assert connect().info() == connect().info()
    ship("X get -> X own")
    assert listed(connect(), "X own") == {"X get": 1}

    connect().add(base_of("starter", "X have -> X own"), replace=True)
    ship("X hold -> X own")
    assert listed(connect(), "X own") == {"X have": 1}
    connect().drop("starter")
    ship("X keep -> X own")
    assert connect().info() == []


def test_without_the_starter_file_the_default_database_is_empty(ship):
    assert connect().info() == []
    with pytest.raises(SetupError, match="missing"):
        starter.read_starter()
