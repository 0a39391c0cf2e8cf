"""The plain table, and `kb load`."""

import gzip
import re

import pytest
from click.testing import CliRunner
from format_samples import FILES, write_folder
from kb_cli.main import commands

import kb
from kb.errors import InputError, KbError
from kb.rulebase import Rule
from loaders import read_rules
from loaders.formats import table
from loaders.formats.reading import FORMAT_NAMES

CLEAN = "premise,hypothesis,score\nX buy Y,X acquire Y,0.9\nX buy from Y,Y sell to X,\n"
RULES = [
    Rule("X buy Y", "X acquire Y", False, 0.9, 0.9),
    Rule("X buy from Y", "X sell to Y", True, 1.0, 1.0),
]


def saved(folder, text, name="rules.csv"):
    return write_folder(folder, {name: text}) / name


def load(*words):
    return CliRunner().invoke(commands, ["load", *map(str, words)])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rules.csv", CLEAN),
        ("rules.txt", CLEAN.replace(",", "\t")),
        ("verbocean_picks.csv", CLEAN.replace("0.9", "90%")),
        ("rules.CSV", "\ufeffMy rules;;\r\n\r\n" + CLEAN.replace(",", ";").replace(".", ",")),
        ("rules.csv", CLEAN.replace("premise,hyp", "Premise, HYP").replace("\n", "\n,,\n")),
        (
            "rules.csv",
            CLEAN.replace("X buy Y,X acquire Y", "{a} bought {b},{b} is acquired by {a}"),
        ),
        (
            "rules.jsonl",
            '{"premise": "X buy Y", "hypothesis": "X acquire Y", "score": 0.9}\n\n'
            '{"premise": "X buy from Y", "hypothesis": "Y sell to X", "score": null}',
        ),
    ],
)
def test_a_table_as_people_save_it(tmp_path, name, text):
    assert list(read_rules(saved(tmp_path, text, name))) == RULES


def test_a_gzipped_table_is_named_after_its_file(tmp_path):
    (path := tmp_path / "my.deals.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert (read_rules(path).name, list(read_rules(path))) == ("my.deals", RULES)


def test_texts_read_by_workers_give_the_same_rules(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "TEXTS_PER_SHARD", 1)
    assert list(read_rules(saved(tmp_path, CLEAN))) == RULES


def test_another_encoding_must_be_named(tmp_path):
    (path := tmp_path / "r.csv").write_text(f"{CLEAN}X sauté Y,X cook Y,1\n", encoding="cp1252")
    with pytest.raises(InputError, match="--encoding"):
        read_rules(path)
    assert "X sauté Y" in read_rules(path, encoding="cp1252").templates


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("X buy Y,X acquire Z,1", '"X acquire Z" has a variable that "X buy Y" lacks'),
        ("X buy Y for Z,X pay Z for Y,1", "3 variables"),
        ("X buy Y,,1", "hypothesis is missing"),
        ("X buy Y,X not own Y,1", "negates"),
        ("X buy Y,X own Y,high", '"high" is not a number'),
        ("X buy Y,X own Y,nan", "not a number"),
        ("X buy Y,X own Y,7", "--confidence"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, line, says):
    with pytest.raises(KbError, match=f"rules.csv, line 4: .*{re.escape(says)}.*Nothing was"):
        read_rules(saved(tmp_path, f"{CLEAN}{line}\n"))


def test_one_confidence_overrides_scores_on_any_scale(tmp_path):
    base = read_rules(saved(tmp_path, CLEAN.replace("0.9", "17")), confidence=0.6)
    assert [rule[3:5] for rule in base] == [(17, 0.6), (1, 0.6)]
    with pytest.raises(InputError, match="from 0 to 1"):
        read_rules(tmp_path / "rules.csv", confidence=60)


def test_load_reports_and_replaces_only_when_told(tmp_path, db):
    more = "Y was bought by X,X acquire Y,0.2\nY was sold by X,X sell Y,1\n"
    path = saved(tmp_path, CLEAN + more)
    report = load(path, "--db", db).stderr
    assert "2 kept as rules, 1 merged into those, 1 skipped" in report
    assert "same template" in report

    saved(tmp_path, "premise,hypothesis\nX rent Y,X use Y\n")
    assert "--replace" in load(path, "--db", db).stderr
    for broken in ("premise,hypothesis\nX rent Y,X use Y\nX rent Y,use Z\n", "premise,hypothesis"):
        bad = saved(tmp_path, broken, "bad.csv")
        assert load(bad, "--db", db, "--name", "rules", "--replace").exit_code == 1
    with kb.connect(db) as knowledge:
        assert list(knowledge.base("rules")) == RULES
        assert load(path, "--db", db, "--replace").exit_code == 0
        assert list(knowledge.base("rules")) == [Rule("X rent Y", "X use Y")]


def test_an_export_is_known_by_its_content(tmp_path, embedded, ladybug_db):
    embedded.add(read_rules(saved(tmp_path, CLEAN)))
    embedded.export("rules", tmp_path / "copy.csv")
    embedded.drop("rules")
    assert load(tmp_path / "copy.csv", "--db", ladybug_db).exit_code == 0
    assert list(embedded.base("rules")) == RULES


def test_a_loaded_rule_swaps_roles_in_text(tmp_path, embedded, ladybug_db):
    path = saved(tmp_path, FILES["reverb_global_sample.txt"], "graph.txt")
    assert "--from" in load(path, "--db", ladybug_db).stderr
    assert load(path, "--db", ladybug_db, "--from", "reverb").exit_code == 0
    extractor = embedded.extractor("{seller} sell to {buyer}", base="reverb")
    (event,) = extractor.extract(["Norvik bought from Telda."])
    assert {each.role: each.text for each in event.arguments} == {
        "buyer": "Norvik",
        "seller": "Telda",
    }


def test_a_source_that_is_not_there_makes_no_database(tmp_path):
    result = load(tmp_path / "none.csv", "--db", tmp_path / "new.db")
    assert "no file or folder" in result.stderr
    assert not list(tmp_path.iterdir())


def test_help_names_every_format():
    assert set(FORMAT_NAMES) <= set(re.findall(r"\w+", load("--help").output))
