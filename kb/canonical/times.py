"""Nouns that say when. They are told by their words, so that learning needs no entity tagger."""

import re

from kb.canonical.graph import SentenceGraph
from kb.grammar import words
from kb.templates.tree import OBJECT

WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = words(
    "january february march april may june july august september october november december "
    "jan. feb. mar. apr. aug. sep. sept. oct. nov. dec. jan feb aug sept oct nov dec"
)
DAYS = WEEKDAYS | words("yesterday today tomorrow tonight")
PERIODS = words(
    "year month week weekend day night morning afternoon evening hour minute decade century "
    "quarter summer winter autumn spring season midnight noon dawn dusk time moment period "
    "a.m. p.m. a.m p.m am pm o'clock eve"
)
_YEAR_OR_CLOCK = re.compile(r"(1[5-9]|20)\d\d('?s)?|\d?\d:\d\d|\d\d?/\d\d?/\d{2,4}")


def is_time(graph: SentenceGraph, token: int) -> bool:
    lemma = graph.lemmas[token]
    if lemma in DAYS:
        return True
    if lemma in PERIODS:
        # The Times, Palm Springs and Larry Summers are no periods.
        return not graph.is_name(token) or graph.lower(token) == lemma
    if lemma in MONTHS:
        return graph.words[token][0].isupper() and graph.child(token, ("compound",)) is None
    if lemma == "fall":
        return graph.lower(token - 1) in ("last", "this", "next")
    if not lemma[0].isdigit():
        return False
    beside_month = graph.lower(token - 1) in MONTHS or graph.lower(token + 1) in MONTHS
    return beside_month or (graph.lower(token - 1) != "$" and bool(_YEAR_OR_CLOCK.fullmatch(lemma)))


def is_date_phrase(graph: SentenceGraph, token: int) -> bool:
    """Whether a time needs no preposition, as in "Friday" and "last year"."""
    pointed_at = (
        graph.lower(token - 1) in ("last", "this", "next") or graph.lower(token - 1) in DAYS
    )
    return is_time(graph, token) and (graph.lemmas[token] in DAYS or pointed_at)


def takes_time(graph: SentenceGraph, verb: int) -> bool:
    """Whether the verb is the "took" of "it took years"."""
    objects = graph.arguments(verb, OBJECT) if graph.lemmas[verb] == "take" else ()
    return any(is_time(graph, each) for each in objects)
