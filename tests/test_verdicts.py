import pytest
from rule_samples import base_of, kb_rows, listed, run_kb

from kb.errors import InputError, StoreError, TemplateError
from kb.knowledge import connect
from kb.verdicts import Verdict

SEED = "X acquire Y"
BUYING = ["X buy Y -> X acquire Y: 0.9", "X buy -> X acquire: 0.8", "buy X -> acquire X: 0.8"]


def test_an_accepted_rule_holds_whatever_the_bases_say(knowledge):
    knowledge.add(base_of("a", "X buy Y -> X acquire Y: 0.1", "X snap up Y -> X buy Y: 0.9"))
    knowledge.accept("X buy Y", SEED)
    knowledge.accept("Y go to X", SEED)
    assert listed(knowledge, SEED) == {"X buy Y": 1, "Y go to X": 1, "X snap_up Y": 0.9}
    assert listed(knowledge, SEED, top=0, base="a") == {"X buy Y": 1, "Y go to X": 1}


def test_a_rejection_holds_directly_by_other_chains_by_projections_and_further_on(knowledge):
    detour = ["X buy Y -> X get Y", "X get Y -> X acquire Y: 0.7", "X snap up Y -> X buy Y"]
    knowledge.add(base_of("a", *BUYING, *detour, "X acquire Y -> X own Y"))
    knowledge.reject("X buy Y", SEED)
    assert listed(knowledge, SEED, depth=4) == {"X get Y": 0.7}
    assert listed(knowledge, "X own Y", depth=4) == {SEED: 1, "X get Y": 0.7}
    assert listed(knowledge, "X get Y") == {"X buy Y": 1, "X snap_up Y": 1}
    assert not knowledge.check("X buy Y", SEED, depth=4)

    knowledge.accept("X buy", "X acquire")
    knowledge.accept("buy X", "acquire X")
    assert listed(knowledge, SEED) == {"X get Y": 0.7, "X buy": 1, "buy Y": 1}
    assert not knowledge.check("X buy Y", SEED)


def test_a_rejection_is_of_one_orientation(embedded):
    sides = ["X sell -> acquire X", "X sell -> X acquire", "sell to X -> X acquire"]
    embedded.add(base_of("a", "X sell to Y -> X acquire Y", "Y sell to X -> X acquire Y", *sides))
    embedded.reject("X sell to Y", SEED)
    assert set(listed(embedded, SEED)) == {"Y sell to X", "Y sell", "sell to X"}


def test_rejecting_a_unary_rule_takes_its_role_from_binary_rules_too(knowledge):
    knowledge.add(base_of("a", *BUYING, "X snap up Y -> X buy Y"))
    knowledge.reject("buy X", "acquire X")
    assert listed(knowledge, SEED) == {"X buy": 0.9, "X snap_up": 0.9}
    assert not knowledge.check("X buy Y", SEED)
    knowledge.accept("X buy Y", SEED)
    assert listed(knowledge, SEED) == {"X buy Y": 1, "X snap_up Y": 1, "X buy": 0.8}


def test_a_rejection_makes_the_extraction_disappear(embedded):
    def found():
        events = embedded.extractor("{buyer} acquire {company}").extract(["Norvik bought Telda."])
        return {each["role"] for event in events for each in event.to_dict()["arguments"]}

    embedded.add(base_of("a", *BUYING))
    assert found() == {"buyer", "company"}
    embedded.reject("buy X", "acquire X")
    assert found() == {"buyer"}
    embedded.reject("X buy Y", SEED)
    assert found() == set()


def test_verdicts_outlive_bases_and_can_be_changed_and_undone(knowledge, db):
    knowledge.add(base_of("a", *BUYING))
    run_kb("accept", "X buy Y", SEED, "--db", db)
    run_kb("reject", "{a} bought {b}", "{b} was acquired by {a}", "--db", db)
    knowledge.add(base_of("a", *BUYING), replace=True)
    knowledge.drop("a")
    knowledge.add(base_of("b", *BUYING))
    assert knowledge.verdicts() == [Verdict("X buy Y", SEED, accepted=False)]
    assert listed(knowledge, SEED) == {}

    run_kb("verdicts", "--undo", "X buy Y", SEED, "--db", db)
    assert len(listed(knowledge, SEED)) == 3
    with pytest.raises(StoreError, match="no verdict"):
        knowledge.undo("X buy Y", SEED)


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_listed_verdicts_load_into_another_database(embedded, ladybug_db, tmp_path, form):
    embedded.accept("X merge with Y", "Y merge with X")
    embedded.reject("Y sell to X", SEED)
    file, other = tmp_path / f"verdicts.{form}", tmp_path / "other.db"
    file.write_text(run_kb("verdicts", "--db", ladybug_db, "--format", form).stdout)
    run_kb("verdicts", "--load", file, "--db", other)
    assert kb_rows("verdicts", "--db", other) == [
        {"premise": "X merge with Y", "hypothesis": "Y merge with X", "accepted": True},
        {"premise": "X sell to Y", "hypothesis": "Y acquire X", "accepted": False},
    ]


def test_a_bad_verdict_changes_nothing(tmp_path):
    file = tmp_path / "verdicts.csv"
    file.write_text("Premise;Hypothesis;Accepted\nX buy;X own;TRUE\nX get;X own;perhaps\n")
    with connect(tmp_path / "new.db") as knowledge:
        with pytest.raises(InputError, match=r"line 3.*true or false"):
            knowledge.load_verdicts(file)
        with pytest.raises(TemplateError, match="variable"):
            knowledge.reject("X buy Y", "X acquire Z")
        with pytest.raises(InputError, match="same template"):
            knowledge.reject("Y was acquired by X", SEED)
    assert list(tmp_path.iterdir()) == [file]
