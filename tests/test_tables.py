import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kb.errors import InputError
from kb.tables import read_rows

ROWS = [{"name": "Zoë", "note": 'a, "b"'}, {"name": "Al", "note": "c"}]
CLEAN = 'name,note\nZoë,"a, ""b"""\nAl,c\n'


def read(tmp_path, content, name="t.csv", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_rows(path, ["name", "note"], **options))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("name,note", " Name ,NOTE"),
        CLEAN.replace("\n", "\n\n,\n"),
        "Notes on names, 2020\n\n" + CLEAN,
        CLEAN.replace("Al", "name,note\nAl"),
        'sep=;\nname;note;\nZoë;"a, ""b""";\nAl;c;\n',
        'name\tnote\nZoë\ta, "b"\nAl\tc\n',
        'name, note\nZoë, "a, ""b"""\nAl, c',
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert [row for _, row in read(tmp_path, content)] == ROWS


def test_line_numbers_count_title_rows_and_breaks_inside_cells(tmp_path):
    rows = read(tmp_path, 'Title\nname,note\nA,"one\r\ntwo"\n\nB, x\n')
    assert rows == [(3, {"name": "A", "note": "one\r\ntwo"}), (6, {"name": "B", "note": " x"})]


def test_a_very_long_cell(tmp_path):
    assert len(read(tmp_path, "name,note\nA," + "x" * 1_000_000)[0][1]["note"]) == 1_000_000


def test_gzipped_json_lines(tmp_path):
    content = '\ufeff{"Name": "A", "note": 1}\r\n\r\n{"name": "B", "NAME": "C", "note": null}'
    assert read(tmp_path, gzip.compress(content.encode()), "t.JSONL.gz") == [
        (1, {"name": "A", "note": 1}),
        (3, {"name": "B", "note": None}),
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_or_refused(tmp_path, encoding):
    with pytest.raises(InputError, match=r"t\.csv is not UTF-8.*--encoding"):
        read(tmp_path, CLEAN.encode(encoding))
    assert [row for _, row in read(tmp_path, CLEAN.encode(encoding), encoding=encoding)] == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "who,note\nA,b\n", 'no header row that names "name", "note".*"who"'),
        ("t.csv", "name,note,Name\n", 'two columns are named "name"'),
        ("t.csv", "name,note\nA,b,c\n", "line 2: 3 cells"),
        ("t.csv", 'name,note\nA,"b\nC,d\n', "line 2: a quote"),
        ("t.jsonl", '{"name": 1, "note": 2}\n{"name"', "line 2: not a JSON object"),
        ("t.jsonl", "[1]", "line 1: not a JSON object"),
        ("t.jsonl", "[" * 100_000, "line 1: not a JSON object"),
        ("t.jsonl", '{"name": 1}', 'line 1: no "note"'),
        ("t.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-9], "truncated"),
        ("t.csv.gz", CLEAN, "damaged gzip"),
    ],
    ids=range(10),
)
def test_a_faulty_file_gets_a_message(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding(tmp_path, encoding):
    with pytest.raises(InputError, match="not an encoding"):
        read(tmp_path, CLEAN, encoding=encoding)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["t.csv", "t.jsonl"]),
    st.lists(st.sampled_from([*'",;\t\r\n\0{}[]: 1', "name", "note", "name,note\n", '"name"'])),
)
def test_only_input_errors_come_out(tmp_path, name, pieces):
    try:
        rows = read(tmp_path, "".join(pieces), name)
    except InputError as error:
        assert name in str(error)
    else:
        assert all({"name", "note"} <= row.keys() for _, row in rows)
