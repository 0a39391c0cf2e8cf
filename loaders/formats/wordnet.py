"""Rules from WordNet 3.0: the relations between words, and what each says about templates."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kb.errors import InputError
from kb.rulebase import Rule
from loaders.formats.items import Item, Skip, rule
from loaders.wordnet import Synset, WordNet, read_wordnet

POINTERS = {
    "hypernym": "@",
    "entails": "*",
    "causes": ">",
    "similar": "&",
    "derivation": "+",
    "antonym": "!",
}
# WordNet's sentence frames with a direct object, and those with no complement but a preposition's.
TRANSITIVE_FRAMES = {5, 8, 9, 10, 11, *range(14, 22), 24, 25, 30, 31}
INTRANSITIVE_FRAMES = {1, 2, 3, 4, 12, 13, 22, 23, 27}
# noun.act, noun.event and noun.process name events; noun.person names an agent.
EVENT_FILES = {4, 11, 22}
PERSON_FILE = 18

# How often a rule holds when both words have the related senses.
RELIABILITY = {"synonym": 0.9, "hypernym": 0.8, "entails": 0.7, "causes": 0.8, "derivation": 0.85}
LEAST_CONFIDENCE = 0.05


class Sense(NamedTuple):
    """One sense of a word. `share` is its part of the word's uses; "_" joins a phrase's words."""

    word: str
    pos: str
    share: float
    top_share: float
    """The share of the word's most frequent sense."""
    transitive: bool
    intransitive: bool
    lexicographer_file: int


class Relation(NamedTuple):
    """`other` is the synonym, hypernym (`sense` is then its troponym), effect... of `sense`."""

    sense: Sense
    relation: str
    other: Sense


def word_relations(wordnet: WordNet, parts_of_speech: str = "vna") -> Iterator[Relation]:
    """One row for each pair of related senses of these parts of speech."""
    shares_of = cache(wordnet.sense_shares)

    def sense(word: str, synset: Synset) -> Sense:
        shares = shares_of(word, synset.pos)
        own = [0, *(at for at, each in enumerate(synset.words, 1) if each.lower() == word)]
        frames = {frame for frame, holds_for in synset.frames if holds_for in own}
        return Sense(
            word,
            synset.pos,
            shares.get(synset, 0.0),
            max(shares.values(), default=1.0),
            bool(frames & TRANSITIVE_FRAMES),
            bool(frames & INTRANSITIVE_FRAMES),
            synset.lexicographer_file,
        )

    for (word, pos), synsets in wordnet.senses.items():
        for synset in synsets if pos in parts_of_speech else ():
            own = sense(word, synset)
            for other in sorted({each.lower() for each in synset.words} - {word}):
                yield Relation(own, "synonym", sense(other, synset))
            for relation, symbol in POINTERS.items():
                for other, target in wordnet.related(synset, symbol, word):
                    if target.pos in parts_of_speech:
                        yield Relation(own, relation, sense(other, target))


def read_wordnet_rules(folder: Path, encoding: str) -> Iterator[Item]:
    """A rule's evidence is summed over the senses that give it."""
    try:
        relations = list(filter(_is_about_predicates, word_relations(read_wordnet(folder))))
    except (ValueError, LookupError, OSError) as error:
        raise InputError(
            f"{folder} does not hold WordNet 3.0's dict files whole ({error!r}). Copy them again."
        ) from None
    antonyms = {(r.sense.word, r.other.word) for r in relations if r.relation == "antonym"}
    # For each pair of texts and each sense of the premise, the best support that it gives.
    support: dict[tuple[str, str], dict[Sense, float]] = defaultdict(dict)
    for sense, relation, other in relations:
        if relation not in RELIABILITY:
            continue
        if (sense.word, other.word) in antonyms:
            yield Skip("the words are also antonyms")
            continue
        # A seed means its word's usual senses, while a text may use the premise in any.
        weight = RELIABILITY[relation] * math.sqrt(other.share / other.top_share)
        for *texts, fit in _texts(sense, relation, other):
            best = support[texts[0], texts[1]]
            best[sense] = max(best.get(sense, 0), weight * fit)
    for (premise, hypothesis), senses in support.items():
        confidence = min(sum(sense.share * weight for sense, weight in senses.items()), 1)
        item = rule(premise, hypothesis, confidence, confidence)
        rare = isinstance(item, Rule) and confidence < LEAST_CONFIDENCE
        yield Skip("the senses are rare") if rare else item


def _is_about_predicates(relation: Relation) -> bool:
    senses = relation.sense, relation.other
    if any(sense.pos == "n" and "_" in sense.word for sense in senses):
        return False
    return any(s.pos == "v" for s in senses) or all(
        s.pos == "a" or s.lexicographer_file in EVENT_FILES for s in senses
    )


def _texts(sense: Sense, relation: str, other: Sense) -> Iterator[tuple[str, str, float]]:
    """Premise, hypothesis, and how surely the arguments keep these places."""
    left, right = _spelled(sense), _spelled(other)
    kinds = sense.pos + other.pos
    if kinds == "vv" and relation == "causes":
        if sense.transitive and other.intransitive:
            yield f"{left} X", f"X {right}", 1
    elif kinds == "vv" and relation != "derivation":
        if sense.transitive and other.transitive:
            yield f"X {left} Y", f"X {right} Y", 1
            yield f"{left} X", f"{right} X", 1
        alike = sense.transitive == other.transitive or sense.intransitive == other.intransitive
        yield f"X {left}", f"X {right}", 1 if alike else 0.5
    elif kinds == "aa" and relation == "synonym":
        yield f"X {left}", f"X {right}", 1
    elif kinds == "nn" and relation in ("synonym", "hypernym"):
        yield f"{left} of X", f"{right} of X", 0.9
    elif kinds == "nv":
        yield from _nominalisations(sense, other)
    elif kinds == "vn" and other.lexicographer_file != PERSON_FILE:
        yield from (
            (verbal, nominal, fit) for nominal, verbal, fit in _nominalisations(other, sense)
        )


def _nominalisations(noun: Sense, verb: Sense) -> Iterator[tuple[str, str, float]]:
    nominal, verbal = _spelled(noun), _spelled(verb)
    if noun.lexicographer_file == PERSON_FILE:
        if verb.transitive and noun.word.endswith(("er", "or")) and noun.word != verb.word:
            yield f"X be {nominal} of Y", f"X {verbal} Y", 1
            yield f"{nominal} of X", f"{verbal} X", 0.9
    elif noun.lexicographer_file in EVENT_FILES and verb.transitive:
        yield f"X's {nominal} of Y", f"X {verbal} Y", 1
        yield f"{nominal} of X", f"{verbal} X", 0.9
        yield f"{nominal} by X", f"X {verbal}", 1
        yield f"X's {nominal}", f"X {verbal}", 0.7
    elif noun.lexicographer_file in EVENT_FILES:
        yield f"{nominal} of X", f"X {verbal}", 1
        yield f"X's {nominal}", f"X {verbal}", 1


def _spelled(sense: Sense) -> str:
    """The head is marked: "snap/v up", "takeover/n"."""
    head, *rest = sense.word.split("_")
    return " ".join([f"{head}/{sense.pos}", *rest])
