"""What the product knows about single words: lemmas, parts of speech, classes, derivations.

Templates and sentences get their lemmas from the same functions, so the two cannot disagree.
"""

import gzip
import json
import re
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from kb.grammar import FUNCTION_WORDS

LEXICON_FILE = Path(__file__).parent / "data" / "lexicon.json.gz"

_ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y oes:o",
    "v": "s: ies:y es: ed:e ed: ied:y ing:e ing:",
}
_REPLACEMENTS = {pos: [e.split(":") for e in text.split()] for pos, text in _ENDINGS.items()}
_CONTRACTED_VERBS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
_DOUBLED_CONSONANT = re.compile(r"(.*([^aeiou]))\2(?:ed|ing)")
_SHORT_STEM = re.compile(r"(?<![aeiou])[aeiou][^aeiouxwy]$")
_UNKNOWN_ENDING = {
    "n": re.compile(r"(?<=[cs]h)es$|(?<=x)es$|(?<=\w[^sui'.])s$"),
    "v": re.compile(r"(?<=[cs]h)es$|(?<=x)es$|(?<=\w\w[^sui])s$|(?<=\w{3})(ed|ing)$"),
}
_SILENT_E = ("at", "iz", "is", "ur", "v", "c", "g", "od")
# A lemma is read as another lemma's form only when that one is this many times as frequent:
# "found" is "find" and "talks" is "talk", but "wound" and "news" stay.
_DOMINANCE = {"n": 1, "v": 5}
_CACHED_WORDS = 1 << 18


@cache
def _tables() -> dict[str, Any]:
    return json.loads(gzip.decompress(LEXICON_FILE.read_bytes()))


@cache
def _word_set(name: str) -> frozenset[str]:
    return frozenset(_tables()[name])


def frequency(word: str, pos: str) -> int:
    """A rough count of a lemma as a noun, verb, adjective or adverb (n, v, a, r); 0 if unknown."""
    return _tables()["frequency"][pos].get(word, 0)


def _bases(word: str, pos: str) -> list[str]:
    """Known lemmas of which the word could be an inflected form."""
    if irregular := _tables()["irregular"][pos].get(word):
        return [base for base in irregular if frequency(base, pos)]
    stems = [word[: -len(old)] + new for old, new in _REPLACEMENTS[pos] if word.endswith(old)]
    if pos == "v" and (doubled := _DOUBLED_CONSONANT.fullmatch(word)):
        stems.append(doubled[1])
    known = [stem for stem in stems if frequency(stem, pos) and len(stem) > 1]
    # "hoped" is not "hop", which would have doubled its consonant.
    undoubled = {stem for stem in known if _SHORT_STEM.search(stem) and stem + "e" in known}
    return [stem for stem in known if stem not in undoubled]


@lru_cache(_CACHED_WORDS)
def known_lemma(word: str, pos: str, inflected: bool = False) -> str | None:
    """The lemma of a lower-case word as a noun or verb, or None if it cannot be one."""
    best = max(_bases(word, pos), key=lambda base: frequency(base, pos), default=None)
    own = frequency(word, pos)
    if best and (inflected or frequency(best, pos) > _DOMINANCE[pos] * own):
        return best
    return word if own else None


def guess_lemma(word: str, pos: str) -> str:
    """Like `known_lemma`, but an unknown word loses a regular ending: "botnets", "phished"."""
    if known := known_lemma(word, pos):
        return known
    prefix, hyphen, last = word.rpartition("-")
    if prefix and last:
        return prefix + hyphen + guess_lemma(last, pos)
    if word in _word_set("names") or word in FUNCTION_WORDS or frequency(word, "a"):
        return word
    stem = _UNKNOWN_ENDING[pos].sub("", word)
    if pos == "v" and stem != word and not word.endswith("s"):
        return stem + "e" if stem.endswith(_SILENT_E) else stem
    return stem


@lru_cache(_CACHED_WORDS)
def lemma(word: str, tag: str) -> str:
    """The lower-case lemma of a word with a Penn Treebank tag."""
    word = word.lower()
    if tag.startswith("VB"):
        if word in _CONTRACTED_VERBS:
            return _CONTRACTED_VERBS[word]
        if tag in ("VB", "VBP") and frequency(word, "v"):
            return word
        return known_lemma(word, "v", tag in ("VBD", "VBN")) or guess_lemma(word, "v")
    if tag.startswith("NNP"):
        return word if word in _word_set("names") else known_lemma(word, "n") or word
    return guess_lemma(word, "n") if tag.startswith("NN") else word


@lru_cache(_CACHED_WORDS)
def possible_lemmas(word: str) -> frozenset[str]:
    """Every lemma that some tag could give the word."""
    return frozenset(lemma(word, tag) for tag in ("VB", "VBD", "VBZ", "NN", "NNP", "JJ"))


def parts_of_speech(word: str) -> dict[str, int]:
    """The frequency of a lower-case word form under each part of speech that it can have."""
    lemmas = {"n": known_lemma(word, "n"), "v": known_lemma(word, "v"), "a": word, "r": word}
    counts = {pos: frequency(base, pos) for pos, base in lemmas.items() if base}
    return {pos: count for pos, count in counts.items() if count}


@lru_cache(_CACHED_WORDS)
def usual_pos(word: str, among: str = "nvar") -> str | None:
    counts = {pos: count for pos, count in parts_of_speech(word).items() if pos in among}
    return max(counts, key=counts.__getitem__, default=None)


def is_common_word(word: str) -> bool:
    """Whether a lower-case word form is English and not only a name."""
    return word in FUNCTION_WORDS or usual_pos(word) is not None


def is_participle(word: str) -> bool:
    """Whether a lower-case word could be a past participle: "acquired", "taken", "hit"."""
    if word.endswith(("ing", "s")):
        return False
    unchanged = "hit cut put set shut hurt split spread cast cost let read run beat bid upset"
    return guess_lemma(word, "v") != word or bool(_bases(word, "v")) or word in unchanged.split()


def intransitive_share(verb: str) -> float:
    """Roughly how often a verb has no object: 0 for "arrest", 1 for "die"."""
    return _tables()["intransitive"].get(verb, 0.25)


def is_set_phrase(modifier: str, noun: str) -> bool:
    """Whether two words name one thing, and no event: "cardiac arrest", "acquired taste"."""
    return f"{modifier} {noun}" in _word_set("set_phrases")


@cache
def noun_class(name: str) -> frozenset[str]:
    """Nouns often used for a person, org, place, time, money, number or event."""
    return frozenset(_tables()["classes"][name])


def verbs_of(word: str, kind: str = "event_nouns") -> dict[str, float]:
    """The verbs behind a word, with the share of its uses that derive from each.

    The kinds are event_nouns ("acquisition"), agent_nouns ("buyer") and verbal_adjectives.
    """
    return _tables()[kind].get(word, {})


@cache
def _derived_from(kind: str) -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for word, verbs in _tables()[kind].items():
        for verb, share in verbs.items():
            table[verb][word] = share
    return dict(table)


def nouns_of(verb: str, kind: str = "event_nouns") -> dict[str, float]:
    """The inverse of `verbs_of`."""
    return _derived_from(kind).get(verb, {})
