"""Matches through a rule that have the form of an argument, and are none."""

from collections.abc import Sequence

from kb import lexicon
from kb.canonical import SentenceGraph
from kb.canonical.times import is_time
from kb.extraction.form import MODIFIERS
from kb.extraction.patterns import Match, Pattern
from kb.grammar import TIME_PREPOSITIONS
from kb.templates import read_template, tree

_TIME_RELATIONS = TIME_PREPOSITIONS | {tree.TIME}


def without_rival_readings(patterns: Sequence[Pattern]) -> list[Pattern]:
    """Where a seed says that "killed in" gives the place, no rule may make that the killer."""

    def reading(pattern: Pattern) -> tuple[str, str, frozenset[str]]:
        return pattern.roles[0].event, pattern.key, frozenset(role.name for role in pattern.roles)

    own = {reading(pattern) for pattern in patterns if len(pattern.chain) == 1}
    claimed = {(event, key) for event, key, _ in own}
    return [each for each in patterns if reading(each) in own or reading(each)[:2] not in claimed]


def without_strays(graph: SentenceGraph, event: Sequence[Match]) -> list[Match]:
    """One event's matches. The seed's own verb keeps all of its own."""
    kept = [
        match
        for match in event
        if len(match.chain) == 1 or not (_is_date(graph, match) or _is_purpose(graph, match))
    ]
    return [] if all(_names_a_kind(graph, match) for match in kept) else kept


def _is_date(graph: SentenceGraph, match: Match) -> bool:
    """Rules for `X's raid` and `raid on X` were not learned from "Monday's raid", "on Monday"."""
    if match.role.types or not is_time(graph, match.filler):
        return False
    dep, governor = graph.deps[match.filler], graph.lower(graph.heads[match.filler])
    dated = dep in ("poss", "compound") or (dep == "pobj" and governor in TIME_PREPOSITIONS)
    return dated and _TIME_RELATIONS.isdisjoint(dict(read_template(match.chain[-1]).root.edges))


def _is_purpose(graph: SentenceGraph, match: Match) -> bool:
    """A "hunting knife" is for hunting, where a "hunting party" hunts."""
    verb, noun = match.constants[0], graph.lemmas[match.filler]
    before = graph.deps[verb] in MODIFIERS and verb < match.filler
    acts = noun in lexicon.noun_class("person") or noun in lexicon.noun_class("org")
    return (
        before and graph.lower(verb).endswith("ing") and graph.pos[verb] == tree.VERB and not acts
    )


def _names_a_kind(graph: SentenceGraph, match: Match) -> bool:
    """With nothing else said of it, "car theft" is a kind of crime, and no car is stolen."""
    named = graph.is_name(match.filler) or graph.is_adjective_of_name(match.filler)
    modifies = graph.deps[match.filler] in MODIFIERS and graph.pos[match.constants[0]] == tree.NOUN
    common = not named and lexicon.is_common_word(graph.lemmas[match.filler])
    return len(match.chain) > 1 and modifies and common and not match.role.types
