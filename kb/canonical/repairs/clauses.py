"""Clauses whose subject or object the parser does not see as such."""

from kb import grammar
from kb.canonical.equals import is_excluded
from kb.canonical.graph import SentenceGraph
from kb.canonical.relatives import SUBJECTS
from kb.canonical.times import is_time
from kb.templates.tree import ADJECTIVE, NOUN, VERB

_RESULTATIVE = grammar.words("make keep leave find declare render hold set")


def prefer_the_subject_that_is_meant(graph: SentenceGraph) -> None:
    """Norvik, not Brask, bought it: the parser takes the nearer name for the subject."""
    for subject in graph.by_dep["nsubj"] + graph.by_dep["nsubjpass"] if graph.by_dep["neg"] else ():
        meant = graph.child(graph.heads[subject], ("npadvmod",))
        if meant is not None and meant < subject and is_excluded(graph, subject):
            if not is_time(graph, meant):
                graph.attach(meant, graph.deps[subject])
                graph.attach(subject, "appos", meant)


def read_cleft_as_relative_clause(graph: SentenceGraph) -> None:
    """It was Norvik that bought Telda: the clause is about Norvik."""
    for verb in list(graph.by_dep["ccomp"]):
        noun, subject = graph.child(graph.heads[verb], ("attr",)), graph.child(verb, ("nsubj",))
        if noun is not None and subject is not None and noun < subject < verb:
            if graph.tags[subject] in ("WDT", "WP"):
                graph.attach(verb, "relcl", noun)


def restore_displaced_subject(graph: SentenceGraph) -> None:
    """Also rescued was the cook; "The board," she said, "has agreed": both have a subject."""
    for verb in graph.by_dep["ROOT"]:
        if graph.pos[verb] != VERB or graph.child(verb, SUBJECTS) is not None:
            continue
        passive = graph.child(verb, ("auxpass",))
        if passive is not None and (noun := graph.child(verb, ("attr",))) is not None:
            graph.attach(noun, "nsubjpass")
        elif (aside := graph.child(verb, ("parataxis",))) is not None and aside < verb:
            noun = graph.child(aside, ("dep",))
            if noun is not None and noun < aside and graph.pos[noun] == NOUN:
                graph.attach(noun, "nsubj" if passive is None else "nsubjpass", verb)


def read_unlabelled_verbs_as_conjuncts(graph: SentenceGraph) -> None:
    """Burglars cut the power, forced a door and stole it: "forced" is in the list too."""
    for verb in graph.by_dep["dep"] + graph.by_dep["advcl"]:
        first = graph.heads[verb]
        alike = graph.pos[verb] == VERB and graph.tags[verb] == graph.tags[first] != "VBG"
        if alike and graph.lower(verb - 1) == "," and graph.child(verb, ("cc",)) is not None:
            if first < verb:
                graph.attach(verb, "conj")


def read_small_clause_as_object(graph: SentenceGraph) -> None:
    """It made forty editors redundant: the editors are the object of "made"."""
    for adjective in list(graph.by_dep["ccomp"]):
        verb, noun = graph.heads[adjective], graph.child(adjective, ("nsubj",))
        if graph.pos[adjective] == ADJECTIVE and graph.lemmas[verb] in _RESULTATIVE:
            if noun is not None and graph.child(verb, ("dobj",)) is None:
                graph.attach(noun, "dobj", verb)
                graph.attach(adjective, "oprd")
