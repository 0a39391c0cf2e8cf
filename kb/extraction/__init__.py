"""Finding a seed's arguments in text, through the templates that entail it."""

from kb.extraction.building import build_extractor
from kb.extraction.events import Argument, Event, Trigger
from kb.extraction.extractor import Extractor

__all__ = ["Argument", "Event", "Extractor", "Trigger", "build_extractor"]
