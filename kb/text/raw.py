"""Parsed documents from raw text: only the passages that matter are parsed, the rest on demand."""

from collections.abc import Sequence
from itertools import compress, islice

import numpy as np

from kb.text.parsed import ParsedDocument, kept, last_before, text_from
from kb.text.parts import Part, Span
from kb.text.prefilter import Prefilter
from kb.text.sentence import Sentence


def parse_parts(
    parts: Sequence[Part],
    prefilter: Prefilter | None,
    model: str | None,
    keep: Sequence[str] | None = None,
) -> list[ParsedDocument]:
    """A document for each part, with the sentences that pass the prefilter."""
    from kb.text.parser import pipeline

    parses = [_Parses(part, model) for part in parts]
    passages = [(own, span) for own in parses for span in own.part.passages]
    if prefilter:
        with pipeline(model) as loaded:
            chosen = prefilter.passages(_texts(passages), loaded.tokenizer.words_of)
        passages = list(compress(passages, chosen))
    _parse(passages, model)

    documents = []
    for own in parses:
        part = own.part
        sentences = [sentence for passage in own.done.values() for sentence in passage]
        if prefilter:
            sentences = list(compress(sentences, prefilter.sentences([s.words for s in sentences])))
        fields = kept(part.id, part.fields, keep)
        text = text_from(part.text, part.offset)
        documents.append(ParsedDocument(part.id, text, fields, sentences, part.number, own.before))
    return documents


class _Parses:
    """The passages of one part that have been parsed so far."""

    def __init__(self, part: Part, model: str | None) -> None:
        self.part, self.model = part, model
        self.done: dict[Span, list[Sentence]] = {}

    def before(self, start: int) -> Sentence | None:
        part = self.part
        for span in filter(None, reversed([part.lead, *part.passages])):
            if span[0] + part.offset >= start:
                continue
            if span not in self.done:
                _parse([(self, span)], self.model)
            if found := last_before(self.done[span], start):
                return found
        return None


def _texts(passages: list[tuple[_Parses, Span]]) -> list[str]:
    return [own.part.text[start:end] for own, (start, end) in passages]


def _parse(passages: list[tuple[_Parses, Span]], model: str | None) -> None:
    from kb.text.parser import pipeline

    if not passages:
        return
    with pipeline(model) as loaded:
        columns = loaded.parse(_texts(passages))
    origins = np.array([own.part.offset + start for own, (start, _) in passages])
    sentences = iter(columns.sentences(np.arange(len(columns)), origins[columns.owners]))
    counts = np.bincount(columns.owners, minlength=len(passages)).tolist()
    for (own, span), count in zip(passages, counts, strict=True):
        own.done[span] = list(islice(sentences, count))
