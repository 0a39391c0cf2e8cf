"""Parsed documents from what a Python program holds: strings, Documents and spaCy Docs."""

import functools
from collections.abc import Iterator, Mapping
from itertools import compress, groupby
from os import PathLike
from typing import Any

from kb.errors import InputError
from kb.text.cleaning import clean_chunk
from kb.text.documents import Document
from kb.text.model import check_labels
from kb.text.parsed import ParsedDocument, Wanted, last_before
from kb.text.parts import batched, cut_documents
from kb.text.prefilter import Prefilter
from kb.text.raw import parse_parts
from kb.text.sentence import Sentence

BATCH_CHARACTERS = 1_000_000


def parse_texts(
    texts: Any, wanted: Wanted | None = None, model: str | None = None
) -> Iterator[ParsedDocument]:
    """Parse strings, (id, text) pairs, Documents or spaCy Docs lazily, in this process.

    Every text gives a document, even with no wanted sentence. Without an id it is named by its
    place, from "0". A dict maps ids to texts. A parsed Doc keeps its own parse and entities.
    """
    if isinstance(texts, str | bytes | Document) or _is_doc(texts):
        texts = [texts]
    elif isinstance(texts, Mapping):
        texts = texts.items()
    elif isinstance(texts, PathLike):
        raise InputError(f"{texts} is a path, not a text. Give files to extract_files.")
    elif hasattr(texts, "columns"):
        raise InputError('Give one column of a data frame, as in frame["text"].')
    prefilter = None if wanted is None else Prefilter(wanted)
    given = ((number, *_identify(number, text)) for number, text in enumerate(texts))
    for parsed, run in groupby(given, lambda item: _is_doc(item[2])):
        if parsed:
            yield from (_from_doc(*item, prefilter) for item in run)
            continue
        parts = cut_documents(((number, document) for number, _, document in run))
        for batch in batched(parts, BATCH_CHARACTERS):
            yield from parse_parts(batch, prefilter, model)


def _is_doc(text: Any) -> bool:
    return hasattr(text, "has_annotation")


def _identify(number: int, text: Any) -> tuple[str, Any]:
    """The id, and a Document or a parsed Doc."""
    name = str(number)
    if isinstance(text, tuple | list) and len(text) == 2:
        name, text = str(text[0]), text[1]
    if isinstance(text, Document) or (_is_doc(text) and text.has_annotation("DEP")):
        return name, text
    if _is_doc(text):
        text = text.text
    if not isinstance(text, str):
        raise InputError(
            f"Text {name} is of type {type(text).__name__}. "
            "Give strings, (id, text) pairs or spaCy Docs."
        )
    return name, Document(name, text)


def _from_doc(number: int, name: str, doc: Any, prefilter: Prefilter | None) -> ParsedDocument:
    check_labels({token.dep_ for token in doc} - {""}, f"Doc {name}")
    if len(doc) and not doc.has_annotation("TAG"):
        raise InputError(f"Doc {name} is parsed but not tagged. Keep the pipeline's tagger on.")
    sentences, entities = [], {}
    for span in doc.sents:
        if tokens := [token for token in span if not token.is_space]:
            sentences.append(_sentence(tokens))
            entities[tokens[0].idx] = [token.ent_type_ for token in tokens]
    chosen = sentences
    if prefilter:
        chosen = list(compress(sentences, prefilter.sentences([s.words for s in sentences])))
    before = functools.partial(last_before, sentences)
    known = entities if doc.has_annotation("ENT_IOB") else {}
    return ParsedDocument(name, doc.text, {}, chosen, number, before, known)


def _sentence(tokens: list[Any]) -> Sentence:
    """White space is not a token here, so what hangs on it moves up to the nearest word."""
    places = {token.i: place for place, token in enumerate(tokens)}
    above = [next((places[a.i] for a in t.ancestors if a.i in places), None) for t in tokens]
    root = above.index(None)
    deps = ["dep" if head is None else t.dep_ for t, head in zip(tokens, above, strict=True)]
    deps[root] = "ROOT"
    return Sentence(
        words=[clean_chunk(token.text)[0] or token.text for token in tokens],
        tags=[token.tag_ for token in tokens],
        deps=deps,
        heads=[root if head is None else head for head in above],
        starts=[token.idx for token in tokens],
        ends=[token.idx + len(token) for token in tokens],
    )
