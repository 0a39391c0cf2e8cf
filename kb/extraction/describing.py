"""An event in the document's own words and offsets."""

from kb.canonical import SentenceGraph, canonical_graph
from kb.extraction.antecedents import antecedent
from kb.extraction.events import Argument, Event, Trigger
from kb.extraction.factuality import factuality
from kb.extraction.patterns import Match
from kb.extraction.phrases import last_conjunct, phrase
from kb.text.parsed import ParsedDocument

_DIGITS = 6


def describe(document: ParsedDocument, graph: SentenceGraph, matches: list[Match]) -> Event:
    best = matches[0]
    predicate = best.constants[0]
    starts, ends = graph.sentence.starts, graph.sentence.ends
    negated, uncertain, cue = factuality(graph, predicate)
    fillers = {match.filler for match in matches}
    if _is_title(graph, predicate, fillers):
        fillers.add(predicate)
    arguments = (_argument(document, graph, match, fillers - {match.filler}) for match in matches)
    return Event(
        doc=document.id,
        event=best.role.event,
        sentence=document.text[starts[0] : ends[-1]],
        trigger=Trigger(
            _text(document, graph, predicate, predicate), starts[predicate], ends[predicate]
        ),
        confidence=round(best.confidence, _DIGITS),
        negated=negated,
        uncertain=uncertain,
        cue=_text(document, graph, cue.first, cue.last) if cue else None,
        arguments=tuple(sorted(arguments, key=lambda argument: argument.head)),
        sentence_start=starts[0],
        fields=document.fields,
    )


def _is_title(graph: SentenceGraph, predicate: int, fillers: set[int]) -> bool:
    """In "Telda founder Ada Reskov" the filler is her name alone."""
    name = graph.heads[predicate]
    return graph.deps[predicate] in ("compound", "nmod") and name in fillers and graph.is_name(name)


def _text(document: ParsedDocument, graph: SentenceGraph, first: int, last: int) -> str:
    return document.text[graph.sentence.starts[first] : graph.sentence.ends[last]]


def _argument(
    document: ParsedDocument, graph: SentenceGraph, match: Match, others: set[int]
) -> Argument:
    first, last = phrase(graph, match.filler, others)
    resolved = None
    if mention := resolve(document, graph, match.filler):
        other, noun = mention
        end = phrase(other, last_conjunct(other, noun))[1]
        resolved = _text(document, other, phrase(other, noun)[0], end)
    return Argument(
        role=match.role.name,
        text=_text(document, graph, first, last),
        start=graph.sentence.starts[first],
        end=graph.sentence.ends[last],
        head=graph.sentence.starts[match.filler],
        confidence=round(match.confidence, _DIGITS),
        chain=match.chain,
        resolved=resolved,
        borrowed=match.borrowed,
    )


def resolve(
    document: ParsedDocument, graph: SentenceGraph, token: int
) -> tuple[SentenceGraph, int] | None:
    def earlier(later: SentenceGraph) -> SentenceGraph | None:
        sentence = document.before(later.sentence)
        return canonical_graph(sentence) if sentence else None

    return antecedent(graph, token, earlier)
