"""The workbench's documents: corpora, whose sentences are numbered through all of them."""

import logging
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from kb.text.corpus import Corpus
from kb.text.documents import Document, Input, find_sources, is_corpus, text_size
from kb.text.parsed import ParsedDocument, Wanted
from kb.text.parsing import parse
from kb.text.reading import Reading

_LONG_TO_PARSE = 5_000_000

log = logging.getLogger(__name__)


class Shelf:
    """Text that is not parsed yet goes into temporary corpora, which `close` deletes."""

    def __init__(self, reading: Reading, model: str | None, jobs: int | None) -> None:
        self.reading, self._model, self._jobs = reading, model, jobs
        self.document_count = self.sentence_count = 0
        self._corpora: list[tuple[int, Corpus]] = []
        self._folder = TemporaryDirectory(prefix="kb-ui-", ignore_cleanup_errors=True)

    def add(self, inputs: Iterable[Input]) -> None:
        def is_parsed(given: Input) -> bool:
            return not isinstance(given, Document) and is_corpus(given)

        for parsed, run in groupby(inputs, is_parsed):
            for corpus in map(Corpus, run) if parsed else [self._parse(list(run))]:  # type: ignore[arg-type]
                corpus.index(self._jobs)
                self._corpora.append((self.sentence_count, corpus))
                self.sentence_count += corpus.sentence_count
                self.document_count += corpus.document_count

    def _parse(self, inputs: list[Input]) -> Corpus:
        if (text_size(find_sources(inputs, self.reading)) or 0) > _LONG_TO_PARSE:
            log.info("Parsing first. A corpus from `kb parse INPUT --out CORPUS` opens at once.")
        out = Path(self._folder.name, str(len(self._corpora)))
        return parse(inputs, out, reading=self.reading, model=self._model, jobs=self._jobs)

    def search(self, wanted: Wanted) -> np.ndarray:
        """The sorted numbers of the sentences that hold every lemma of one of the sets."""
        found = [corpus.index().search(wanted) + first for first, corpus in self._corpora]
        return np.concatenate([np.zeros(0, np.int64), *found])

    def documents(self, numbers: np.ndarray) -> Iterator[ParsedDocument]:
        """The documents of these sorted sentences, each with just those of them."""
        for first, corpus in self._corpora:
            within = numbers[(first <= numbers) & (numbers < first + corpus.sentence_count)]
            for shard, own in corpus.by_shard(within - first):
                yield from shard.documents(own, self.reading.keep)

    def close(self) -> None:
        self._folder.cleanup()
