"""The command as a good citizen: its errors, exit codes, signals, locales and tables."""

import csv
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from kb_cli.main import COMMANDS
from rich.cells import cell_len
from rule_samples import base_of, run_kb
from terminal import in_terminal

KB = Path(sys.executable).with_name("kb")
EXAMPLES = Path(__file__).parent.parent / "examples"
SEED = "{buyer} acquire {company}"
NOTES = "Not made by kb.\n"


@pytest.fixture(autouse=True)
def folder(embedded, ladybug_db, tmp_path, monkeypatch):
    """A working folder with the examples, and a small database as the default."""
    embedded.add(base_of("deals", "X buy Y -> X acquire Y: 0.9", "detain X -> arrest X: 0.8"))
    monkeypatch.setenv("KB_DB", ladybug_db)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    Path("folder").mkdir()
    for name in ("notes.txt", "notes.png", "folder/notes.md"):
        Path(name).write_text(NOTES)
    Path("binary.csv").write_bytes(bytes(range(256)))
    return tmp_path


def contents(folder):
    """Lock files are hidden, and hold nothing."""
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


# Each command line, with its exit code and words that the message must hold.
MISTAKES = {
    "extract news.txt": (2, "--seed"),
    "extract --seed seeds.toml news.txt": (2, "--seeds seeds.toml"),
    "extract --seeds 'X buy Y' news.txt": (2, '--seed "X buy Y"'),
    "extract --seeds binary.csv news.txt": (1, "UTF-8"),
    "extract --seed 'X buy Y' missing.txt": (1, "missing.txt"),
    "extract --seed 'X buy Y' binary.csv": (1, "--encoding"),
    "extract --seed 'X buy Y' rules.csv": (1, "--text-field"),
    "extract --seed '{a:drug} cure Y' news.txt": (1, "--type drug="),
    "extract --seed '{a:drug} cure Y' --type drug news.txt": (2, "NAME=FILE"),
    "extract --seed 'X buy Y' news.txt --format xml": (2, "jsonl"),
    "expand buy": (1, "no variable"),
    "expand 'X buy Y' --depth 99": (1, "0 to 6"),
    "expand 'X buy Y' --min-confidence nan": (1, "0 to 1"),
    "expand 'X buy Y' --base missing": (1, "deals"),
    "expand 'X buy Y' --db missing.db": (1, "kb load starter"),
    "check 'X buy Y' 'X acquire Z'": (1, "variable"),
    "template '{buyer acquire Y'": (1, "^"),
    "ui missing.txt --no-browser": (1, "missing.txt"),
    "accept 'X buy Y' 'X buy Y'": (1, "same template"),
    "accept 'X buy Y' 'X own Y' --db notes.txt": (1, "notes.txt"),
    "reject 'X buy Y'": (2, "HYPOTHESIS"),
    "verdicts --undo 'X buy Y' 'X own Y'": (1, "no verdict"),
    "verdicts --load folder": (1, "folder"),
    "parse news.txt --out notes.txt": (1, "notes.txt"),
    "parse news.txt --out folder": (1, "folder"),
    "parse news.txt --out notes.txt/corpus": (1, "shards: Not a directory."),
    "parse news.txt --out corpus --jobs 0": (2, "--jobs"),
    "learn news.txt --name deals": (1, "--replace"),
    "learn news.txt --name new --method bink": (1, '"binc"'),
    "tease buy --corpus folder --name new": (1, "kb parse"),
    "verify missing": (1, "deals"),
    "load news.txt": (1, "premise"),
    "load rules.csv --db notes.txt": (1, "notes.txt"),
    "load rules.csv --db folder": (1, "folder"),
    "export deals --out notes.txt": (1, "notes.txt"),
    "export deals --out folder": (1, "folder"),
    "export deals --out missing/deals.kb": (1, "missing"),
    "drop missing": (1, "deals"),
    "info --db binary.csv": (1, "not a kb database"),
    "cypher 'MATCH ('": (1, "MATCH ("),
    "cypher premises": (1, "--param template="),
    "neo4j --home folder": (1, "--home"),
    "evaluate events news.txt --seeds labelled.toml": (1, "line 1"),
    "evaluate events labelled.jsonl --seeds labelled.toml --plot notes.png": (1, "notes.png"),
    "evaluate rules rules.csv": (1, "premise_subject"),
    "evaluate rules rule_pairs.tsv --plot notes.png": (1, "notes.png"),
    "extrct": (2, "extrct"),
}


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_gets_a_message_and_changes_no_file(line, folder):
    before, (code, words) = contents(folder), MISTAKES[line]
    result = run_kb(*shlex.split(line), fails=True)
    assert (result.exit_code, result.stdout) == (code, "")
    assert words in result.stderr.partition("Error: ")[2]
    assert contents(folder) == before


