"""The template language: plain words with variables, and one canonical key for each meaning."""

from kb.templates.seeds import Seeds, SeedSource, read_seeds
from kb.templates.template import Template, other_readings, read_rule, read_template

__all__ = [
    "SeedSource",
    "Seeds",
    "Template",
    "other_readings",
    "read_rule",
    "read_seeds",
    "read_template",
]
