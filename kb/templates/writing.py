"""From a template's tree to the plainest text that reads back as it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from kb.errors import KbError, TemplateError
from kb.templates import tree
from kb.templates.reading import Reader
from kb.templates.tokens import tokenize
from kb.templates.tree import VARIABLE, VERB, Node


class Piece(NamedTuple):
    text: str
    pos: str = ""
    marked: bool = False


def _pieces(head: Node, is_root: bool = False) -> Iterator[Piece]:
    for relation, child in head.edges:
        if relation in tree.BEFORE_HEAD:
            yield from _pieces(child)
            if relation == tree.POSSESSOR:
                yield Piece("'s")
    yield Piece(head.word, head.pos, marked=is_root and head.pos != VERB)
    for relation, child in head.edges:
        if relation not in tree.CORE:
            yield Piece(relation, "p")
        if relation not in tree.BEFORE_HEAD:
            yield from _pieces(child)


def spell(pieces: list[Piece], names: dict[str, str] | None = None) -> str:
    """Join the pieces, with the variables under other names if some are given."""

    def word(piece: Piece) -> str:
        if piece.pos != VARIABLE:
            return f"{piece.text}/{piece.pos}" if piece.marked else piece.text
        name = names[piece.text] if names else piece.text
        return name if len(name) == 1 and "A" <= name <= "Z" else f"{{{name}}}"

    return " ".join(map(word, pieces)).replace(" 's", "'s")


def plain_text(root: Node) -> str:
    """A tree's text with no mark but its predicate's. It may read back as another tree."""
    return spell(list(_pieces(root, is_root=True)))


@lru_cache(1 << 16)
def write(root: Node) -> list[Piece]:
    """The pieces of a tree's text, with as few marks as will do."""
    plain = list(_pieces(root, is_root=True))
    markable = [at for at, piece in enumerate(plain) if piece.pos not in ("", VARIABLE)]
    choices = [(), *combinations(markable, 1), *combinations(markable, 2), markable]
    for chosen in choices:
        pieces = [p._replace(marked=p.marked or at in chosen) for at, p in enumerate(plain)]
        if _reads_as(spell(pieces), root):
            return pieces
    raise TemplateError(f'"{spell(plain)}" has no text that reads back as itself. Simplify it.')


def _reads_as(text: str, root: Node) -> bool:
    try:
        return next(Reader(text, tokenize(text)).readings()) == root
    except KbError:
        return False
