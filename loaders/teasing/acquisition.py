"""TE/ASE from end to end: for one pivot against any search, and for many against a corpus."""

import gc
import logging
import math
import os
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import partial
from typing import Any

from kb.errors import TemplateError
from kb.progress import progress
from kb.rulebase import RuleBase
from kb.templates import Template
from kb.workers import map_shards
from loaders.teasing.anchors import AnchorSetExtraction
from loaders.teasing.confidence import evidence, plausibility
from loaders.teasing.direction import BOTH, directions
from loaders.teasing.extraction import Example, extract_templates, support
from loaders.teasing.pivots import Pivot, PivotSource, complete, read_pivots
from loaders.teasing.results import METHOD, Acquisition, Finding, Outcome
from loaders.teasing.sampling import Instance, first_sample, instances, query_for
from loaders.teasing.search import CorpusSearch, Search
from loaders.teasing.thresholds import Thresholds

logger = logging.getLogger(__name__)


def tease(
    pivots: PivotSource | Iterable[PivotSource],
    corpus: str | os.PathLike[str],
    name: str = METHOD,
    *,
    jobs: int | None = None,
    encoding: str = "utf-8",
    **thresholds: Any,
) -> RuleBase:
    """Acquire rules for words, phrases, templates or lexicon files from a parsed corpus.

    Other keywords are the fields of `Thresholds`. A pivot with too little evidence is logged.
    """
    return acquire(pivots, corpus, Thresholds(**thresholds), jobs, encoding).rule_base(name)


def acquire(
    pivots: PivotSource | Iterable[PivotSource],
    corpus: str | os.PathLike[str],
    thresholds: Thresholds | None = None,
    jobs: int | None = None,
    encoding: str = "utf-8",
) -> Acquisition:
    """Like `tease`, but with each template's anchor sets and sentences."""
    wanted = read_pivots(pivots, encoding)
    search = CorpusSearch(corpus, jobs)
    limits = (thresholds or Thresholds()).scaled(search.count([]))
    outcomes = map_shards(partial(_without_collector, search, limits), wanted, jobs)
    found = {}
    with closing(outcomes), progress("Acquiring", len(wanted)) as advance:
        for pivot, outcome in zip(wanted, outcomes, strict=True):
            if outcome.pivot and outcome.findings:
                found[outcome.pivot] = outcome.findings
            else:
                logger.warning(f'Too little evidence for "{pivot.text}": {outcome.shortfall}')
            advance(1)
    return Acquisition(found, limits)


def _without_collector(search: Search, limits: Thresholds, pivot: Pivot) -> Outcome:
    """A pivot keeps thousands of graphs alive, which the collector would visit again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return acquire_pivot(pivot, search, limits)
    finally:
        if was_enabled:
            gc.enable()


def acquire_pivot(pivot: Pivot, search: Search, limits: Thresholds) -> Outcome:
    """Both phases for one pivot. `limits` are scaled to what is searched."""
    hits = first_sample(pivot.stems, search, limits.sample_size)
    template = complete(pivot, [hit.graph for hit in hits])
    if template and query_for(template) not in map(query_for, pivot.stems):
        hits = first_sample([template], search, limits.sample_size)
    if template is None or not (sample := instances(template, hits)):
        return Outcome(None, [], "no sentence has it with two arguments. Try a larger corpus.")

    ase = AnchorSetExtraction(template, search, limits)
    anchor_sets = ase.anchor_sets(ase.extended(sample))
    candidates = extract_templates(template, anchor_sets, search, limits)
    findings = _weigh(candidates, ase, sample)
    shortfall = (
        f'"{template}" gave no rule (matches: {len(sample)}, anchor sets: {len(anchor_sets)}, '
        f"implausible templates: {len(candidates)}). Try a larger corpus, or looser thresholds."
    )
    if pivot.unary:
        return Outcome(pivot.stems[0], _projected(findings, pivot.stems[0]), shortfall)
    return Outcome(template, findings, shortfall)


def _weigh(
    candidates: dict[Template, list[Example]], ase: AnchorSetExtraction, sample: list[Instance]
) -> list[Finding]:
    """The plausible templates, each with its direction."""
    pivot, search = ase.pivot, ase.search
    all_sets = sum(support(examples)[0] for examples in candidates.values())
    findings = []
    for template, examples in candidates.items():
        anchor_sets, sentences = support(examples)
        hits = {example.anchors: example.hit for example in examples}
        known = evidence(template, pivot, anchor_sets, all_sets, sum(map(ase.probability, hits)))
        if (plausible := plausibility(known)) >= ase.limits.min_plausibility:
            frequency = max(search.count(query_for(template)), sentences)
            generality = math.log(frequency / search.count(ase.query))
            texts = {str(anchors): hit.text for anchors, hit in hits.items()}
            findings.append(
                Finding(template, anchor_sets, sentences, known, plausible, generality, BOTH, texts)
            )
    ways = directions(pivot, sample, [each.template for each in findings], search)
    return [each._replace(direction=way) for each, way in zip(findings, ways, strict=True)]


def _projected(findings: list[Finding], pivot: Template) -> list[Finding]:
    """For a pivot with one variable: the findings without Y, the best of any that become equal."""
    projected: dict[str, Finding] = {}
    for each in findings:
        template = each.template.project(["X"])
        with suppress(TemplateError):
            projected.setdefault(template.key, each._replace(template=template))
    return [each for key, each in projected.items() if key != pivot.key]
