"""NomLex 2001 (New York University): where a verb's arguments stand around its noun."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from string import digits
from typing import Any

from loaders.formats.items import MALFORMED, Item, Skip, numbered_lines, rule

Form = list[Any]
"""A Lisp list of atoms, strings without their quotes, and lists."""

_TOKEN = re.compile(r'"[^"]*"|;.*|[()]|[^\s()";]+')
CONFIDENCE = 0.9
# The places before the noun. Any other place is a preposition.
POSSESSIVE, COMPOUND = "DET-POSS", "N-N-MOD"
# A compound is often no argument at all: "bomb attack", "morning attack".
COMPOUND_SHARE = 0.6
TRANSITIVE_FRAMES = ("NOM-NP", "NOM-PART-NP")
PREPOSITION_FRAMES = ("NOM-PP", "NOM-PART-PP")


def read_nomlex(path: Path, encoding: str) -> Iterator[Item]:
    for line, entry in _entries(path, encoding):
        for item in list(_entry_rules(entry)) or [Skip("the entry has no place for an argument")]:
            yield Skip(item.reason, line) if isinstance(item, Skip) else item


def _entries(path: Path, encoding: str) -> Iterator[tuple[int, Form]]:
    """Each top-level list with its first line; an empty one for what is not a closed list."""
    stack: list[Form] = []
    first = 0
    for number, line in numbered_lines(path, encoding):
        if stack and re.match(r"\(NOM\s", line):
            stack = []
            yield first, []
        for token in _TOKEN.findall(line):
            if token[0] == ";":
                break
            if token == "(":
                first = first if stack else number
                stack.append([])
            elif not stack:
                yield number, []
                break
            elif token != ")":
                stack[-1].append(token.strip('"'))
            elif len(stack) > 1:
                stack[-2].append(stack.pop())
            else:
                yield first, stack.pop()
    if stack:
        yield first, []


def _value(form: Form, key: str) -> Any:
    return form[form.index(key) + 1] if key in form[:-1] else None


def _forms(form: Form, key: str) -> list[Form]:
    """The named lists under a key, as in `:VERB-SUBJ ((DET-POSS) (PP :PVAL ("in")))`."""
    lists = (each for each in _value(form, key) or () if isinstance(each, list))
    return [each for each in lists if each and isinstance(each[0], str)]


def _words(form: Form, key: str) -> list[str]:
    value = _value(form, key)
    return [word for word in value if isinstance(word, str)] if isinstance(value, list) else []


def _places(form: Form, key: str) -> list[str]:
    places = []
    for place in _forms(form, key):
        if "rare" in _words(place, ":FREQ"):
            continue
        if place[0] in (POSSESSIVE, COMPOUND):
            places.append(place[0])
        elif place[0].startswith("PP-"):
            places.append(place[0].removeprefix("PP-").lower())
        places += _words(place, ":PVAL")
    return places


def _entry_rules(entry: Form) -> Iterator[Item]:
    noun, verb = _value(entry, ":ORTH"), _value(entry, ":VERB")
    if not isinstance(noun, str) or not isinstance(verb, str):
        yield MALFORMED
        return
    # A word with several entries is numbered: "arrangement2".
    noun, verb = noun.rstrip(digits), verb.rstrip(digits)
    kind = next(iter(_forms(entry, ":NOM-TYPE")), ["VERB-NOM"])
    frames = _forms(entry, ":VERB-SUBC")
    particles = (word for form in (kind, *frames) for word in _words(form, ":ADVAL"))
    particle = next(particles, "") if kind[0] == "VERB-PART" else ""
    verb = f"{verb}_{particle}/v" if particle else f"{verb}/v"

    subjects = _places(entry, ":VERB-SUBJ")
    if ["NOT-PP-BY"] not in _forms(entry, ":VERB-SUBJ"):
        subjects.append("by")
    objects: dict[str, str] = {}
    for frame in frames:
        if frame[0].startswith(TRANSITIVE_FRAMES):
            objects |= dict.fromkeys(_places(frame, ":OBJECT"), "")
        elif frame[0] in PREPOSITION_FRAMES:
            objects = {word: word for word in _words(frame, ":PVAL")} | objects
        elif frame[0] == "NOM-INTRANS":
            subjects += _places(frame, ":SUBJECT")

    if kind[0] in ("VERB-NOM", "VERB-PART"):
        yield from _event_rules(noun, verb, list(dict.fromkeys(subjects)), objects)
    elif kind[0] == "SUBJECT":
        for place, preposition in objects.items():
            nominal, confidence = _nominal(noun, {place: "Y"}), _confidence([place])
            yield rule(f"X be {nominal}", f"X {verb} {preposition} Y", 1.0, confidence)
            yield rule(nominal, f"{verb} {preposition} Y", 1.0, confidence)
    elif kind[0] == "OBJECT":
        for place in subjects:
            nominal = _nominal(noun, {place: "X"})
            yield rule(f"Y be {nominal}", f"X {verb} Y", 1.0, _confidence([place]))


def _event_rules(
    noun: str, verb: str, subjects: list[str], objects: dict[str, str]
) -> Iterator[Item]:
    """`objects` gives, for each place of the object, its preposition after the verb."""
    roles = Counter([*subjects, *objects])
    for subject, object_ in product([*subjects, None], [*objects, None]):
        if subject == object_:
            continue
        filled = {place: name for place, name in ((subject, "X"), (object_, "Y")) if place}
        after = f"{objects[object_]} Y" if object_ else ""
        nominal, verbal = _nominal(noun, filled), f"{'X' if subject else ''} {verb} {after}"
        # Alone, a place that either argument can take is a guess: "Rome's destruction".
        ambiguous = len(filled) == 1 and roles[subject or object_ or ""] > 1
        likelier = (subject == POSSESSIVE) or object_ == "of"
        share = 1 if not ambiguous else 0.7 if likelier else 0.3
        yield rule(nominal, verbal, 1.0, share * _confidence(list(filled)))
        yield rule(verbal, nominal, 1.0, share * CONFIDENCE)


def _nominal(noun: str, filled: dict[str, str]) -> str:
    before = [f"{filled[POSSESSIVE]}'s"] if POSSESSIVE in filled else []
    before += [filled[COMPOUND]] if COMPOUND in filled else []
    after = [f"{p} {name}" for p, name in filled.items() if p not in (POSSESSIVE, COMPOUND)]
    return " ".join([*before, f"{noun.lower()}/n", *after])


def _confidence(places: list[str]) -> float:
    return CONFIDENCE * (COMPOUND_SHARE if COMPOUND in places else 1)
