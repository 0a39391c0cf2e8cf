"""`kb_extractor`, a component for spaCy pipelines. spaCy finds it by its entry point.

Every pipeline that is loaded imports this module, so the rest of kb is imported only on use.
"""

import pickle
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc

from kb.errors import SetupError
from kb.settings import Settings

if TYPE_CHECKING:
    from kb.extraction import Event, Extractor

FACTORY = "kb_extractor"
_FILE = "extractor.pickle"


@Language.factory(
    FACTORY,
    default_config={"db": None, "types": {}, "complete": False, "spans_key": "sc"}
    | asdict(Settings())
    | {"base": []},
    requires=["token.dep", "token.tag"],
    assigns=["doc._.events", "doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    seeds: str | list[str] | dict[str, Any],
    db: str | None,
    types: dict[str, Any],
    complete: bool,
    spans_key: str,
    base: str | list[str],
    depth: int,
    top: int,
    min_confidence: float,
    plain: bool,
) -> "EventExtractor":
    settings = {"base": base, "depth": depth, "top": top, "min_confidence": min_confidence}
    options = {"types": types, "complete": complete, "plain": plain, **settings}
    component = EventExtractor(name, spans_key, partial(_build, nlp, db, seeds, options))
    # A saved pipeline's meta names the component, whose rules then come from its own folder.
    added = nlp.meta.setdefault(FACTORY, [])
    if name not in added:
        component.extractor  # noqa: B018 (a wrong seed or database is reported by add_pipe)
        added.append(name)
    return component


def _build(nlp: Language, db: str | None, seeds: Any, options: dict[str, Any]) -> "Extractor":
    from spacy.pipeline import DependencyParser

    from kb.knowledge import connect
    from kb.text.model import check_labels

    for name, pipe in nlp.pipeline:
        if isinstance(pipe, DependencyParser):
            check_labels(pipe.labels, f'The pipeline\'s "{name}"')
    finders = [name for name in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(name).assigns]
    labels = [label for name in finders for label in nlp.pipe_labels.get(name, ())]
    with connect(db) as knowledge:
        return knowledge.extractor(seeds, labels=labels, **options)


class EventExtractor:
    """Sets `doc._.events`, and adds triggers and arguments to `doc.spans[spans_key]`."""

    def __init__(self, name: str, spans_key: str, source: "Extractor | Callable[[], Extractor]"):
        self.name, self.spans_key, self._source = name, spans_key, source

    @property
    def extractor(self) -> "Extractor":
        if callable(self._source):
            self._source = self._source()
        return self._source

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) and not doc.has_annotation("DEP"):
            raise SetupError(
                f'"{self.name}" needs a dependency parse, and the Doc has none. '
                "Add it after the parser of an English pipeline, such as en_core_web_sm."
            )
        events = list(self.extractor.extract(doc)) if len(doc) else []
        # Plain values, because a Doc crosses processes and goes into a DocBin as msgpack.
        doc.user_data.setdefault(FACTORY, {})[self.name] = [*map(asdict, events)]
        places = [(event.trigger.start, event.trigger.end, event.event) for event in events]
        places += [(each.start, each.end, each.role) for e in events for each in e.arguments]
        spans = [doc.char_span(*place, alignment_mode="expand") for place in places]
        distinct = {
            (span.start, span.end, span.label_): span
            for span in (*doc.spans.get(self.spans_key, ()), *spans)
            if span
        }
        doc.spans[self.spans_key] = [distinct[key] for key in sorted(distinct)]
        return doc

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return EventExtractor, (self.name, self.spans_key, self.extractor)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return _stamp() + pickle.dumps(self.extractor)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if not data.startswith(stamp := _stamp()):
            raise SetupError(
                f'"{self.name}" was saved by another release of entailment-kb. Load the pipeline '
                f'with exclude=["{self.name}"], add the component again, and save it.'
            )
        self._source = pickle.loads(data.removeprefix(stamp))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, _FILE).read_bytes())


def _stamp() -> bytes:
    return f"entailment-kb {version('entailment-kb')}\n".encode()


def _events(doc: Doc) -> list["Event"]:
    from kb.extraction import Argument, Event, Trigger

    def restore(values: dict[str, Any]) -> Event:
        own = (Argument(**each | {"chain": tuple(each["chain"])}) for each in values["arguments"])
        return replace(Event(**values), trigger=Trigger(**values["trigger"]), arguments=tuple(own))

    return [restore(each) for found in doc.user_data.get(FACTORY, {}).values() for each in found]


# Another library's extension of this name is left alone.
if not Doc.has_extension("events"):
    Doc.set_extension("events", getter=_events)
