"""Rule bases from files: one small reader a format, and the table that picks one.

A reader yields a `Rule` or a `Skip` for everything it meets. docs/rule-formats.md has the formats.
"""

from loaders.formats.reading import name_for, read_rules

__all__ = ["name_for", "read_rules"]