def test_every_command_has_a_mistake_above():
    assert {line.split()[0] for line in MISTAKES} >= set(COMMANDS)


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", KB, "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported and all(name in run.stdout for name in COMMANDS)
    assert not imported & {"spacy", "numpy", "pyarrow", "neo4j", "ladybug", "flask", "rich"}


@pytest.fixture
def many_deals():
    """Enough text for several batches, and more output than a pipe holds."""
    text = "\n\n".join(["Norvik bought Telda."] * 20 + ["It rained all day. " * 100] * 20)
    Path("many.jsonl").write_text(f"{json.dumps({'text': text})}\n" * 120)
    return "many.jsonl"


def started(*words):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([KB, *words, "--jobs", "2"], **pipes)


def workers_of(process):
    while not (workers := psutil.Process(process.pid).children()):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    return workers


def test_a_closed_pipe_ends_quietly_and_leaves_no_workers(many_deals):
    with started("extract", "--seed", SEED, many_deals, "--format", "jsonl") as process:
        workers = workers_of(process)
        assert json.loads(process.stdout.readline())["trigger"]["text"] == "bought"
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, b"")
    assert not any(worker.is_running() for worker in workers)


@pytest.mark.parametrize("words", [("extract", "--seed", SEED), ("learn", "--name", "new")])
def test_ctrl_c_ends_quietly_and_leaves_no_workers(words, many_deals, embedded):
    """Standard input stays open, so the run cannot end before it is stopped."""
    with started(*words, many_deals, "-") as process:
        workers = workers_of(process)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")
    assert not any(worker.is_running() for worker in workers)
    assert [base.name for base in embedded.info()] == ["deals"]


def test_results_are_utf_8_under_an_ascii_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

    def output(*words, text=""):
        options = {"input": text.encode(), "env": os.environ | ascii_only, "check": True}
        return subprocess.run([KB, *words], stdout=subprocess.PIPE, **options).stdout.decode()

    events = output("extract", "--seed", SEED, "-", "--format", "csv", text="Zoë bought Telda.")
    assert [row["buyer"] for row in csv.DictReader(events.splitlines())] == ["Zoë"]
    assert "X buy Y → X acquire Y" in output("expand", SEED)


def test_a_users_own_modules_do_not_break_the_command(folder):
    for name in ("cli", "loaders", "queries"):
        Path(f"{name}.py").write_text("raise SystemExit(9)")
    environment = os.environ | {"PYTHONPATH": str(folder)}
    subprocess.run([KB, "load", "rules.csv"], env=environment, check=True)
    assert "rules" in run_kb("info").stdout.split("\n", 1)[1]


@pytest.mark.parametrize("width", [30, 60, 80, 120])
def test_a_table_fits_the_terminal_and_breaks_no_word(width):
    Path("wide.txt").write_text("Norvik bought the 東京証券 group.", "utf-8")
    screen = in_terminal(width, "extract", "--seeds", "seeds.toml", "news.txt", "wide.txt")
    assert max(map(cell_len, screen.splitlines())) <= width
    assert {"Acquire", "Arrest", "confidence", "protesters", "東京証券"} <= set(screen.split())
    running = " ".join(screen.split())
    assert "Police detained Omar Velt on Friday in connection with an inquiry" in running
    assert "news.txt: detain X → arrest X" in running


def test_in_a_terminal_each_event_has_only_its_own_roles():
    lines = in_terminal(80, "extract", "--seeds", "seeds.toml", "news.txt").splitlines()
    acquire, arrest = (set(line.split()) for line in lines if "confidence" in line)
    assert "company" in acquire - arrest and "suspect" in arrest - acquire


def test_in_a_pipe_a_row_is_one_line():
    lines = run_kb("extract", "--seed", SEED, "news.txt").stdout.splitlines()
    (line,) = (line for line in lines if 'negated: "not"' in line)
    assert line.startswith("news.txt  Ulverton") and line.endswith("wanted a higher price.")


def test_control_characters_do_not_reach_the_terminal():
    record = {"id": "a\x1b[2J", "text": "The bank bought a mill \x07\x1b[2J."}
    Path("controls.jsonl").write_text(json.dumps(record))
    screen = in_terminal(80, "extract", "--seed", SEED, "controls.jsonl")
    assert "a mill" in screen and not {"\x1b", "\x07"} & set(screen)
