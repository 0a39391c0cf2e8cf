"""A rule base as one portable file: a zip of `manifest.json` and a Parquet file for each table."""

import io
import json
import os
import tempfile
import zipfile
from os import PathLike
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kb.errors import InputError
from kb.rulebase import SCHEMAS, RuleBase, describe_templates

EXPORT_VERSION = 1
_FORMAT = "entailment-kb rule base"
_MANIFEST = "manifest.json"
# The manifest comes first and is not compressed, so even a file cut short can be recognised.
_HEAD_BYTES = 200
_DAMAGE = (zipfile.BadZipFile, OSError, EOFError, LookupError, ValueError, TypeError, RuntimeError)


def is_export(path: str | PathLike[str]) -> bool:
    """Whether a file is an export, by its content."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return head.startswith(b"PK") and _FORMAT.encode() in head


def check_target(path: Path) -> None:
    """Refuse to write over anything but an earlier export."""
    if path.exists() and not is_export(path) and not (path.is_file() and not path.stat().st_size):
        raise InputError(f"{path} exists and is not an export, so it was kept. Give another path.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it, or give another path.")


def write_export(base: RuleBase, path: str | PathLike[str]) -> None:
    """Write a base whole or not at all. The same content always gives the same bytes."""
    path = Path(path)
    check_target(path)
    manifest = {
        "format": _FORMAT,
        "format_version": EXPORT_VERSION,
        "name": base.name,
        "method": base.method,
        "parameters": json.loads(json.dumps(base.parameters, sort_keys=True, default=str)),
    }
    tables = {
        "templates": describe_templates(base.templates, base.predicates),
        **{part: getattr(base, part) for part in SCHEMAS},
    }
    try:
        with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
            draft = Path(folder, "export")
            with draft.open("wb") as file:
                with zipfile.ZipFile(file, "w") as archive:
                    archive.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(manifest, indent=1))
                    for part, table in tables.items():
                        archive.writestr(zipfile.ZipInfo(f"{part}.parquet"), _parquet(table))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror}.") from error


def read_export(path: str | PathLike[str], name: str | None = None) -> RuleBase:
    """Read an export, under its own name unless another is given."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            if (version := manifest["format_version"]) > EXPORT_VERSION:
                raise InputError(
                    f"{path} has format version {version}, and this release reads up to "
                    f"{EXPORT_VERSION}. Upgrade entailment-kb to a newer release."
                )
            tables = {
                part: pq.ParquetFile(pa.BufferReader(archive.read(f"{part}.parquet"))).read()
                for part in ("templates", *SCHEMAS)
            }
        templates = tables.pop("templates").to_pydict()
        keys = templates["text"]
        tables["predicates"] = dict(zip(keys, templates.get("predicate", ()), strict=False))
        name = name or manifest["name"]
        return RuleBase(name, manifest["method"], manifest["parameters"], keys, **tables)
    except FileNotFoundError as error:
        raise InputError(f"There is no file {path}.") from error
    except _DAMAGE as error:
        raise InputError(
            f"{path} is damaged or is not an export ({error}). Export or copy it again."
        ) from error


def _parquet(table: pa.Table) -> bytes:
    out = io.BytesIO()
    numbers = [field.name for field in table.schema if field.type == pa.int32()]
    pq.write_table(
        table.combine_chunks(),
        out,
        compression="zstd",
        compression_level=9,
        use_dictionary=[name for name in table.column_names if name not in numbers],
        use_byte_stream_split=numbers,
    )
    return out.getvalue()
