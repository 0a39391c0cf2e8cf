"""Types of roles: a name of the right kind, a common noun of the class, or a user's word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from kb import lexicon
from kb.canonical import SentenceGraph, classes
from kb.canonical.times import is_time
from kb.errors import InputError
from kb.extraction.patterns import Match, Matched, Role
from kb.grammar import words
from kb.text.model import known_entity_labels
from kb.text.parsed import entity_labels

WordList = str | PathLike[str] | Iterable[str]
Labels = dict[SentenceGraph, list[str]]

ENTITY_LABELS = {
    "person": words("PERSON NORP"),
    "org": words("ORG"),
    "place": words("GPE LOC FAC"),
    "time": words("DATE TIME"),
    "money": words("MONEY"),
    "number": words("CARDINAL QUANTITY PERCENT"),
}
_PRONOUNS = {
    "person": words("i me my you your he him his she her we us our they them their who someone"),
    "org": words("it its we us our they them their"),
    "place": words("there here"),
}
_ORG_ENDINGS = classes.COMPANY_ENDINGS | words("holding group")
# "aspirin therapy" and "treatment with aspirin" are as good as "aspirin" for a word list.
_USES = words(
    "therapy treatment use administration dose dosage exposure intake infusion injection ingestion "
    "consumption abuse overdose regimen course monotherapy chemotherapy prophylaxis anesthesia "
    "anaesthesia preparation formulation tablet patch device addition combination day week month "
    "year group arm"
)
_PARTS_OF_A_TIME = words("start beginning middle end turn close")
_LIST_WORD = re.compile(r"\w+")


class Types:
    def __init__(
        self,
        used: Iterable[str],
        lists: Mapping[str, WordList],
        model: str | None = None,
        labels: Iterable[str] = (),
    ) -> None:
        self._lists = {name.lower(): _read_list(source) for name, source in lists.items()}
        self._model = model
        self._longest = max((len(e) for each in self._lists.values() for e in each), default=0)
        unknown = {name.lower() for name in used} - self._lists.keys() - ENTITY_LABELS.keys()
        unknown -= {label.lower() for label in labels}
        if unknown:
            unknown -= {label.lower() for label in known_entity_labels(model)}
        if unknown:
            raise InputError(
                f'The type "{min(unknown)}" is unknown. Use {", ".join(ENTITY_LABELS)} or an '
                f"entity label of the pipeline, or give a list: --type {min(unknown)}=words.txt"
            )

    def filter(self, found: Sequence[Matched], labels: Labels) -> Counter[Role]:
        """Drop the matches of the wrong type, and count them.

        Entities are tagged only in the sentences where words cannot tell, and kept in `labels`.
        """
        untagged = {
            each.graph: each.document
            for each in found
            if each.graph not in labels
            and any(self._fits(each.graph, match, None) is None for match in each.matches)
        }
        if sentences := [(document, graph.sentence) for graph, document in untagged.items()]:
            labels.update(zip(untagged, entity_labels(sentences, self._model), strict=True))
        removed = Counter[Role]()
        for _, graph, matches in found:
            wrong = {
                (m.role, m.filler) for m in matches if not self._fits(graph, m, labels.get(graph))
            }
            matches[:] = [match for match in matches if (match.role, match.filler) not in wrong]
            matches[:] = self._without_rivals(matches)
            removed.update(sorted((role for role, _ in wrong), key=lambda role: role.name))
        return removed

    def _without_rivals(self, matches: list[Match]) -> list[Match]:
        """A listed word that could have two roles in one event takes the one with the list."""
        listed = {
            (match.role.event, match.constants[0], match.filler)
            for match in matches
            if any(name.lower() in self._lists for name in match.role.types)
        }
        return [
            m
            for m in matches
            if m.role.types or (m.role.event, m.constants[0], m.filler) not in listed
        ]

    def _fits(self, graph: SentenceGraph, match: Match, labels: list[str] | None) -> bool | None:
        """Whether a filler has one of its role's types, or None if that takes the labels."""
        verdicts = set()
        for name in match.role.types:
            for token in {match.filler, graph.aliases.get(match.filler, match.filler)}:
                verdict = self._by_words(graph, token, name)
                if verdict is None and labels is not None:
                    verdict = _has_label(graph, token, name, labels[token])
                verdicts.add(verdict)
        return True if True in verdicts or not verdicts else None if None in verdicts else False

    def _by_words(self, graph: SentenceGraph, token: int, name: str) -> bool | None:
        if name.lower() in self._lists:
            return self._is_listed(graph, token, self._lists[name.lower()])
        return None if _is_label(name) else _is_built_in(graph, token, name.lower())

    def _is_listed(self, graph: SentenceGraph, token: int, entries: set[tuple[str, ...]]) -> bool:
        heads = [token]
        for head in heads:
            if graph.lemmas[head] in _USES or head < token:
                edges = graph.edges.get(head, ())
                heads += [
                    t for r, t in edges if r in ("mod", "of", "with", "to") and t not in heads
                ]
        reach = 2 * self._longest
        return any(
            _entry(" ".join(graph.words[start:end])) in entries
            for head in heads
            for start in range(max(0, head - reach), head + 1)
            for end in range(head + 1, min(len(graph.words), start + reach) + 1)
        )


