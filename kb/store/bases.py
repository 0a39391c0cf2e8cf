"""Whole rule bases into and out of a database."""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kb.progress import progress
from kb.rulebase import SCHEMAS, RuleBase, describe_templates
from kb.store.catalogue import BaseInfo, bases_from, check_name, choose, list_bases
from kb.store.engine import FORMAT_VERSION, Engine, Writer
from kb.store.statements import statement

_NUMBERED_TEMPLATES = pa.schema(
    {"number": pa.int64(), "text": pa.string(), "predicate": pa.string()}
)


def add_base(engine: Engine, base: RuleBase, replace: bool) -> None:
    check_name(list_bases(engine) if engine.exists() else [], base.name, replace)
    templates = describe_templates(base.templates, base.predicates)
    with engine.writing() as writer:
        bases = bases_from(writer.run("bases"))
        check_name(bases, base.name, replace)
        old = next((each.version for each in bases if each.name == base.name), None)
        # From the clock, so that the version of a dropped base never comes back.
        version = max([time.time_ns() // 1000, *(each.version + 1 for each in bases)])
        header = {
            "version": version,
            "name": base.name,
            "method": base.method,
            "parameters": json.dumps(base.parameters, sort_keys=True, default=str),
            "format_version": FORMAT_VERSION,
            "rules": len(base),
        }
        total = len(base) + len(base.fillers) + len(base.counts)
        bar = progress(f"Storing {base.name}", total)
        with bar as advance, writer.replacing(old, header) as handle:
            _write_content(writer, base, templates, handle, version, advance)


def drop_base(engine: Engine, name: str) -> None:
    choose(list_bases(engine), [name])
    with engine.writing() as writer:
        (base,) = choose(bases_from(writer.run("bases")), [name])
        writer.drop(base.version)


def read_base(engine: Engine, base: BaseInfo) -> RuleBase:
    def read(part: str, schema: pa.Schema) -> pa.Table:
        query = statement(engine.dialect, f"base_{part}")
        return engine.read_table(query, {"version": base.version}, schema)

    templates = read("templates", _NUMBERED_TEMPLATES)
    numbers = templates["number"].combine_chunks()
    parts = {}
    for part, schema in SCHEMAS.items():
        references = [field.name for field in schema if field.type == pa.int32()]
        wide = [
            field.with_type(pa.int64()) if field.name in references else field for field in schema
        ]
        table = read(part, pa.schema(wide))
        parts[part] = {
            name: pc.index_in(table[name], numbers) if name in references else table[name]
            for name in schema.names
        }
    keys = templates["text"].to_pylist()
    parts["predicates"] = dict(zip(keys, templates["predicate"].to_pylist(), strict=True))
    return RuleBase(base.name, base.method, base.parameters, keys, **parts)


def _write_content(
    writer: Writer,
    base: RuleBase,
    template_rows: pa.Table,
    base_handle: pa.Scalar,
    version: int,
    advance: Callable[[float], None],
) -> None:
    def add_edges(kind: str, ends: Sequence[pa.Array], edges: pa.Table, **shared: Any) -> None:
        """The first two columns of `edges` are places in the two arrays of handles."""
        for start in range(0, len(edges), writer.batch_size):
            batch = edges.slice(start, writer.batch_size)
            for at, name in enumerate(("source", "target")):
                batch = batch.set_column(at, name, ends[at].take(batch[at]))
            writer.add_edges(kind, batch, **shared)
            advance(len(batch))

    templates = writer.add_nodes("Template", template_rows)
    rules = base.rules.append_column("rank", pa.array(base.ranks()))
    types = pc.if_else(pc.equal(rules["types"], ""), None, rules["types"])
    rules = rules.set_column(rules.column_names.index("types"), "types", types)
    add_edges("ENTAILS", (templates, templates), rules, base=base.name, version=version)

    words = base.fillers["argument"].combine_chunks().dictionary_encode()
    arguments = writer.add_nodes("Argument", pa.table({"text": words.dictionary}))
    fillers = base.fillers.drop_columns("argument").add_column(0, "argument", words.indices)
    add_edges("FILLS", (arguments, templates), fillers, base=base.name, version=version)

    counts = base.counts.add_column(0, "base", pa.repeat(0, len(base.counts)))
    add_edges("COUNTS", (pa.repeat(base_handle, 1), templates), counts)
