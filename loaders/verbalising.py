"""A rule as two plain sentences, with words that really fill its variables."""

import re
from collections.abc import Iterable, Iterator, Mapping

from kb import grammar, lexicon
from kb.rulebase import Rule
from kb.templates import read_template, tree
from kb.templates.tree import ADJECTIVE, NOUN, VARIABLE, VERB, Node

Fillers = Mapping[tuple[str, str], Mapping[str, float]]
"""For a key and one of its variables, the strength of each word that fills it."""

STAND_INS = {"X": "John", "Y": "the group"}
TIME_STAND_IN = "Monday"
_THIRD_PERSON = {"be": "is", "have": "has"}


def group_fillers(rows: Iterable[tuple[str, str, str, int, float]]) -> Fillers:
    """From rows of key, variable, word, count and PMI."""
    fillers: dict[tuple[str, str], dict[str, float]] = {}
    for key, variable, word, count, pmi in rows:
        fillers.setdefault((key, variable), {})[word] = count**0.5 * pmi
    return fillers


def verbalise_rule(rule: Rule, fillers: Fillers) -> tuple[str, str]:
    """The premise and the hypothesis, about the same things."""
    premise, hypothesis = read_template(rule.premise), read_template(rule.hypothesis)
    left: dict[str, str] = {}
    right: dict[str, str] = {}
    for name, other in zip(premise.variables, "YX" if rule.swapped else "XY", strict=False):
        own = fillers.get((rule.premise, name), {})
        wanted = fillers.get((rule.hypothesis, other), {})
        phrases = (_noun_phrase(word) for word in _ranked(own, wanted))
        unused = (phrase for phrase in phrases if phrase and phrase not in left.values())
        timed = (tree.TIME, tree.variable(name)) in premise.root.edges
        left[name] = right[other] = TIME_STAND_IN if timed else next(unused, STAND_INS[name])
    return verbalise(premise.root, left), verbalise(hypothesis.root, right)


def _ranked(own: Mapping[str, float], wanted: Mapping[str, float]) -> list[str]:
    """Words that both sides take come first. A rule is applied to its premise's, so those next."""
    shared = {word: min(own[word], wanted[word]) for word in own.keys() & wanted.keys()}
    strengths = shared or own or wanted
    return sorted(strengths, key=lambda word: (-strengths[word], word))


def _noun_phrase(word: str) -> str | None:
    """None for pronouns and numbers, which say little and would need a case."""
    if not word.replace("-", "").isalpha() or word in grammar.FUNCTION_WORDS:
        return None
    return f"the {word}" if lexicon.is_common_word(word) else word.capitalize()


def verbalise(root: Node, names: Mapping[str, str]) -> str:
    """A sentence in the present tense: "Someone arrests John.", "There is John's arrest." """
    words = list(_phrase(root, names, is_root=True))
    if root.pos == NOUN:
        words.insert(0, "there is")
    elif tree.SUBJECT not in dict(root.edges):
        words.insert(0, "someone")
    sentence = re.sub(r"\ba (?=[aeio])", "an ", " ".join(words).replace(" 's", "'s"))
    return f"{sentence[0].upper()}{sentence[1:]}."


def _phrase(
    head: Node, names: Mapping[str, str], is_root: bool = False, relation: str = ""
) -> Iterator[str]:
    if head.pos == VARIABLE:
        phrase = names[head.word]
        yield phrase.removeprefix("the ") if relation == tree.MODIFIER else phrase
        return
    # Other nouns go without an article, which would break idioms such as "open fire".
    if head.pos == NOUN and is_root and tree.POSSESSOR not in dict(head.edges):
        yield "a"
    for own, child in head.edges:
        if own in tree.BEFORE_HEAD:
            yield from _phrase(child, names, relation=own)
            yield from ["'s"] if own == tree.POSSESSOR else []
    yield _inflected(head, is_root, relation)
    for own, child in head.edges:
        if own not in tree.CORE or (own == tree.OBJECT and head.pos == NOUN):
            yield {tree.TIME: "on", tree.OBJECT: "of"}.get(own, own.replace("_", " "))
        if own not in tree.BEFORE_HEAD:
            yield from _phrase(child, names, relation=own)


def _inflected(head: Node, is_root: bool, relation: str) -> str:
    word, _, particle = head.word.partition("_")
    if head.pos == ADJECTIVE and is_root:
        word = f"is {word}"
    elif head.pos == VERB and is_root:
        word = _THIRD_PERSON.get(word) or _with_s(word)
    elif head.pos == VERB and relation != "to":
        word = f"{word[:-1] if word.endswith('e') and word[-2:] not in ('ee', 'be') else word}ing"
    return f"{word} {particle}".strip()


def _with_s(verb: str) -> str:
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{verb}s"
