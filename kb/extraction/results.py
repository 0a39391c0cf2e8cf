"""Events as an extractor yields them."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from typing import Any

from kb.extraction.events import Event
from kb.views import notebook


class Events(Iterator[Event]):
    """A lazy iterator. A notebook shows its first events, and that uses none of them up."""

    def __init__(self, events: Generator[Event, None, None], roles: Sequence[str]) -> None:
        self._events, self._roles = events, roles
        self._ahead: deque[Event] = deque()

    def __next__(self) -> Event:
        return self._ahead.popleft() if self._ahead else next(self._events)

    def close(self) -> None:
        """Stop early, and end any workers."""
        self._ahead.clear()
        self._events.close()

    def to_pandas(self) -> Any:
        """Use up the events for a data frame, with the rows of `kb extract --format csv`."""
        return notebook.events_frame(list(self), self._roles)

    def _repr_html_(self) -> str:
        self._ahead.extend(islice(self._events, notebook.SHOWN + 1 - len(self._ahead)))
        return notebook.events_html(list(self._ahead), self._roles)
