import gzip
import io

import pytest

from kb.errors import InputError
from kb.text.documents import Document, read_documents
from kb.text.reading import Reading


def read(*inputs, **reading):
    return list(read_documents(inputs, Reading(**reading)))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_folder_is_read_in_order_and_strays_are_named(tmp_path, caplog):
    (tmp_path / "in/sub").mkdir(parents=True)
    (tmp_path / "in/a.txt").write_bytes(b"\xef\xbb\xbfOne.\r\nTwo.")
    (tmp_path / "in/b.csv").write_text("ID;Text;Desk\n7;Three.;city\n")
    (tmp_path / "in/sub/c.jsonl.gz").write_bytes(gzip.compress(b'\n{"text": "Four."}'))
    (tmp_path / "in/logo.png").write_bytes(b"\x89PNG")
    (tmp_path / "in/._a.txt").write_bytes(b"\xff")
    (tmp_path / "in/sub/loop").symlink_to(tmp_path / "in")
    assert read("in") == [
        Document("in/a.txt", "One.\r\nTwo."),
        Document("7", "Three.", {"desk": "city"}),
        Document("in/sub/c.jsonl.gz:1", "Four."),
    ]
    assert "in/logo.png" in caplog.text


def test_standard_input_is_text_unless_told(monkeypatch):
    for options, text in (({}, '{"body": "Hi."}'), ({"input_format": "jsonl"}, "Hi.")):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b'{"body": "Hi."}')))
        assert [d.text for d in read("-", text_field="Body", **options)] == [text]


def test_empty_documents_and_repeated_ids_are_kept_and_reported(tmp_path, caplog):
    (tmp_path / "a.jsonl").write_text('{"id": 0, "text": null}\n{"id": 0, "text": "Hi."}')
    (tmp_path / "b.csv").touch()
    assert [(d.id, d.text) for d in read("a.jsonl", "b.csv", keep=["day"])] == [
        ("0", ""),
        ("0", "Hi."),
    ]
    for warning in ("are empty: 1", "an earlier one has: 1", "b.csv holds no", 'field "day"'):
        assert warning in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF", "--input-format"),
        ("a.txt", "café".encode("cp1252"), "a.txt is not UTF-8.*--encoding"),
        ("a.txt", "cafe".encode("utf-16-le"), "a.txt is not text.*--encoding"),
        ("a.jsonl", b'{"body": "Hi."}', 'line 1: no "text".*"body".*--text-field'),
        ("a.csv", b"id,body\n1,Hi.", '"body".*--text-field'),
        ("a.csv", b"id,kind,body\n1,text,Hi.\n2,text,Bye.", '"body".*--text-field'),
        ("a.jsonl", b'{"text": ["Hi."]}', "line 1.*must be a string"),
    ],
)
def test_a_file_that_cannot_be_read_gets_a_remedy(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read(name)


@pytest.mark.parametrize("name", ["missing.txt", "Norvik bought Telda. " * 100, "a\0b", "."])
def test_a_name_with_nothing_behind_it(name):
    with pytest.raises(InputError, match=r"no file or folder|holds no"):
        read(name)
