"""Rules from FrameNet 1.7 (after Ben Aharon, Szpektor and Dagan 2010).

Two templates make a rule when their variables fill the same elements of the same frame.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from kb import lexicon
from kb.rulebase import Rule
from kb.templates import read_template, tree
from loaders.formats.framenet_examples import Usage, count_usages

LEAST_PREMISE_SHARE = 0.5
LEAST_CONFIDENCE = 0.2
PREMISES_PER_HYPOTHESIS = 50
# How often a rule holds within a frame: for one word with two prepositions, for a verb and its
# noun, and else from the most specific hypothesis ("saunter") to the most general ("attack").
SAME_WORD, SAME_FAMILY = 0.6, 0.9
SPECIFIC, GENERAL = 0.2, 0.8

Word = tuple[str, str]
"""A lemma and its part of speech."""


class Member(NamedTuple):
    """A template among those that fill the same frame elements."""

    key: str
    elements: tuple[str, ...]
    word: Word
    as_premise: float
    """The chance that a match has this frame and these elements."""
    as_hypothesis: float
    """The chance that a seed means them."""


def read_framenet(folder: Path, encoding: str) -> Iterator[Rule]:
    return rules_from_usages(count_usages(folder))


def rules_from_usages(counts: Mapping[Usage, int]) -> Iterator[Rule]:
    counts = {usage: count for usage, count in counts.items() if _is_predicate(usage.template)}
    generality = _generality(counts)
    for frame, members in _groups(counts):
        premises = [member for member in members if member.as_premise]
        for hypothesis in (member for member in members if member.as_hypothesis):
            holds = SPECIFIC + (GENERAL - SPECIFIC) * generality[frame, hypothesis.word]
            rules = (_rule(each, hypothesis, holds) for each in premises if each is not hypothesis)
            good = (each for each in rules if each.confidence >= LEAST_CONFIDENCE)
            yield from nlargest(PREMISES_PER_HYPOTHESIS, good, lambda each: (each.score, each))


def _is_predicate(key: str) -> bool:
    """Of templates with a copula, only "X be murderer of Y" says more than its noun does."""
    template = read_template(key)
    return template.predicate != "be" or (key.startswith("X be ") and " be to " not in key)


def _groups(counts: Mapping[Usage, int]) -> Iterator[tuple[str, list[Member]]]:
    totals: Counter[str] = Counter()
    groups: dict[tuple[str, frozenset[str]], dict[Usage, int]] = defaultdict(dict)
    for usage, count in counts.items():
        totals[usage.template] += count
        if all(usage.elements) and len(set(usage.elements)) == len(usage.elements):
            groups[usage.frame, frozenset(usage.elements)][usage] = count
    for (frame, _), group in groups.items():
        # A word's rarer ways to give these elements are mostly the parser's mistakes.
        commonest = {
            _word(usage.template): group[usage] for usage in sorted(group, key=group.__getitem__)
        }
        members = []
        for (key, _, elements), count in group.items():
            share, smoothed = count / totals[key], count / (totals[key] + 0.5)
            usual = count / commonest[_word(key)]
            as_premise = smoothed if share >= LEAST_PREMISE_SHARE else 0
            as_hypothesis = math.sqrt(min(1.5 * smoothed, 1) * usual) * count / (count + 0.5)
            members.append(
                Member(key, elements, _word(key), as_premise, as_hypothesis if count > 1 else 0)
            )
        yield frame, members


def _rule(premise: Member, hypothesis: Member, holds: float) -> Rule:
    if premise.word == hypothesis.word:
        holds = SAME_WORD
    elif not _family(premise.word).isdisjoint(_family(hypothesis.word)):
        holds = SAME_FAMILY
    confidence = round(premise.as_premise * hypothesis.as_hypothesis * holds, 4)
    swapped = premise.elements != hypothesis.elements
    return Rule(premise.key, hypothesis.key, swapped, confidence, confidence)


def _generality(counts: Mapping[Usage, int]) -> dict[tuple[str, Word], float]:
    """1 for a word that names its frame, and else the root of its share of the frame's uses.

    The examples were chosen word by word, so a word's frequency comes from the lexicon.
    """
    examples: Counter[tuple[str, Word]] = Counter()
    totals: Counter[Word] = Counter()
    for (key, frame, _), count in counts.items():
        examples[frame, _word(key)] += count
        totals[_word(key)] += count
    uses = {
        (frame, word): (lexicon.frequency(*word) + 1) * count / totals[word]
        for (frame, word), count in examples.items()
    }
    frame_uses: dict[str, float] = defaultdict(float)
    for (frame, _), own in uses.items():
        frame_uses[frame] += own
    return {
        (frame, word): 1 if _names(frame, word) else math.sqrt(own / frame_uses[frame])
        for (frame, word), own in uses.items()
    }


def _names(frame: str, word: Word) -> bool:
    """Whether a frame is called after a word: Death after "die", Commerce_buy after "buy"."""
    last = frame.lower().rpartition("_")[2]
    return bool(_family(word) & {lexicon.guess_lemma(last, "v"), *_family((last, tree.NOUN))})


@cache
def _word(key: str) -> Word:
    """The annotated word. Where a template has two, the first is only its supporting verb."""
    constants = [each for each in tree.walk(read_template(key).root) if each.pos != tree.VARIABLE]
    return constants[-1].word, constants[-1].pos


@cache
def _family(word: Word) -> frozenset[str]:
    lemma, pos = word
    return frozenset([lemma, *(lexicon.verbs_of(lemma) if pos == tree.NOUN else ())])
