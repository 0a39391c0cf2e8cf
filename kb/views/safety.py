"""Users' text stays text in a terminal and in a spreadsheet."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@]")


def printable(text: str) -> str:
    """Replace the characters that would steer a terminal. Tabs and line feeds stay."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def spreadsheet_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) else text
