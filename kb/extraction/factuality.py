"""Whether a sentence says that an event happened, and the words that say otherwise."""

from collections.abc import Iterator
from typing import NamedTuple

from kb.canonical import SentenceGraph, classes
from kb.canonical.relations import is_infinitive, preposition_of
from kb.canonical.times import takes_time
from kb.grammar import words
from kb.templates.tree import NOUN, OBJECT, SUBJECT, VERB

NEGATED, UNCERTAIN = "negated", "uncertain"

_NEGATIVE_WORDS = words("not n't never neither nor no none nobody nothing")
_MODALS = words("may might could would should must can will shall 'll 'd wo ca ought")
_CONDITIONS = words("if unless whether lest")
_HEDGES = words(
    "allegedly reportedly possibly probably perhaps maybe supposedly purportedly likely apparently "
    "potentially alleged proposed planned possible potential pending attempted suspected "
    "prospective expected rumored rumoured intended imminent future"
)
_NEGATING_MODIFIERS = words("failed aborted abandoned cancelled canceled foiled thwarted")
# "nearly died" did not die, but "nearly doubled" rose.
_SHORT_OF = words("almost nearly")
_SCALED = words("double triple treble quadruple halve")
# What these govern did not happen.
_NEGATING = words(
    "fail refuse deny decline neglect forget avoid prevent stop block bar terminate cancel abandon "
    "drop withdraw scrap call_off rule_out reject foil thwart unable refrain failure refusal escape"
)
# What these govern did happen, unless they are negated themselves.
_IMPLICATIVE = words(
    "manage begin start continue keep go_on proceed help succeed force cause finish happen able "
    "compel get use admit confess regret remember complete be turn_out end_up come go"
)
# What these govern may or may not happen.
_HEDGING = words(
    "accuse allege suspect believe think claim expect hope plan propose consider discuss seek "
    "threaten suggest fear predict want wish intend doubt speculate rumor rumour urge demand "
    "recommend ask call charge attempt approve agree negotiate talk interest assume possible "
    "likely allegation suspicion proposal intent intention agreement offer bid option chance risk "
    "threat"
)
_PROVING = words("show find know prove demonstrate observe")
_NEGATING_PREPOSITIONS = words("without instead_of")


class Cue(NamedTuple):
    kind: str
    first: int
    last: int


class Factuality(NamedTuple):
    negated: bool
    uncertain: bool
    cue: Cue | None


def factuality(graph: SentenceGraph, predicate: int) -> Factuality:
    """A negation outweighs the doubt inside it: a cancelled plan is negated, and not uncertain."""
    cues = list(dict.fromkeys(_cues(graph, predicate)))
    negations = [cue for cue in cues if cue.kind == NEGATED]
    doubts = [cue for cue in cues if cue.kind == UNCERTAIN]
    if len(negations) % 2:
        after = cues[cues.index(negations[-1]) :]
        return Factuality(True, any(cue.kind == UNCERTAIN for cue in after), negations[-1])
    doubts += negations[-1:]  # "did not deny buying" does not say that it bought.
    return Factuality(False, bool(doubts), doubts[0] if doubts else None)


def _cues(graph: SentenceGraph, token: int) -> Iterator[Cue]:
    """Cues from the predicate outwards, through every word whose complement it is."""
    for _ in graph.words:
        yield from _own_cues(graph, token)
        governor, cue = _governor(graph, token)
        if cue:
            yield cue
        if governor is None:
            return
        token = governor


def _own_cues(graph: SentenceGraph, token: int) -> Iterator[Cue]:
    children = list(graph.children[token])
    if graph.deps[token] == "conj" and graph.pos[token] == VERB:
        children = _inherited(graph, token) + children
    for child in children:
        word, dep = graph.lower(child), graph.deps[child]
        if word in _NEGATIVE_WORDS and dep in ("neg", "det", "advmod", "preconj"):
            if graph.lower(child + 1) not in ("only", "just", "merely") and not _late(graph, token):
                yield Cue(NEGATED, child, child)
        elif dep in ("amod", "advmod") and (
            word in _NEGATING_MODIFIERS or _falls_short(graph, child)
        ):
            yield Cue(NEGATED, child, child)
        elif (
            (dep in ("amod", "advmod") and word in _HEDGES)
            or (dep == "mark" and word in _CONDITIONS)
            or (
                dep == "aux"
                and word in _MODALS
                and graph.lower(child + 1) not in ("not", "n't", "never")
            )
        ):
            yield Cue(UNCERTAIN, child, child)
    if graph.pos[token] == VERB:
        written = [t for t in children if graph.deps[t] in ("nsubj", "nsubjpass", "dobj")]
        for noun in graph.arguments(token, SUBJECT) + graph.arguments(token, OBJECT) + written:
            negative = [
                t for t in (noun, *graph.children[noun]) if graph.lower(t) in _NEGATIVE_WORDS
            ]
            own = graph.heads[noun] == token or graph.deps[token] in ("acl", "amod")
            if negative and graph.deps[negative[0]] != "neg" and own:
                yield Cue(NEGATED, negative[0], negative[0])
    last = len(graph.words) - 1
    if graph.deps[token] == "ROOT" and "?" in graph.words[-2:]:
        yield Cue(UNCERTAIN, *[last if graph.words[last] == "?" else last - 1] * 2)


