"""A wide net for unary rules. Each source gives a row of premises for each hypothesis."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from loaders import measures
from loaders.calibrated import lexical
from loaders.calibrated.binary import BinaryUniverse
from loaders.calibrated.sparse import cells, membership, strongest
from loaders.calibrated.universe import Universe
from loaders.kernel import overlaps
from loaders.measures import Overlap, Scores

# A hypothesis of one word is what most seeds come down to, so it gets this many times as many.
_WIDER = 3
_EACH = 20
_RELATED_WORDS = 8
_LEAST_STRENGTH = 0.03


def shared_anchors(overlap: Overlap) -> Scores:
    """How often the premise's (document, noun) pairs fill the hypothesis too."""
    return overlap.premise_shared / (overlap.premise_total + 20) * (overlap.premise_shared > 1)


class Candidates:
    def __init__(self, universe: Universe, binary: BinaryUniverse) -> None:
        self.universe, self.binary = universe, binary

    def of(self, hypotheses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Premises and their hypotheses, less the premises that the hypothesis matches anyway."""
        u = self.universe
        pool = sum(self._sources(hypotheses), csr_array((len(hypotheses), u.size))).tocoo()
        premises, owners = pool.col.astype(np.int64), hypotheses[pool.row]
        useful = ~self.are_matched_anyway(premises, owners) & ~u.vague[premises]
        return premises[useful], owners[useful]

    def are_matched_anyway(self, premises: np.ndarray, hypotheses: np.ndarray) -> np.ndarray:
        simpler = self.universe.simpler[premises]
        return (premises == hypotheses) | (simpler == hypotheses[:, None]).any(axis=1)

    def _sources(self, hypotheses: np.ndarray) -> Iterator[csr_array]:
        u = self.universe
        bare = u.seconds[hypotheses] == 0

        def best(matrix: csr_array, least: float = 0) -> csr_array:
            wide = strongest(matrix.multiply(bare[:, None]).tocsr(), _EACH * _WIDER, least)
            return strongest(matrix, _EACH, least) + wide

        yield best(self._inclusion[hypotheses])
        yield u.neighbours[hypotheses]
        yield best(self._anchored[hypotheses])
        yield from (best(matrix[hypotheses]) for matrix in self.binary.derived.values())
        premise_frames, hypothesis_frames = self._frames
        yield best(hypothesis_frames[hypotheses] @ premise_frames, 0.2)
        yield best(self._in_role(hypotheses, self._like_predicates[u.predicates[hypotheses]]))
        yield best(self._by_related_roots(hypotheses))
        yield self._most_alike(hypotheses, self._by_related_seconds(hypotheses))

    @cached_property
    def _inclusion(self) -> csr_array:
        u = self.universe
        return u.nearest(u.weights, measures.balanced_inclusion, _EACH * _WIDER)

    @cached_property
    def _anchored(self) -> csr_array:
        return self.universe.nearest(self.universe.anchors, shared_anchors, _EACH * _WIDER)

    @cached_property
    def _frames(self) -> tuple[csr_array, csr_array]:
        as_premise, as_hypothesis = lexical.frame_weights(self.universe.elements)
        seen = np.minimum(self.universe.elements.sum(axis=1) + self.universe.totals, 5) / 5
        return as_premise.multiply(seen[:, None]).T.tocsr(), as_hypothesis

    @cached_property
    def _like_predicates(self) -> csr_array:
        """A rule between predicates carries over to their other roles."""
        u = self.universe
        return u.nearest(u.predicate_weights, measures.balanced_inclusion, _EACH * 2)

    @cached_property
    def _implying_words(self) -> csr_array:
        return strongest(
            self.universe.relations["related"].T.tocsr(), _EACH * _WIDER, _LEAST_STRENGTH
        )

    @cached_property
    def _substitutes(self) -> csr_array:
        """For each word, a few that could take its place, by WordNet or by their use."""
        u = self.universe
        nouns = u.nearest(u.noun_weights, measures.lin, _RELATED_WORDS)
        own = membership(u.word_predicates, u.predicate_count + 1)
        verbs = strongest(own @ self._like_predicates @ own.T, _RELATED_WORDS)
        used = np.bincount(np.concatenate([u.roots, u.seconds]), np.tile(u.totals, 2), len(u.words))
        known = strongest(
            self._implying_words.multiply(np.log(used + 2)).tocsr(), 2 * _RELATED_WORDS
        )
        return (known + nouns + verbs).sign()

    def _in_role(self, hypotheses: np.ndarray, predicates: csr_array) -> csr_array:
        """The templates of each row's predicates that have the hypothesis's role."""
        u = self.universe
        found = (predicates @ membership(u.predicates, u.predicate_count + 1).T).tocoo()
        own, other = u.roles[hypotheses[found.row]], u.roles[found.col]
        # Subject and object, which are roles 0 and 1, may change places: "kill X" gives "X die".
        found.data *= np.where(own == other, 1, 0.3 * (np.maximum(own, other) < 2))
        return found.tocsr()

    def _by_related_roots(self, hypotheses: np.ndarray) -> csr_array:
        u = self.universe
        last_words = np.where(u.seconds[hypotheses] > 0, u.seconds[hypotheses], u.roots[hypotheses])
        own = membership(u.word_predicates, u.predicate_count + 1)
        return self._in_role(hypotheses, self._implying_words[last_words] @ own)

    def _by_related_seconds(self, hypotheses: np.ndarray) -> csr_array:
        """Light verbs (`make arrest of X`), and both words changed (`X find flaw`)."""
        u = self.universe
        bare = u.seconds[hypotheses] == 0
        with_second = membership(np.where(u.seconds > 0, u.seconds, -1), len(u.words)).T.tocsr()
        nouns = self._implying_words[u.roots[hypotheses]].multiply(bare[:, None]).tocsr()
        light = strongest(nouns, _RELATED_WORDS, 0.2) @ with_second
        seconds = self._substitutes[u.seconds[hypotheses]].multiply(~bare[:, None]).tocsr()
        seconds.eliminate_zeros()
        changed = (seconds @ with_second).tocoo()
        owners = hypotheses[changed.row]
        alike = u.slots[owners] == u.slots[changed.col]
        roots = u.roots[owners[alike]], u.roots[changed.col[alike]]
        alike[alike] = cells(self._substitutes, *roots) > 0
        changed.data *= 2 * alike
        return light + changed.tocsr()

    def _most_alike(self, hypotheses: np.ndarray, pool: csr_array) -> csr_array:
        pool.eliminate_zeros()
        found = pool.tocoo()
        with np.errstate(invalid="ignore"):
            scores = measures.lin(overlaps(self.universe.weights, found.col, hypotheses[found.row]))
        found.data = np.nan_to_num(scores) + 0.02 * found.data
        return strongest(found.tocsr(), 2 * _EACH)
