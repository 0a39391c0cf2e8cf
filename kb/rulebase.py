"""A rule base in memory: what every loader yields and the store writes."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from kb.errors import InputError
from kb.templates import read_template

log = logging.getLogger(__name__)

# A column of templates holds indexes into `RuleBase.templates`.
_TEMPLATE = pa.int32()
SCHEMAS = {
    "rules": pa.schema(
        {
            "premise": _TEMPLATE,
            "hypothesis": _TEMPLATE,
            "swapped": pa.bool_(),
            "score": pa.float64(),
            "confidence": pa.float64(),
            "types": pa.string(),
        }
    ),
    "fillers": pa.schema(
        {
            "template": _TEMPLATE,
            "variable": pa.string(),
            "argument": pa.string(),
            "count": pa.int64(),
            "pmi": pa.float64(),
        }
    ),
    "counts": pa.schema({"template": _TEMPLATE, "count": pa.int64()}),
}
_OPTIONAL_COLUMNS = {"swapped": False, "types": ""}
_TEMPLATE_COLUMNS = {"premise", "hypothesis", "template"}
# The words of a key are in lower case.
_VARIABLE = re.compile("[A-Z]")


class Rule(NamedTuple):
    """`premise` entails `hypothesis`; both are keys. `swapped` says X and Y change places."""

    premise: str
    hypothesis: str
    swapped: bool = False
    score: float = 1.0
    confidence: float = 1.0
    types: str = ""


@dataclass(frozen=True, repr=False)
class RuleBase:
    """Rules, and optionally the fillers and counts of their templates, as columns (`SCHEMAS`).

    A table may be given as an Arrow table or a mapping of arrays, in any order of rows. It is
    brought into one normal form, so equal content compares equal: `templates` is sorted and holds
    only keys in use; a repeated rule keeps its best score; a rule from a template to itself goes
    unless it swaps; and rules stand by hypothesis, best score first, ties by text.
    """

    name: str
    method: str
    parameters: dict[str, Any]
    templates: list[str]
    rules: pa.Table
    fillers: pa.Table = field(default_factory=SCHEMAS["fillers"].empty_table)
    counts: pa.Table = field(default_factory=SCHEMAS["counts"].empty_table)
    predicates: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The predicates of keys, where they are known already: reading a key is slow."""

    def __post_init__(self) -> None:
        tables = {part: _conform(getattr(self, part), SCHEMAS[part]) for part in SCHEMAS}
        templates, tables = _renumber(self.templates, tables)
        given = len(tables["rules"])
        tables["rules"] = _merge_and_rank(tables["rules"])
        if len(tables["rules"]) < given:
            templates, tables = _renumber(templates, tables)
        tables["fillers"] = tables["fillers"].sort_by(
            [(column, "ascending") for column in ("template", "variable", "argument")]
        )
        tables["counts"] = tables["counts"].sort_by("template")
        for name, value in {"templates": templates, **tables}.items():
            object.__setattr__(self, name, value)

    @classmethod
    def from_rules(
        cls,
        name: str,
        method: str,
        rules: Iterable[Rule],
        parameters: Mapping[str, Any] | None = None,
    ) -> "RuleBase":
        numbers: dict[str, int] = {}
        columns: dict[str, list[Any]] = {column: [] for column in Rule._fields}
        for premise, hypothesis, swapped, score, confidence, types in rules:
            columns["premise"].append(numbers.setdefault(premise, len(numbers)))
            columns["hypothesis"].append(numbers.setdefault(hypothesis, len(numbers)))
            columns["swapped"].append(swapped)
            columns["score"].append(score)
            columns["confidence"].append(confidence)
            columns["types"].append(types)
        return cls(name, method, dict(parameters or {}), list(numbers), pa.table(columns))

    def ranks(self) -> np.ndarray:
        """Each rule's place among the rules into its hypothesis, from 1."""
        hypotheses = self.rules["hypothesis"].to_numpy()
        sizes = np.bincount(hypotheses)
        return np.arange(1, len(self) + 1) - (np.cumsum(sizes) - sizes)[hypotheses]

    def totals(self) -> np.ndarray:
        """How often each template was seen, or 0."""
        templates, counts = (column.to_numpy() for column in self.counts.columns)
        return np.bincount(templates, counts, len(self.templates))

    def __len__(self) -> int:
        return self.rules.num_rows

    def __iter__(self) -> Iterator[Rule]:
        for batch in self.rules.to_batches(max_chunksize=65_536):
            for premise, hypothesis, *rest in zip(*batch.to_pydict().values(), strict=True):
                yield Rule(self.templates[premise], self.templates[hypothesis], *rest)

    def __repr__(self) -> str:
        return f"<RuleBase {self.name!r}: {len(self):,} rules by {self.method}>"


