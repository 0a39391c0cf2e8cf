"""Where a spaCy pipeline is: installed, in a folder, or fetched once into the user's cache."""

import functools
import importlib.util
import json
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kb.errors import SetupError

DEFAULT_MODEL = "en_core_web_sm"
FETCHABLE = (DEFAULT_MODEL, "en_core_web_md", "en_core_web_lg")
FETCH_SECONDS = 900
ENGLISH_LABELS = frozenset(
    "ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj "
    "csubj csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass "
    "nummod oprd parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl "
    "xcomp".split()
)


def model_folder(model: str | None = None) -> Path:
    """The folder that holds the pipeline's config.cfg. `model` is a package's name or a path."""
    name = str(model or DEFAULT_MODEL)
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    for root in (*((spec and spec.submodule_search_locations) or ()), name):
        if folder := _pipeline_in(Path(root)):
            return folder
    if name not in FETCHABLE:
        raise SetupError(
            f'"{name}" is neither an installed spaCy pipeline nor the folder of one. '
            f"Give --model such a name or folder, or one of {', '.join(FETCHABLE)}."
        )
    from platformdirs import user_cache_path

    cached = user_cache_path("entailment-kb") / "models" / name
    if not cached.exists():
        _fetch(name, cached)
    return cached


@functools.cache
def model_meta(model: str | None = None) -> dict[str, Any]:
    return json.loads((model_folder(model) / "meta.json").read_text("utf-8"))


def model_version(model: str | None = None) -> str:
    """Such as "en_core_web_sm-3.8.0", whichever way the pipeline was named."""
    return "{lang}_{name}-{version}".format(**model_meta(model))


def known_entity_labels(model: str | None = None) -> frozenset[str]:
    """The labels that the pipeline can give to entities, such as "ORG"."""
    labels = model_meta(model).get("labels", {})
    return frozenset(
        label for name in labels if "ner" in name or "entity" in name for label in labels[name]
    )


def check_labels(labels: Iterable[str], source: str) -> None:
    """Refuse another scheme, such as Universal Dependencies, in which little would match."""
    if foreign := sorted(set(labels) - ENGLISH_LABELS):
        raise SetupError(
            f"{source} has dependency labels ({', '.join(foreign[:5])}) that spaCy's English "
            f"pipelines do not use. Parse with one of those, such as {DEFAULT_MODEL}."
        )


def _pipeline_in(root: Path) -> Path | None:
    """A package keeps its pipeline in a subfolder."""
    configs = [root / "config.cfg", *sorted(root.glob("*/config.cfg"))]
    return next(
        (c.parent for c in configs if c.exists() and c.with_name("meta.json").exists()), None
    )


def _fetch(name: str, target: Path) -> None:
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if target.exists():
            return
        logging.getLogger(__name__).info(f"Fetching {name} into {target.parent}, once.")
        download = target.with_suffix(".download")
        shutil.rmtree(download, ignore_errors=True)
        # In a process of its own, because rattler's threads can abort Python as it exits.
        command = [sys.executable, "-P", "-m", __name__, name, str(download)]
        try:
            subprocess.run(command, capture_output=True, check=True, timeout=FETCH_SECONDS)
        except subprocess.SubprocessError as error:
            raise SetupError(
                f"The spaCy pipeline {name} is not installed, and could not be fetched from "
                f"{_channel()}. Without a network, install its wheel with pip, or copy its folder "
                "from another machine and give that to --model."
            ) from error
        next(download.rglob("config.cfg")).parent.rename(target)
        shutil.rmtree(download)


def _channel() -> str:
    return os.environ.get("KB_CONDA_CHANNEL", "conda-forge")


async def _download(name: str, folder: str) -> None:
    """spaCy's pipelines are not on PyPI, but conda-forge has them, with checksums."""
    from importlib.metadata import version

    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    series = ".".join(version("spacy").split(".")[:2])
    wanted = f"spacy-model-{name} {series}.*"
    found = await Gateway().query([_channel()], ["noarch"], [wanted], recursive=False)
    newest = max(found[0], key=lambda record: record.version)
    await download_and_extract(Client(), newest.url, Path(folder), newest.sha256)


if __name__ == "__main__":
    import asyncio

    asyncio.run(_download(*sys.argv[1:]))
    os._exit(0)
