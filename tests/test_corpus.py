import json
import shutil
import signal
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from filelock import FileLock
from kb_cli.main import commands
from text_samples import paragraphs, summarise, write_news

from kb.errors import InputError
from kb.lexicon import possible_lemmas
from kb.text import index
from kb.text.corpus import Corpus
from kb.text.documents import MANIFEST, Document
from kb.text.parsing import LOCK, parse
from kb.text.reading import Reading
from kb.text.scanning import scan

FIXTURE = Path(__file__).parent / "fixtures" / "corpus-1"
KB = [sys.executable, "-c", "from kb_cli.main import main; main()"]


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    """Short documents, and a long one that lies across shards."""
    folder = tmp_path_factory.mktemp("news")
    write_news(folder / "a.jsonl", 60)
    filler = [("It rained. " + " " * 2000).strip("\n")] * 60
    long = ["NORVIK BUYS TELDA", *filler, "🎉", *paragraphs(20), *filler, "Brask bought it."]
    (folder / "b.txt").write_text("\n\n".join(long), "utf-8")
    return folder


@pytest.fixture(scope="module")
def corpus(news, tmp_path_factory):
    return parse(news, tmp_path_factory.mktemp("corpus"), jobs=1)


@pytest.fixture(scope="module")
def everything(news):
    return seen(news)


def seen(inputs, jobs=1, **options):
    batches = scan(inputs, summarise, jobs=jobs, reading=Reading(keep=["Desk"]), **options)
    return [row for batch in batches for row in batch]


def holds(sentence, wanted):
    lemmas = set().union(*map(possible_lemmas, sentence.words))
    return any(set(each) <= lemmas for each in wanted)


def files(folder):
    paths = [folder / MANIFEST, *(folder / "shards").iterdir()]
    return {path.name: path.read_bytes() for path in paths}


def test_a_corpus_gives_what_its_text_gives(corpus, everything):
    assert len(corpus.shards) > 1
    assert seen(corpus) == everything
    assert everything[0][:3] == ("d0", 0, {"Desk": "desk 0"})
    assert everything[-1][4] == "Brask bought it."


def test_the_sentence_before_is_found_across_parts_and_shards(everything):
    for earlier, later in pairwise(everything):
        assert later[5] == (earlier[3] if earlier[1] == later[1] else None)


@pytest.mark.parametrize(
    "wanted",
    [[{"buy"}], [{"take", "custody"}, {"rain"}], [{"laden"}, {"can"}, {"buy", "zebra"}], [], [()]],
)
def test_the_prefilter_and_the_index_lose_nothing(news, corpus, everything, wanted):
    expected = [row for row in everything if holds(row[3], wanted)]
    assert seen(news, wanted=wanted) == expected
    assert seen(corpus, wanted=wanted) == expected


def test_inputs_of_every_kind_mix_and_jobs_change_nothing(news, corpus):
    inputs = [Document("x", "Telda bought Brask."), corpus, news]
    alone = seen(inputs, wanted=[{"buy"}])
    assert alone[0][0] == "x"
    assert seen(inputs, jobs=2, wanted=[{"buy"}]) == alone


def test_sentences_are_found_and_fetched_by_number(news, corpus, everything, tmp_path, monkeypatch):
    monkeypatch.setattr(index, "SEGMENT_SHARDS", 1)
    shutil.copytree(corpus, tmp_path / "copy", ignore=shutil.ignore_patterns("derived"))
    copy = Corpus(tmp_path / "copy")
    numbers = [n for n, row in enumerate(everything) if holds(row[3], [{"buy", "brask"}])]
    assert copy.index(jobs=1).count("buy") == sum(holds(row[3], [{"buy"}]) for row in everything)
    assert copy.sentences_with(["buy", "brask"]).tolist() == numbers
    numbers.reverse()
    assert copy.fetch(numbers) == [everything[n][3] for n in numbers]
    assert copy.document_numbers(numbers).tolist() == [everything[n][1] for n in numbers]
    assert [d.id for d, _ in copy.locate(numbers)] == [everything[n][0] for n in numbers]


def test_reading_a_corpus_does_not_import_spacy(corpus):
    code = (
        "import sys; from kb.text.scanning import scan\n"
        "print(sum(scan(sys.argv[1], len, wanted=[['buy']])) > 0, 'spacy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, corpus]).split() == [
        b"True",
        b"False",
    ]


