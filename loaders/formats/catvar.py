"""CatVar 2.1 (Habash and Dorr 2003): one cluster of derivationally related words a line."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from loaders.formats.items import MALFORMED, Item, Skip, each_line, rule

_WORD = re.compile(r"(.+)_(N|V|AJ|AV)(?:%\d+)?")
EVENT_ENDINGS = ("ion", "ment", "al", "ance", "ence", "ing", "ure", "age", "ery", "sis")
AGENT_ENDINGS = ("er", "or", "ant", "ent")
# A cluster does not say where a noun's arguments stand, so each place has its own confidence.
EVENT_SHAPES = {
    ("X's {}/n of Y", "X {}/v Y"): 0.75,
    ("{}/n of Y by X", "X {}/v Y"): 0.75,
    ("{}/n of Y", "{}/v Y"): 0.6,
    ("{}/n by X", "X {}/v"): 0.7,
    ("X's {}/n", "X {}/v"): 0.5,
}
AGENT_SHAPES = {("X be {}/n of Y", "X {}/v Y"): 0.65, ("{}/n of Y", "{}/v Y"): 0.55}
# A noun spelled like its verb often names a thing ("a book"), not the event.
SAME_SPELLING = 0.6


def read_catvar(path: Path, encoding: str) -> Iterator[Item]:
    return each_line(path, encoding, _cluster)


def _cluster(line: str) -> list[Item]:
    members = [_WORD.fullmatch(member) for member in line.split("#")]
    if not all(members):
        return [MALFORMED]
    nouns, verbs = ([m[1].lower() for m in members if m and m[2] == pos] for pos in "NV")
    items = [item for noun, verb in product(nouns, verbs) for item in _derivation(noun, verb)]
    return items or [Skip("the cluster has no verb with a noun for its event or agent")]


def _derivation(noun: str, verb: str) -> Iterator[Item]:
    stem = verb
    while not noun.startswith(stem):
        stem = stem[:-1]
    ending = noun.removeprefix(stem)
    # Clusters are wide: "organ", "organize" and "organist" share one.
    if len(stem) < max(3, len(verb) - 3) or len(ending) > len("ication"):
        return
    if noun == verb or (ending and noun.endswith(EVENT_ENDINGS)):
        shapes = EVENT_SHAPES
    elif ending and noun.endswith(AGENT_ENDINGS):
        shapes = AGENT_SHAPES
    else:
        return
    for (noun_shape, verb_shape), usual in shapes.items():
        confidence = usual * (SAME_SPELLING if noun == verb else 1)
        nominal, verbal = noun_shape.format(noun), verb_shape.format(verb)
        yield rule(nominal, verbal, 1.0, confidence)
        if shapes is EVENT_SHAPES:
            yield rule(verbal, nominal, 1.0, confidence)
