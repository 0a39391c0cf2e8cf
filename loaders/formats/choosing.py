"""The published formats, and how a source's published name tells which it is."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from kb.errors import InputError
from kb.tables import suffix_of
from loaders.formats.berant import read_reverb, read_typed
from loaders.formats.catvar import read_catvar
from loaders.formats.entgraph import GRAPH_FILES, read_entgraph
from loaders.formats.framenet import read_framenet
from loaders.formats.framenet_examples import UNIT_FILES
from loaders.formats.items import Item
from loaders.formats.nomlex import read_nomlex
from loaders.formats.ppdb import read_ppdb
from loaders.formats.verbocean import read_verbocean
from loaders.formats.wordnet import read_wordnet_rules

TABLE = "table"
TABLE_SUFFIXES = ("csv", "tsv", "jsonl", "ndjson")


class Format(NamedTuple):
    """`read` takes a path and an encoding. A file is told by its name, a folder by a file in it."""

    read: Callable[[Path, str], Iterator[Item]]
    file_name: str = ""
    in_folder: str = ""


FORMATS = {
    "reverb": Format(read_reverb, "reverb_*"),
    "typed": Format(read_typed, "resourceedges*"),
    "verbocean": Format(read_verbocean, "verbocean*"),
    "catvar": Format(read_catvar, "catvar*"),
    "nomlex": Format(read_nomlex, "nomlex*"),
    "ppdb": Format(read_ppdb, "ppdb*"),
    "entgraph": Format(read_entgraph, GRAPH_FILES, GRAPH_FILES),
    "wordnet": Format(read_wordnet_rules, in_folder="data.verb"),
    "framenet": Format(read_framenet, in_folder=UNIT_FILES),
}


def format_of(path: Path) -> str:
    """A file with no published name is taken for a table."""
    if path.is_dir():
        for name, known in FORMATS.items():
            if known.in_folder and any(path.glob(known.in_folder)):
                return name
        raise InputError(
            f"{path} is a folder, but not WordNet's (with data.verb), FrameNet's (with lu/) "
            "or entGraph's (with TYPE#TYPE_sim.txt). Give one of those, or a file."
        )
    if suffix_of(path) in TABLE_SUFFIXES:
        return TABLE
    file_name = path.name.lower()
    return next((name for name, f in FORMATS.items() if fnmatch(file_name, f.file_name)), TABLE)
