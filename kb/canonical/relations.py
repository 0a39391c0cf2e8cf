"""The canonical relations that single arcs of the parse give, with passives made active."""

from kb import grammar
from kb.canonical.graph import SentenceGraph
from kb.canonical.times import is_time
from kb.templates import tree
from kb.templates.tree import ADJECTIVE, VERB

_RELATIONS = {
    "nsubj": tree.SUBJECT,
    "nsubjpass": tree.OBJECT,
    "dobj": tree.OBJECT,
    "attr": tree.OBJECT,
    "acomp": tree.COMPLEMENT,
    "poss": tree.POSSESSOR,
    "compound": tree.MODIFIER,
    "nmod": tree.MODIFIER,
    "amod": tree.MODIFIER,
    "advmod": tree.MANNER,
}
_STRANDED_IN_PASSIVES = grammar.words("about against at for in into of on to upon with")


def add_direct_relations(graph: SentenceGraph) -> None:
    heads, by_dep = graph.heads, graph.by_dep
    graph.passive.update(heads[token] for token in by_dep["nsubjpass"] + by_dep["auxpass"])
    with_agent = (heads[token] for token in by_dep["agent"])
    graph.passive.update(verb for verb in with_agent if _is_bare_participle(graph, verb))
    for dep, relation in _RELATIONS.items():
        for token in by_dep[dep]:
            if heads[token] != token:
                graph.edges.setdefault(heads[token], []).append((relation, token))
    for token in by_dep["pobj"] + by_dep["pcomp"]:
        _add_preposition(graph, token)
    for token in by_dep["npadvmod"]:
        if is_time(graph, token):
            graph.link(heads[token], tree.TIME, token)
    for token in by_dep["oprd"]:
        graph.link(heads[token], tree.COMPLEMENT if graph.pos[token] == ADJECTIVE else "as", token)
    for token in by_dep["dative"]:
        if graph.tags[token] not in ("IN", "TO"):
            graph.link(heads[token], "to", token)
    for token in by_dep["xcomp"] + by_dep["acl"] + by_dep["advcl"] + by_dep["relcl"]:
        if graph.pos[token] == VERB and (
            graph.deps[token] == "xcomp" or is_infinitive(graph, token)
        ):
            graph.link(heads[token], "to", token)
    for verb in graph.passive:
        _move_recipient(graph, verb)
        _move_to_stranded_preposition(graph, verb)


def _is_bare_participle(graph: SentenceGraph, verb: int) -> bool:
    return graph.tags[verb] == "VBN" and graph.child(verb, ("nsubj", "aux", "dobj")) is None


def is_infinitive(graph: SentenceGraph, verb: int) -> bool:
    return any(graph.tags[token] == "TO" for token in graph.children[verb])


def preposition_of(graph: SentenceGraph, preposition: int) -> tuple[str, int]:
    """A preposition's word, which may be two, and the token that it hangs on."""
    word = graph.lower(preposition)
    while graph.deps[preposition] == "conj":
        preposition = graph.heads[preposition]
    head = graph.heads[preposition]
    if graph.lower(preposition - 1) == "such":
        return "such_as", head
    if head == preposition - 1 and f"{graph.lower(head)}_{word}" in grammar.PREPOSITIONS:
        return f"{graph.lower(head)}_{word}", graph.heads[head]
    if (joined := f"{word}_{graph.lower(preposition + 1)}") in grammar.PREPOSITIONS:
        return joined, head
    return word, head


def _add_preposition(graph: SentenceGraph, token: int) -> None:
    preposition = graph.heads[token]
    word, head = preposition_of(graph, preposition)
    if word not in grammar.PREPOSITIONS or not graph.pos[token]:
        return
    if graph.deps[token] == "pcomp" and graph.pos[token] != VERB:
        return
    if word == "by" and graph.deps[token] == "pobj" and not is_time(graph, token):
        if graph.deps[preposition] == "agent" or (head in graph.passive and head < token):
            graph.link(head, tree.SUBJECT, token)
            return
    graph.link(head, word, token)
    if word in grammar.TIME_PREPOSITIONS and graph.pos[token] != VERB and is_time(graph, token):
        graph.link(head, tree.TIME, token)


def _move_recipient(graph: SentenceGraph, verb: int) -> None:
    """Ada was given money: money was given to Ada."""
    subject = graph.child(verb, ("nsubjpass",))
    if subject is not None and graph.child(verb, ("dobj",)) is not None:
        if graph.lemmas[verb] in grammar.DATIVE_VERBS:
            graph.edges[verb].remove((tree.OBJECT, subject))
            graph.link(verb, "to", subject)


def stranded_preposition(graph: SentenceGraph, verb: int) -> int | None:
    """A preposition whose noun stands elsewhere: "the firm that it invested in"."""
    bare = (t for t in graph.children[verb] if graph.deps[t] == "prep" and not graph.children[t])
    return next((t for t in bare if t > verb and graph.lower(t) in grammar.PREPOSITIONS), None)


def _move_to_stranded_preposition(graph: SentenceGraph, verb: int) -> None:
    """The convoy was fired upon: someone fired upon the convoy."""
    subject = graph.child(verb, ("nsubjpass",))
    if subject is not None and stranded_preposition(graph, verb) == verb + 1:
        if (
            graph.lower(verb + 1) in _STRANDED_IN_PASSIVES
            and (tree.OBJECT, subject) in graph.edges[verb]
        ):
            graph.edges[verb].remove((tree.OBJECT, subject))
            graph.link(verb, graph.lower(verb + 1), subject)
