"""Template Extraction (Szpektor, Tanev, Dagan and Coppola 2004, 3.2)."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from kb import grammar
from kb.canonical import SentenceGraph
from kb.errors import KbError
from kb.templates import Template, tree
from kb.templates.tree import ADJECTIVE, NOUN, VERB, Node
from loaders.teasing.anchors import AnchorSet
from loaders.teasing.gsl import Label, ParseGraph, X, Y, learn_structures
from loaders.teasing.sampling import instances
from loaders.teasing.search import Hit, Search
from loaders.teasing.thresholds import Thresholds

MIN_SENTENCES = 2
MIN_SENTENCES_OF_ONE_SET = 4
# Building canonical graphs is most of the work, and distant anchors are seldom linked.
SENTENCES_PER_SET_ON_AVERAGE = 7


class Example(NamedTuple):
    """A sentence that holds an anchor set, with the tokens that stand for X and for Y."""

    anchors: AnchorSet
    hit: Hit
    x: list[int]
    y: list[int]

    def matches(self, template: Template) -> bool:
        """Whether the template matches with its own X and Y at the anchors."""
        return any(x in self.x and y in self.y for _, x, y in instances(template, [self.hit]))


def extract_templates(
    pivot: Template, anchor_sets: list[AnchorSet], search: Search, limits: Thresholds
) -> dict[Template, list[Example]]:
    """The templates that link the anchors, best first, each with the sentences that it matches.

    The variables of the pivot and of the templates are named X and Y.
    """
    graphs, examples = [], []
    for example in _examples(anchor_sets, search, limits):
        # What else a sentence says of the anchors is no paraphrase if it has the pivot too.
        if not example.matches(pivot) and (graph := _parse_graph(example, limits.max_words)):
            graphs.append(graph)
            examples.append(example)

    def is_attested(numbers: Iterable[int]) -> bool:
        return _is_attested([examples[number] for number in numbers])

    found: dict[Template, set[int]] = defaultdict(set)
    for structure in learn_structures(graphs, MIN_SENTENCES, limits.max_words, is_attested):
        if template := _written(structure.tree) or _written(structure.core):
            found[template] |= {n for n in structure.sentences if examples[n].matches(template)}
    found = {template: numbers for template, numbers in found.items() if is_attested(numbers)}
    kept = {
        template: [examples[number] for number in sorted(numbers)]
        for template, numbers in found.items()
        if not _is_redundant(template, found)
    }
    ranked = sorted(kept, key=lambda each: (*(-n for n in support(kept[each])), each.text))
    return {template: kept[template] for template in ranked}


def support(examples: Collection[Example]) -> tuple[int, int]:
    """How many anchor sets and sentences. Sets that share one sentence count as one."""
    sentences = len({example.hit.words for example in examples})
    return min(len({example.anchors for example in examples}), sentences), sentences


def _is_attested(examples: Collection[Example]) -> bool:
    anchor_sets, sentences = support(examples)
    return anchor_sets > 1 or sentences >= MIN_SENTENCES_OF_ONE_SET


def _is_redundant(template: Template, found: dict[Template, set[int]]) -> bool:
    """ "X agree to buy Y" adds nothing when "X buy Y" has all of its sentences."""
    return any(
        other.lemmas < template.lemmas and found[template] <= numbers
        for other, numbers in found.items()
    )


def _written(root: Node) -> Template | None:
    """The tree's template, unless it has no text or is a list: "risk of X (and) of Y"."""
    template = Template.from_tree(root)
    for each in tree.walk(template.root):
        relations = [rel for rel, child in each.edges if tree.variable_names(child)]
        if len(set(relations)) < len(relations):
            return None
    try:
        return template if template.key else None
    except KbError:
        return None


def _examples(anchor_sets: list[AnchorSet], search: Search, limits: Thresholds) -> list[Example]:
    """The sentences of the anchor sets. If there are too many, those whose anchors are closest."""
    fetched = search.fetch(anchor_sets, limits.sentences_per_set)
    examples = [
        Example(anchors, hit, x, y)
        for anchors, hits in zip(anchor_sets, fetched, strict=True)
        for hit in hits
        if (x := hit.heads_of(anchors.x)) and (y := hit.heads_of(anchors.y))
    ]
    examples.sort(key=lambda each: min(abs(x - y) for x in each.x for y in each.y))
    return examples[: SENTENCES_PER_SET_ON_AVERAGE * limits.anchor_sets]


def _parse_graph(example: Example, max_words: int) -> ParseGraph | None:
    """The sentence with variables for its anchors, or None if no template could span them."""
    graph = example.hit.graph
    labels = {**dict.fromkeys(example.x, X), **dict.fromkeys(example.y, Y)}
    for token in range(len(graph.words)):
        if token not in labels and (label := _label(graph, token)):
            labels[token] = label
    arcs = [arc for head in graph.edges if head in labels for arc in _arcs(graph, head, labels)]
    above_x, above_y = (_ancestors(arcs, tokens, max_words) for tokens in (example.x, example.y))
    return ParseGraph(labels, arcs) if above_x & above_y else None


def _label(graph: SentenceGraph, token: int) -> Label | None:
    """Names, numbers, stop words and negated predicates are never a template's own words."""
    lemma, pos = graph.lemmas[token], graph.pos[token]
    if pos not in (VERB, NOUN, ADJECTIVE) or graph.is_name(token) or token in graph.contents:
        return None
    if not lemma[0].isalpha() or graph.tags[token] == "CD" or graph.child(token, ("neg",)):
        return None
    return (lemma, pos) if pos == VERB or lemma not in grammar.FUNCTION_WORDS else None


def _arcs(
    graph: SentenceGraph, head: int, labels: dict[int, Label]
) -> Iterator[tuple[int, str, int]]:
    """A head's edges, with each preposition hung on the object before it, if that is a word.

    "Gives protection against Y" is then one structure wherever the parser hung "against", and
    does not also give "X give against Y".
    """
    if labels[head] in (X, Y):
        return
    edges = [(relation, token) for relation, token in graph.edges[head] if token in labels]
    objects = [t for relation, t in edges if relation == tree.OBJECT and labels[t] not in (X, Y)]
    for relation, token in edges:
        host = head
        if relation not in tree.CORE and graph.pos[head] == VERB:
            host = next((each for each in objects if head < each < token), head)
        yield host, relation, token


def _ancestors(arcs: list[tuple[int, str, int]], tokens: list[int], steps: int) -> set[int]:
    reached = set(tokens)
    for _ in range(steps):
        reached |= {head for head, _, child in arcs if child in reached}
    return reached
