"""Contextual preferences (after Szpektor et al. 2008): lower a match that does not fit its seed.

A rule's confidence is about its premise's matches in general. The evidence here is about one
match: whether its words mention the event, and whether its filler is right if they do.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from kb.canonical import SentenceGraph
from kb.canonical.paths import filler_text
from kb.extraction.form import MODIFIERS, form_evidence, kind_at
from kb.extraction.patterns import Match, Pattern, Role
from kb.extraction.preferences import NAME, NAMED_KINDS, Centre, Fillers, Preference
from kb.extraction.weights import DATA, Evidence, score
from kb.grammar import FUNCTION_WORDS
from kb.templates import read_template
from kb.templates.template import KEY_VARIABLES
from kb.templates.tree import NOUN, SUBJECT, VERB

MENTION = DATA / "mention_model.json"
ARGUMENT = DATA / "argument_model.json"
# The odds of a mention are multiplied by this. At 1, a rule just above the floor would be listed by
# `expand`, and would seldom match.
_LENIENCY = 2
_SEED_WEIGHT = 3
# Cosines vary little, and one penalty holds back all the weights.
_COSINE_SCALE = 4


def _chance(model: Path, evidence: Evidence, factor: float = 1) -> float:
    odds = factor * math.exp(score(model, evidence))
    return odds / (1 + odds)


class Context:
    """A role whose templates have no stored fillers has no preferences, and is never lowered."""

    def __init__(self, patterns: Iterable[Pattern], fillers: Fillers) -> None:
        sources = defaultdict(list)
        words: dict[str, Counter[str]] = defaultdict(Counter)
        self._accompanied: set[Role] = set()
        for pattern in patterns if fillers else ():
            self._accompanied.update(pattern.roles if len(pattern.roles) > 1 else ())
            weight = _SEED_WEIGHT if len(pattern.chain) == 1 else pattern.confidence**3
            words[pattern.roles[0].event].update(
                dict.fromkeys(read_template(pattern.key).lemmas, weight)
            )
            for name, role in zip(KEY_VARIABLES, pattern.roles, strict=False):
                if own := [each for each in fillers.get(pattern.key, ()) if each.variable == name]:
                    sources[role].append((own, weight))
        self._roles = {role: Preference.of(own) for role, own in sources.items()}
        self._topics = {event: Centre(own) for event, own in words.items()}
        self._rivals = {
            role: [
                preference
                for other, preference in self._roles.items()
                if other.event == role.event and other.name != role.name and not other.types
            ]
            for role in self._roles
        }

    def knows(self, role: Role) -> bool:
        return role in self._roles

    def rescored(self, graph: SentenceGraph, matches: Sequence[Match]) -> list[Match]:
        """One event's matches. The seed's own words, and rules of confidence 1, are left alone."""
        doubted = {match.filler: evidence for match, evidence in self.evidence(graph, matches)}
        if not doubted:
            return list(matches)
        mentioned = max(
            _chance(MENTION, doubted[m.filler], _LENIENCY) if m.filler in doubted else m.confidence
            for m in matches
        )

        def lowered(match: Match) -> Match:
            own = _chance(ARGUMENT, doubted[match.filler])
            both = mentioned * own if len(matches) == 1 else min(mentioned, own)
            return replace(match, confidence=min(match.confidence, both))

        return [lowered(match) if match.filler in doubted else match for match in matches]

    def evidence(
        self, graph: SentenceGraph, event: Sequence[Match]
    ) -> Iterator[tuple[Match, Evidence]]:
        """For each of an event's matches that is in doubt."""
        known = [match for match in event if match.role in self._roles]
        if not (doubted := [match for match in known if not _is_literal(graph, match)]):
            return
        used = {token for each in event for token in (each.filler, *each.constants)}
        topic = self._topic(graph, event)
        fits = {m.filler: self.filler_evidence(graph, m.role, m.filler) for m in known}
        for match in doubted:
            others = [fits[m.filler] for m in known if m.role != match.role]
            alone = match.role in self._accompanied and not others
            likenesses = [own["likeness"] for own in others if "likeness" in own]
            yield (
                match,
                {
                    **form_evidence(graph, match, used, bool(others)),
                    **fits[match.filler],
                    "topic": topic,
                    "other roles fit": min((own["kind fits"] for own in others), default=0),
                    "other roles have vectors": bool(likenesses),
                    "other roles' likeness": min(likenesses, default=0),
                    "other role of a narrow type": any(
                        m.role.is_narrow for m in event if m.role != match.role
                    ),
                    "alone": alone,
                    "subject alone": alone
                    and match.filler in graph.arguments(match.constants[0], SUBJECT),
                    "surest other role": max(
                        (m.confidence - match.confidence for m in event if m.role != match.role),
                        default=0,
                    ),
                },
            )

    def filler_evidence(self, graph: SentenceGraph, role: Role, token: int) -> Evidence:
        """How a noun fits what is known of the role's fillers, and of the other roles'."""
        if (preference := self._roles.get(role)) is None:
            return {"no preferences": 1}
        kind, word = kind_at(graph, token), filler_text(graph, token)
        # Each name is rare, so stored fillers hold fewer of them than texts do.
        kinds = NAMED_KINDS if kind == NAME else (kind,)
        evidence = {
            "kind fits": max(map(preference.fit, kinds)),
            "known filler": word in preference.words,
            "name": kind == NAME,
        }
        if kind == NAME or (likeness := preference.centre.likeness(word)) is None:
            return evidence
        rivals = (each.centre.likeness(word) or 0 for each in self._rivals[role])
        return evidence | {
            "has vector": 1,
            "likeness": _COSINE_SCALE * likeness,
            "likelier in another role": _COSINE_SCALE * (max([likeness, *rivals]) - likeness),
        }

    def _topic(self, graph: SentenceGraph, event: Sequence[Match]) -> float:
        """How like the expansion's own words the rest of the sentence is."""
        centre, own = self._topics[event[0].role.event], event[0].constants
        words = (
            lemma
            for token, lemma in enumerate(graph.lemmas)
            if graph.pos[token] in (NOUN, VERB) and token not in own and lemma not in FUNCTION_WORDS
        )
        cosines = [each for each in map(centre.likeness, words) if each is not None]
        return _COSINE_SCALE * sum(cosines) / (len(cosines) + 1)


def _is_literal(graph: SentenceGraph, match: Match) -> bool:
    """The seed's own verb, or its noun: "Telda's merger with Brask". A compound is in doubt."""
    compound = any(graph.deps[token] in MODIFIERS for token in (match.filler, match.constants[0]))
    return match.confidence == 1 or (match.through_noun and len(match.chain) == 2 and not compound)
