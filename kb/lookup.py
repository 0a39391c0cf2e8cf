"""What the graph knows about templates: their fillers, their counts, and which are near."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from kb.store.catalogue import fetch, from_one_state, versions_of
from kb.store.engine import Engine, Row
from kb.templates import Template, other_readings, read_template

_VARIABLE = re.compile(r"\{[^{}]*\}|\b[A-Z]\b")


class Filler(NamedTuple):
    """A word that was seen in a variable of a template."""

    argument: str
    variable: str
    count: int  # type: ignore[assignment]
    pmi: float
    base: str


def fillers(engine: Engine, keys: Iterable[str], bases: Sequence[str]) -> dict[str, list[Filler]]:
    found: dict[str, list[Filler]] = {key: [] for key in keys}
    for row in _about(engine, "fillers", list(found), bases):
        found[row.pop("key")].append(Filler(**row))
    return {
        key: sorted(each, key=lambda filler: (-filler.count * filler.pmi, filler))
        for key, each in found.items()
    }


def counts(engine: Engine, keys: Iterable[str], bases: Sequence[str]) -> dict[str, int]:
    found = Counter(dict.fromkeys(keys, 0))
    for row in _about(engine, "counts", list(found), bases):
        found[row["key"]] += row["count"]
    return dict(found)


def complete(engine: Engine, prefix: str, most: int) -> list[str]:
    letters = iter("XYZ")
    words = _VARIABLE.sub(lambda _: next(letters, "Z"), re.sub(r"\s+", " ", prefix.lstrip()))
    rows = fetch(engine, "templates_with_words", prefix=f" {words}", most=most)
    return [row["key"] for row in rows]


def suggest(engine: Engine, text: str, most: int) -> list[str]:
    seed = read_template(text)
    if _known(engine, seed):
        return []
    readings = [reading.text for reading in other_readings(text) if _known(engine, reading)]
    if readings:
        return readings[:most]

    predicates = [row["predicate"] for row in fetch(engine, "predicates") if row["predicate"]]
    near = get_close_matches(seed.predicate, sorted(predicates), cutoff=0.75)
    rows = fetch(engine, "templates_of_predicates", predicates=near) if near else []
    keys = sorted(row["key"] for row in rows)
    keys.sort(key=lambda key: -SequenceMatcher(None, seed.key, key).ratio())
    templates = map(read_template, keys[:most])
    return [
        each.renamed(seed.variables).text if each.arity == seed.arity else each.key
        for each in templates
    ]


def why_no_rules(engine: Engine, text: str) -> str:
    seed = read_template(text)
    if _known(engine, seed):
        return (
            f'No rule leads to "{seed}" with these settings. '
            "A lower --min-confidence may find some, and `kb accept` adds one."
        )
    near = " or ".join(f'"{each}"' for each in suggest(engine, text, 3))
    advice = f"Did you mean {near}?" if near else "`kb learn` or `kb accept` can add rules."
    return f'The graph does not know "{seed}", so it matches only itself. {advice}'


def _known(engine: Engine, seed: Template) -> bool:
    keys = [each.key for each in seed.projections()]
    return bool(fetch(engine, "known_templates", keys=keys))


def _about(engine: Engine, name: str, keys: list[str], bases: Sequence[str]) -> list[Row]:
    if not keys:
        return []
    return from_one_state(
        engine, bases, lambda chosen: fetch(engine, name, keys=keys, versions=versions_of(chosen))
    )
