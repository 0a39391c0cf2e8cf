"""What a pronoun or "the company" stands for, when that is clear."""

from collections.abc import Callable, Iterator

from kb import lexicon
from kb.canonical import SentenceGraph, classes
from kb.canonical.relatives import surface_subjects
from kb.extraction.phrases import last_conjunct
from kb.grammar import words
from kb.templates.tree import NOUN, VERB

Mention = tuple[SentenceGraph, int]
Earlier = Callable[[SentenceGraph], SentenceGraph | None]

_THING, _PERSON, _MANY = (
    words("it its itself"),
    words("he him his she her"),
    words("they them their"),
)
_PRONOUNS = _THING | _PERSON | _MANY
_DESCRIPTIONS = words("company firm group bank corporation")
_TITLES = words("mr mr. mrs mrs. ms ms. dr dr.")
_SENTENCES_BACK = 3


def antecedent(graph: SentenceGraph, token: int, earlier: Earlier) -> Mention | None:
    """Acme said it bought Telda. The company paid cash: "it" and "The company" are Acme.

    Only subjects are candidates: first those of the clauses around the word, then, for a word that
    is a subject itself, those of earlier sentences. The first that does not agree ends the search.
    """
    word = graph.lower(token)
    described = _is_description(graph, token)
    if word not in _PRONOUNS and not described:
        return None
    if described and graph.deps[token] in ("dobj", "pobj") and _is_target(graph, token):
        return _company_before(graph, token)
    description = None
    for other, candidate in _subjects(graph, token, earlier):
        if described and other is graph and candidate > token:
            continue  # "The company grew, Darrow said" is not about Darrow.
        if other.lower(candidate) in _PRONOUNS or _is_description(other, candidate):
            if _agrees(word, other, candidate):
                if other is graph and not described and _is_description(other, candidate):
                    description = description or (other, candidate)
                continue
            break
        candidate = (
            other.aliases.get(candidate, candidate) if not other.is_name(candidate) else candidate
        )
        if _agrees(word, other, candidate) and (other.is_name(candidate) or not described):
            return other, candidate
        if not described or other.is_name(candidate):
            break
    return description


def _is_target(graph: SentenceGraph, token: int) -> bool:
    """Whether the speaker acts on it: in "Acme said it may buy the company" that is not Acme."""
    for verb in graph.ancestors(token):
        if graph.pos[verb] == VERB:
            return any(graph.lower(each) in _THING for each in surface_subjects(graph, verb))
    return False


def _company_before(graph: SentenceGraph, token: int) -> Mention | None:
    """The one other company that the sentence has named."""
    named = [
        each
        for each in graph.by_dep["dobj"] + graph.by_dep["pobj"]
        if each < token and graph.lower(each) in classes.COMPANY_ENDINGS
    ]
    return (graph, named[0]) if len(named) == 1 else None


def _is_description(graph: SentenceGraph, token: int) -> bool:
    bare = graph.lower(token - 1) == "the" and token not in graph.aliases
    return bare and graph.lower(token) in _DESCRIPTIONS and graph.child(token, ("prep",)) is None


def _subjects(graph: SentenceGraph, token: int, earlier: Earlier) -> Iterator[Mention]:
    is_object = graph.deps[token] in ("dobj", "pobj") and graph.lower(token) != "itself"
    seen = {token}
    for depth, head in enumerate(graph.ancestors(token)):
        for subject in surface_subjects(graph, head)[:1] if graph.pos[head] != NOUN else ():
            if is_object and depth <= 1:
                seen.add(subject)  # "Acme bought it" is not about Acme twice.
            if subject not in seen and (subject < token or graph.deps[head] == "ROOT"):
                seen.add(subject)
                yield graph, subject
    if graph.deps[token] not in ("nsubj", "nsubjpass", "poss"):
        return
    previous: SentenceGraph | None = graph
    for _ in range(_SENTENCES_BACK):
        if previous is None or (previous := earlier(previous)) is None:
            return
        subjects = [s for root in previous.by_dep["ROOT"] for s in surface_subjects(previous, root)]
        if not subjects:
            return
        yield previous, subjects[0]


def _agrees(word: str, graph: SentenceGraph, candidate: int) -> bool:
    other, lemma = graph.lower(candidate), graph.lemmas[candidate]
    group = next((each for each in (_PERSON, _MANY) if word in each), _THING)
    if other in _PRONOUNS:
        return other in group
    if graph.tags[candidate].startswith(("PRP", "DT", "W")):
        return False
    conjoined = last_conjunct(graph, candidate) != candidate
    if group is _MANY:
        return graph.tags[candidate] == "NNS" or conjoined
    if conjoined or graph.tags[candidate] == "NNS":
        return False
    is_org = lemma in lexicon.noun_class("org") or _is_description(graph, candidate)
    if graph.is_name(candidate):
        titles = [graph.lemmas[each] for each in graph.children[candidate] if each < candidate]
        titled = bool(titles) and titles[0] in _TITLES | words("president spokesman chairman")
        return not is_org if group is _PERSON else not titled
    is_person = lemma in lexicon.noun_class("person") and not is_org
    return is_person if group is _PERSON else is_org
