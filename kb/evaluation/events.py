"""Score rule bases by the event arguments that they find (Szpektor and Dagan 2008, section 5)."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from kb.errors import InputError
from kb.evaluation.gold import GoldDocument, Role, read_entailments, read_gold
from kb.evaluation.pairing import binary_extractor, is_binary
from kb.evaluation.scoring import Evaluation
from kb.extraction import Extractor, building
from kb.extraction.types import WordList
from kb.progress import progress
from kb.settings import Settings
from kb.store.catalogue import choose
from kb.templates import Seeds, SeedSource, read_seeds
from kb.text.parsed import ParsedDocument, entity_labels
from kb.text.texts import parse_texts

if TYPE_CHECKING:
    from kb.knowledge import KnowledgeBase

SWEEP = (0, 5, 10, 20, 30, 50, 75, 100)
"""The values of K that a sweep tries."""

logger = logging.getLogger(__name__)


class LabelledEvents:
    """Gold documents and their seeds. They are parsed once, however often they are scored.

    Labels of an event or a role that has no seed are left out.
    """

    def __init__(
        self,
        gold: str | PathLike[str],
        seeds: SeedSource,
        *,
        types: Mapping[str, WordList] | None = None,
        complete: bool = False,
        model: str | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self.seeds, self._model = read_seeds(seeds), model
        self._options: dict[str, Any] = {"types": types, "complete": complete, "model": model}
        self.gold = _with_seeds(read_gold(gold, encoding), self.seeds, read_entailments(seeds))
        self._parsed: list[ParsedDocument] = []
        self._hints = Counter[str]()

    def evaluate(
        self, knowledge: "KnowledgeBase", *, binary: bool | None = None, **settings: Any
    ) -> Evaluation:
        """Score one setting. By default, seeds are `binary` if the bases have no unary rule."""
        chosen = Settings(**settings)
        if is_binary(knowledge, chosen.base) if binary is None else binary:
            extractor = binary_extractor(knowledge, self.seeds, chosen, **self._options)
        else:
            building.log.addFilter(self._is_new)
            try:
                extractor = knowledge.extractor(self.seeds, **self._options, **asdict(chosen))
            finally:
                building.log.removeFilter(self._is_new)
        return self.score(extractor)

    def _is_new(self, hint: logging.LogRecord) -> bool:
        """A hint about a seed is given once, not for every setting."""
        self._hints[hint.getMessage()] += 1
        return self._hints[hint.getMessage()] == 1

    def score(self, extractor: Extractor) -> Evaluation:
        """Score an extractor of these seeds, however it was built."""
        parsed, settings = self._parse(), extractor.settings
        name = "+".join(settings.base) or "all"
        return Evaluation(name, settings.top, self.gold, parsed, extractor.events(parsed))

    def _parse(self) -> list[ParsedDocument]:
        if not self._parsed:
            self._parsed = list(parse_texts([each.text for each in self.gold], model=self._model))
        return self._parsed

    def sweep(
        self,
        knowledge: "KnowledgeBase",
        tops: Iterable[int] = SWEEP,
        *,
        compare: bool = False,
        binary: bool | None = None,
        **settings: Any,
    ) -> Iterator[Evaluation]:
        """Score each K: of the bases together, or with `compare`, of each base alone."""
        chosen = Settings(**settings)
        known = [base.name for base in choose(knowledge.info(), chosen.base)]
        groups = [(name,) for name in chosen.base or known] if compare and known else [chosen.base]
        series = [replace(chosen, top=top) for top in tops]
        if len(groups) * len(series) > 1:
            self._tag_entities()
        with progress("Evaluating", len(groups) * len(series)) as advance:
            for group in groups:
                paired = is_binary(knowledge, group) if binary is None else binary
                if paired and binary is None:
                    logger.info(
                        f"{'+'.join(group or known)}: all rules are binary, so seeds are too."
                    )
                for each in series:
                    yield self.evaluate(knowledge, binary=paired, **asdict(each) | {"base": group})
                    advance(1)

    def _tag_entities(self) -> None:
        """Tag them once for all settings, where a single one would tag only what it needs."""
        if any(seed.types for own in self.seeds.values() for seed in own):
            pairs = [(part, sentence) for part in self._parse() for sentence in part.sentences]
            labels = entity_labels(pairs, self._model)
            for (part, sentence), own in zip(pairs, labels, strict=True):
                part.entities[sentence.starts[0]] = own


def evaluate_events(
    knowledge: "KnowledgeBase", gold: str | PathLike[str], seeds: SeedSource, **options: Any
) -> Evaluation:
    """Score one setting. `options` are those of `LabelledEvents` and of its `evaluate`."""
    own = {name: options.pop(name) for name in options.keys() & {"binary", *asdict(Settings())}}
    return LabelledEvents(gold, seeds, **options).evaluate(knowledge, **own)


def _with_seeds(
    documents: Sequence[GoldDocument], seeds: Seeds, entailed: Mapping[Role, set[Role]]
) -> list[GoldDocument]:
    """Add the labels that others entail, and keep those that a seed could find."""
    seeded = {(event, role) for event, own in seeds.items() for s in own for role in s.variables}
    if unknown := set().union(*entailed.values()) - seeded - entailed.keys():
        raise InputError(
            f"[entails] leads to {_listed(unknown)}, which no seed has. Use {_listed(seeded)}."
        )
    kept, left_out = [], Counter[Role]()
    for document in documents:
        labels = {}
        for label, trigger in document.labels.items():
            roles = sorted({label[:2], *entailed.get(label[:2], ())} & seeded)
            labels.update({label._replace(event=e, role=r): trigger for e, r in roles})
            left_out.update([] if roles else [label[:2]])
        kept.append(replace(document, labels=labels))
    if not any(document.labels for document in kept):
        raise InputError(
            f"The labels are for {_listed(left_out)}, and the seeds for {_listed(seeded)}. "
            "Name the seeds' events and variables as the labels do."
        )
    if left_out:
        logger.warning(
            f"Labels left out for want of a seed: {left_out.total()}, of {_listed(left_out)}."
        )
    return kept


def _listed(roles: Iterable[Role], most: int = 8) -> str:
    names = sorted(map(".".join, roles))
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
