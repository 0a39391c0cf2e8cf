"""From counts to a base whose confidences are probabilities."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, eye_array

from kb.progress import progress
from kb.rulebase import RuleBase
from loaders.calibrated.binary import BinaryUniverse
from loaders.calibrated.candidates import Candidates
from loaders.calibrated.evidence import Evidence
from loaders.calibrated.general_knowledge import general_confidences
from loaders.calibrated.model import load_calibration
from loaders.calibrated.neighbours import confidences_of, with_confidences
from loaders.calibrated.sparse import cells, membership, strongest
from loaders.calibrated.universe import Universe
from loaders.counting import Counts
from loaders.kernel import Scored, concatenate
from loaders.similarity import Request
from loaders.statistics import best_in_groups, ranks_in_groups

UNARY_MODEL = Path(__file__).parents[1] / "data" / "unary_model.json"
BINARY_MODEL = UNARY_MODEL.with_name("binary_model.json")
SCARCE_MODEL = UNARY_MODEL.with_name("scarce_model.json")
AMPLE_OCCURRENCES = 500_000
"""About a million and a half words."""
LEAST_CONFIDENCE = 0.1
ALWAYS_KEPT = 3
"""A hypothesis keeps this many rules however weak they are, so a small corpus shows something."""

_HYPOTHESES_AT_ONCE = 4000
_PROJECTED_RULES = 40
# `detain X on charge` is worth storing beside `detain X` only if it is this much surer.
MARGIN = 0.05


class Learner:
    """`unary` and `binary` are keys to consider besides the corpus's own."""

    def __init__(self, counts: Counts, unary: Iterable[str] = (), binary: Iterable[str] = ()):
        self.universe = Universe(counts, unary)
        self.binary = BinaryUniverse(self.universe, binary)
        self.candidates = Candidates(self.universe, self.binary)
        self.evidence = Evidence(self.binary)

    def confidence(self, premises: np.ndarray, hypotheses: np.ndarray) -> np.ndarray:
        found = load_calibration(UNARY_MODEL)(self.evidence.unary(premises, hypotheses))
        return np.where(self.candidates.are_matched_anyway(premises, hypotheses), 1, found)

    def tempered(self, premises: np.ndarray, owners: np.ndarray, found: np.ndarray) -> np.ndarray:
        """In a small corpus two templates can look alike by sharing a single filler."""
        if self.universe.totals.sum() >= AMPLE_OCCURRENCES:
            return found
        model = load_calibration(SCARCE_MODEL)
        return np.minimum(found, model(self.evidence.scarcity(premises, owners, found)))

    def unary_rules(self, hypotheses: np.ndarray, top: int) -> Scored:
        parts = []
        for chunk in _chunks("Weighing unary rules", hypotheses):
            premises, owners = self.candidates.of(chunk)
            swapped = np.zeros(len(owners), bool)
            confidences = self.tempered(premises, owners, self.confidence(premises, owners))
            rules = Scored(premises, owners, swapped, confidences)
            parts.append(_best(self.without_redundant(rules), top))
        return concatenate(parts)

    def without_redundant(self, rules: Scored) -> Scored:
        """Drop each premise that holds a simpler one, unless its extra word makes it surer."""
        known = self._matrix(rules)
        simpler = self.universe.simpler[rules.premise]
        others = np.max(
            [cells(known, rules.hypothesis, each.clip(0)) * (each >= 0) for each in simpler.T], 0
        )
        return rules.take((others == 0) | (rules.score > others + MARGIN))

    def binary_candidates(self, unary: Scored, hypotheses: np.ndarray) -> Iterator[Scored]:
        """Pairs whose projections have rules for both variables, and DIRT's best."""
        b, size = self.binary, self.universe.size
        rows = membership(b.projections, size)
        known = strongest(self._matrix(unary), _PROJECTED_RULES) + eye_array(size, format="csr")
        flipped = np.arange(rows.shape[0]) ^ 1
        for_x, for_y = rows.T.tocsr(), rows[flipped].T.tocsr()
        shape = (len(b.keys), rows.shape[0])
        by_fillers, by_pairs = (
            csr_array((each.score, (each.hypothesis, 2 * each.premise + each.swapped)), shape)
            for each in b.nearest.values()
        )
        similar = by_fillers + by_pairs
        for chunk in _chunks("Weighing binary rules", hypotheses):
            both = (rows[2 * chunk] @ known @ for_x).multiply(rows[2 * chunk + 1] @ known @ for_y)
            pool = (
                strongest(both.tocsr(), 2 * _PROJECTED_RULES) + strongest(similar[chunk], 10)
            ).tocoo()
            rules = Scored(pool.col // 2, chunk[pool.row], pool.col % 2 == 1, pool.data)
            premises, owners = b.sides(rules)
            whole = (b.projections[np.concatenate([premises, owners])] >= 0).all(axis=0)
            vague = self.universe.vague[b.projections[premises]].any(axis=0)
            yield rules.take(whole & ~vague & (premises[0] != owners[0]))

    def projected(self, rules: Scored) -> np.ndarray:
        """The confidence of each binary rule's two unary rules."""
        size = self.universe.size
        premises, owners = (self.binary.projections[rows] for rows in self.binary.sides(rules))
        pairs, places = np.unique((owners * size + premises).ravel(), return_inverse=True)
        return self.confidence(pairs % size, pairs // size)[places].reshape(2, -1)

    def binary_rules(self, unary: Scored, hypotheses: np.ndarray, top: int) -> Scored:
        model, parts = load_calibration(BINARY_MODEL), []
        for rules in self.binary_candidates(unary, hypotheses):
            confidences = model(self.evidence.binary_rule(rules, self.projected(rules)))
            premises, owners = (
                self.binary.projections[rows[0]] for rows in self.binary.sides(rules)
            )
            parts.append(
                _best(rules._replace(score=self.tempered(premises, owners, confidences)), top)
            )
        return concatenate(parts)

    def base(self, request: Request) -> RuleBase:
        u, b = self.universe, self.binary

        def chosen(keys: list[str]) -> np.ndarray:
            wanted = request.hypotheses
            return np.flatnonzero([wanted is None or key in wanted for key in keys])

        unary = self.unary_rules(chosen(u.keys), request.top)
        binary = self.binary_rules(unary, chosen(b.keys), request.top)
        binary = binary._replace(
            premise=binary.premise + u.size, hypothesis=binary.hypothesis + u.size
        )
        rules = concatenate([unary, binary])
        confidence = rules.score.astype(float).round(3).clip(0.001, 0.99)
        described = [
            (pa.table(each.strongest_fillers()), pa.table(each.template_counts()), first)
            for each, first in ((u.statistics, 0), (b.statistics, u.size))
        ]
        return RuleBase(
            request.name,
            request.method,
            request.parameters,
            u.keys + b.keys,
            {**rules._asdict(), "score": confidence, "confidence": confidence},
            pa.concat_tables(_shifted(fillers, first) for fillers, _, first in described),
            pa.concat_tables(_shifted(counts, first) for _, counts, first in described),
        )

    def _matrix(self, rules: Scored) -> csr_array:
        return csr_array(
            (rules.score, (rules.hypothesis, rules.premise)), (self.universe.size,) * 2
        )


def calibrated(request: Request) -> RuleBase:
    if not request.counts.unary.templates:
        return RuleBase.from_rules(request.name, request.method, [], request.parameters)
    base = Learner(request.counts).base(request)
    weighed = with_confidences(base, general_confidences(base).round(3).clip(0.001, 0.99))
    kept = (weighed.ranks() <= ALWAYS_KEPT) | (confidences_of(weighed) >= LEAST_CONFIDENCE)
    return replace(weighed, rules=weighed.rules.filter(kept))


def _chunks(label: str, hypotheses: np.ndarray) -> Iterator[np.ndarray]:
    with progress(label, len(hypotheses)) as advance:
        for chunk in np.array_split(hypotheses, len(hypotheses) // _HYPOTHESES_AT_ONCE + 1):
            yield chunk
            advance(len(chunk))


def _best(rules: Scored, top: int) -> Scored:
    rules = rules.take(best_in_groups(rules.hypothesis, rules.score, top))
    first = ranks_in_groups(rules.hypothesis) < ALWAYS_KEPT
    return rules.take(first | (rules.score >= LEAST_CONFIDENCE))


def _shifted(table: pa.Table, first: int) -> pa.Table:
    return table.set_column(
        0, "template", pa.array(table["template"].to_numpy().astype(int) + first)
    )
