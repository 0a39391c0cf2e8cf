"""An expansion, indexed by its words, so that a sentence costs the same however large it is."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from kb.canonical import SentenceGraph
from kb.canonical.descriptions import read_as_copula, without_copula
from kb.canonical.matching import Embedding, embed, needed_below
from kb.canonical.nominals import Nominal, event_nouns, read_as_verb
from kb.errors import TemplateError
from kb.grammar import words
from kb.templates import Template, read_template, tree
from kb.templates.template import KEY_VARIABLES
from kb.templates.tree import NOUN, VERB, Node
from kb.text.parsed import ParsedDocument

# A noun is this sure to mean its verb: from the first figure, when hardly ever, to the second.
_NOMINAL_CONFIDENCE = (0.7, 0.95)
_UNDERSTOOD = 0.75
_BROAD_TYPES = words("person org place time number PERSON NORP ORG GPE LOC DATE TIME CARDINAL")


@dataclass(frozen=True, slots=True)
class Role:
    event: str
    name: str
    types: tuple[str, ...] = ()

    @property
    def is_narrow(self) -> bool:
        """Whether few nouns meet its type by chance: money, a word list, a rare label."""
        return bool(self.types) and _BROAD_TYPES.isdisjoint(self.types)


@dataclass(frozen=True, slots=True)
class Pattern:
    """A template that entails a seed. `roles` are the seed's, in the order of X, Y and so on."""

    key: str
    roles: tuple[Role, ...]
    confidence: float
    chain: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Match:
    """One filler of one role."""

    role: Role
    filler: int
    constants: tuple[int, ...]
    """The tokens of the template's own words, the predicate first."""
    confidence: float
    chain: tuple[str, ...]
    arity: int = 1
    through_noun: bool = False
    borrowed: bool = False

    @property
    def rank(self) -> tuple[float, int, int, int]:
        """Best first: the surest, the shortest chain, the most of the template's words."""
        return -self.confidence, len(self.chain), self.arity, -len(self.constants)


class Matched(NamedTuple):
    """The matches in a sentence, or those of one event in it."""

    document: ParsedDocument
    graph: SentenceGraph
    matches: list[Match]


