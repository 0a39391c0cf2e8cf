"""Parse documents into a corpus, on all cores, taking up where an interrupted run stopped."""

import functools
import json
import logging
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from kb.errors import InputError
from kb.progress import progress
from kb.text.arrays import UNFINISHED, load_arrays, write_whole
from kb.text.corpus import DERIVED, FORMAT_VERSION, SHARDS, Corpus, digest, read_manifest
from kb.text.documents import MANIFEST, Input, documents_in, find_sources, is_corpus, text_size
from kb.text.model import model_version
from kb.text.parts import Part, batched, cut_documents
from kb.text.reading import Reading
from kb.text.shards import write_shard
from kb.workers import map_shards

SHARD_CHARACTERS = 2_000_000
# Raise this when the same text would get another parse, so that no old shard is taken as done.
PARSE_VERSION = 1
SHARD_NAME = re.compile(r"\d+-[0-9a-f]{16}\.shard.*")
LOCK = "kb-corpus.lock"

logger = logging.getLogger(__name__)


def parse(
    inputs: Input | Iterable[Input],
    out: str | os.PathLike[str],
    *,
    reading: Reading | None = None,
    model: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Corpus:
    """Parse the inputs into the folder `out`, which is new, empty, or a corpus to be replaced.

    A shard is named after its content, so one that exists is done. The manifest is switched last,
    so an earlier corpus stays whole until the new one is.
    """
    reading = reading or Reading()
    sources = find_sources(inputs, reading)
    version = model_version(model)
    folder = Path(out).absolute()
    _check_folder(folder)
    (folder / SHARDS).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / LOCK, timeout=0):
            if not is_corpus(folder):
                _write_manifest(folder)
            batches = batched(
                cut_documents(enumerate(documents_in(sources, reading))), SHARD_CHARACTERS
            )
            work = functools.partial(_parse_shard, folder / SHARDS, model, version)
            results = map_shards(work, enumerate(batches), jobs, scheduler)
            shards, documents, reused = [], 0, 0
            with closing(results), progress("Parsing", text_size(sources)) as advance:
                for shard, documents, characters, existed in results:  # noqa: B007
                    shards.append(shard)
                    reused += existed
                    advance(characters)
            if reused:
                logger.info(f"{reused} of {len(shards)} shards were parsed already.")
            corpus = _switch(folder, model=version, documents=documents, shards=shards)
            corpus.index(jobs, scheduler)
    except Timeout:
        raise InputError(f"Another `kb parse` is writing {out}. Wait for it to end.") from None
    return corpus


def _check_folder(folder: Path) -> None:
    if is_corpus(folder):
        read_manifest(folder)
        return
    # A run that was killed in its first moments leaves only these.
    own = (folder / SHARDS, folder / LOCK, *folder.glob(f"{MANIFEST}.*{UNFINISHED}"))
    if folder.exists() and (folder.is_file() or any(p not in own for p in folder.rglob("*"))):
        raise InputError(f"{folder} exists and is not a parsed corpus. Give --out a new folder.")


def _parse_shard(
    folder: Path, model: str | None, version: str, batch: tuple[int, list[Part]]
) -> tuple[dict[str, Any], int, int, bool]:
    """The shard's manifest entry, the documents so far, its characters, and if it existed."""
    number, parts = batch
    content = digest(FORMAT_VERSION, PARSE_VERSION, version, [vars(part) for part in parts])
    path = folder / f"{number:05}-{content}.shard"
    existed = path.exists()
    if not existed:
        from kb.text.parser import pipeline

        passages = [part.text[start:end] for part in parts for start, end in part.passages]
        with pipeline(model) as loaded:
            write_shard(path, parts, loaded.parse(passages))
    arrays = load_arrays(path)
    entry = {"file": path.name, "sentences": len(arrays["owners"]), "tokens": len(arrays["words"])}
    return entry, parts[-1].number + 1, sum(len(part.text) for part in parts), existed


def _write_manifest(folder: Path, **content: Any) -> None:
    manifest = {"format_version": FORMAT_VERSION, **content}
    write_whole(folder / MANIFEST, [json.dumps(manifest, indent=1).encode()])


def _switch(folder: Path, **content: Any) -> Corpus:
    """Make these shards the corpus, and delete what earlier runs left."""
    changed = read_manifest(folder).get("shards") != content["shards"]
    _write_manifest(folder, **content)
    current = {shard["file"] for shard in content["shards"]}
    for path in (folder / SHARDS).iterdir():
        if SHARD_NAME.fullmatch(path.name) and path.name not in current:
            path.unlink()
    for path in folder.glob(f"{MANIFEST}.*{UNFINISHED}"):
        path.unlink()
    if changed:
        shutil.rmtree(folder / DERIVED, ignore_errors=True)
    return Corpus(folder)
