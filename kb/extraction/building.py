"""From seeds and a knowledge base to an extractor."""

import logging
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from kb.extraction.extractor import Extractor
from kb.extraction.types import WordList
from kb.settings import Settings
from kb.templates import SeedSource, read_seeds
from kb.verdicts import rejected_pairs, stored_rulings

if TYPE_CHECKING:
    from kb.knowledge import KnowledgeBase

log = logging.getLogger(__name__)
_MOST_HINTS = 5


def build_extractor(
    knowledge: "KnowledgeBase",
    source: SeedSource,
    *,
    types: Mapping[str, WordList] | None = None,
    complete: bool = False,
    model: str | None = None,
    labels: Iterable[str] = (),
    **fields: Any,
) -> Extractor:
    """`types` names users' word lists, and `fields` are those of `Settings`.

    `labels` are entity labels that parsed Docs will bring, besides those of `model`.
    """
    seeds, settings = read_seeds(source), Settings(**fields)
    every = [seed for templates in seeds.values() for seed in templates]
    rows = knowledge.expand_all(every, settings)
    unknown = [seed for seed, own in zip(every, rows, strict=True) if not own[-1].depth]
    for seed in unknown[:_MOST_HINTS] if settings.depth and settings.top else ():
        if reason := knowledge.why_no_rules(seed):
            log.info(reason)
    remaining = iter(rows)
    expansions = {event: [next(remaining) for _ in own] for event, own in seeds.items()}
    rejected = [pair[:2] for pair in rejected_pairs(stored_rulings(knowledge.engine))]
    keys = {row.key for own in rows for row in own}
    fillers = {} if settings.plain else knowledge.fillers(sorted(keys), settings.base)
    return Extractor(
        seeds,
        expansions,
        settings,
        types=types,
        complete=complete,
        model=model,
        labels=labels,
        rejected=rejected,
        fillers=fillers,
    )
