"""Cut documents into passages, which are parsed alone, and into batches of bounded size."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from kb.errors import KbError
from kb.text.documents import Document, Tally

MAX_SENTENCE_WORDS = 1000
PART_CHARACTERS = 100_000

BLANK_LINE = re.compile(r"[\r\n](?:(?<=\r)\n)?+[^\S\r\n]*+[\r\n]|\u2029")
NOT_SPACE = re.compile(r"\S")
MOST_WORDS = re.compile(rf"(?:\S++\s++){{{MAX_SENTENCE_WORDS}}}(?=\S)")
# Each matches up to the last such place. The first is sure not to be an abbreviation like "Mr.".
SENTENCE_ENDS = [
    re.compile(r"""(?s).*[a-z0-9)%]{4}[.!?]["'”’)\]]*\s+(?=["'“‘(\[]?[A-Z])"""),
    re.compile(r"""(?s).*[.!?]["'”’)\]]*\s+(?=\S)"""),
]

Span = tuple[int, int]


@dataclass(frozen=True)
class Part:
    """A document, or a stretch of a long one that begins at character `offset`.

    `number` is the document's place in the input. `passages` are spans of `text`. A later stretch
    repeats the passage before it as its `lead`, for context only.
    """

    number: int
    id: str
    fields: dict[str, Any]
    text: str
    offset: int
    passages: list[Span]
    lead: Span | None = None


def cut_documents(documents: Iterable[tuple[int, Document]]) -> Iterator[Part]:
    """The parts of numbered documents."""
    run_on = Tally(f"have a sentence of over {MAX_SENTENCE_WORDS:,} words, parsed in pieces")
    for number, document in documents:
        yield from _parts(number, document, _passages(document, run_on))
    run_on.report()


def _parts(number: int, document: Document, passages: Iterable[Span]) -> Iterator[Part]:
    def part(end: int) -> Part:
        offset = lead[0] if lead else 0
        return Part(
            number,
            document.id,
            document.fields,
            document.text[offset:end],
            offset,
            [(start - offset, stop - offset) for start, stop in own],
            lead and (0, lead[1] - offset),
        )

    lead: Span | None = None
    own: list[Span] = []
    for passage in passages:
        if own and passage[0] - own[0][0] >= PART_CHARACTERS:
            yield part(own[-1][1])
            lead, own = own[-1], []
        own.append(passage)
    yield part(len(document.text))


def _passages(document: Document, run_on: Tally) -> Iterator[Span]:
    """Paragraphs. One of too many words is cut, between sentences if it has any."""
    text = document.text
    warned = False
    for start, end in _paragraphs(text):
        while end - start > 2 * MAX_SENTENCE_WORDS and (most := MOST_WORDS.match(text, start, end)):
            found = (pattern.match(text, start, most.end() + 1) for pattern in SENTENCE_ENDS)
            cut = next(filter(None, found), most)
            if cut is most and not warned:
                run_on.add(document.id)
                warned = True
            yield start, cut.end()
            start = cut.end()
        yield start, end


def _paragraphs(text: str) -> Iterator[Span]:
    end = 0
    while first := NOT_SPACE.search(text, end):
        blank = BLANK_LINE.search(text, first.start())
        end = blank.start() if blank else len(text)
        yield first.start(), end


def batched(parts: Iterable[Part], most_characters: int) -> Iterator[list[Part]]:
    """Batches start small, so that results come early and a short input reaches every core."""
    batch: list[Part] = []
    size = count = 0
    try:
        for part in parts:
            batch.append(part)
            size += len(part.text) + 20
            if size >= min(PART_CHARACTERS * (1 + count // 2), most_characters):
                yield batch
                batch, size, count = [], 0, count + 1
    except KbError:
        # The documents before a bad one still get their results.
        if batch:
            yield batch
        raise
    if batch:
        yield batch
