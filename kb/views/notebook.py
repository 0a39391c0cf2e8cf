"""Results in a notebook: as HTML that styles only itself, and as pandas data frames."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from kb.errors import SetupError
from kb.templates import read_template
from kb.views.rows import Row

if TYPE_CHECKING:
    from kb.expansion import Expansion
    from kb.extraction import Event

SHOWN = 25


def events_html(events: Sequence["Event"], roles: Sequence[str]) -> str:
    """The first events, highlighted by role."""
    from kb.views.markup import parts

    return str(parts().notebook_events(events[:SHOWN], roles, len(events) > SHOWN))


def expansion_html(rows: Sequence["Expansion"]) -> str:
    """The first rows and their graph."""
    from kb.views.markup import parts
    from kb.views.tally import Tally

    seed = min(rows, key=lambda row: (row.depth, -len(row.roles)))
    tally = Tally([read_template(seed.template)])
    tally.set_rules([rows])
    return str(parts().notebook_expansion(tally, SHOWN))


def data_frame(rows: Iterable[Row], columns: Sequence[str] | None = None) -> Any:
    try:
        import pandas
    except ImportError:
        raise SetupError("A data frame needs pandas: pip install pandas") from None
    return pandas.DataFrame(list(rows), columns=columns)


def events_frame(events: Sequence["Event"], roles: Sequence[str]) -> Any:
    """The rows and columns of `kb extract --format csv`."""
    from kb.views.events import EventTable

    table = EventTable.of(roles, list({name: None for event in events for name in event.fields}))
    return data_frame(table.rows(events), table.columns)
