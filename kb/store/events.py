"""Extracted events as nodes beside the rules that found them."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from kb.errors import InputError
from kb.rulebase import describe_templates
from kb.store.engine import Engine, Row, Writer
from kb.templates import read_template

_EVENTS_PER_TRANSACTION = 10_000
_SPAN = {"start_char": pa.int64(), "end_char": pa.int64()}
_SCHEMAS = {
    "Document": pa.schema({"id": pa.string()}),
    "Event": pa.schema(
        {
            **dict.fromkeys(("id", "name", "sentence", "trigger"), pa.string()),
            **_SPAN,
            "confidence": pa.float64(),
            "negated": pa.bool_(),
            "uncertain": pa.bool_(),
            "cue": pa.string(),
        }
    ),
    "Mention": pa.schema(
        {
            **dict.fromkeys(("id", "role", "text", "resolved"), pa.string()),
            **_SPAN,
            "head": pa.int64(),
            "confidence": pa.float64(),
            "borrowed": pa.bool_(),
            "chain": pa.list_(pa.string()),
        }
    ),
}


def save_events(engine: Engine, events: Iterable[Any]) -> int:
    """Store events, each in place of an earlier copy of itself, and count them."""
    try:
        rows = (_event(each if isinstance(each, Mapping) else each.to_dict()) for each in events)
        distinct = list({row["id"]: row for row in rows}.values())
    except KeyError as error:
        raise InputError(f"An event lacks the field {error}. Nothing was saved.") from error
    if distinct:
        with engine.writing() as writer:
            for start in range(0, len(distinct), _EVENTS_PER_TRANSACTION):
                with writer.atomically(list(_SCHEMAS)):
                    _write(writer, distinct[start : start + _EVENTS_PER_TRANSACTION])
    return len(distinct)


def _write(writer: Writer, events: Sequence[Row]) -> None:
    def add_nodes(label: str, rows: Sequence[Row]) -> dict[str, Any]:
        handles = writer.add_nodes(label, pa.Table.from_pylist(rows, _SCHEMAS[label]))
        return {row["id"]: handle for row, handle in zip(rows, handles.to_pylist(), strict=True)}

    def add_edges(kind: str, pairs: list[tuple[Any, Any]]) -> None:
        if pairs:
            writer.add_edges(kind, pa.table(list(zip(*pairs, strict=True)), ["source", "target"]))

    for name in ("delete_mentions", "delete_events"):
        writer.run(name, ids=[event["id"] for event in events])
    arguments = [mention for event in events for mention in event["mentions"]]
    keys = sorted({each["template"] for each in arguments} - {None})
    templates = dict(
        zip(
            keys,
            writer.add_nodes("Template", describe_templates(keys, {})).to_pylist(),
            strict=True,
        )
    )
    documents = add_nodes("Document", [{"id": id} for id in sorted({e["doc"] for e in events})])
    saved, mentions = add_nodes("Event", events), add_nodes("Mention", arguments)
    add_edges("FOUND_IN", [(saved[each["id"]], documents[each["doc"]]) for each in events])
    add_edges("HAS_ARGUMENT", [(saved[each["event"]], mentions[each["id"]]) for each in arguments])
    add_edges(
        "MATCHED",
        [(mentions[m["id"]], templates[m["template"]]) for m in arguments if m["template"]],
    )


def _event(event: Mapping[str, Any]) -> Row:
    # Half an emoji can stand in JSON and in Python, but not in a database.
    event = json.loads(json.dumps(event, ensure_ascii=False, default=str).encode(errors="replace"))
    trigger = event["trigger"]
    identity = [str(event["doc"]), event["event"], event["sentence"], trigger["start"]]
    digest = hashlib.blake2b(json.dumps(identity).encode(), digest_size=12).hexdigest()
    return {
        **event,
        "id": digest,
        "doc": str(event["doc"]),
        "name": event["event"],
        "trigger": trigger["text"],
        "start_char": trigger["start"],
        "end_char": trigger["end"],
        "cue": _words(event.get("cue")),
        "mentions": [
            {
                **argument,
                "id": f"{digest}-{place}",
                "event": digest,
                "resolved": _words(argument.get("resolved")),
                "start_char": argument["start"],
                "end_char": argument["end"],
                "borrowed": bool(argument.get("borrowed")),
                "template": _matched_key(argument),
            }
            for place, argument in enumerate(event["arguments"])
        ],
    }


def _words(span: str | Mapping[str, Any] | None) -> str | None:
    return span["text"] if isinstance(span, Mapping) else span


def _matched_key(argument: Mapping[str, Any]) -> str | None:
    """None for a borrowed argument, which no template found."""
    if argument.get("borrowed") or not argument["chain"]:
        return None
    return read_template(argument["chain"][0]).key
