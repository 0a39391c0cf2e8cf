"""A unary path template, taken apart into the words and relations that evidence is about."""

from collections.abc import Sequence
from typing import NamedTuple

from kb import lexicon
from kb.canonical import classes
from kb.canonical.nominals import is_intransitive
from kb.templates import tree
from kb.templates.template import key_tree
from kb.templates.tree import NOUN, OBJECT, SUBJECT, VARIABLE, Node


class Shape(NamedTuple):
    """`take X into custody` is ("take/v", "into", "custody/n", "obj")."""

    root: str
    link: str
    second: str
    slot: str
    """The variable's relation, after a "+" if it is inside the second word's phrase."""

    @property
    def predicate(self) -> tuple[str, str, str]:
        return self.root, self.link, self.second

    @property
    def is_event_compound(self) -> bool:
        """`X attack/n` may hold the attacker, the target, the weapon or the place."""
        word, _, pos = self.root.partition("/")
        return self.slot == tree.MODIFIER and pos == NOUN and bool(lexicon.verbs_of(word))

    @property
    def role(self) -> str:
        """The slot as a verb would have it: `acquisition/n of X` has its variable as object."""
        word, _, pos = self.root.partition("/")
        verbs = lexicon.verbs_of(word) if pos == NOUN and not self.second else {}
        if not verbs:
            return self.slot
        verb = next(iter(verbs))
        roles = {
            "by": SUBJECT,
            "of": SUBJECT if is_intransitive(verb) else OBJECT,
            "against": OBJECT,
            "on": OBJECT if verb in classes.OBJECT_AFTER_ON else "on",
            tree.POSSESSOR: OBJECT if verb in classes.POSSESSED_BY_OBJECT else SUBJECT,
        }
        return roles.get(self.slot, self.slot)


def shapes_of(keys: Sequence[str]) -> list[tuple[Shape, ...]]:
    """For each key, the shape of its projection on each variable. A larger tree has none."""
    return [_shapes(key_tree(key)) for key in keys]


def _shapes(root: Node) -> tuple[Shape, ...]:
    words = [edge for edge in root.edges if edge[1].pos != VARIABLE]
    if len(words) > 1:
        return ()
    link, second = words[0] if words else ("", None)
    slots = {child.word: relation for relation, child in root.edges if child.pos == VARIABLE}
    for relation, child in second.edges if second else ():
        if child.pos != VARIABLE:
            return ()
        slots[child.word] = f"+{relation}"
    head, other = f"{root.word}/{root.pos}", f"{second.word}/{second.pos}" if second else ""
    return tuple(Shape(head, link, other, slots[name]) for name in sorted(slots))