def describe_templates(keys: Sequence[str], predicates: Mapping[str, str]) -> pa.Table:
    """The text, predicate and arity of each key. One that `predicates` lacks is read."""
    found, strays = dict(predicates), []
    for key in keys:
        if key not in found:
            template = read_template(key)
            found[key] = template.predicate
            strays += [key] if template.key != key else []
    if strays:
        log.warning(
            '%d templates, such as "%s", are not keys, so no seed will reach them. '
            "Make keys with kb.templates.read_rule.",
            len(strays),
            strays[0],
        )
    columns = [keys, [found[key] for key in keys], [len(_VARIABLE.findall(key)) for key in keys]]
    schema = pa.schema({"text": pa.string(), "predicate": pa.string(), "arity": pa.int64()})
    return pa.table(columns, schema=schema)


def _conform(columns: Any, schema: pa.Schema) -> pa.Table:
    table = schema.empty_table() if columns is None else pa.table(columns)
    for name in _OPTIONAL_COLUMNS.keys() & schema.names:
        default = _OPTIONAL_COLUMNS[name]
        if name not in table.column_names:
            table = table.append_column(name, pa.repeat(default, len(table)))
        elif table[name].null_count:
            filled = table[name].cast(schema.field(name).type).fill_null(default)
            table = table.drop_columns(name).append_column(name, filled)
    return table.select(schema.names).cast(schema)


def _renumber(
    keys: list[str], tables: dict[str, pa.Table]
) -> tuple[list[str], dict[str, pa.Table]]:
    """Number the templates in use by their text, so that numbers sort as texts do."""
    references = [
        (part, position)
        for part, schema in SCHEMAS.items()
        for position, name in enumerate(schema.names)
        if name in _TEMPLATE_COLUMNS
    ]
    used = np.zeros(len(keys), bool)
    for part, position in references:
        used[tables[part][position].to_numpy()] = True
    templates = sorted({keys[index] for index in np.flatnonzero(used).tolist()})
    if templates == keys:
        return templates, tables
    numbers = {key: number for number, key in enumerate(templates)}
    renumbered = np.array([numbers.get(key, -1) for key in keys], np.int32)
    for part, position in references:
        table = tables[part]
        column = pa.array(renumbered[table[position].to_numpy()])
        tables[part] = table.set_column(position, table.field(position), column)
    return templates, tables


def _merge_and_rank(rules: pa.Table) -> pa.Table:
    premise, hypothesis, swapped, score, confidence = (
        rules[name].to_numpy() for name in Rule._fields[:5]
    )
    if not (np.isfinite(score).all() and ((confidence >= 0) & (confidence <= 1)).all()):
        raise InputError("Every rule needs a finite score, and a confidence from 0 to 1.")
    identity = hypothesis.astype(np.int64) << 32 | premise.astype(np.int64) << 1 | swapped
    order = np.argsort(identity)
    first = np.diff(identity[order], prepend=-1) != 0
    if not first.all():
        order = np.lexsort((-confidence, -score, identity))[first]
    del identity
    order = order[((premise != hypothesis) | swapped)[order]]
    return rules.take(order[np.lexsort((-score[order], hypothesis[order]))])
