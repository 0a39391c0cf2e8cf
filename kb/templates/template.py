"""Templates, and the rules that two of them make."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import combinations

from kb import lexicon
from kb.errors import LimitError, TemplateError
from kb.templates import tree
from kb.templates.reading import Reader
from kb.templates.tokens import PREPOSITION, WORD, Token, tidy, tokenize, unreadable
from kb.templates.tree import VARIABLE, Node
from kb.templates.writing import plain_text, spell, write

KEY_VARIABLES = "XYZABCDEFG"


@dataclass(frozen=True)
class Template:
    """A dependency fragment. `variables` are its writer's names for the X, Y, Z of `root`."""

    root: Node
    variables: tuple[str, ...]
    types: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    @classmethod
    def from_tree(
        cls, root: Node, types: Mapping[str, tuple[str, ...]] | None = None
    ) -> "Template":
        root = tree.rewrite(root, lambda each: each)
        names = tree.variable_names(root)
        if names != tuple(KEY_VARIABLES[: len(names)]):
            root = _with_names(root, dict(zip(names, KEY_VARIABLES, strict=False)))
        return cls(root, names, {name: t for name, t in (types or {}).items() if name in names})

    @cached_property
    def key(self) -> str:
        """The canonical text, which names the template in the graph."""
        return spell(write(self.root))

    @cached_property
    def text(self) -> str:
        """The key with the writer's own variables."""
        return spell(write(self.root), self.names)

    @property
    def names(self) -> dict[str, str]:
        """The writer's name for each variable of the key."""
        return dict(zip(KEY_VARIABLES, self.variables, strict=False))

    @cached_property
    def named_root(self) -> Node:
        """The tree with the writer's own variables."""
        return _with_names(self.root, self.names)

    @property
    def arity(self) -> int:
        return len(self.variables)

    @property
    def predicate(self) -> str:
        return self.root.word

    @cached_property
    def lemmas(self) -> frozenset[str]:
        """The content words that a sentence must hold to match."""
        constants = (each for each in tree.walk(self.root) if each.pos != VARIABLE)
        return frozenset(each.word.partition("_")[0] for each in constants)

    def __str__(self) -> str:
        return self.text

    def renamed(self, names: Sequence[str]) -> "Template":
        """The same template with other names for X, Y and so on."""
        return Template(self.root, tuple(names))

    def project(self, names: Iterable[str]) -> "Template":
        """Keep only these variables. A dropped one takes its preposition with it."""
        dropped = {tree.variable(name) for name in set(self.variables) - set(names)}
        root = tree.rewrite(self.named_root, lambda each: None if each in dropped else each)
        return Template.from_tree(root, self.types)

    def projections(self) -> list["Template"]:
        """One template for each pair of variables, then one for each variable."""
        subsets = [*combinations(self.variables, 2), *combinations(self.variables, 1)]
        return [self.project(names) for names in subsets]

    def contains(self, other: "Template") -> bool:
        """Whether this is `other` plus more words, so that `other` matches wherever it does."""
        return self.root != other.root and any(
            _embeds(other.root, each) for each in tree.walk(self.root)
        )


def _with_names(root: Node, names: Mapping[str, str]) -> Node:
    return tree.rewrite(
        root, lambda each: tree.variable(names[each.word]) if each.pos == VARIABLE else each
    )


def _embeds(part: Node, whole: Node) -> bool:
    return part[:2] == whole[:2] and all(
        any(relation == own and _embeds(child, candidate) for own, candidate in whole.edges)
        for relation, child in part.edges
    )


def _readings(text: str, tokens: list[Token]) -> Iterator[Template]:
    variables = [token for token in tokens if token.kind == VARIABLE]
    if not variables:
        raise TemplateError(
            f'"{text}" has no variable. Write a capital letter or a {{name}} for each argument, '
            'as in "X acquire Y".'
        )
    if len(variables) > len(KEY_VARIABLES):
        raise LimitError(f'"{text}" has too many variables. Use {len(KEY_VARIABLES)} at most.')
    if not any(token.kind == WORD for token in tokens):
        raise unreadable(text, tokens[0], 'needs a predicate, as in "X acquire Y".')
    for at, token in enumerate(variables):
        if any(token.text == earlier.text for earlier in variables[:at]):
            raise unreadable(text, token, "appears twice. Give each variable its own name.")
    types = {token.text: token.types for token in variables if token.types}
    for root in Reader(text, tokens).readings():
        yield Template.from_tree(root, types)


@lru_cache(1 << 17)
def read_template(text: str) -> Template:
    """Read a template from plain words, as in `read_template("Y was acquired by X")`."""
    text = tidy(text)
    template = next(_readings(text, tokenize(text)))
    if text == plain_text(template.root):
        vars(template)["key"] = text  # It has just read back as itself, so needs no second trial.
    else:
        write(template.root)
    return template


def key_tree(key: str) -> Node:
    """The tree of a text that is known to be a key. It is quicker than `read_template`."""
    return next(Reader(key, tokenize(key)).readings())


def other_readings(text: str) -> list[Template]:
    """What the text would be with other marks: a noun for a verb, a preposition for a particle."""
    text = tidy(text)
    tokens = tokenize(text)
    variants = [tokens]
    for at, token in enumerate(tokens):
        marks = "p" if token.kind == PREPOSITION else ""
        if token.kind == WORD:
            marks = "".join(lexicon.parts_of_speech(token.text)) + "v"
        variants += [[*tokens[:at], replace(token, mark=m), *tokens[at + 1 :]] for m in marks]
        if token.kind == WORD and at:
            variants.append([*tokens[:at], replace(token, text="be", mark=""), *tokens[at:]])
    found = {}
    for variant in variants:
        with suppress(TemplateError):
            template = next(_readings(text, variant))
            found[template.key] = template
    found.pop(read_template(text).key, None)
    return [each for each in found.values() if each.predicate != "be"]


def read_rule(premise: str, hypothesis: str) -> tuple[str, str, bool]:
    """The keys of a rule's two sides, and whether X and Y change places between them."""
    left, right = read_template(premise), read_template(hypothesis)
    if set(left.variables) != set(right.variables):
        has, lacks = hypothesis, premise
        if set(right.variables) < set(left.variables):
            has, lacks = lacks, has
        raise TemplateError(f'"{has}" has a variable that "{lacks}" lacks.')
    if left.arity > 2:
        raise TemplateError(f'"{premise}" has {left.arity} variables, and a rule has one or two.')
    return left.key, right.key, left.variables != right.variables
