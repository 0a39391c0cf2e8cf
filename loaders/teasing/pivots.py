"""Pivots as people write them, and the pivot template that completes each (ASE step 1)."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations, takewhile
from typing import NamedTuple

from kb import grammar
from kb.canonical import SentenceGraph
from kb.canonical.matching import find
from kb.errors import InputError, KbError, TemplateError
from kb.tables import STANDARD_INPUT, name_of, open_text, suffix_of
from kb.templates import Template, read_template, tree
from kb.templates.tokens import PREPOSITION, Token, tidy, tokenize
from kb.templates.tree import ADJECTIVE, NOUN, VARIABLE, VERB

PivotSource = str | os.PathLike[str]

# The slots that a predicate can have besides its prepositions. The first is always filled,
# except for a noun: "acquisition of Y by X".
_SLOTS = {
    VERB: (tree.SUBJECT, tree.OBJECT),
    ADJECTIVE: (tree.SUBJECT,),
    NOUN: (tree.POSSESSOR,),
}


class Pivot(NamedTuple):
    """`stems` are the readings of the words, which may lack variables.

    `unary` says that it was a template with one variable, whose rules are to have one too.
    """

    text: str
    stems: tuple[Template, ...]
    unary: bool = False


def read_pivots(
    sources: PivotSource | Iterable[PivotSource], encoding: str = "utf-8"
) -> list[Pivot]:
    """Read words, phrases, templates, and lexicon files with one of those on each line."""
    pivots: list[Pivot] = []
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        text = os.fspath(source)
        is_pivot = isinstance(source, str) and not _names_file(text)
        pivots += _read_pivot(text) if is_pivot else _read_lexicon(text, encoding)
    if not pivots:
        raise InputError('There are no pivots. Give a word such as "prevent", or a file of them.')
    return list({pivot.stems: pivot for pivot in pivots}.values())


def _names_file(text: str) -> bool:
    """A bare word is a pivot even if a file has that name."""
    if text == STANDARD_INPUT or suffix_of(text) == "txt":
        return True
    return not text.isalpha() and os.path.isfile(text)  # noqa: PTH113 (Path fails on long text)


def _read_lexicon(path: str, encoding: str) -> Iterator[Pivot]:
    with open_text(path, encoding) as lines:
        for number, line in enumerate(lines, 1):
            if text := line.partition("#")[0].strip():
                try:
                    yield from _read_pivot(text)
                except KbError as error:
                    raise type(error)(f"{name_of(path)}, line {number}: {error}") from error


def _read_pivot(text: str) -> list[Pivot]:
    text = tidy(text)
    tokens = tokenize(text)
    if any(token.kind == VARIABLE for token in tokens):
        template = read_template(text)
        if template.arity == 1:
            return [Pivot(text, (template.renamed("X"),), unary=True)]
        pairs = [each for each in template.projections() if each.arity == 2]
        return [Pivot(each.text, (each.renamed("XY"),)) for each in pairs]
    if not (readings := list(_readings(text, tokens))):
        raise TemplateError(
            f'Cannot read the pivot "{text}". Write a word, a phrase or a template, '
            'such as "prevent", "fall to" or "X take Y into custody".'
        )
    return [Pivot(text, tuple(dict.fromkeys(readings)))]


def _readings(text: str, tokens: list[Token]) -> Iterator[Template]:
    """The words as a verb, an adjective and a noun. A last preposition gets its variable."""
    slot = " Y" if len(tokens) > 1 and tokens[-1].kind == PREPOSITION else ""
    head = list(takewhile(lambda token: token.kind != PREPOSITION, tokens))[-1:]
    noun = f"{text[: head[0].end]}/n{text[head[0].end :]}" if head and not head[0].mark else text
    frames = {f"X {text}": (VERB, ADJECTIVE), f"X is {text}": ADJECTIVE, f"X's {noun}": NOUN}
    for frame, kinds in frames.items():
        with suppress(TemplateError):
            template = read_template(frame + slot)
            if template.root.pos in kinds:
                yield template.project(["Y"])


def complete(pivot: Pivot, graphs: list[SentenceGraph]) -> Template | None:
    """The pivot with the two slots that the most sentences fill, or None if none fills two.

    Its variables are named X and Y. The one variable of a unary pivot stays X.
    """
    if pivot.stems[0].arity == 2:
        return pivot.stems[0]
    counts = Counter(
        (stem, slots) for stem in pivot.stems for graph in graphs for slots in _slots(stem, graph)
    )
    for (stem, slots), _ in counts.most_common():
        names = [name for name in ("X", "Y") if name not in stem.variables]
        added = [(slot, tree.variable(name)) for slot, name in zip(slots, names, strict=False)]
        root = stem.named_root
        template = Template.from_tree(tree.node(root.word, root.pos, [*root.edges, *added]))
        with suppress(TemplateError):
            return template if pivot.unary else read_template(template.key)
    return None


def _slots(stem: Template, graph: SentenceGraph) -> Iterator[tuple[str, ...]]:
    """Each way in which this sentence fills the slots that a stem lacks."""
    core = _SLOTS[stem.root.pos]
    own = {relation for relation, _ in stem.root.edges}
    for found in find(stem, graph):
        edges = graph.edges[found.constants[0]]
        filled = {
            relation
            for relation, token in edges
            if graph.pos[token] == NOUN and (tree.TIME, token) not in edges
        }
        # In this order an object wins a tie with a preposition.
        free = [r for r in (*core, *sorted(filled & grammar.PREPOSITIONS)) if r in filled - own]
        for slots in combinations(free, 2 - stem.arity):
            if stem.root.pos == NOUN or core[0] in (*own, *slots):
                yield slots
