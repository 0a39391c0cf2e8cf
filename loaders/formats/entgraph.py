"""The typed graphs that entGraph writes (Hosseini and others 2018): a block for each premise."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from kb import grammar, lexicon
from kb.predicates import passive, read_predicate
from kb.rulebase import Rule
from kb.templates import Template
from loaders.formats.items import (
    MALFORMED,
    NEGATED,
    Item,
    Skip,
    number,
    numbered_lines,
    readable,
    rule,
)

GRAPH_FILES = "*#*_*sim.txt*"
_PREDICATE = re.compile(r"(\w*__)?\(([^,]+)\.(\d),([^,]+)\.(\d)\)#([^#\s]+)#([^#\s]+)")
_HEADINGS = ("types:", "num neighbors:", "max num neighbors:")

Sections = dict[str, list[tuple[int, str]]]
"""A block's numbered lines under each title."""


def read_entgraph(path: Path, encoding: str) -> Iterator[Item]:
    """One graph file, or a folder with one for each pair of types."""
    for file in sorted(path.glob(GRAPH_FILES)) if path.is_dir() else [path]:
        for premise, sections in _blocks(file, encoding):
            for line, neighbour in sections[max(reversed(sections), key=_preference)]:
                item = _edge(premise, neighbour)
                yield Skip(item.reason, line) if isinstance(item, Skip) else item


def _preference(title: str) -> tuple[bool, bool, bool]:
    """Of a block's measures, the last global one is read, or else BInc, or else the last."""
    return title.startswith(("global", "iter")), title.startswith("binc"), bool(title)


def _blocks(file: Path, encoding: str) -> Iterator[tuple[str, Sections]]:
    premise, title = "", ""
    sections: Sections = {title: []}
    for line, text in numbered_lines(file, encoding):
        if text.startswith("predicate:"):
            yield premise, sections
            premise, title, sections = text.removeprefix("predicate:").strip(), "", {"": []}
        elif text.endswith(("sims", "sim")):
            title = text.lower()
            sections[title] = []
        elif not text.startswith(_HEADINGS):
            sections[title].append((line, text))
    yield premise, sections


def _edge(premise: str, neighbour: str) -> Item:
    hypothesis, _, score_text = neighbour.replace("\t", " ").rpartition(" ")
    left, right = _PREDICATE.fullmatch(premise), _PREDICATE.fullmatch(hypothesis.strip())
    score = number(score_text)
    if not left or not right or score is None or not 0 <= score <= 1.0001:
        return MALFORMED
    if left[1] or right[1]:
        return NEGATED if "NEG" in f"{left[1]}{right[1]}" else Skip("a side has a modifier")
    types, other_types = left.group(6, 7), right.group(6, 7)
    if sorted(types) != sorted(other_types):
        return Skip("the two sides have other types")
    template = _template(*left.group(2, 3, 4, 5))
    item = rule(
        template, _template(*right.group(2, 3, 4, 5)), score, min(score, 1), types != other_types
    )
    if isinstance(item, Rule) and template:
        ordered = types if template.variables == ("X", "Y") else types[::-1]
        return item._replace(types="#".join(re.sub(r"_[12]$", "", each) for each in ordered))
    return item


@lru_cache(1 << 16)
def _template(first: str, first_slot: str, second: str, second_slot: str) -> Template | None:
    """(arrive.1,arrive.in.2) is "X arrive in Y", and (use.2,use.in.2) is "X be used in Y"."""
    words, others = first.lower().split("."), second.lower().split(".")
    if first_slot == "1" and second_slot == "3":
        return readable(f"X {' '.join(others)} to Y")
    if first_slot == "1":
        return read_predicate(" ".join(_with_copula(others)), lemmatised=True).template
    if first_slot != "2":
        return None
    if second_slot == "3":
        return readable(f"{' '.join(words)} X to Y")
    if words[-1] in grammar.PREPOSITIONS and others[: len(words)] != words:
        return readable(f"{' '.join(words)} X {others[-1]} Y")
    return readable(passive(others[0], others[1:]))


def _with_copula(words: list[str]) -> list[str]:
    """(president.1,president.of.2) is "X be president of Y"."""
    if len(words) > 1 and words[0] != "be":
        noun_with_of = words[1] == "of" and words[0] not in grammar.VERBS_WITH_OF
        if (noun_with_of and lexicon.frequency(words[0], "n")) or not lexicon.known_lemma(
            words[0], "v"
        ):
            return ["be", *words]
    return words
