"""A quick test for text that cannot hold a lemma, which spares most words the tokenizer."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from kb.lexicon import _CONTRACTED_VERBS, _tables
from kb.text.cleaning import REPLACEMENTS

# The lexicon's endings that change a lemma's own letters: acquiring, carried, chairmen.
_CHANGES = {"e": "ing", "y": "ie", "man": "men"}
_STRAIGHTENED = str.maketrans(REPLACEMENTS)


def stems_of(lemma: str) -> set[str]:
    """Each word that can have this lemma holds one of these, once it is in lower case."""
    last = lemma.rpartition("-")[2]
    irregular = _irregular_forms()
    changed = (last.removesuffix(end) + new for end, new in _CHANGES.items() if last.endswith(end))
    return {last, *changed, *irregular.get(lemma, ()), *irregular.get(last, ())}


class Screen:
    """Stops only text that has none of the lemmas, however it is tokenized."""

    def __init__(self, lemmas: Iterable[str]) -> None:
        by_initial = defaultdict(list)
        for stem in {stem for lemma in lemmas for stem in stems_of(lemma)}:
            by_initial[re.escape(stem[:1])].append(re.escape(stem[1:]))
        branches = (f"{initial}(?:{'|'.join(rests)})" for initial, rests in by_initial.items())
        self._stems = re.compile("|".join(branches))

    def passes(self, text: str) -> bool:
        text = text if text.isascii() else text.translate(_STRAIGHTENED)
        # Any other text is cleaned further before it is tokenized, which may change its letters.
        clean = text.isascii() and text.isprintable()
        return not clean or bool(self._stems.search(text.lower()))


@cache
def _irregular_forms() -> dict[str, list[str]]:
    forms = defaultdict(list)
    contracted = {form: [lemma] for form, lemma in _CONTRACTED_VERBS.items()}
    for table in (*_tables()["irregular"].values(), contracted):
        for form, lemmas in table.items():
            for lemma in lemmas:
                forms[lemma].append(form)
    return forms
