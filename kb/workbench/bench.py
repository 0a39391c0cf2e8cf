"""What a person has on the workbench: documents, events with their seeds, verdicts to undo."""

import dataclasses
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from os import PathLike
from typing import Any, Self

from kb.errors import InputError, SetupError
from kb.extraction import Event
from kb.extraction.types import WordList
from kb.knowledge import KnowledgeBase
from kb.settings import Settings
from kb.templates import SeedSource, Template, read_rule, read_seeds
from kb.text.documents import Document, Input
from kb.text.parsed import entity_labels
from kb.text.reading import Reading
from kb.text.texts import parse_texts
from kb.views.tally import Claim
from kb.workbench.search import Search
from kb.workbench.shelf import Shelf


class Workbench:
    """`settings` are the fields of `Settings`. One thread may use it at a time."""

    def __init__(
        self,
        knowledge: KnowledgeBase,
        inputs: Input | Iterable[Input] = (),
        seeds: SeedSource | None = None,
        *,
        types: Mapping[str, WordList] | None = None,
        reading: Reading | None = None,
        model: str | None = None,
        jobs: int | None = None,
        **settings: Any,
    ) -> None:
        self.knowledge, self.model, self._types = knowledge, model, types
        self.settings = Settings(**settings)
        self.shelf = Shelf(reading or Reading(), model, jobs)
        self.history: list[tuple[Claim, bool | None]] = []
        """The rules judged here, each with the verdict that it had before."""
        self._searches: dict[str, Search] = {}
        self._stale: set[str] = set()
        self._pastes = count(1)
        # A wrong database or seed is reported before any long parse.
        knowledge.info()
        for name, own in read_seeds(seeds).items() if seeds else ():
            self.set_event(own, "" if name == own[0].text else name)
        self.add_documents([inputs] if isinstance(inputs, str | PathLike | Document) else inputs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.shelf.close()

    def warm_up(self) -> None:
        """Load the parser and its entity tagger now, so that no seed or paste waits for them."""
        with suppress(SetupError):  # a parsed corpus can be searched without them
            (document,) = parse_texts("Norvik bought Telda.", model=self.model)
            entity_labels([(document, document.sentences[0])], self.model)

    # Documents

    def add_documents(self, inputs: Iterable[Input]) -> None:
        first = self.shelf.sentence_count
        self.shelf.add(inputs)
        for search in self._searches.values():
            search.take_documents(first)

    def paste(self, text: str) -> None:
        if not text.strip():
            raise InputError("There is no text to add. Paste some first.")
        self.add_documents([Document(f"pasted-{next(self._pastes)}", text)])

    # Events

    @property
    def seeds(self) -> dict[str, Sequence[Template]]:
        return {name: search.seeds for name, search in self._searches.items()}

    def set_event(self, seeds: Sequence[Template], name: str = "", replacing: str = "") -> str:
        """Add an event, or put it in another's place. Returns its name, by default its verb's."""
        taken = self._searches.keys() - {replacing}
        if name in taken:
            raise InputError(f'There is an event named "{name}" already. Give another name.')
        if not name:
            stem = seeds[0].predicate.title().replace("_", "")
            name = next(n for i in count(1) if (n := f"{stem}{i if i > 1 else ''}") not in taken)
        searches = self._searches | {
            replacing or name: self._new_search(name, seeds, self.settings)
        }
        self._searches = {search.name: search for search in searches.values()}
        return name

    def remove_event(self, name: str) -> None:
        self._searches.pop(name, None)

    def change_settings(self, **fields: Any) -> None:
        settings = dataclasses.replace(self.settings, **fields)
        self._searches = {n: self._new_search(n, own, settings) for n, own in self.seeds.items()}
        self.settings = settings

    def _new_search(self, name: str, seeds: Sequence[Template], settings: Settings) -> Search:
        options = {"types": self._types, "model": self.model, **dataclasses.asdict(settings)}
        return Search(self.knowledge, self.shelf, name, seeds, options)

    # Verdicts

    def judge(self, claim: Claim, accepted: bool | None) -> None:
        """Store a verdict in the graph, or with None take it back."""
        if (earlier := self._store(claim, accepted)) != accepted:
            self.history.append((claim, earlier))

    def undo(self) -> Claim:
        """Put the rule that was judged last back as it was, and return it."""
        if not self.history:
            raise InputError("There is no verdict to undo.")
        self._store(*self.history[-1])
        return self.history.pop()[0]

    def _store(self, claim: Claim, accepted: bool | None) -> bool | None:
        stored = {read_rule(v.premise, v.hypothesis): v.accepted for v in self.knowledge.verdicts()}
        earlier = stored.get(read_rule(*claim))
        if earlier != accepted:
            knowledge = self.knowledge
            {True: knowledge.accept, False: knowledge.reject, None: knowledge.undo}[accepted](
                *claim
            )
        self.reload()
        return earlier

    def reload(self) -> None:
        """Have each event expanded again when it is next looked at: the graph may have changed."""
        self._stale = set(self._searches)

    # Results

    def search(self, name: str) -> Search:
        search = self._searches[name]
        if name in self._stale:
            search.refresh()
            self._stale.discard(name)
        return search

    def read(self, seconds: float, first: str = "") -> bool:
        """Search for about this long, for the event named `first` if any. True if more is left."""
        deadline = time.monotonic() + seconds
        for name in sorted(self._searches, key=lambda name: name != first):
            if name in self._stale and name != first and time.monotonic() > deadline:
                return True
            search = self.search(name)
            while search.pending:
                search.step()
                if time.monotonic() > deadline:
                    return True
        return False

    def events(self) -> Iterator[Event]:
        """Finish the search, and give every event in the order of `kb extract`."""
        self.reload()
        self.read(float("inf"))
        tallies = [search.tally for search in self._searches.values()]
        placed = [(p, event) for tally in tallies for p in tally.places() for event in tally.at(p)]
        placed.sort(key=lambda pair: (pair[0], pair[1].trigger.start))
        return (event for _, event in placed)
