"""The evidence for a rule, as named columns. None of it knows any particular word."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kb.templates import tree
from loaders import measures
from loaders.calibrated import lexical
from loaders.calibrated.binary import BinaryUniverse
from loaders.calibrated.model import logit
from loaders.calibrated.sparse import cells, dots
from loaders.kernel import Scored, overlaps

Columns = dict[str, np.ndarray]


def similarity(name: str, weights: csr_array, premises: np.ndarray, others: np.ndarray) -> Columns:
    """The measures of the 2008 paper. Their roots spread out the small values."""
    overlap = overlaps(weights, premises, others)
    with np.errstate(invalid="ignore"):
        scores = {
            m.__name__: m(overlap) for m in (measures.lin, measures.precision, measures.recall)
        }
    return {f"{name} {measure}": np.sqrt(np.nan_to_num(score)) for measure, score in scores.items()}


class Evidence:
    def __init__(self, binary: BinaryUniverse) -> None:
        self.binary, self.universe = binary, binary.unary

    def unary(self, premises: np.ndarray, hypotheses: np.ndarray) -> Columns:
        columns: Columns = {}
        for group in (self._fillers, self._roles, self._documents, self._wordnet, self._framenet):
            columns |= group(premises, hypotheses)
        for name, values in self._properties.items():
            columns |= {
                f"premise {name}": values[premises],
                f"hypothesis {name}": values[hypotheses],
            }
        return columns

    def _fillers(self, p: np.ndarray, h: np.ndarray) -> Columns:
        u = self.universe
        columns = similarity("fillers", u.weights, p, h)
        lin = columns["fillers lin"] ** 2
        return columns | {
            "lin against premise's best": (lin / self._best_lin[p]).clip(max=1),
            "lin against hypothesis's best": (lin / self._best_lin[h]).clip(max=1),
            "filler classes": np.minimum(u.filler_profiles[p], u.filler_profiles[h]).sum(axis=1),
            "both in corpus": (u.totals[p] > 0) & (u.totals[h] > 0),
            "corpus size": np.full(len(p), np.log1p(u.totals.sum()).clip(14, 17)),
        }

    def _roles(self, p: np.ndarray, h: np.ndarray) -> Columns:
        """Whether the two predicates agree in their other roles, and in their other words."""
        u = self.universe
        own, other = u.predicates[p], u.predicates[h]
        roots = u.word_predicates[u.roots[p]], u.word_predicates[u.roots[h]]
        profiles = u.role_profiles[own].minimum(u.role_profiles[other]).sum(axis=1)
        return {
            **similarity("predicates", u.predicate_weights, own, other),
            "roots lin": similarity("", u.predicate_weights, *roots)[" lin"],
            "second words lin": similarity("", u.noun_weights, u.seconds[p], u.seconds[h])[" lin"],
            "role profiles": profiles,
            "same role": u.roles[p] == u.roles[h],
            "same slot": u.slots[p] == u.slots[h],
            "same link": (u.links[p] == u.links[h]) & (u.seconds[p] > 0),
            "same predicate": own == other,
            **{f"binary {n}": np.sqrt(cells(m, h, p)) for n, m in self.binary.derived.items()},
        }

    def _documents(self, p: np.ndarray, h: np.ndarray) -> Columns:
        shared, _, own, other = overlaps(self.universe.anchors, p, h)
        return {
            "anchors": np.log1p(shared),
            "anchors of premise": np.sqrt(shared / (own + 20)),
            "anchors of hypothesis": np.sqrt(shared / (other + 20)),
        }

    def _wordnet(self, p: np.ndarray, h: np.ndarray) -> Columns:
        u = self.universe
        root, second, to_root, to_second = u.roots[p], u.seconds[p], u.roots[h], u.seconds[h]
        both = (second > 0) & (to_second > 0)
        related, antonym = u.relations["related"], u.relations["antonym"]
        strengths = {name: cells(matrix, root, to_root) for name, matrix in u.relations.items()}
        strengths |= {
            "converse": cells(related, to_root, root),
            "second to root": cells(related, second, to_root),
            "root to second": cells(related, root, to_second),
            "second to second": cells(related, second, to_second) * both,
            "second converse": cells(related, to_second, second) * both,
            "second antonym": cells(antonym, second, to_second),
        }
        columns = {f"wordnet {name}": np.sqrt(values) for name, values in strengths.items()}
        covered = np.maximum(columns["wordnet related"], columns["wordnet second to root"])
        rest = np.maximum(columns["wordnet second to second"], columns["wordnet root to second"])
        return columns | {
            "wordnet covers hypothesis": covered * np.where(to_second > 0, rest, 1),
            "same root": root == to_root,
            "same second word": both & (second == to_second),
        }

    def _framenet(self, p: np.ndarray, h: np.ndarray) -> Columns:
        u = self.universe
        own, other = u.predicates[p], u.predicates[h]
        return {
            "frame elements": dots(*self._elements, p, h),
            "frames": dots(*self._frames, own, other),
            "both in framenet": (self._frame_counts[own] > 0) & (self._frame_counts[other] > 0),
        }

    @cached_property
    def _elements(self) -> tuple[csr_array, csr_array]:
        return lexical.frame_weights(self.universe.elements)

    @cached_property
    def _frames(self) -> tuple[csr_array, csr_array]:
        return lexical.frame_weights(self.universe.frames)

    @cached_property
    def _frame_counts(self) -> np.ndarray:
        return self.universe.frames.sum(axis=1)

    @cached_property
    def _best_lin(self) -> np.ndarray:
        return self.universe.neighbours.max(axis=1).toarray().ravel().clip(min=0.01)

    @cached_property
    def _properties(self) -> Columns:
        """What each template is like by itself."""
        u = self.universe
        slots = np.array([shape.slot for shape in u.shapes], str)
        links = np.array([shape.link for shape in u.shapes], str)
        roots = np.array([shape.root[-1] for shape in u.shapes], str)
        known, used, intransitive = u.word_facts[u.roots].T
        return {
            "count": np.log1p(u.totals),
            "root count": used,
            "root in wordnet": known,
            "root intransitive": intransitive,
            "second word in wordnet": u.word_facts[u.seconds, 0],
            "role's share": cells(u.role_profiles, u.predicates, u.roles),
            "nearest": np.sqrt(self._best_lin),
            "selectivity": u.weights.sum(axis=1) / np.diff(u.weights.indptr).clip(min=1),
            "framenet count": np.log1p(u.elements.sum(axis=1)),
            "is verb": roots == tree.VERB,
            "is adjective": roots == tree.ADJECTIVE,
            "is copula": np.array([shape.root == "be/v" for shape in u.shapes]),
            "has second word": u.seconds > 0,
            "has object word": links == tree.OBJECT,
            "has verb complement": np.array([shape.second.endswith("/v") for shape in u.shapes]),
            "subject": u.roles == u.role_names[tree.SUBJECT],
            "object": u.roles == u.role_names[tree.OBJECT],
            "modifier": np.isin(slots, ["mod", "+mod"]),
            "possessor": np.isin(slots, ["poss", "+poss"]),
        }

    def scarcity(
        self, premises: np.ndarray, hypotheses: np.ndarray, confidences: np.ndarray
    ) -> Columns:
        """How much a rule rests on. A binary rule gives its projections on X."""
        u = self.universe
        words = self._wordnet(premises, hypotheses)
        filled = u.weights.astype(bool).astype(np.float32)
        return {
            "confidence": logit(confidences),
            "corpus size": np.full(len(premises), np.log1p(u.totals.sum())),
            "shared fillers": np.log1p(overlaps(filled, premises, hypotheses).premise_shared),
            "same role": u.roles[premises] == u.roles[hypotheses],
            "premise has second word": u.seconds[premises] > 0,
            "hypothesis has second word": u.seconds[hypotheses] > 0,
            "hypothesis is copula": self._properties["is copula"][hypotheses],
            "frames": self._framenet(premises, hypotheses)["frames"],
            **{name: words[name] for name in ("wordnet covers hypothesis", "same root")},
        }

    def binary_rule(self, rules: Scored, projected: np.ndarray) -> Columns:
        """`projected` has two lines: the confidence of the unary rule for each variable."""
        b, u = self.binary, self.universe
        premises, hypotheses = b.sides(rules)
        slots = [
            similarity("slots", b.weights, *side) for side in zip(premises, hypotheses, strict=True)
        ]
        own, other = b.projections[premises], b.projections[hypotheses]
        words = self._wordnet(own[0], other[0])
        return {
            "weaker projection": logit(projected.min(axis=0)),
            "stronger projection": logit(projected.max(axis=0)),
            **{name: np.sqrt(slots[0][name] * slots[1][name]) for name in slots[0]},
            **similarity("pairs", b.pair_weights, premises[0], hypotheses[0]),
            **{name: words[name] for name in ("wordnet covers hypothesis", "wordnet antonym")},
            "same projections": (own == other).sum(axis=0),
            "same predicate": u.predicates[own[0]] == u.predicates[other[0]],
            "same roles": (u.roles[own] == u.roles[other]).sum(axis=0),
            "premise count": np.log1p(b.totals[rules.premise]),
            "hypothesis count": np.log1p(b.totals[rules.hypothesis]),
            "premise has second word": u.seconds[own[0]] > 0,
            "hypothesis has second word": u.seconds[other[0]] > 0,
        }
