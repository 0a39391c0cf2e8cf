"""Seeds as the user types them: completed, found in a sentence, and written to a seeds file."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kb.canonical import canonical_graph
from kb.canonical.paths import binary_paths, path_template, unary_paths
from kb.errors import LimitError
from kb.extraction.phrases import phrase
from kb.knowledge import KnowledgeBase
from kb.templates import Template, read_template
from kb.text.texts import parse_texts

SEPARATOR = ";"
MOST_COMPLETIONS = 8
MOST_FROM_SENTENCE = 24
LONGEST_SENTENCE = 2000
_VARIABLE = re.compile(r"\{([^{}]*)\}|\b([A-Z])\b")
_SURE_VARIABLE = re.compile(r"\{|(?<!\S)[XYZ]\b")


class Suggestion(NamedTuple):
    """`text` is what the seed box then holds."""

    text: str
    template: str
    note: str = ""


def read_typed(text: str) -> tuple[Template, ...]:
    """The seeds of one event, with semicolons between them."""
    return tuple(
        map(read_template, [each for each in text.split(SEPARATOR) if each.strip()] or [text])
    )


def as_typed(seed: Template) -> str:
    """A seed's text with its types."""
    types = {name: ":" + "|".join(own) for name, own in seed.types.items()}
    return seed.renamed([name + types.get(name, "") for name in seed.variables]).text


def seeds_file(events: Mapping[str, Sequence[Template]]) -> str:
    def quoted(value: object) -> str:
        # TOML reads JSON's strings and lists, unless a character is spelled as a surrogate pair.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

    lines = []
    for name, seeds in events.items():
        key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else quoted(name)
        texts = [as_typed(seed) for seed in seeds]
        lines.append(f"{key} = {quoted(texts if len(texts) > 1 else texts[0])}\n")
    return "".join(lines)


def is_sentence(text: str) -> bool:
    """In a sentence "A" and "I" are words. So is the D of "vitamin D", given a full stop."""
    if len(text.split()) < 3 or _SURE_VARIABLE.search(text):
        return False
    letters = {letter for _, letter in _VARIABLE.findall(text)}
    return letters <= {"A", "I"} or text.rstrip(" \"'”’").endswith((".", "!", "?"))


def suggest(knowledge: KnowledgeBase, text: str, model: str | None = None) -> list[Suggestion]:
    """The graph's completions of the last seed in `text`, then the templates of a sentence."""
    if len(text) > LONGEST_SENTENCE:
        raise LimitError(
            f"That is over {LONGEST_SENTENCE:,} characters. Give one sentence here, "
            "and whole documents to Add text."
        )
    found = _completions(knowledge, text)
    return found + _in_sentence(knowledge, text, model) if is_sentence(text) else found


def _completions(knowledge: KnowledgeBase, text: str) -> list[Suggestion]:
    earlier, separator, last = text.rpartition(SEPARATOR)
    if not _VARIABLE.sub("", last).strip():
        return []
    typed = [braced or letter for braced, letter in _VARIABLE.findall(last)]
    names = typed + [letter for letter in "XYZ" if letter not in typed]
    keys = map(read_template, knowledge.complete(last, MOST_COMPLETIONS))
    seeds = [key.renamed(names[: key.arity]).text for key in keys]
    return [Suggestion(f"{earlier}{separator} {seed}".strip(), seed) for seed in seeds]


def _in_sentence(knowledge: KnowledgeBase, text: str, model: str | None) -> list[Suggestion]:
    """Binary templates first, and among equals the simplest and the commonest."""
    notes: dict[Template, str] = {}
    for document in parse_texts(text, model=model):
        for graph in map(canonical_graph, document.sentences):
            for path, _, fillers in (*binary_paths(graph), *unary_paths(graph)):
                if template := path_template(path):
                    spans = (phrase(graph, each, set(fillers) - {each}) for each in fillers)
                    starts, ends = graph.sentence.starts, graph.sentence.ends
                    texts = (document.text[starts[first] : ends[last]] for first, last in spans)
                    words = dict(zip("XY", texts, strict=False))
                    pairs = zip("XY", template.variables, strict=False)
                    note = ", ".join(f"{letter} = {words[name]}" for letter, name in pairs)
                    notes.setdefault(read_template(template.key), note)
    counts = knowledge.counts(each.key for each in notes)
    best = sorted(notes, key=lambda each: (-each.arity, len(each.lemmas), -counts[each.key]))
    return [Suggestion(each.key, each.key, notes[each]) for each in best[:MOST_FROM_SENTENCE]]
