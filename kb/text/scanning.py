"""Run some work over the parsed documents of any inputs, lazily, in order, on all cores."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from kb.progress import progress
from kb.text.corpus import Corpus
from kb.text.documents import Input, Source, documents_in, find_sources, text_size
from kb.text.parsed import ParsedDocument, Wanted
from kb.text.parts import Part, batched, cut_documents
from kb.text.prefilter import Prefilter
from kb.text.raw import parse_parts
from kb.text.reading import Reading
from kb.text.shards import Shard
from kb.workers import map_shards

Result = TypeVar("Result")

BATCH_CHARACTERS = 1_000_000
BATCH_SENTENCES = 2000
CHARACTERS_A_TOKEN = 5


def scan(
    inputs: Input | Iterable[Input],
    work: Callable[[list[ParsedDocument]], Result],
    *,
    wanted: Wanted | None = None,
    reading: Reading | None = None,
    model: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    bar: str | None = None,
) -> Generator[Result, None, None]:
    """Yield `work(documents)` for each batch of the inputs. Batches do not depend on `jobs`.

    With `wanted`, a document has only the sentences that hold every lemma of one of its sets, and
    is left out if there are none. `work` must be picklable. `bar` labels a progress bar.
    """
    reading = reading or Reading()
    sources = find_sources(inputs, reading)
    corpora = {source: Corpus(source) for source in sources if isinstance(source, Path)}
    size = sum(corpus.token_count * CHARACTERS_A_TOKEN for corpus in corpora.values())
    size += text_size(sources) or 0

    def batches() -> Iterator[_Raw | _Stored]:
        for stored, run in groupby(sources, lambda source: isinstance(source, Path)):
            if not stored:
                yield from _raw_batches(run, reading)
                continue
            for source in run:
                assert isinstance(source, Path)
                yield from _stored_batches(corpora[source], wanted, jobs, scheduler)

    job = _Job(work, None if wanted is None else Prefilter(wanted), model, reading.keep)
    with (
        closing(map_shards(job, batches(), jobs, scheduler)) as results,
        progress(bar, size or None) if bar else nullcontext(lambda _: None) as advance,
    ):
        for result, characters in results:
            advance(characters)
            yield result


@dataclass(frozen=True)
class _Raw:
    parts: list[Part]
    characters: int


@dataclass(frozen=True)
class _Stored:
    """Shards, each with the numbers of its wanted sentences, or None for all of them."""

    selections: list[tuple[Shard, np.ndarray | None]]
    characters: int


@dataclass(frozen=True)
class _Job(Generic[Result]):
    work: Callable[[list[ParsedDocument]], Result]
    prefilter: Prefilter | None
    model: str | None
    keep: tuple[str, ...]

    def __call__(self, batch: _Raw | _Stored) -> tuple[Result, int]:
        if isinstance(batch, _Raw):
            documents = parse_parts(batch.parts, self.prefilter, self.model, self.keep)
        else:
            documents = [
                document
                for shard, numbers in batch.selections
                for document in shard.documents(numbers, self.keep)
            ]
        if self.prefilter:
            documents = [document for document in documents if document.sentences]
        return self.work(documents), batch.characters


def _raw_batches(sources: Iterable[Source], reading: Reading) -> Iterator[_Raw]:
    for parts in batched(
        cut_documents(enumerate(documents_in(sources, reading))), BATCH_CHARACTERS
    ):
        yield _Raw(parts, sum(len(part.text) for part in parts))


def _stored_batches(
    corpus: Corpus, wanted: Wanted | None, jobs: int | None, scheduler: str | None
) -> Iterator[_Stored]:
    if wanted is None:
        for shard in corpus.shards:
            yield _Stored([(shard, None)], shard.token_count * CHARACTERS_A_TOKEN)
        return

    def batch() -> _Stored:
        tokens = sum(shard.token_count for shard, _ in selections)
        return _Stored(selections, tokens * CHARACTERS_A_TOKEN)

    selections: list[tuple[Shard, np.ndarray | None]] = []
    found = corpus.index(jobs, scheduler).search(wanted)
    # Few sentences make one batch, which starts no worker. Many start small, to answer early.
    sentences, enough = 0, BATCH_SENTENCES // (10 if len(found) > BATCH_SENTENCES else 1)
    for shard, numbers in corpus.by_shard(found):
        selections.append((shard, numbers))
        sentences += len(numbers)
        if sentences >= enough:
            yield batch()
            selections, sentences, enough = [], 0, min(2 * enough, BATCH_SENTENCES)
    if selections:
        yield batch()
