"""A template's text as a list of words, variables and marks."""

import re
import unicodedata
from dataclasses import dataclass, replace

from kb import grammar, lexicon
from kb.errors import LimitError, TemplateError
from kb.templates.tree import TIME, VARIABLE

MAX_CHARACTERS = 500
MAX_WORDS = 30
WORD, DETERMINER, POSSESSIVE, PREPOSITION = "word", "determiner", "possessive", "preposition"

_TOKEN = re.compile(
    r"""\{\s*(?P<name>\w[\w -]*?)\s*(?::\s*(?P<types>[\w-]+(?:\s*\|\s*[\w-]+)*)\s*)?\}
      | (?P<letter>[A-Z])(?![\w/]|[-.&]\w)
      | (?P<possessive>(?<=[\w}\s])'[sS](?!\w)|(?<=[s}])'(?!\w))
      | (?P<word>[^\W_]+(?:[-_.&][^\W_]+)*)(?:/(?P<mark>\w*))?
      | (?P<other>\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    """A word in lower case, or a variable's name."""
    start: int
    end: int
    mark: str = ""
    capitalised: bool = False
    types: tuple[str, ...] = ()


def unreadable(text: str, token: Token, problem: str) -> TemplateError:
    """An error that points at a word."""
    word = text[token.start : token.end]
    pointer = " " * token.start + "^" * len(word)
    return TemplateError(f'Cannot read "{text}": "{word}" {problem}\n  {text}\n  {pointer}')


def tidy(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(
            f'The template that starts "{text[:40]}" has {len(text)} characters. '
            f"Shorten it to {MAX_CHARACTERS} at most."
        )
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split()).rstrip(".")


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(text):
        token = _token(text, found)
        previous = tokens[-1] if tokens else token
        joined = f"{previous.text}_{token.text}"
        if joined in grammar.PREPOSITIONS and not previous.mark and token.kind == PREPOSITION:
            tokens[-1] = replace(previous, kind=PREPOSITION, text=joined, end=token.end)
        else:
            tokens.append(token)
    # Nothing but a verb can follow a first variable, so "X like Y" has no preposition.
    opening = [token.kind for token in tokens[:2]]
    if opening == [VARIABLE, PREPOSITION] and lexicon.frequency(tokens[1].text, "v"):
        tokens[1] = replace(tokens[1], kind=WORD, mark="")
    if len(tokens) > MAX_WORDS:
        raise LimitError(f'"{text}" has {len(tokens)} words. Shorten it to {MAX_WORDS} at most.')
    return tokens


def _token(text: str, found: re.Match[str]) -> Token:
    start, end = found.span()
    if name := found["name"] or found["letter"]:
        types = tuple(dict.fromkeys(re.findall(r"[\w-]+", found["types"] or "")))
        return Token(VARIABLE, name, start, end, types=types)
    if found["possessive"]:
        return Token(POSSESSIVE, "'s", start, end)
    written = found["word"] or ""
    word = written.lower()
    token = Token(WORD, word, start, end, found["mark"] or "", written[:1].isupper())
    if found["other"] in ("{", "}"):
        raise unreadable(text, token, "is not part of a variable. Write {name} or {name:type}.")
    if found["other"] or not _TOKEN.fullmatch(word):
        raise unreadable(text, token, "has no meaning in a template. Write words and variables.")
    if found["mark"] not in (None, "v", "n", "a", "r", "p"):
        raise unreadable(text, token, "has an unknown mark. The marks are /v, /n, /a, /r and /p.")
    if token.mark == "p" or (not token.mark and (word in grammar.PREPOSITIONS or word == TIME)):
        if word not in grammar.PREPOSITIONS and word != TIME:
            raise unreadable(text, token, "is not a known preposition. Remove the mark.")
        return replace(token, kind=PREPOSITION)
    if token.mark:
        return token
    if word in grammar.NEGATIONS:
        raise unreadable(text, token, "negates. Leave it out: negated events are flagged.")
    if word in grammar.CONJUNCTIONS:
        raise unreadable(text, token, "joins two phrases. Write one template for each.")
    return replace(token, kind=DETERMINER) if word in grammar.DETERMINERS else token
