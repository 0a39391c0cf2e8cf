"""Derive the shipped lexicon from WordNet: python -m loaders.shipped.lexicon WORDNET_FOLDER

The lexicon settles how templates are read, so a change to it can change stored keys.
"""

import gzip
import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from kb.extraction.preferences import KINDS_FILE
from kb.lexicon import LEXICON_FILE
from loaders.wordnet import WordNet, read_wordnet

# Each class is the nouns below these senses, given as word and sense number.
CLASS_ROOTS = {
    "person": "person.1 people.1 people.2 force.4 force.8 gathering.1 crowd.1 kin.2 family.1",
    "org": "organization.1 body.2 government.1 industry.1 assembly.4 polity.2 social_group.1",
    "place": "location.1 structure.1 facility.1 geological_formation.1 body_of_water.1 way.6 "
    "land.4 land.2 workplace.1 tract.1 real_property.1",
    "time": "time_period.1 time_unit.1 point_in_time.1 clock_time.1",
    "money": "money.1 money.3 monetary_unit.1 sum.1 cost.1 monetary_value.1 income.1 funds.1 "
    "currency.1",
    "number": "number.2 large_indefinite_quantity.1",
    "event": "event.1 process.6",
}
CLASS_SHARE = 0.15
# noun.act, .cognition, .communication, .event, .feeling, .phenomenon, .possession, .process, .state
EVENT_FILES = {4, 9, 10, 11, 12, 19, 21, 22, 26}
GROUP_FILE = 14
PERSON_FILE = 18
INTRANSITIVE_FRAMES = {1, 2, 3, 4, 6, 7, 12, 13, 22, 23, 26, 27, 28, 29, 32, 33, 34, 35}
_WORD = re.compile(r"[a-z]+(-[a-z]+)*")


def derive_lexicon(wordnet: WordNet) -> dict[str, Any]:
    frequency: dict[str, dict[str, int]] = defaultdict(dict)
    names = []
    for (word, pos), synsets in wordnet.senses.items():
        if not _WORD.fullmatch(word.replace("_", "-") if pos == "v" else word):
            continue
        if any(word in synset.words for synset in synsets):
            seen = sum(wordnet.counts.get((word, pos), {}).values())
            frequency[pos][word] = seen + len(synsets)
        else:
            names.append(word)
    return {
        "frequency": frequency,
        "names": names,
        "irregular": {pos: wordnet.irregular[pos] for pos in "nv"},
        "classes": _classes(wordnet, [*frequency["n"], *names]),
        "intransitive": {verb: _intransitive_share(wordnet, verb) for verb in frequency["v"]},
        "set_phrases": _set_phrases(wordnet),
        "event_nouns": _derivations(wordnet, frequency["n"], "n", EVENT_FILES),
        "agent_nouns": _derivations(wordnet, frequency["n"], "n", {PERSON_FILE}),
        "verbal_adjectives": _derivations(wordnet, frequency["a"], "a", {0}),
    }


def _classes(wordnet: WordNet, nouns: list[str]) -> dict[str, list[str]]:
    roots = {
        name: {wordnet.senses[sense[:-2], "n"][int(sense[-1]) - 1] for sense in senses.split()}
        for name, senses in CLASS_ROOTS.items()
    }
    classes = defaultdict(list)
    for noun in nouns:
        shares: dict[str, float] = defaultdict(float)
        for synset, share in wordnet.sense_shares(noun, "n").items():
            ancestors = wordnet.ancestors(synset)
            for name in roots:
                shares[name] += share * bool(ancestors & roots[name])
        for name, share in shares.items():
            if share >= CLASS_SHARE:
                classes[name].append(noun)
    return classes


def _set_phrases(wordnet: WordNet) -> list[str]:
    """Two-word nouns, less those that are a kind of their head's main sense ("bomb attack")."""
    phrases = []
    for (phrase, pos), synsets in wordnet.senses.items():
        first, _, head = phrase.partition("_")
        if pos != "n" or not (_WORD.fullmatch(first) and (head, "n") in wordnet.senses):
            continue
        main_sense = wordnet.senses[head, "n"][0]
        is_participle = first.endswith(("ed", "ing"))
        is_figurative = main_sense not in wordnet.ancestors(synsets[0])
        if is_participle or (is_figurative and main_sense.lexicographer_file in EVENT_FILES):
            phrases.append(f"{first} {head}")
    return phrases


def _intransitive_share(wordnet: WordNet, verb: str) -> float:
    total = 0.0
    for synset, share in wordnet.sense_shares(verb, "v").items():
        number = [word.lower() for word in synset.words].index(verb) + 1
        frames = {frame for frame, word in synset.frames if word in (0, number)}
        if frames & INTRANSITIVE_FRAMES:
            total += share if frames <= INTRANSITIVE_FRAMES else share / 2
    return round(total, 2)


def _derivations(
    wordnet: WordNet, words: dict[str, int], pos: str, files: set[int]
) -> dict[str, dict[str, float]]:
    """For each word, the verbs it derives from, with the share of its uses that do."""
    table = {}
    for word in words:
        verbs: dict[str, float] = defaultdict(float)
        for synset, share in wordnet.sense_shares(word, pos).items():
            # WordNet files "meeting" and "gathering" under groups, though they name events.
            gathering = synset.lexicographer_file == GROUP_FILE and word.endswith("ing")
            if synset.lexicographer_file in files or (gathering and files is EVENT_FILES):
                related = wordnet.related(synset, "+", word)
                for verb in dict.fromkeys(verb for verb, target in related if target.pos == "v"):
                    verbs[verb] += share
        if verbs:
            table[word] = {
                verb: round(share, 2)
                for verb, share in sorted(verbs.items(), key=lambda each: -each[1])
            }
    return table


def noun_kinds(wordnet: WordNet) -> dict[int, list[str]]:
    """Common nouns by the lexicographer's file of their first sense, less the rarest."""
    kinds = defaultdict(list)
    for (word, pos), (first, *others) in wordnet.senses.items():
        usual = others or (word, pos) in wordnet.counts or first.lexicographer_file == PERSON_FILE
        if pos == "n" and usual and _WORD.fullmatch(word) and word in first.words:
            kinds[PERSON_FILE if word in ("person", "people") else first.lexicographer_file].append(
                word
            )
    return kinds


def _write(table: Any, path: Path) -> None:
    path.write_bytes(gzip.compress(json.dumps(table, separators=(",", ":")).encode(), mtime=0))


if __name__ == "__main__":
    source = read_wordnet(sys.argv[1])
    _write(derive_lexicon(source), LEXICON_FILE)
    _write(noun_kinds(source), KINDS_FILE)
