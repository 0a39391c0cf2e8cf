"""The manual is true: its examples run, its links resolve, and its tables agree with the code."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
from kb_cli.main import commands
from rule_samples import kb_rows, run_kb
from terminal import in_terminal

import kb
from kb.starter import default_database

ROOT = Path(__file__).parent.parent
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text("utf-8")


def blocks(page, *languages):
    return [block for block in BLOCK.findall(text_of(page)) if block[0] in languages]


def prose(page):
    return BLOCK.sub("", text_of(page))


@pytest.fixture(scope="session")
def starter_database(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("starter")))
        kb.connect().close()
        return default_database()


@pytest.fixture
def new_user(starter_database, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(starter_database.parent, default_database().parent)
    yield
    shutil.rmtree(tmp_path)


def run_line(line):
    program, *words = shlex.split(line, comments=True)
    assert program == "kb", f"Only kb commands run in an sh block: {line}"
    if words[-2:-1] == [">"]:
        Path(words[-1]).write_bytes(run_kb(*words[:-2]).stdout_bytes)
    else:
        run_kb(*words)


def run_page(page):
    names = {}
    for language, code in blocks(page, "sh", "python"):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            for line in filter(None, code.replace("\\\n", "").splitlines()):
                run_line(line)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "sh", "python") and page.stem != "tutorial"],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, new_user):
    run_page(page)


def test_the_tutorial_goes_as_it_says(new_user):
    first = kb_rows("extract", "--seed", "{buyer} acquire {company}", "examples/deals.jsonl")
    assert [event["doc"] for event in first] == ["d1", "d2", "d4", "d5"]
    run_page(DOCS / "tutorial.md")
    rows = csv.DictReader(text_of(Path("deals.csv")).splitlines())
    assert [(row["buyer"], row["company"], row["price"], row["uncertain"]) for row in rows] == [
        ("Norvik Inc", "Telda Corp", "$120 million", "false"),
        ("Grindal Holdings Inc", "Pellam Foods Inc", "", "false"),
        ("Jessop Mining Corp", "Tarvik Copper Ltd", "$40 million", "true"),
    ]
    assert blocks(DOCS / "tutorial.md", "toml")[0][1] == text_of(Path("examples/deals.toml"))


def test_the_readmes_first_command_prints_its_sample(new_user):
    command = blocks(README, "console")[0][1].partition(".venv/bin/kb ")[2]
    printed = in_terminal(100, *shlex.split(command))
    sample = blocks(README, "text")[0][1]
    assert "→" in sample
    shown, real = ({*re.sub("[ ─]+", " ", text).splitlines()} for text in (sample, printed))
    assert shown <= real, f"It now prints:\n{printed}"


def test_ci_runs_the_readmes_test_command():
    command = blocks(README, "console")[1][1].removeprefix("$ ").strip()
    assert command.endswith("pytest") and command in text_of(ROOT / ".ci" / "run")


def every_command(group=commands, prefix="kb"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from every_command(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


COMMANDS = dict(every_command())


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_listed_and_its_options_are_in_the_manual(name):
    command = COMMANDS[name]
    assert re.search(rf"^\| `{name}[ `]", text_of(DOCS / "commands.md"), re.MULTILINE)
    assert name in command.help, "Its help has no example."
    mentioned = set(re.findall(r"--[\w-]+", "".join(map(text_of, PAGES))))
    options = (each for each in command.params if isinstance(each, click.Option))
    assert {flag for option in options for flag in option.opts} <= mentioned


def test_the_table_of_keys():
    table = prose(DOCS / "templates.md").partition("| Written | Key |")[2].partition("\n\n")[0]
    keys = dict(re.findall(r"^\| `(.+?)` \| `(.+?)` \|", table, re.MULTILINE))
    assert len(keys) == table.count("\n") - 1 > 10
    assert {written: kb.read_template(written).key for written in keys} == keys


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    folders = "kb|loaders|cli|queries|tests|benchmarks|examples"
    paths = re.findall(rf"`((?:{folders})/[\w./-]*)`", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_links_every_page():
    assert {page.name for page in PAGES[1:]} <= set(re.findall(r"docs/([\w.-]+)", prose(README)))
