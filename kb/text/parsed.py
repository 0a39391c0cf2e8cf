"""A parsed document as every consumer sees it, whether it came from text, a corpus or a Doc."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from kb.tables import column_name
from kb.text.sentence import Sentence

# A sentence is wanted when it holds every lemma of one of these sets.
Wanted = Collection[Collection[str]]


@dataclass(frozen=True)
class Excerpt:
    """A stretch of a long document's text, sliced by offsets into the whole."""

    text: str
    offset: int

    def __getitem__(self, span: slice) -> str:
        start = max((span.start or 0) - self.offset, 0)
        return self.text[start : None if span.stop is None else max(span.stop - self.offset, 0)]


@dataclass(eq=False)
class ParsedDocument:
    """A document with its wanted sentences, in order.

    A long one comes as several of these with the same `id` and `number` (its place in its input),
    so take text only as `text[start:end]`, with the offsets of a sentence.
    """

    id: str
    text: str | Excerpt
    fields: dict[str, Any]
    sentences: list[Sentence]
    number: int = 0
    # Given where a sentence starts, finds the sentence before it, wanted or not.
    find_before: Callable[[int], Sentence | None] | None = field(default=None, repr=False)
    # The entity labels that came with a Doc, by where each sentence starts.
    entities: dict[int, list[str]] = field(default_factory=dict, repr=False)

    def before(self, sentence: Sentence) -> Sentence | None:
        """The document's previous sentence, which is parsed or fetched if it has to be."""
        start = sentence.starts[0]
        return self.find_before(start) if self.find_before else last_before(self.sentences, start)


def last_before(sentences: Sequence[Sentence], start: int) -> Sentence | None:
    place = bisect_left(sentences, start, key=lambda sentence: sentence.starts[0])
    return sentences[place - 1] if place else None


def text_from(text: str, offset: int) -> str | Excerpt:
    return Excerpt(text, offset) if offset else text


def kept(document_id: str, fields: dict[str, Any], keep: Sequence[str] | None) -> dict[str, Any]:
    """The fields that `keep` names, as it spells them; all of them for None."""
    if keep is None:
        return fields
    known = {"id": document_id} | {column_name(name): value for name, value in fields.items()}
    return {name: known.get(column_name(name)) for name in keep}


def entity_labels(
    pairs: Iterable[tuple[ParsedDocument, Sentence]], model: str | None = None
) -> list[list[str]]:
    """For each sentence, a label such as "ORG" or "" for each token. Give many at a time."""
    pairs = list(pairs)
    given = [document.entities.get(sentence.starts[0]) for document, sentence in pairs]
    missing = [sentence for (_, sentence), labels in zip(pairs, given, strict=True) if not labels]
    found: list[list[str]] = []
    if missing:
        from kb.text.parser import pipeline

        with pipeline(model) as loaded:
            found = loaded.entities(missing)
    rest = iter(found)
    return [labels or next(rest) for labels in given]
