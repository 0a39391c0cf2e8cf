"""FrameNet's annotated examples as evidence: which frame element each template's variable is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from kb import grammar
from kb.canonical import canonical_graph
from kb.canonical.paths import binary_paths, path_template, unary_paths
from kb.errors import InputError
from kb.progress import progress
from kb.templates import tree
from kb.text.sentence import Sentence
from kb.text.texts import parse_texts
from kb.workers import map_shards

UNIT_FILES = "lu/lu*.xml"
FILES_PER_SHARD = 100
_SMALL_WORDS = grammar.PREPOSITIONS | grammar.PARTICLES
_WORDS = re.compile("[a-z-]{2,}")


class Example(NamedTuple):
    """One annotated use of a word. The spans are ranges of characters."""

    frame: str
    text: str
    target: list[range]
    supports: list[range]
    """Verbs that only carry the target: "launch" in "launch an attack"."""
    elements: list[tuple[range, str]]


class Usage(NamedTuple):
    """A template's key, its frame, and the element of each variable ("" for none)."""

    template: str
    frame: str
    elements: tuple[str, ...]


def count_usages(folder: Path, jobs: int | None = None) -> Counter[Usage]:
    """Parse every annotated example, and count the templates at its target word."""
    files = sorted(folder.glob(UNIT_FILES))
    shards = [files[at : at + FILES_PER_SHARD] for at in range(0, len(files), FILES_PER_SHARD)]
    counts: Counter[Usage] = Counter()
    with progress("Parsing FrameNet's examples", len(shards)) as advance:
        for found in map_shards(_count_shard, shards, jobs):
            counts.update(found)
            advance(1)
    return counts


def _count_shard(files: Sequence[Path]) -> Counter[Usage]:
    examples = [example for file in files for example in read_examples(file)]
    documents = parse_texts([example.text for example in examples])
    return Counter(
        usage
        for document in documents
        for sentence in document.sentences
        for usage in usages(examples[document.number], sentence)
    )


def read_examples(file: Path) -> Iterator[Example]:
    try:
        unit = ElementTree.parse(file).getroot()
        for sentence in unit.iterfind("{*}subCorpus/{*}sentence"):
            for layers in sentence.iterfind("{*}annotationSet"):
                if target := [span for span, _ in _labels(layers, "Target")]:
                    yield Example(
                        unit.attrib["frame"],
                        sentence.findtext("{*}text", ""),
                        target,
                        [span for span, name in _labels(layers, "Noun", "Adj") if name == "Supp"],
                        _labels(layers, "FE"),
                    )
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(
            f"{file} is not a lexical unit of FrameNet 1.7 ({error}). Copy the folder again."
        ) from None


def _labels(layers: ElementTree.Element, *names: str) -> list[tuple[range, str]]:
    """FrameNet's ends are inclusive, and an element that is only implied has no span."""
    return [
        (range(int(label.attrib["start"]), int(label.attrib["end"]) + 1), label.attrib["name"])
        for layer in layers
        if layer.get("name") in names and layer.get("rank", "1") == "1"
        for label in layer
        if "start" in label.attrib
    ]


def usages(example: Example, sentence: Sentence) -> set[Usage]:
    """The templates whose words are the whole target, alone or after a supporting verb."""

    def tokens(spans: list[range]) -> list[int]:
        return [at for at, start in enumerate(sentence.starts) if any(start in s for s in spans)]

    def element(token: int) -> str:
        return next((name for span, name in example.elements if sentence.starts[token] in span), "")

    if not (target := tokens(example.target)):
        return set()
    graph = canonical_graph(sentence)
    words = {word for token in target for word in graph.lemmas[token].split("_")}
    supports = tokens(example.supports)
    found = set()
    for path, predicate, fillers in (*unary_paths(graph), *binary_paths(graph)):
        verb = graph.lemmas[predicate]
        copula = verb == "be" and any(graph.heads[token] == predicate for token in target)
        if (predicate in target or predicate in supports or copula) and not {*fillers} & {*target}:
            spelled = set(_WORDS.findall(path.replace(tree.TIME, "")))
            whole = words - grammar.DETERMINERS <= spelled
            only = spelled <= words.union(verb.split("_"), _SMALL_WORDS)
            if whole and only and (template := path_template(path)):
                by_name = dict(zip("XY", map(element, fillers), strict=False))
                elements = tuple(by_name[name] for name in template.variables)
                found.add(Usage(template.key, example.frame, elements))
    return found
