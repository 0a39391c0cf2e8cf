"""`kb ui` and the reports in real Chromium, which is found on PATH or named by KB_CHROMIUM."""

import csv
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from workbench_samples import MARKUP, SEED, TEXT, load_rules

import kb
from kb.views.report import events_report

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()
SELECTED = "#rules [aria-selected=true]"


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("KB_CHROMIUM") or shutil.which("chromium")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that must run without an error, and ask nothing of the network."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        local = ("http://127.0.0.1:", "file:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        yield page
        assert faults == []


@contextmanager
def workbench(database, *arguments):
    command = [Path(sys.executable).with_name("kb"), "ui", "--no-browser", "--db", database]
    (scratch := Path(database).with_name("temporary")).mkdir()
    options = {"stdout": subprocess.PIPE, "text": True, "env": os.environ | {"TMPDIR": scratch}}
    with subprocess.Popen([*command, *arguments], **options) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()
    assert (process.returncode, list(scratch.iterdir())) == (0, [])


def triggers_downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").press("Enter")
    with Path(download.value.path()).open(encoding="utf-8") as file:
        return [row["trigger"] for row in csv.DictReader(file)]


def test_from_an_empty_page_to_a_csv_without_a_rejected_rule_by_keyboard(page, ladybug_db):
    keys = page.keyboard
    with workbench(load_rules(ladybug_db)) as address:
        page.goto(address)
        expect(page.locator("#welcome")).to_be_visible()
        page.get_by_role("button", name="Add text").press("Enter")
        keys.insert_text(TEXT)
        page.get_by_role("button", name="Add", exact=True).press("Enter")
        expect(page.get_by_role("combobox", name="Seed")).to_be_focused()
        expect(page.locator("#shelf")).to_contain_text("1 document")

        keys.type("X acq")
        expect(page.locator("#suggestions li").first).to_have_text("X acquire Y")
        keys.press("ArrowDown")
        keys.press("Enter")
        expect(page.locator("#rules")).to_be_focused()
        before = triggers_downloaded(page)
        assert before.count("sued") == 3

        keys.press("ArrowDown")
        expect(page.locator(SELECTED)).to_contain_text("X sue Y")
        expect(page.locator("#matches mark[data-role=Y]").first).to_have_text("the bank")
        keys.press("r")
        expect(page.locator("#rules .struck")).to_contain_text("X sue Y")
        expect(page.locator("#rule-all .count")).to_have_text(str(len(before) - 3))
        assert triggers_downloaded(page) == [word for word in before if word != "sued"]
        with kb.connect(ladybug_db) as knowledge:
            assert not knowledge.check("X sue Y", "X acquire Y")

        keys.press("u")
        expect(page.locator("#matches .match")).to_have_count(3)
        assert triggers_downloaded(page) == before
        keys.press("a")
        expect(page.locator("#rules .rule", has_text="X fight Y")).to_be_visible()

        keys.press("g")
        page.locator("#graph .node", has_text="X purchase Y").locator("rect").click(force=True)
        expect(page.locator("#matches .trigger")).to_have_text(["purchased"])


def test_markup_stays_text_in_a_narrow_window_with_several_events(page, ladybug_db, tmp_path):
    sentence = f"Norvik bought the firm, said {MARKUP}."
    with (documents := tmp_path / "documents.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), (MARKUP, sentence), ("all", TEXT)])
    page.set_viewport_size({"width": 360, "height": 700})
    with workbench(load_rules(ladybug_db), documents, "--seed", SEED) as address:
        page.goto(address)
        expect(page.locator("#matches .sentence").first).to_contain_text("<img src=x")
        expect(page.locator("#matches .doc").first).to_have_text(MARKUP)

        page.keyboard.press("n")
        expect(page.locator("#seed")).to_be_focused()
        page.locator("#seed").fill("detain")
        page.keyboard.press("Enter")
        expect(page.locator("#error")).to_contain_text("has no variable")
        page.locator("#name").fill(MARKUP)
        page.locator("#seed").fill("Officers arrested the owner of the shop.")
        page.locator("#suggestions li", has_text="X = Officers, Y = the owner").first.click()
        expect(page.locator("#matches .trigger")).to_have_text(["detained"])

        page.reload()
        expect(page.locator("#events [aria-current=true]")).to_have_text(MARKUP)
        for key in ("g", "g"):
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            page.keyboard.press(key)
        assert page.title() == "kb workbench"
        expect(page.locator("main img, main script, nav img")).to_have_count(0)

        page.locator("#remove").click()
        expect(page.locator("#seed")).to_have_value(SEED)
        page.get_by_label("Depth").fill("0")
        page.keyboard.press("Tab")
        expect(page.locator("#matches .trigger")).to_have_text(["acquired", "acquisition"])


def test_a_report_works_from_a_file_alone(page, embedded, ladybug_db, tmp_path):
    load_rules(ladybug_db)
    extractor = embedded.extractor(SEED)
    report = events_report(extractor.extract([(MARKUP, TEXT)]), extractor)
    (path := tmp_path / "report.html").write_text(report, encoding="utf-8")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(path.as_uri())
    page.locator("summary.rule").first.press("Enter")
    expect(page.locator(".rules .trigger:visible", has_text="sued")).to_have_count(3)
    expect(page.locator("img, script")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
