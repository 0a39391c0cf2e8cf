"""How long a person waits in the workbench: from a key press until Chromium shows the result.

python -m benchmarks.workbench CORPUS DATABASE
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import Row, Run, print_table

SEEDS = (
    "{buyer} acquire {company}",
    "{police} arrest {suspect} in {place:place} {when:time}",
    "{attacker:person|org} attack {target}",
    "{person} resign from {post}",
    "{court} sentence {defendant} to {term}",
)
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


def seconds_until(page: Page, key: str, selector: str) -> float:
    started = time.perf_counter()
    page.keyboard.press(key)
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
    return time.perf_counter() - started


def waits(page: Page, seed: str) -> dict[str, float]:
    """The rule with the most matches so far is rejected while the search still goes on."""
    page.locator("#welcome").wait_for()
    page.locator("#seed").fill(seed)
    found = {"first matches of a seed": seconds_until(page, "Enter", "#bench:not([hidden]) .match")}
    if (rules := page.locator("#rules .rule:has(.chain)")).count():
        rules.first.click()
        page.locator("#reject").wait_for()
        found["rejecting a rule"] = seconds_until(page, "r", "#rules .struck")
        found["undoing that"] = seconds_until(page, "u", "#rules:not(:has(.struck))")
    page.locator("#remove").click()
    return found


def rows(corpus: str | Path, database: str | Path) -> Iterator[Row]:
    """`database` is an embedded one with no rejected rules. A copy of it takes the verdicts."""
    chromium = os.environ.get("KB_CHROMIUM") or shutil.which("chromium")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        copy = shutil.copy(database, folder)
        command = [Path(sys.executable).with_name("kb"), "ui", corpus, "--no-browser", "--db", copy]
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(server.stdout.readline())
                measured = [waits(page, seed) for seed in SEEDS]
            finally:
                server.terminate()
    for job in {job: None for each in measured for job in each}:
        seconds = [each[job] for each in measured if job in each]
        note = f"slowest of {len(seconds)} seeds; median {statistics.median(seconds):.2f} s"
        yield Row(f"workbench: {job}", None, Run(max(seconds)), note=note)


if __name__ == "__main__":
    print_table(rows(*sys.argv[1:]))
