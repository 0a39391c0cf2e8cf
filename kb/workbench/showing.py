"""The page's panes as HTML, for the event and the rule that the browser is looking at."""

from dataclasses import dataclass
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader

from kb.views.markup import pages
from kb.views.tally import Claim
from kb.workbench.bench import Workbench
from kb.workbench.seeds import SEPARATOR, as_typed

_shared = pages()
assert _shared.loader
workbench_pages = _shared.overlay(
    loader=ChoiceLoader([PackageLoader("kb.workbench", "pages"), _shared.loader])
)


@dataclass(frozen=True)
class Viewpoint:
    """`rule` is the selected one, if any. `rules` and `matches` say how many of each to list."""

    event: str = ""
    rule: Claim | None = None
    rules: int = 50
    matches: int = 40
    graph: bool = False


def show(bench: Workbench, view: Viewpoint) -> dict[str, Any]:
    panes: Any = workbench_pages.get_template("panes.html").module
    shown = {
        "events": {
            name: f"{SEPARATOR} ".join(map(as_typed, seeds)) for name, seeds in bench.seeds.items()
        },
        "documents": bench.shelf.document_count,
        "sentences": bench.shelf.sentence_count,
        "settings": {
            "depth": bench.settings.depth,
            "min_confidence": bench.settings.min_confidence,
        },
        "undo": bench.history[-1][0] if bench.history else None,
    }
    if view.event not in bench.seeds:
        return shown

    search = bench.search(view.event)
    tally, searched = search.tally, bench.shelf.document_count > 0
    lines = tally.lines()
    selected = next((line for line in lines if line.claim == view.rule), None)
    listed = [
        line
        for place, line in enumerate(lines)
        if place < view.rules or line.accepted is False or line is selected
    ]
    stored = search.stored_fillers(listed)
    return shown | {
        "event": view.event,
        "rule": selected and {"kind": selected.kind, "accepted": selected.accepted},
        "progress": search.progress,
        "hint": search.hint,
        "templates": len(lines),
        "more_rules": len(lines) - len(listed),
        "more_matches": max(0, (selected.matches if selected else tally.total) - view.matches),
        "panes": {
            "rules": panes.rules(listed, tally, stored, searched),
            "graph": panes.graph(lines, tally.roles) if view.graph else "",
            "heading": panes.heading(selected, tally, searched),
            "about": panes.about(selected, tally, stored),
            "matches": panes.matches(selected, tally, view.matches, searched, search.pending),
        },
    }
