"""A knowledge base of entailment rules, and extraction through them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kb.errors import KbError as KbError
    from kb.evaluation.events import LabelledEvents as LabelledEvents
    from kb.evaluation.events import evaluate_events as evaluate_events
    from kb.evaluation.rules import evaluate_rules as evaluate_rules
    from kb.extraction import Event as Event
    from kb.extraction import Extractor as Extractor
    from kb.knowledge import KnowledgeBase as KnowledgeBase
    from kb.knowledge import connect as connect
    from kb.rulebase import Rule as Rule
    from kb.rulebase import RuleBase as RuleBase
    from kb.settings import Settings as Settings
    from kb.templates import Template as Template
    from kb.templates import read_seeds as read_seeds
    from kb.templates import read_template as read_template
    from kb.text.parsing import parse as parse
    from kb.text.reading import Reading as Reading

# Each name is imported on first use, so that a command pays only for what it needs.
_MODULES = {
    "Event": "extraction",
    "Extractor": "extraction",
    "KbError": "errors",
    "KnowledgeBase": "knowledge",
    "LabelledEvents": "evaluation.events",
    "Reading": "text.reading",
    "Rule": "rulebase",
    "RuleBase": "rulebase",
    "Settings": "settings",
    "Template": "templates",
    "connect": "knowledge",
    "evaluate_events": "evaluation.events",
    "evaluate_rules": "evaluation.rules",
    "parse": "text.parsing",
    "read_seeds": "templates",
    "read_template": "templates",
}
__all__ = list(_MODULES)


def __dir__() -> list[str]:
    return list({*globals(), *__all__})


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'kb' has no attribute {name!r}")
    return getattr(import_module(f"kb.{_MODULES[name]}"), name)
