"""One event's search of the documents: done a little at a time, and patched after a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

from kb.expansion import Expansion
from kb.extraction import Event, Extractor
from kb.knowledge import KnowledgeBase
from kb.lookup import Filler
from kb.settings import Settings
from kb.templates import Template, read_template
from kb.verdicts import Verdict
from kb.views.tally import Line, Tally
from kb.workbench.shelf import Shelf

_SENTENCES_A_STEP = 120
_NEIGHBOURS = 30


class Search:
    """Once nothing is `pending`, the tally holds what `kb extract` finds with these options."""

    def __init__(
        self,
        knowledge: KnowledgeBase,
        shelf: Shelf,
        name: str,
        seeds: Sequence[Template],
        options: dict[str, Any],
    ) -> None:
        self.name, self.seeds = name, seeds
        self._knowledge, self._shelf, self._options = knowledge, shelf, options
        self.tally = Tally(seeds)
        self._fillers: dict[str, list[Filler]] = {}
        self._expand()
        self._candidates = shelf.search(self._extractor.wanted)
        self._queue = _spread(self._candidates)
        self.hint = self._hint()

    @property
    def pending(self) -> int:
        """How many sentences are still to be read."""
        return len(self._queue)

    @property
    def progress(self) -> float:
        return max(0.0, 1 - self.pending / max(len(self._candidates), 1))

    def step(self) -> None:
        """Read the next few sentences."""
        numbers = np.sort(self._queue[:_SENTENCES_A_STEP])
        documents = list(self._shelf.documents(numbers))
        # Ids may repeat, so each document goes by its place here, and gets its id back afterwards.
        renamed = [replace(document, id=str(place)) for place, document in enumerate(documents)]
        found: dict[tuple[str, int], list[Event]] = defaultdict(list)
        for event in self._extractor.events(renamed):
            own = replace(event, doc=documents[int(event.doc)].id)
            found[event.doc, event.sentence_start].append(own)
        keys = [(each.id, sentence.starts[0]) for each in renamed for sentence in each.sentences]
        for number, key in zip(numbers.tolist(), keys, strict=True):
            self.tally.put(number, found.get(key, ()))
        self._queue = self._queue[_SENTENCES_A_STEP:]

    def take_documents(self, first: int) -> None:
        """Also search the sentences from this number on, which are new on the shelf."""
        self._candidates = self._shelf.search(self._extractor.wanted)
        self._queue = np.concatenate([self._candidates[self._candidates >= first], self._queue])

    def refresh(self) -> None:
        """Expand again, and queue only the sentences whose events the change can touch.

        A lost rule's events go at once. Its sentences are read first, as other rules may match.
        """
        rows, rejected = self._extractor.expansions[self.name], self._rejected
        self._expand()
        new_rows = self._extractor.expansions[self.name]
        gained = self._reach(_without(new_rows, rows), rejected - self._rejected)
        lost = self._reach(_without(rows, new_rows), self._rejected - rejected)
        # Losing a rule gives no event to a sentence that had none.
        doubtful = np.intersect1d(lost, _array(self.tally.places()), assume_unique=True)
        withdrawn = _array(sorted(self.tally.withdrawn()))
        for place in withdrawn.tolist():
            self.tally.put(place, ())

        self._candidates = self._shelf.search(self._extractor.wanted)
        rest = np.concatenate([_spread(gained), self._queue])
        queue = np.concatenate([withdrawn, doubtful, rest[np.isin(rest, self._candidates)]])
        self._queue = queue[np.sort(np.unique(queue, return_index=True)[1])]

    def stored_fillers(self, lines: Iterable[Line]) -> dict[str, list[Filler]]:
        """The graph's fillers for these templates at least."""
        if missing := {line.chain[0] for line in lines} - self._fillers.keys():
            self._fillers |= self._knowledge.fillers(missing, self._extractor.settings.base)
        return self._fillers

    def _expand(self) -> None:
        self._extractor = self._knowledge.extractor({self.name: self.seeds}, **self._options)
        verdicts = self._knowledge.verdicts()
        self._rejected = {verdict for verdict in verdicts if not verdict.accepted}
        self.tally.set_rules(self._extractor.expansions[self.name], verdicts)

    def _reach(self, rows: list[list[Expansion]], rejected: Iterable[Verdict]) -> np.ndarray:
        """The sentences that these rows could match, and those that a rejection can bear on.

        Apart from its row, a rejection bars an event noun, and borrowing for its predicate.
        """
        untyped = tuple(seed.renamed(seed.variables) for seed in self.seeds)
        settings = Settings(plain=self._extractor.settings.plain)
        wanted = Extractor({self.name: untyped}, {self.name: rows}, settings).wanted
        heads = (read_template(each.premise).predicate.partition("_")[0] for each in rejected)
        return self._shelf.search([*wanted, *({head} for head in heads)])

    def _hint(self) -> str:
        expansions = zip(self.seeds, self._extractor.expansions[self.name], strict=True)
        bare = [seed for seed, rows in expansions if not any(row.depth for row in rows)]
        return self._knowledge.why_no_rules(bare[0]) if bare and self._options["depth"] else ""


def _without(
    these: Sequence[Iterable[Expansion]], those: Sequence[Iterable[Expansion]]
) -> list[list[Expansion]]:
    return [list(set(own) - set(other)) for own, other in zip(these, those, strict=True)]


def _array(numbers: Iterable[int]) -> np.ndarray:
    return np.fromiter(numbers, np.int64)


def _spread(numbers: np.ndarray) -> np.ndarray:
    """Short runs from all over the corpus first, so that early counts rank the rules fairly."""
    runs = np.arange(len(numbers)) // _NEIGHBOURS
    stride = isqrt(len(numbers) // _NEIGHBOURS) or 1
    return numbers[np.argsort(runs % stride, kind="stable")]
