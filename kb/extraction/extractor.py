"""The extractor: patterns in, events out. It holds no database, and can be pickled."""

import logging
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Any

from kb.canonical import canonical_graph
from kb.extraction.borrowing import Borrower, chosen
from kb.extraction.context import Context
from kb.extraction.describing import describe
from kb.extraction.events import Event
from kb.extraction.joining import join
from kb.extraction.patterns import Match, Matched, Pattern, PatternIndex, Role
from kb.extraction.preferences import Fillers
from kb.extraction.results import Events
from kb.extraction.strays import without_rival_readings, without_strays
from kb.extraction.types import Labels, Types, WordList
from kb.settings import Settings
from kb.templates import Seeds
from kb.text.parsed import ParsedDocument
from kb.text.reading import Reading
from kb.text.scanning import scan
from kb.text.texts import parse_texts

if TYPE_CHECKING:
    from kb.expansion import Expansion

log = logging.getLogger(__name__)
_DOCUMENTS_AT_ONCE = 64
# Of `X be due to Y`, the part `X be` says nothing, and would match every copula.
_EMPTY_PROJECTIONS = ("X be", "be X")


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
        labels: Iterable[str] = (),
        rejected: Collection[tuple[str, str]] = (),
        fillers: Fillers | None = None,
    ) -> None:
        self.seeds, self.settings, self.complete, self.model = seeds, settings, complete, model
        used = (
            name for each in seeds.values() for s in each for t in s.types.values() for name in t
        )
        self.types = Types(used, types or {}, model, labels)
        self.expansions = {event: [*map(list, own)] for event, own in expansions.items()}
        patterns = list(_patterns(seeds, self.expansions))
        patterns = patterns if settings.plain else without_rival_readings(patterns)
        self._index = PatternIndex(patterns, settings.plain, rejected)
        self.context = Context(patterns, fillers or {})
        self.borrower = Borrower(seeds, self.context, rejected)

    @property
    def wanted(self) -> set[frozenset[str]]:
        """A sentence can match only if it holds every lemma of one of these sets."""
        return self._index.wanted

    @property
    def roles(self) -> list[str]:
        """Every role of every seed, once."""
        seeds = (seed for each in self.seeds.values() for seed in each)
        return list(dict.fromkeys(name for seed in seeds for name in seed.variables))

    def extract(self, texts: Any) -> Events:
        """Events in strings, (id, text) pairs or spaCy Docs, or in a single one of these."""
        return Events(self._from_texts(texts), self.roles)

    def _from_texts(self, texts: Any) -> Generator[Event, None, None]:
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
    ) -> Events:
        """Events in files, folders and parsed corpora, on all cores, as `kb extract` finds them."""
        options = {"reading": reading, "model": self.model, "jobs": jobs, "scheduler": scheduler}
        return Events(self._from_files(inputs, options), self.roles)

    def _from_files(self, inputs: Any, options: dict[str, Any]) -> Generator[Event, None, None]:
        found, removed = 0, Counter[Role]()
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
        labels: Labels = {}
        groups, removed = self.joined(documents, labels)
        if not self.settings.plain:
            groups = [each for each in map(self._in_context, groups) if each.matches]
            self._borrow(groups, labels)
        return [describe(*each) for each in groups if self._is_whole(each.matches)], removed

    def joined(
        self, documents: Iterable[ParsedDocument], labels: Labels
    ) -> tuple[list[Matched], Counter[Role]]:
        """Each event's matches before context, and how many matches each role's type removed."""
        floor, found = self.settings.min_confidence, []
        for document in documents:
            for sentence in document.sentences:
                graph = canonical_graph(sentence)
                if matches := [m for m in self._index.matches(graph) if m.confidence >= floor]:
                    found.append(Matched(document, graph, matches))
        removed = self.types.filter(found, labels)
        groups = [
            each._replace(matches=group)
            for each in found
            for group in sorted(join(each.graph, each.matches), key=lambda g: g[0].constants[0])
        ]
        return groups, removed

    def _in_context(self, event: Matched) -> Matched:
        matches = self.context.rescored(event.graph, event.matches)
        kept = (match for match in matches if match.confidence >= self.settings.min_confidence)
        ranked = sorted(kept, key=lambda match: match.rank)
        return event._replace(matches=without_strays(event.graph, ranked))

    def _borrow(self, groups: list[Matched], labels: Labels) -> None:
        offered = [
            each._replace(matches=list(self.borrower.offers(each.graph, each.matches)))
            for each in groups
        ]
        self.types.filter(offered, labels)
        for each, offers in zip(groups, offered, strict=True):
            found = chosen(each.graph, offers.matches, each.matches[0].confidence)
            each.matches.extend(m for m in found if m.confidence >= self.settings.min_confidence)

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
                if row.chain[-1] in _EMPTY_PROJECTIONS and seed.arity > 1:
                    continue
                own = tuple(roles[name] for name in row.roles)
                yield Pattern(row.key, own, row.confidence, tuple(row.chain))
