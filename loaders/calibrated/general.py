"""Templates of general English, which a base can cover though its corpus lacks them."""

from collections.abc import Iterable

import pyarrow.compute as pc

from kb import lexicon
from kb.canonical.paths import path_template
from kb.grammar import is_particle_verb
from kb.templates.tree import ADJECTIVE, NOUN, VERB
from loaders.calibrated.lexical import frame_table, word_table


def general_templates() -> tuple[list[str], list[str]]:
    """Unary and binary keys: WordNet's predicates, and what FrameNet's examples show."""
    unary, binary = [], []
    for marked in pc.unique(word_table()["word"]).to_pylist():
        word, _, pos = marked.partition("/")
        verb, _, particle = word.partition("_")
        if particle and not is_particle_verb(verb, particle):
            continue
        if pos == VERB:
            unary.append(f"X {marked}")
            if lexicon.intransitive_share(word) < 0.9:
                unary.append(f"{marked} X")
                binary.append(f"X {marked} Y")
        elif pos == ADJECTIVE and lexicon.frequency(word, pos) > 2:
            unary.append(f"X {marked}")
        elif pos == NOUN and lexicon.verbs_of(word):
            unary.append(f"{marked} of/p X")
    return [*_keys(unary), *pc.unique(frame_table()["template"]).to_pylist()], _keys(binary)


def _keys(paths: Iterable[str]) -> list[str]:
    return [template.key for template in map(path_template, paths) if template]