def test_derived_data_goes_when_its_version_or_the_corpus_changes(tmp_path):
    first = parse(Document("a", "It rained."), tmp_path)
    (first.derived("counts", 1) / "data").touch()
    assert (first.derived("counts", 1) / "data").exists()
    assert not list(first.derived("counts", 2).iterdir())
    assert not list(first.derived("counts", 1).iterdir())
    second = parse(Document("a", "It snowed."), tmp_path)
    assert (len(second.sentences_with(["snow"])), len(second.sentences_with(["rain"]))) == (1, 0)
    assert len(files(tmp_path)) == 2


def test_the_documents_before_a_bad_line_are_given_whatever_the_jobs(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "It rained."}\n{"text": \n')
    for jobs in (1, 2):
        batches = scan(tmp_path, len, jobs=jobs)
        assert next(batches) == 1
        with pytest.raises(InputError, match="line 2"):
            next(batches)


def test_a_failed_parse_leaves_the_earlier_corpus_whole(tmp_path):
    parse(Document("a", "It rained."), tmp_path / "out")
    (tmp_path / "bad.jsonl").write_text('{"text": "It snowed."}\n[')
    with pytest.raises(InputError):
        parse(tmp_path / "bad.jsonl", tmp_path / "out")
    assert [row[4] for row in seen(tmp_path / "out")] == ["It rained."]


def test_a_full_disk_leaves_the_earlier_corpus_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    parse(Document("a", "It rained."), tmp_path)
    before = files(tmp_path)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space left"):
        parse(Document("a", "It snowed."), tmp_path)
    assert files(tmp_path) == before


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_parse_leaves_no_workers_and_resumes(news, corpus, tmp_path, stop, status):
    """Standard input stays open, so the run cannot end before it is stopped."""
    command = [*KB, "parse", news, "-", "--out", tmp_path, "--jobs", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while not (done := list(tmp_path.glob("shards/00000*.shard"))) and process.poll() is None:
            time.sleep(0.05)
        workers = psutil.Process(process.pid).children()
        process.send_signal(stop)
        assert process.wait(20) == status
        # The workers share this pipe, so it ends only when the last of them does.
        assert process.stderr.read() == b""
    assert len(workers) == 2
    with pytest.raises(InputError, match="not fully parsed"):
        Corpus(tmp_path)
    written = done[0].stat().st_mtime_ns
    parse(news, tmp_path, jobs=1)
    assert done[0].stat().st_mtime_ns == written
    assert files(tmp_path) == files(corpus.path)


def test_parse_overwrites_nothing_that_it_did_not_make(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("It rained.")
    for out in (tmp_path, notes):
        result = CliRunner().invoke(commands, ["parse", str(notes), "--out", str(out)])
        assert (result.exit_code, "is not a parsed corpus" in result.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == [notes]
    assert notes.read_text() == "It rained."


def test_a_second_writer_is_told_to_wait(tmp_path):
    with FileLock(tmp_path / LOCK), pytest.raises(InputError, match="Another `kb parse`"):
        parse(Document("a", "It rained."), tmp_path)


@pytest.mark.parametrize("documents", [[], [Document("a", "")], [Document("a", "🎉")]])
def test_a_corpus_may_hold_no_sentence(tmp_path, documents):
    empty = parse(documents, tmp_path)
    assert (empty.document_count, empty.sentence_count) == (len(documents), 0)
    assert sum(scan(empty, len)) == len(documents)
    assert seen(empty, wanted=[{"rain"}]) == empty.fetch([]) == []


def test_a_corpus_of_format_1_opens(tmp_path):
    old = shutil.copytree(FIXTURE, tmp_path / "old")
    [(name, _, fields, sentence, text, before)] = seen(old, wanted=[{"buy"}])
    assert (name, fields, text) == ("a1", {"Desk": "deals"}, "Norvik bought Telda.")
    assert (sentence.deps, sentence.heads) == (["nsubj", "ROOT", "dobj", "punct"], [1, 1, 1, 1])
    assert before.words == ["The", "café", "closed", "."]


def test_a_newer_or_damaged_corpus_is_refused(tmp_path):
    old = shutil.copytree(FIXTURE, tmp_path / "old")
    [shard] = (old / "shards").iterdir()
    shard.write_bytes(shard.read_bytes()[:-40])
    with pytest.raises(InputError, match="missing or damaged"):
        seen(old)
    (old / MANIFEST).write_text(json.dumps({"format_version": 2}))
    for attempt in (lambda: Corpus(old), lambda: parse([], old)):
        with pytest.raises(InputError, match=r"format 2.*Upgrade"):
            attempt()
