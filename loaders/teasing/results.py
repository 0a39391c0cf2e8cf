"""What TE/ASE found for each pivot, as rows to print and as a rule base."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import NamedTuple

from kb.rulebase import Rule, RuleBase
from kb.templates import Template
from kb.views.rows import Row
from loaders.teasing.confidence import Evidence, confidence
from loaders.teasing.direction import FROM_PIVOT, TO_PIVOT
from loaders.teasing.thresholds import Thresholds

METHOD = "tease"
COLUMNS = ("pivot", "template", "direction", "confidence", "anchor_sets", "sentences")
EXPLAINED_COLUMNS = (*COLUMNS, "anchors", "sentence")


class Finding(NamedTuple):
    """A template, with the variables of its pivot template."""

    template: Template
    anchor_sets: int
    sentences: int
    evidence: Evidence
    plausibility: float
    generality: float
    """The logarithm of how much more often its words occur than the pivot's."""
    direction: str
    examples: dict[str, str]
    """A sentence for each of its anchor sets."""

    def rules(self, pivot: Template) -> Iterator[Rule]:
        """One rule or two, the one into the pivot first. Scores keep the paper's ranking."""
        own, swapped = self.template.key, self.template.variables != pivot.variables
        score = self.anchor_sets + round(self.sentences / (self.sentences + 1), 6)
        if self.direction != FROM_PIVOT:
            chance = confidence(self.plausibility, -self.generality)
            yield Rule(own, pivot.key, swapped, score, chance)
        if self.direction != TO_PIVOT:
            chance = confidence(self.plausibility, self.generality)
            yield Rule(pivot.key, own, swapped, score, chance)


class Outcome(NamedTuple):
    """A pivot template's findings, best first. If there are none, `shortfall` says why."""

    pivot: Template | None
    findings: list[Finding]
    shortfall: str = ""


@dataclass(frozen=True)
class Acquisition:
    """The findings of each pivot template that has some."""

    findings: dict[Template, list[Finding]]
    thresholds: Thresholds

    def rule_base(self, name: str) -> RuleBase:
        rules = (
            rule
            for pivot, findings in self.findings.items()
            for finding in findings
            for rule in finding.rules(pivot)
        )
        return RuleBase.from_rules(name, METHOD, rules, asdict(self.thresholds))

    def rows(self, explain: bool = False) -> Iterator[Row]:
        """A row for each template, or to explain it, for each of its anchor sets."""
        for pivot, findings in self.findings.items():
            for each in findings:
                chance = next(each.rules(pivot)).confidence
                own = (each.template.text, each.direction, chance, each.anchor_sets, each.sentences)
                for example in each.examples.items() if explain else [()]:
                    yield dict(zip(EXPLAINED_COLUMNS, (pivot.text, *own, *example), strict=False))
