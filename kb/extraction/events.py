"""What extraction returns. Offsets count characters of the document's text, end exclusive."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Trigger:
    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Argument:
    role: str
    text: str
    start: int
    end: int
    head: int
    """Where the head word starts."""
    confidence: float
    chain: tuple[str, ...]
    """Template keys, from the one that matched to the seed or its projection."""
    resolved: str | None = None
    """The antecedent, when the argument is a pronoun or "the company" and it is clear."""
    borrowed: bool = False
    """No template gave it: it stands near the event, whose best chain it has."""

    def to_dict(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self.__slots__} | {"chain": [*self.chain]}
        return {
            name: value
            for name, value in values.items()
            if value is not None and value is not False
        }


@dataclass(frozen=True, slots=True)
class Event:
    doc: str
    event: str
    sentence: str
    trigger: Trigger
    confidence: float
    negated: bool
    uncertain: bool
    cue: str | None
    arguments: tuple[Argument, ...]
    sentence_start: int = 0
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The document's fields that were asked to be kept."""

    def to_dict(self) -> dict[str, Any]:
        """The event as `kb extract --format jsonl` prints it."""
        own = {
            "doc": self.doc,
            "event": self.event,
            "sentence": self.sentence,
            "trigger": asdict(self.trigger),
            "confidence": self.confidence,
            "negated": self.negated,
            "uncertain": self.uncertain,
            "cue": self.cue,
            "arguments": [argument.to_dict() for argument in self.arguments],
        }
        return own | {free_name(name, own): value for name, value in self.fields.items()}

    def _repr_html_(self) -> str:
        from kb.views.notebook import events_html

        return events_html([self], list({argument.role: None for argument in self.arguments}))


def free_name(name: str, taken: Mapping[str, Any]) -> str:
    """A user's name for a role or field, with an underscore if the output already uses it."""
    return free_name(f"{name}_", taken) if name in taken else name