def _is_label(name: str) -> bool:
    """`org` is built in, while `ORG` is the pipeline's label and nothing more."""
    return name.isupper() or name.lower() not in ENTITY_LABELS


def _is_money(graph: SentenceGraph, token: int) -> bool:
    near = [token, *graph.children[token]]
    near += [
        each for child in graph.children[token] for each in graph.children[child] if each < token
    ]
    has_currency = any(graph.lemmas[each] in classes.CURRENCIES for each in near)
    return has_currency and any(graph.tags[each] in ("CD", "$") for each in near)


def _is_built_in(graph: SentenceGraph, token: int, name: str) -> bool | None:
    lemma = graph.lemmas[token]
    within = graph.arguments(token, "of") if lemma in _PARTS_OF_A_TIME else []
    if any(is_time(graph, each) for each in (token, *within)):
        return name == "time"
    if _is_money(graph, token):
        return name == "money"
    if name == "number":
        return (
            graph.tags[token] == "CD"
            or graph.child(token, ("nummod",)) is not None
            or lemma in lexicon.noun_class(name)
        )
    if graph.tags[token].startswith("PRP"):
        return lemma in _PRONOUNS.get(name, ())
    if graph.is_name(token) or (token and graph.words[token][0].isupper()):
        return name == "org" if lemma in _ORG_ENDINGS else None
    if not lexicon.is_common_word(lemma):
        return None
    return lemma in lexicon.noun_class(name)


def _has_label(graph: SentenceGraph, token: int, name: str, label: str) -> bool:
    if _is_label(name):
        return label.lower() == name.lower()
    name = name.lower()
    if label in ENTITY_LABELS[name]:
        return True
    # "Dunmere County" and "Corvane Bank" say what they are, whatever the tagger makes of them.
    described = graph.child(token, ("compound",)) is not None and label != "PERSON"
    if (described or not label) and graph.lemmas[token] in lexicon.noun_class(name):
        return True
    return (
        not label and name in ("org", "person") and not lexicon.is_common_word(graph.lower(token))
    )


def _entry(text: str) -> tuple[str, ...]:
    found = _LIST_WORD.findall(unicodedata.normalize("NFC", text))
    return tuple(lexicon.lemma(word, "NNS") for word in found)


def _read_list(source: WordList) -> set[tuple[str, ...]]:
    """A file with a word or phrase on each line, or the phrases themselves."""
    if not isinstance(source, str | PathLike):
        return set(map(_entry, source)) - {()}
    try:
        lines = Path(source).read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}. Give the path of a word list.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{source} is not UTF-8. Save it as UTF-8.") from error
    if entries := _read_list(line for line in lines if not line.startswith("#")):
        return entries
    raise InputError(f"{source} has no words. Write one word or phrase on each line.")
