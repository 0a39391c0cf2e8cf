"""The HTML that the workbench, the reports and notebooks share. Every value in it is escaped."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from kb.templates.template import KEY_VARIABLES
from kb.views.graph import lay_out
from kb.views.safety import printable
from kb.views.tally import Line

if TYPE_CHECKING:
    from kb.extraction import Event
    from kb.lookup import Filler

StoredFillers = Mapping[str, Sequence["Filler"]]

_HUES = 8
_VARIABLE = re.compile(r"(\{[^{}]*\}|\b[A-Z]\b)")


class Piece(NamedTuple):
    """A stretch of text. `kind` is "trigger", "role", "borrowed" or nothing; `last` ends a span."""

    text: str
    kind: str = ""
    role: str = ""
    last: bool = False


def sentence_pieces(event: "Event", context: int | None = None) -> list[Piece]:
    """The sentence, cut at its trigger and arguments; of two that overlap, the shorter shows.

    With `context`, only that many characters are kept before the first of them.
    """
    origin = event.sentence_start
    spans = [(event.trigger.start, event.trigger.end, "trigger", "")]
    for each in event.arguments:
        spans.append((each.start, each.end, "borrowed" if each.borrowed else "role", each.role))
    spans.sort(key=lambda span: span[1] - span[0])
    cuts = {origin, origin + len(event.sentence), *(edge for span in spans for edge in span[:2])}
    pieces = []
    for start, end in pairwise(sorted(cuts)):
        around = (span for span in spans if span[0] <= start and end <= span[1])
        _, stop, kind, role = next(around, (start, end, "", ""))
        pieces.append(Piece(event.sentence[start - origin : end - origin], kind, role, end == stop))
    if context and not pieces[0].kind and len(pieces[0].text) > context:
        pieces[0] = Piece("… " + pieces[0].text[-context:].partition(" ")[2])
    return pieces


def template_pieces(text: str) -> list[Piece]:
    """A template's text, cut at its variables."""
    return [
        Piece(part, "role", part.strip("{}").partition(":")[0]) if place % 2 else Piece(part)
        for place, part in enumerate(_VARIABLE.split(text))
    ]


def hue(role: str, roles: Sequence[str]) -> str:
    """The style sheet's class for a role's colour."""
    return f"hue{roles.index(role) % _HUES if role in roles else 0}"


def stored_fillers(line: Line, stored: StoredFillers) -> dict[str, list[str]]:
    """For each role, the fillers that the rule bases saw in a template."""
    fillers = stored.get(line.chain[0], ())
    return {
        role: list(dict.fromkeys(each.argument for each in fillers if each.variable == letter))
        for letter, role in zip(KEY_VARIABLES, line.roles, strict=False)
    }


def first(items: Iterable[Any], count: int | None) -> list[Any]:
    return list(islice(items, count))


def style_sheet() -> str:
    return (files("kb.views") / "static" / "views.css").read_text("utf-8")


@functools.cache
def pages() -> Environment:
    environment = Environment(
        loader=PackageLoader("kb.views", "pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    shared = (sentence_pieces, template_pieces, hue, stored_fillers, first, lay_out, style_sheet)
    environment.globals |= {function.__name__: function for function in shared}
    environment.filters["count"] = lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}"
    return environment


def parts() -> Any:
    """The macros of parts.html, as functions that return HTML."""
    return pages().get_template("parts.html").module