def _falls_short(graph: SentenceGraph, adverb: int) -> bool:
    verb = graph.heads[adverb]
    acts = graph.pos[verb] == VERB and graph.lemmas[verb] not in _SCALED
    return graph.lower(adverb) in _SHORT_OF and adverb < verb and acts


def _late(graph: SentenceGraph, verb: int) -> bool:
    """They were not freed until May: in the past tense, that says they were freed."""
    own = graph.children[verb]
    later = [t for t in own if t > verb]
    later += [t for each in later for t in graph.children[each] if graph.deps[t] == "mark"]
    past = any(graph.lower(token) in ("was", "were", "did") for token in own)
    return past and any(graph.lower(token) == "until" for token in later)


def _inherited(graph: SentenceGraph, verb: int) -> list[int]:
    """In "may buy or sell" and "did not buy or sell", the second verb has the first one's words."""
    if graph.child(verb, ("nsubj", "nsubjpass", "aux", "auxpass")) is not None:
        return []
    first = graph.heads[verb]
    contrast = any(graph.lower(token) == "but" for token in graph.children[first])
    shared = ("aux", "mark") if contrast or graph.tags[verb] == "VBD" else ("aux", "mark", "neg")
    return [token for token in graph.children[first] if graph.deps[token] in shared]


def _is_established(graph: SentenceGraph, governor: int) -> bool:
    """It was shown to work, she was the first woman to win, it took years to build."""
    lemma = graph.lemmas[governor]
    if lemma == "take":
        return takes_time(graph, governor)
    ranked = any(graph.lower(t) in ("first", "last") for t in (governor, *graph.children[governor]))
    return (lemma in _PROVING and governor in graph.passive) or (ranked and lemma not in _HEDGING)


def _governor(graph: SentenceGraph, token: int) -> tuple[int | None, Cue | None]:
    """The word on which this one's truth depends, if any, and the cue that it is."""
    dep, head = graph.deps[token], graph.heads[token]
    if dep == "conj" and graph.tags[token] in ("VB", "VBG", "NN", "NNS"):
        bare = graph.child(token, ("nsubj", "nsubjpass")) is None
        return _governor(graph, head) if bare else (None, None)
    infinitive = is_infinitive(graph, token)
    end = head
    if dep in ("pcomp", "pobj"):
        word, governor = preposition_of(graph, head)
        if word in _NEGATING_PREPOSITIONS:
            return None, Cue(NEGATED, head, head)
        head = governor
        if word not in ("of", "to", "from", "with", "for", "on", "about", "in", "into"):
            return None, None
    elif infinitive:
        marker = next(child for child in graph.children[token] if graph.tags[child] == "TO")
        if dep == "ROOT" or (graph.child(token, ("nsubj",)) is not None and dep != "ccomp"):
            return None, Cue(UNCERTAIN, marker, marker)
        end = marker if marker == head + 1 else head
    elif dep == "attr":
        return head, None
    elif dep not in ("xcomp", "ccomp", "acomp", "dobj", "nsubjpass") and not (
        dep == "acl" and graph.child(token, ("mark",)) is not None
    ):
        return None, None
    end = end if end in (head, head + 1) else head
    lemma = graph.lemmas[head]
    is_object = dep in ("dobj", "nsubjpass")
    if is_object and graph.pos[token] != NOUN:
        return None, None
    if lemma in _NEGATING and (graph.pos[token] == VERB or is_object):
        return head, Cue(NEGATED, head, end)
    if lemma in _IMPLICATIVE and (dep not in ("pobj", "pcomp", "advcl") or lemma == "go_on"):
        return head, None
    if infinitive and _is_established(graph, head):
        return head, None
    if lemma in _HEDGING or infinitive:
        return (None if dep == "advcl" else head), Cue(UNCERTAIN, head, end)
    if is_object and lemma in classes.LIGHT_VERBS | classes.HOLDING_VERBS:
        return head, None
    if dep == "ccomp" and (denial := graph.child(head, ("neg",))) is not None:
        return None, Cue(UNCERTAIN, min(denial, head), max(denial, head))
    return None, None
