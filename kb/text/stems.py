"""A quick test for text that cannot hold a lemma, which spares most words the tokenizer."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from kb.lexicon import _CONTRACTED_VERBS, _tables

# The ends of lemmas that a regular form may lack: acquir-ing, carr-ied, chairm-en.
_CHANGING_END = re.compile("(e|y|(?<=m)an)$")


def stems_of(lemma: str) -> set[str]:
    """Each word that can have this lemma holds one of these, once it is in lower case."""
    last = lemma.rpartition("-")[2]
    irregular = _irregular_forms()
    return {_CHANGING_END.sub("", last), *irregular.get(lemma, ()), *irregular.get(last, ())}


class Screen:
    """Stops only text that has none of the lemmas, however it is tokenized."""

    def __init__(self, lemmas: Iterable[str]) -> None:
        by_initial = defaultdict(list)
        for stem in {stem for lemma in lemmas for stem in stems_of(lemma)}:
            by_initial[re.escape(stem[:1])].append(re.escape(stem[1:]))
        branches = (f"{initial}(?:{'|'.join(rests)})" for initial, rests in by_initial.items())
        self._stems = re.compile("|".join(branches))

    def passes(self, text: str) -> bool:
        # Other text is cleaned before it is tokenized, which may change its letters.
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
