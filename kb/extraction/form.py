"""Evidence from the form of a match: its rule, and how its words are attached."""

import math
from functools import lru_cache

from kb import lexicon
from kb.canonical import SentenceGraph
from kb.canonical.times import is_time
from kb.extraction.patterns import Match
from kb.extraction.preferences import NAME, kind_of
from kb.extraction.weights import Evidence
from kb.templates import read_template
from kb.templates.tree import NOUN, OBJECT, VERB

MODIFIERS = ("compound", "amod", "nmod")


def form_evidence(
    graph: SentenceGraph, match: Match, used: set[int], accompanied: bool
) -> Evidence:
    predicate, filler = match.constants[0], match.filler
    modifier, named = graph.deps[filler] in MODIFIERS, kind_at(graph, filler) == NAME
    confidence = min(max(match.confidence, 0.01), 0.99)
    return {
        "intercept": 1,
        "rule": math.log(confidence / (1 - confidence)),
        "chained": len(match.chain) - match.through_noun > 2,
        "binary rule": match.arity > 1,
        "phrase": len(match.constants) > 1,
        "typed": bool(match.role.types),
        "narrow type": match.role.is_narrow,
        "seed's own noun": len(match.chain) == 2 and match.through_noun,
        "through a noun": match.through_noun,
        "noun predicate": graph.pos[predicate] == NOUN,
        "predicate is a modifier": graph.deps[predicate] in ("compound", "amod"),
        "predicate is in a name": graph.is_name(predicate),
        "passive": predicate in graph.passive,
        "untyped time": is_time(graph, filler) and not match.role.types,
        "pronoun": graph.tags[filler] == "PRP",
        "common modifier": modifier and not named,
        "name as modifier": modifier and named and not accompanied,
        "possessor": graph.deps[filler] == "poss",
        "shared from elsewhere": predicate not in graph.ancestors(filler)
        and graph.heads[predicate] != filler,
        "words between": math.log(abs(filler - predicate) + 1),
        "participle before its noun": graph.tags[predicate] == "VBN" and predicate < filler,
        "gerund before a bare noun": graph.tags[predicate] == "VBG"
        and predicate < filler
        and graph.child(filler, ("det", "poss", "nummod")) is None
        and not named,
        "infinitive": graph.tags[predicate] == "VB",
        "past tense": graph.tags[predicate] in ("VBD", "VBN"),
        "object left over": any(
            token not in used and token not in graph.contents and token not in graph.aliases
            for token in graph.arguments(predicate, OBJECT)
        ),
        "complement left over": _has_other_complement(graph, predicate, used),
        "clause left over": graph.child(predicate, ("ccomp", "xcomp")) not in (None, *used),
        "general verb": _generality(match.chain),
    }


@lru_cache(1 << 14)
def _generality(chain: tuple[str, ...]) -> float:
    """How far a lone verb is more frequent than the seed's, as "get" is than "acquire"."""
    premise, seed = read_template(chain[0]), read_template(chain[-1])
    if len(premise.lemmas) > 1 or premise.root.pos != VERB:
        return 0
    own, other = (lexicon.frequency(each.predicate, VERB) + 10 for each in (premise, seed))
    return max(0, math.log(own / other) - 1)


def kind_at(graph: SentenceGraph, token: int) -> str:
    named = graph.is_name(token) or (token > 0 and graph.words[token].istitle())
    return (
        NAME if named and not graph.tags[token].startswith("PRP") else kind_of(graph.lemmas[token])
    )


def _has_other_complement(graph: SentenceGraph, verb: int, used: set[int]) -> bool:
    """A word that no template took, which may change the sense: "call for", "call him a liar"."""
    for relation, token in graph.edges.get(verb, ()):
        adjoining = graph.heads[token] == verb + 1 and not graph.arguments(verb, OBJECT)
        if token not in used and (adjoining or relation in ("as", "comp")):
            return not is_time(graph, token)
    return False
