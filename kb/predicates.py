"""Free-text predicates, as open information extraction writes them, read as templates."""

import re
from functools import lru_cache
from typing import NamedTuple

from kb import grammar, lexicon
from kb.errors import KbError
from kb.templates import Template, read_template

_NEGATION = re.compile(r"\b(?:not|never|no(?: longer)?)\b")
_CONTRACTED_NEGATION = re.compile(
    r"\b(?:(can)not|(ca|wo|do|does|did|is|are|was|were|has|have) ?n'?t)\b"
)
_FULL_FORMS = {"ca": "can", "wo": "will"}
# A matcher looks through these heads: "sold some of the shares" matches "sell X".
_PARTITIVE = re.compile(r"(?<= )(?:some|any|all|many|most|much|each|both|several) of\b")
# A predicate may be cut from an infinitive, a relative clause or an apposition (", based in").
_OPENINGS = {"to": [], "which": [], "who": [], ",": ["be"]}
# After "be", a lemma of these is a progressive, and of any other verb a passive.
_INTRANSITIVE = grammar.words(
    "go come work live look die arrive travel talk wait deal compete suffer fight struggle "
    "head stay return grow fall rise listen think"
)


class Predicate(NamedTuple):
    """`template` has X for the subject and Y for the object; it is None if it cannot be read."""

    template: Template | None
    negated: bool


@lru_cache(1 << 17)
def read_predicate(words: str, lemmatised: bool = False) -> Predicate:
    """Read what stands between a subject and an object, such as "is not found in".

    In `lemmatised` text a passive has lost its participle: "be find in", "cause by".
    """
    text = _CONTRACTED_NEGATION.sub(_spell_out, words.lower().replace("’", "'"))
    text, negations = _NEGATION.subn("", text)
    tokens = _PARTITIVE.sub("", text.strip()).split()
    if tokens and tokens[0] in _OPENINGS:
        tokens[:1] = _OPENINGS[tokens[0]]
    sentence = _from_lemmas(tokens) if lemmatised else _active(tokens)
    try:
        template = read_template(sentence)
    except KbError:
        template = None
    return Predicate(template, negations % 2 == 1)


def passive(verb: str, rest: list[str]) -> str:
    """The active text of "X be VERBed REST Y"."""
    if rest[-1:] == ["by"]:
        return " ".join([f"Y {verb}/v X", *rest[:-1]])
    return " ".join([f"{verb}/v X", *rest, "Y"])


def _spell_out(found: re.Match[str]) -> str:
    auxiliary = found[1] or found[2]
    return f"{_FULL_FORMS.get(auxiliary, auxiliary)} not"


def _active(tokens: list[str]) -> str:
    return " ".join(["X", *tokens, "Y"])


def _from_lemmas(tokens: list[str]) -> str:
    after_be = False
    while len(tokens) > 1 and _is_auxiliary(tokens[0], tokens[1:]):
        after_be = tokens[0] == "be"
        tokens = tokens[1:]
    verb, *rest = tokens or [""]
    if rest[-1:] == ["by"] and len(rest) <= 2 and verb != "be" and lexicon.frequency(verb, "v"):
        return passive(verb, rest)
    if after_be and rest and verb not in _INTRANSITIVE:
        return passive(verb, rest)
    return _active(tokens)


def _is_auxiliary(word: str, rest: list[str]) -> bool:
    if word in grammar.MODALS or rest[0] == "be":
        return word in grammar.MODALS or word == "have" or lexicon.usual_pos(word) == "r"
    if word not in ("be", "have", "do") or not lexicon.frequency(rest[0], "v"):
        return False
    if word != "be":
        return lexicon.usual_pos(rest[0]) == "v"
    verb, after = rest[0], rest[1:2]
    if rest[-1] == "by" or after in ([], ["of"], ["than"]):
        return rest[-1] == "by" or (lexicon.usual_pos(verb) == "v" and after != ["than"])
    # "be name after" and "be base in", but not "be present in" or "be home to".
    counts = lexicon.parts_of_speech(verb)
    return counts["v"] > 4 * counts.get("a", 0) and verb != "home"
