"""From a source to a rule base, with an account of what was read, merged and skipped."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import pyarrow as pa

from kb.errors import InputError
from kb.exports import is_export, read_export
from kb.rulebase import Rule, RuleBase
from kb.starter import STARTER, read_starter
from kb.tables import STANDARD_INPUT, suffix_of
from loaders.formats.choosing import FORMATS, TABLE, format_of
from loaders.formats.items import MALFORMED, Item, Skip
from loaders.formats.table import read_table

log = logging.getLogger(__name__)

EXPORT = "export"
FORMAT_NAMES = (TABLE, EXPORT, *FORMATS)
ONE_TEMPLATE = Skip("both sides are the same template")

Source = str | PathLike[str]


def read_rules(
    source: Source,
    name: str | None = None,
    format: str | None = None,
    confidence: float | None = None,
    encoding: str = "utf-8",
) -> RuleBase:
    """Read a table, an export, a published rule base or "starter".

    `confidence` is given to every rule in place of the format's own. The report is logged, and
    kept in the base's `parameters` as `read`, `merged` and `skipped` (a count for each reason).
    """
    if confidence is not None and not 0 <= confidence <= 1:
        raise InputError(f"confidence must lie from 0 to 1, not {confidence}.")
    path, format = Path(source), _format(source, format)
    name = name or name_for(source, format)
    if format == STARTER:
        base = read_starter(name)
    elif format == EXPORT:
        base = read_export(path, name)
    elif format == TABLE:
        predicates, rules = read_table(path, encoding, any_score=confidence is not None)
        same = int(((rules["premise"] == rules["hypothesis"]) & ~rules["swapped"]).sum())
        tally = _Tally(len(rules["score"]) - same, +Counter({ONE_TEMPLATE.reason: same}))
        base = RuleBase(name or format, format, {}, list(predicates), rules, predicates=predicates)
        tally.report(base, path)
    else:
        tally = _Tally()
        items = FORMATS[format].read(path, encoding)
        base = RuleBase.from_rules(name or format, format, tally.sift(items))
        tally.report(base, path)
    if confidence is None:
        return base
    column = base.rules.schema.get_field_index("confidence")
    return replace(
        base,
        parameters=base.parameters | {"confidence": confidence},
        rules=base.rules.set_column(column, "confidence", pa.repeat(float(confidence), len(base))),
    )


def name_for(source: Source, format: str | None = None) -> str | None:
    """A table is named after its file and a published base after its format; an export knows."""
    format = _format(source, format)
    if format != TABLE:
        return None if format == EXPORT else format
    stem = Path(source).name
    return stem[: stem.lower().rindex(f".{suffix}")] if (suffix := suffix_of(stem)) else stem


def _format(source: Source, given: str | None) -> str:
    if source == STARTER and given in (None, STARTER):
        return STARTER
    path = Path(source)
    if given and given.lower() not in FORMAT_NAMES:
        raise InputError(f'"{given}" is not a format. Use one of {", ".join(FORMAT_NAMES)}.')
    if source == STANDARD_INPUT or not path.exists():
        raise InputError(f'There is no file or folder {source}. Give its path, or "{STARTER}".')
    return given.lower() if given else EXPORT if is_export(path) else format_of(path)


@dataclass
class _Tally:
    rules: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    first_lines: dict[str, int | None] = field(default_factory=dict)

    def sift(self, items: Iterable[Item]) -> Iterator[Rule]:
        for item in items:
            if isinstance(item, Rule) and (item.premise != item.hypothesis or item.swapped):
                self.rules += 1
                yield item
            else:
                skip = item if isinstance(item, Skip) else ONE_TEMPLATE
                self.skipped[skip.reason] += 1
                self.first_lines.setdefault(skip.reason, skip.line)

    def report(self, base: RuleBase, path: Path) -> None:
        skipped, merged = self.skipped.total(), self.rules - len(base)
        if not self.rules and skipped == self.skipped[MALFORMED.reason]:
            raise InputError(
                f"{path} holds no rules in the format {base.method}. Nothing was loaded. "
                "If it has another format, name it with --from."
            )
        read = self.rules + skipped
        base.parameters.update(read=read, merged=merged, skipped=dict(self.skipped.most_common()))
        log.info(
            f"Read {read:,} from {path}: {len(base):,} kept as rules, {merged:,} merged into "
            f"those, {skipped:,} skipped."
        )
        for reason, count in self.skipped.most_common():
            line = self.first_lines.get(reason)
            log.info(f"  Skipped {count:,}: {reason}{f' (first on line {line})' if line else ''}.")
