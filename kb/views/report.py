"""Expansions and events as one HTML page that needs no other file, no script and no network."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from kb.templates import Template, read_template
from kb.views.markup import pages
from kb.views.tally import Tally

if TYPE_CHECKING:
    from kb.expansion import Expansion
    from kb.extraction import Event, Extractor
    from kb.knowledge import KnowledgeBase


def expansion_report(
    seed: str | Template, rows: Sequence["Expansion"], knowledge: "KnowledgeBase | None" = None
) -> str:
    """The page of `kb expand --format html`. `knowledge` adds typical fillers and verdicts."""
    template = read_template(seed) if isinstance(seed, str) else seed
    return _page(
        _tallies({template.text: [template]}, {template.text: [rows]}, knowledge), knowledge
    )


def events_report(
    events: Iterable["Event"], extractor: "Extractor", knowledge: "KnowledgeBase | None" = None
) -> str:
    """The page of `kb extract --format html`: each event's rules, graph and matches."""
    tallies = _tallies(extractor.seeds, extractor.expansions, knowledge)
    for place, event in enumerate(events):
        tallies[event.event].put(place, [event])
    return _page(tallies, knowledge, searched=True)


def _tallies(
    seeds: Mapping[str, Sequence[Template]],
    expansions: Mapping[str, Sequence[Iterable["Expansion"]]],
    knowledge: "KnowledgeBase | None",
) -> dict[str, Tally]:
    verdicts = knowledge.verdicts() if knowledge else []
    tallies = {name: Tally(own) for name, own in seeds.items()}
    for name, tally in tallies.items():
        tally.set_rules(expansions[name], verdicts)
    return tallies


def _page(
    tallies: dict[str, Tally], knowledge: "KnowledgeBase | None", searched: bool = False
) -> str:
    keys = {line.chain[0] for tally in tallies.values() for line in tally.lines()}
    stored = knowledge.fillers(sorted(keys)) if knowledge else {}
    page = pages().get_template("report.html")
    return page.render(tallies=tallies, stored=stored, searched=searched) + "\n"
