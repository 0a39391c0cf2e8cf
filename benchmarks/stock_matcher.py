"""The baseline for extraction: an expansion as patterns of spaCy's `DependencyMatcher`.

It imports nothing of kb, so that it pays only for what a user of stock spaCy would.
"""

import json
import multiprocessing
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc, DocBin


def _parsed(
    nlp: Any, texts: str, first: int = 0, step: int = 1
) -> Iterator[tuple[Doc, tuple[str, int]]]:
    """Each paragraph of a JSON Lines file, with its document's id and its offset there."""

    def paragraphs() -> Iterator[tuple[str, tuple[str, int]]]:
        with Path(texts).open(encoding="utf-8") as file:
            for record in map(json.loads, islice(file, first, None, step)):
                offset = 0
                for paragraph in record["text"].split("\n\n"):
                    yield paragraph, (record["id"], offset)
                    offset += len(paragraph) + 2

    return nlp.pipe(paragraphs(), as_tuples=True)


def _matches(
    vocab: Any, patterns: str, docs: Iterable[tuple[Doc, tuple[str, int]]]
) -> Iterator[str]:
    """A line for each filler. `heads` are where it and the nouns in apposition to it start."""
    matcher, given = DependencyMatcher(vocab), json.loads(Path(patterns).read_text("utf-8"))
    for number, (_, pattern) in enumerate(given):
        matcher.add(str(number), [pattern])
    for doc, (name, offset) in docs:
        for key, tokens in matcher(doc):
            # "Shoot down" is not "shoot", and a pattern cannot ask for an arc to be absent.
            if any(each.dep_ == "prt" and each.i not in tokens for each in doc[tokens[0]].rights):
                continue
            event, pattern = given[int(vocab.strings[key])]
            for node, token in zip(pattern, (doc[each] for each in tokens), strict=True):
                if node["RIGHT_ID"].isupper():
                    same = [token, *(each for each in token.children if each.dep_ == "appos")]
                    found = {
                        "doc": name,
                        "event": event,
                        "heads": [offset + each.idx for each in same],
                        "words": [doc[each].text for each in sorted(tokens)],
                        "sentence": token.sent.text,
                    }
                    yield json.dumps(found) + "\n"


def _share(model: str, patterns: str, texts: str, first: int, step: int) -> str:
    nlp = spacy.load(model, exclude=["ner"])
    return "".join(_matches(nlp.vocab, patterns, _parsed(nlp, texts, first, step)))


def from_text(model: str, patterns: str, texts: str, jobs: str) -> None:
    """Each process parses and matches its share. `n_process` would leave the matching to one."""
    shares = [(model, patterns, texts, first, int(jobs)) for first in range(int(jobs))]
    with multiprocessing.Pool(len(shares)) as pool:
        sys.stdout.writelines(pool.starmap(_share, shares, chunksize=1))


def write_docbin(model: str, texts: str, target: str) -> None:
    docs = (doc for doc, _ in _parsed(spacy.load(model, exclude=["ner"]), texts))
    DocBin(["TAG", "POS", "LEMMA", "HEAD", "DEP"], docs=docs).to_disk(target)


def from_docbin(patterns: str, source: str) -> None:
    """Print the tokens and the seconds of a second pass, whose words are in the vocabulary."""
    vocab = spacy.blank("en").vocab
    for _ in range(2):
        started, stored = time.perf_counter(), DocBin().from_disk(source)
        list(_matches(vocab, patterns, ((doc, ("", 0)) for doc in stored.get_docs(vocab))))
    print(sum(map(len, stored.tokens)), time.perf_counter() - started)
