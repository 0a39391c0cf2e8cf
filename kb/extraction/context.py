"""Contextual preferences (after Szpektor et al. 2008): lower a match that does not fit its seed.

A rule's confidence is about its premise's matches in general. The evidence here is about one
match, and a logistic model adds it to the rule's log odds.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from kb import lexicon
from kb.canonical import SentenceGraph
from kb.canonical.paths import filler_text
from kb.canonical.times import is_time
from kb.extraction.patterns import Match, Pattern, Role
from kb.extraction.preferences import NAME, NAMED_KINDS, Fillers, Preference, kind_of
from kb.templates import read_template
from kb.templates.template import KEY_VARIABLES
from kb.templates.tree import NOUN, OBJECT, SUBJECT, VERB

MODEL_FILE = Path(__file__).parents[1] / "data" / "context_model.json"
_MODIFIERS = ("compound", "amod", "nmod")
_SEED_WEIGHT = 3
_USUAL_KIND = math.log(0.1)


@cache
def _weights() -> dict[str, float]:
    return json.loads(MODEL_FILE.read_text("utf-8"))


class Context:
    """A role whose templates have no stored fillers has no preferences, and is never lowered."""

    def __init__(self, patterns: Iterable[Pattern], fillers: Fillers) -> None:
        sources = defaultdict(list)
        self._accompanied: set[Role] = set()
        for pattern in patterns:
            self._accompanied.update(pattern.roles if len(pattern.roles) > 1 else ())
            for name, role in zip(KEY_VARIABLES, pattern.roles, strict=False):
                if own := [each for each in fillers.get(pattern.key, ()) if each.variable == name]:
                    weight = _SEED_WEIGHT if len(pattern.chain) == 1 else pattern.confidence**3
                    sources[role].append((own, weight))
        self._roles = {role: Preference.of(own) for role, own in sources.items()}
        self._topics: dict[str, set[str]] = defaultdict(set)
        for role, preference in self._roles.items():
            self._topics[role.event].update(preference.words)

    def rescored(self, graph: SentenceGraph, matches: Sequence[Match]) -> list[Match]:
        """One event's matches. The seed's own words, and rules of confidence 1, are left alone."""
        result = []
        for match in matches:
            literal = match.confidence == 1 or _is_plain_nominalisation(graph, match)
            if not literal and match.role in self._roles:
                evidence = self.evidence(graph, match, matches)
                odds = math.exp(sum(_weights()[name] * value for name, value in evidence.items()))
                match = replace(match, confidence=min(match.confidence, odds / (1 + odds)))
            result.append(match)
        return result

    def evidence(
        self, graph: SentenceGraph, match: Match, event: Sequence[Match]
    ) -> dict[str, float]:
        predicate, filler = match.constants[0], match.filler
        others = [each for each in event if each.role != match.role and each.role in self._roles]
        alone = match.role in self._accompanied and not others
        modifier = graph.deps[filler] in _MODIFIERS
        named = _kind(graph, filler) == NAME
        used = {token for each in event for token in (each.filler, *each.constants)}
        nouns = {
            graph.lemmas[t] for t, pos in enumerate(graph.pos) if pos == NOUN and t not in used
        }
        topical = {noun for noun in nouns & self._topics[match.role.event] if len(noun) > 3}
        confidence = min(max(match.confidence, 0.01), 0.99)
        return {
            "intercept": 1,
            "rule": math.log(confidence / (1 - confidence)),
            "chained": len(match.chain) - match.through_noun > 2,
            "seed's own noun": len(match.chain) == 2 and match.through_noun,
            "noun predicate": graph.pos[predicate] == NOUN,
            "predicate is a modifier": graph.deps[predicate] in ("compound", "amod"),
            "predicate is in a name": graph.is_name(predicate),
            "kind fits": self._fit(graph, match),
            "known filler": filler_text(graph, filler) in self._roles[match.role].words,
            "other roles fit": min((self._fit(graph, each) for each in others), default=0),
            "alone": alone,
            "subject alone": alone and filler in graph.arguments(predicate, SUBJECT),
            "topic": math.log1p(len(topical)),
            "untyped time": is_time(graph, filler) and not match.role.types,
            "pronoun": graph.tags[filler] == "PRP",
            "common modifier": modifier and not named,
            "name as modifier": modifier and named and not others,
            "possessor": graph.deps[filler] == "poss",
            "complement left over": _has_other_complement(graph, predicate, used),
            "general verb": generality(match.chain),
        }

    def fits(self, graph: SentenceGraph, role: Role, token: int) -> bool:
        """Whether a noun is of a kind that is known to fill the role often."""
        kind = _kind(graph, token)
        # Each name is rare, so stored fillers hold fewer of them than texts do.
        kinds = NAMED_KINDS if kind == NAME else (kind,)
        return role in self._roles and max(map(self._roles[role].fit, kinds)) > _USUAL_KIND

    def _fit(self, graph: SentenceGraph, match: Match) -> float:
        return self._roles[match.role].fit(_kind(graph, match.filler))


def _is_plain_nominalisation(graph: SentenceGraph, match: Match) -> bool:
    """The seed's own noun, as in "Telda's merger with Brask". Only a compound is in doubt."""
    compound = any(graph.deps[token] in _MODIFIERS for token in (match.filler, match.constants[0]))
    return match.through_noun and len(match.chain) == 2 and not compound


def generality(chain: Sequence[str]) -> float:
    """How far a lone verb is more frequent than the seed's, as "get" is than "acquire"."""
    premise, seed = read_template(chain[0]), read_template(chain[-1])
    if len(premise.lemmas) > 1 or premise.root.pos != VERB:
        return 0
    own, other = (lexicon.frequency(each.predicate, VERB) + 10 for each in (premise, seed))
    return max(0, math.log(own / other) - 1)


def _kind(graph: SentenceGraph, token: int) -> str:
    named = graph.is_name(token) or (token > 0 and graph.words[token].istitle())
    return (
        NAME if named and not graph.tags[token].startswith("PRP") else kind_of(graph.lemmas[token])
    )


def _has_other_complement(graph: SentenceGraph, verb: int, used: set[int]) -> bool:
    """A word that no template took, which may change the sense: "call for", "call him a liar"."""
    for relation, token in graph.edges.get(verb, ()):
        adjoining = graph.heads[token] == verb + 1 and not graph.arguments(verb, OBJECT)
        if token not in used and (adjoining or relation in ("as", "comp")):
            return not is_time(graph, token)
    return False