class PatternIndex:
    """With `plain`, nouns stand only for a seed's own verb, and every variable must be filled."""

    def __init__(
        self, patterns: Iterable[Pattern], plain: bool, rejected: Collection[tuple[str, str]] = ()
    ) -> None:
        self._plain, self._rejected = plain, frozenset(rejected)
        self._patterns: dict[Node, list[Pattern]] = defaultdict(list)
        self._roots: dict[tuple[str, str], dict[str, list[Node]]] = {}
        self._verbs: dict[str, dict[str, float]] = defaultdict(dict)
        self._descriptions: dict[str, dict[Node, list[Pattern]]] = {}
        self.wanted: set[frozenset[str]] = set()
        """A sentence can match only if it holds every lemma of one of these sets."""
        for pattern in patterns:
            template = read_template(pattern.key)
            self._add(template, pattern)
            if not plain and len(pattern.chain) > 1 and _subject(template) and template.arity == 2:
                self._add_agentless(template, pattern)
            if not plain and (root := without_copula(template.root)):
                self._descriptions.setdefault(root.word, {}).setdefault(root, []).append(pattern)
                self.wanted.add(needed_below(root) - {"of"} | {root.word})

    def _add(self, template: Template, pattern: Pattern) -> None:
        root = template.root
        head = root.word.partition("_")[0]
        others = template.lemmas - {head}
        if root not in self._patterns:
            by_word = self._roots.setdefault((root.word, root.pos), {})
            by_word.setdefault(min(others, default=""), []).append(root)
        self._patterns[root].append(pattern)
        needed = needed_below(root)
        self.wanted.add(needed.union(root.word.split("_")))
        if root.pos == VERB and self._takes_nouns(pattern):
            for noun, share in event_nouns(root.word).items():
                self._verbs[noun][root.word] = share
                self.wanted.add(needed | {noun})

    def _add_agentless(self, template: Template, pattern: Pattern) -> None:
        """`X buy Y` also finds "Telda was bought", where no one is named as the buyer."""
        root = template.root._replace(edges=template.root.edges[1:], word=template.predicate)
        if root.edges[0][0] == tree.OBJECT:
            self._add(replace(template, root=root), pattern)

    def _takes_nouns(self, pattern: Pattern) -> bool:
        return len(pattern.chain) == 1 or not self._plain

    def matches(self, graph: SentenceGraph) -> Iterator[Match]:
        present = {"", *graph.lemmas, *(word.lower() for word in graph.words)}
        present.update([word.partition("_")[0] for word in present if "_" in word])
        for token, head in enumerate(zip(graph.lemmas, graph.pos, strict=True)):
            if head in self._roots and token in graph.edges:
                roots = self._candidates(head, present)
                yield from self._matches_at(graph, token, roots)
                if not self._plain and head[1] == VERB and _lacks_object(graph, token):
                    yield from self._with_understood_object(graph, token, roots)
            if head[1] == NOUN and head[0] in self._verbs and not _in_name(graph, token):
                for verb, share in self._verbs[head[0]].items():
                    nominal = read_as_verb(graph, token, verb, share)
                    roots = self._candidates((verb, VERB), present)
                    yield from self._matches_at(graph, token, roots, nominal)
            if head[0] in self._descriptions and head[1] != VERB:
                yield from self._through_description(graph, token)

    def _candidates(self, head: tuple[str, str], present: set[str]) -> list[Node]:
        by_word = self._roots[head]
        return [root for word in sorted(by_word.keys() & present) for root in by_word[word]]

    def _matches_at(
        self, graph: SentenceGraph, token: int, roots: list[Node], nominal: Nominal | None = None
    ) -> Iterator[Match]:
        edges = nominal.edges if nominal else graph.edges[token]
        agentless = token in graph.passive and not graph.arguments(token, tree.SUBJECT)
        for root in roots:
            for found in embed(root, graph, token, edges):
                for pattern in self._patterns[root]:
                    if len(found.fillers) < len(pattern.roles) and not agentless:
                        continue
                    if nominal is None:
                        yield from _split(pattern, found)
                    elif self._takes_nouns(pattern):
                        yield from self._through_noun(graph, nominal, _split(pattern, found))

    def _with_understood_object(
        self, graph: SentenceGraph, verb: int, roots: list[Node]
    ) -> Iterator[Match]:
        """They left a note about a fee, and we paid: `X pay fee` backs off to `X pay`."""
        for root in roots:
            wanted = dict(root.edges).get(tree.OBJECT)
            if wanted and wanted.pos == NOUN and wanted.word in graph.lemmas:
                edges = [*graph.edges[verb], (tree.OBJECT, graph.lemmas.index(wanted.word))]
                for found in embed(root, graph, verb, edges):
                    for pattern in self._patterns[root]:
                        weaker = replace(pattern, confidence=pattern.confidence * _UNDERSTOOD)
                        yield from _split(weaker, found._replace(constants=(verb,)))

    def _through_description(self, graph: SentenceGraph, token: int) -> Iterator[Match]:
        edges = read_as_copula(graph, token)
        for root, patterns in self._descriptions[graph.lemmas[token]].items() if edges else ():
            for found, pattern in product(embed(root, graph, token, edges), patterns):
                yield from _split(pattern, found)

    def _through_noun(
        self, graph: SentenceGraph, nominal: Nominal, matches: Iterable[Match]
    ) -> Iterator[Match]:
        """Put the noun's own template at the start of each chain, unless it was rejected."""
        least, most = _NOMINAL_CONFIDENCE
        for match in matches:
            noun = graph.lemmas[match.constants[0]]
            key = _noun_key(noun, nominal.written.get(match.filler, "of"))
            if key and not any((key, step) in self._rejected for step in _steps(match)):
                confidence = match.confidence * (least + (most - least) * nominal.share)
                chain = (key, *match.chain)
                yield replace(match, confidence=confidence, chain=chain, through_noun=True)


def _steps(match: Match) -> set[str]:
    """The templates of a chain, with the projections of the binary ones."""
    return {each.key for key in match.chain for each in read_template(key).projections()}


def _split(pattern: Pattern, found: Embedding) -> Iterator[Match]:
    for name, role in zip(KEY_VARIABLES, pattern.roles, strict=False):
        if name in found.fillers:
            filler, arity = found.fillers[name], len(pattern.roles)
            yield Match(role, filler, found.constants, pattern.confidence, pattern.chain, arity)


def _subject(template: Template) -> bool:
    first = (tree.SUBJECT, tree.variable("X"))
    return template.root.pos == VERB and template.root.edges[0] == first


def _lacks_object(graph: SentenceGraph, verb: int) -> bool:
    """Whether a verb has nothing for an object but a pronoun or an amount."""
    vague = (graph.tags[each] in ("PRP", "CD", "DT") for each in graph.arguments(verb, tree.OBJECT))
    return all(vague) and graph.child(verb, ("ccomp", "xcomp", "acomp")) is None


def _in_name(graph: SentenceGraph, token: int) -> bool:
    """A noun inside a name, as in "Zenholm Acquisition Corp", is no event."""
    return graph.is_name(token) and graph.deps[token] == "compound"


@lru_cache(1 << 14)
def _noun_key(noun: str, relation: str) -> str | None:
    try:
        return Template.from_tree(Node(noun, NOUN, ((relation, tree.variable("X")),))).key
    except TemplateError:
        return None
