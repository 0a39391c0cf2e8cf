"""Learn a rule base from text, by one of the methods in `METHODS`."""

import difflib
import logging
from collections.abc import Iterable

from kb.errors import InputError, LimitError
from kb.rulebase import RuleBase
from kb.settings import MAX_TOP
from kb.templates import Template, read_template
from kb.text.documents import Input
from kb.text.reading import Reading
from loaders import measures
from loaders.calibrated.method import calibrated
from loaders.counting import count
from loaders.derived import Derivation
from loaders.ledir import keep_directional
from loaders.similarity import Method, Request, Similarity

DEFAULT_METHOD = "calibrated"

_DIRT = Similarity(measures.lin, "binary")
METHODS: dict[str, Method] = {
    "calibrated": calibrated,
    "binc": Similarity(measures.balanced_inclusion),
    "lin": Similarity(measures.lin),
    "ledir": Similarity(measures.lin, keep=keep_directional),
    "weeds-precision": Similarity(measures.precision),
    "weeds-arithmetic": Similarity(measures.weeds_arithmetic),
    "weeds-harmonic": Similarity(measures.weeds_harmonic),
    "weeds-directional": Similarity(measures.weeds_directional),
    "dirt": _DIRT,
    "dirt-pairs": Similarity(measures.lin, "pairs"),
    "binc-binary": Similarity(measures.balanced_inclusion, "binary"),
    "derived-sum": Derivation("sum", _DIRT),
    "derived-avg": Derivation("avg", _DIRT),
    "derived-max": Derivation("max", _DIRT),
}

logger = logging.getLogger(__name__)


def learn(
    inputs: Input | Iterable[Input] = (),
    name: str = "learned",
    *,
    method: str = DEFAULT_METHOD,
    top: int = 100,
    min_count: int | None = None,
    hypotheses: Iterable[str | Template] | None = None,
    base: RuleBase | None = None,
    reading: Reading | None = None,
    model: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> RuleBase:
    """Learn up to `top` rules into each template of some files, folders or parsed corpora.

    A template must occur `min_count` times, a number that by default grows with the corpus.
    With `hypotheses`, only the rules into those templates and their projections are learned.
    The `derived-` methods take their binary rules from `base` if it is given, and need no inputs.
    """
    _check(method, top, min_count, base)
    if isinstance(hypotheses, str | Template):
        hypotheses = [hypotheses]
    seeds = [read_template(each) if isinstance(each, str) else each for each in hypotheses or ()]
    keys = {part.key for seed in seeds for part in seed.projections()}
    with count(
        inputs, min_count=min_count, reading=reading, model=model, jobs=jobs, scheduler=scheduler
    ) as counts:
        if bool(counts.corpora) == (base is not None):
            raise InputError(
                "Give INPUT or --base, but not both."
                if counts.corpora
                else "Give an INPUT to learn from: files, a folder or a parsed corpus."
            )
        request = Request(name, method, counts, top, None if hypotheses is None else keys, base)
        learned = METHODS[method](request)
    if not len(learned):
        logger.warning(
            "No rules were found: no two templates share fillers. Learn from more text."
            if base is None
            else f'No unary rules follow from "{base.name}".'
        )
    return learned


def _check(method: str, top: int, min_count: int | None, base: RuleBase | None) -> None:
    if method not in METHODS:
        near = "".join(
            f' Did you mean "{m}"?' for m in difflib.get_close_matches(method, METHODS, 1)
        )
        raise InputError(f'There is no method "{method}".{near} Use one of {", ".join(METHODS)}.')
    if not isinstance(top, int) or not 1 <= top <= MAX_TOP:
        raise LimitError(f"top must be a whole number from 1 to {MAX_TOP}, not {top!r}.")
    if min_count is not None and min_count < 1:
        raise InputError(f"min-count must be at least 1, not {min_count}.")
    if base is not None and not isinstance(METHODS[method], Derivation):
        raise InputError(f'Only the derived- methods take a base, and "{method}" needs an INPUT.')
