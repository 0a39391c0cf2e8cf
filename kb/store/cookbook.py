"""Users' own Cypher, and the cookbook of queries that they can run by name."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from kb.errors import InputError
from kb.store.engine import Engine, Parameters, Row
from kb.templates import read_template

_TEMPLATE_PARAMETERS = {"template", "premise", "hypothesis"}
_QUOTED_OR_COMMENT = re.compile(r"""(['"`])(?:\\.|(?!\1)[^\\])*\1|//[^\n]*|/\*.*?\*/""", re.DOTALL)


class Recipe(NamedTuple):
    name: str
    summary: str
    parameters: list[str]
    query: str


@cache
def cookbook(dialect: str) -> dict[str, Recipe]:
    """The shared recipes, and an engine's own form where the dialects differ."""
    folder = files("kb_queries").joinpath("cookbook")
    recipes = {}
    for entry in [*folder.iterdir(), *folder.joinpath(dialect).iterdir()]:
        if entry.name.endswith(".cypher"):
            name, query = entry.name.removesuffix(".cypher"), entry.read_text(encoding="utf-8")
            summary = query.partition("\n")[0].lstrip("/ ")
            recipes[name] = Recipe(name, summary, _parameters_of(query), query)
    return dict(sorted(recipes.items()))


def find_recipe(dialect: str, name: str) -> Recipe:
    recipes = cookbook(dialect)
    if name not in recipes:
        raise InputError(f'The cookbook has no query "{name}". It has {", ".join(recipes)}.')
    return recipes[name]


def run_query(engine: Engine, query: str, parameters: Parameters, write: bool) -> list[Row]:
    # Cypher has no query of one word that reads anything.
    if re.fullmatch(r"[a-z-]*", query.strip()):
        recipe = find_recipe(engine.dialect, query.strip())
        query, parameters = recipe.query, _arguments(recipe, parameters)
    # Ladybug would take a missing parameter for null.
    for name in _parameters_of(query):
        if name not in parameters:
            raise InputError(f"The query needs a value for ${name}. Add --param {name}=VALUE.")
    try:
        return engine.write(query, parameters) if write else engine.read(query, parameters)
    except (ValueError, OverflowError, TypeError) as error:
        raise InputError(f"The query holds a value that Cypher cannot: {error}.") from error


def _parameters_of(query: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\$(\w+)", _QUOTED_OR_COMMENT.sub("", query))))


def _arguments(recipe: Recipe, given: Parameters) -> Parameters:
    """A recipe's parameters are all text, and a template may be written in any of its forms."""
    if set(given) != set(recipe.parameters):
        usage = "".join(f" --param {name}=..." for name in recipe.parameters)
        raise InputError(f"Run this query as: kb cypher {recipe.name}{usage}")
    return {
        name: read_template(str(value)).key if name in _TEMPLATE_PARAMETERS else str(value)
        for name, value in given.items()
    }
