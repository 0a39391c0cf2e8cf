"""The extractor: patterns in, events out. It holds no database, and can be pickled."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.canonical import SentenceGraph, canonical_graph
from kb.extraction.describing import describe
from kb.extraction.events import Event
from kb.extraction.joining import join
from kb.extraction.patterns import Match, Pattern, PatternIndex, Role
from kb.extraction.types import Types, WordList
from kb.settings import Settings
from kb.templates import Seeds
from kb.text.parsed import ParsedDocument, entity_labels
from kb.text.reading import Reading
from kb.text.scanning import scan
from kb.text.texts import parse_texts

if TYPE_CHECKING:
    from kb.expansion import Expansion

log = logging.getLogger(__name__)
_DOCUMENTS_AT_ONCE = 64


class Matched(NamedTuple):
    document: ParsedDocument
    graph: SentenceGraph
    matches: list[Match]


class Extractor:
    """`expansions` gives, for each event, the rows of each of its seeds, in the seeds' order."""

    def __init__(
        self,
        seeds: Seeds,
        expansions: Mapping[str, Sequence[Iterable["Expansion"]]],
        settings: Settings,
        *,
        types: Mapping[str, WordList] | None = None,
        complete: bool = False,
        model: str | None = None,
        rejected: Collection[tuple[str, str]] = (),
    ) -> None:
        self.seeds, self.settings, self.complete, self.model = seeds, settings, complete, model
        used = (
            name for each in seeds.values() for s in each for t in s.types.values() for name in t
        )
        self._types = Types(used, types or {}, model)
        self._index = PatternIndex(_patterns(seeds, expansions), settings.plain, rejected)

    @property
    def roles(self) -> list[str]:
        """Every role of every seed, once."""
        seeds = (seed for each in self.seeds.values() for seed in each)
        return list(dict.fromkeys(name for seed in seeds for name in seed.variables))

    def extract(self, texts: Any) -> Iterator[Event]:
        """Events in strings, (id, text) pairs or spaCy Docs, or in a single one of these."""
        documents = parse_texts(texts, self._index.wanted, self.model)
        while batch := list(islice(documents, _DOCUMENTS_AT_ONCE)):
            yield from self.events(batch)

    def extract_files(
        self,
        inputs: Any,
        *,
        reading: Reading | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator[Event]:
        """Events in files, folders and parsed corpora, on all cores, as `kb extract` finds them."""
        found, removed = 0, Counter[Role]()
        options = {"reading": reading, "model": self.model, "jobs": jobs, "scheduler": scheduler}
        with closing(scan(inputs, self._run, wanted=self._index.wanted, **options)) as batches:
            for events, mistyped in batches:
                found += len(events)
                removed += mistyped
                yield from events
        for role, count in removed.items():
            matches = "1 match" if count == 1 else f"{count} matches"
            log.info(f"The type of {{{role.name}:{'|'.join(role.types)}}} removed {matches}.")
        if not found:
            log.info("Nothing matched. `kb expand SEED` lists the templates that were looked for.")

    def events(self, documents: Iterable[ParsedDocument]) -> list[Event]:
        """Events in documents that are already parsed."""
        return self._run(documents)[0]

    def _run(self, documents: Iterable[ParsedDocument]) -> tuple[list[Event], Counter[Role]]:
        found = []
        for document in documents:
            for sentence in document.sentences:
                graph = canonical_graph(sentence)
                if matches := self._match(graph):
                    found.append(Matched(document, graph, matches))
        removed = self._filter_by_type(found)
        events = []
        for document, graph, matches in found:
            groups = sorted(join(graph, matches), key=lambda group: group[0].constants[0])
            events += [describe(document, graph, each) for each in groups if self._is_whole(each)]
        return events, removed

    def _match(self, graph: SentenceGraph) -> list[Match]:
        floor = self.settings.min_confidence
        return [match for match in self._index.matches(graph) if match.confidence >= floor]

    def _filter_by_type(self, found: list[Matched]) -> Counter[Role]:
        """Drop the matches of the wrong type. Entities are tagged only where words cannot tell."""
        verdicts = [
            {
                (role, filler): self._types.by_words(graph, filler, role.types)
                for role, filler in dict.fromkeys((match.role, match.filler) for match in matches)
                if role.types
            }
            for _, graph, matches in found
        ]
        open_cases = [
            (each, v) for each, v in zip(found, verdicts, strict=True) if None in v.values()
        ]
        sentences = [(each.document, each.graph.sentence) for each, _ in open_cases]
        tagged = entity_labels(sentences, self.model) if sentences else []
        for (each, fits), labels in zip(open_cases, tagged, strict=True):
            for role, filler in [case for case, verdict in fits.items() if verdict is None]:
                fits[role, filler] = self._types.by_labels(each.graph, filler, role.types, labels)
        removed = Counter[Role]()
        for each, fits in zip(found, verdicts, strict=True):
            each.matches[:] = [m for m in each.matches if fits.get((m.role, m.filler), True)]
            removed.update(role for (role, _), verdict in fits.items() if not verdict)
        return removed

    def _is_whole(self, matches: list[Match]) -> bool:
        filled = {match.role.name for match in matches}
        seeds = self.seeds[matches[0].role.event]
        return not self.complete or any(filled >= set(seed.variables) for seed in seeds)


def _patterns(
    seeds: Seeds, expansions: Mapping[str, Sequence[Iterable["Expansion"]]]
) -> Iterator[Pattern]:
    for event, templates in seeds.items():
        for seed, rows in zip(templates, expansions[event], strict=True):
            roles = {name: Role(event, name, seed.types.get(name, ())) for name in seed.variables}
            for row in rows:
                own = tuple(roles[name] for name in row.roles)
                yield Pattern(row.key, own, row.confidence, tuple(row.chain))
