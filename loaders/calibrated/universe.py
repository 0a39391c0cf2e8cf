"""The unary templates among which rules are sought, and everything known about each."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array

from kb import lexicon
from kb.canonical.paths import path_template
from kb.templates.tree import NOUN, OBJECT, SUBJECT, VERB
from kb.workers import map_shards
from loaders import measures
from loaders.calibrated import lexical
from loaders.calibrated.shapes import Shape, shapes_of
from loaders.calibrated.sparse import largest_per_cell, membership, normalised, numbered, padded
from loaders.counting import Counts
from loaders.kernel import best_premises
from loaders.measures import Measure

FILLER_CLASSES = ("time", "person", "org", "place", "money", "event")
_KEYS_IN_A_TASK = 20_000


class Universe:
    """The corpus's templates come first, then `X be NOUN` for its nouns, then any `more`."""

    def __init__(self, counts: Counts, more: Iterable[str] = ()) -> None:
        self.counts, self.statistics = counts, counts.unary
        self.keys = list(dict.fromkeys([*self.statistics.templates, *self._kinds(), *more]))
        self.size = len(self.keys)
        self.shapes = [
            own[0] if own else Shape(key, "", "", "")
            for key, own in zip(self.keys, self.read_shapes(self.keys), strict=True)
        ]
        self.numbers = {shape: number for number, shape in enumerate(self.shapes)}
        self.totals = np.pad(self.statistics.totals, (0, self.size - len(self.statistics.totals)))
        self.weights = padded(self.statistics.weights, self.size)

        both, self.words = numbered(["", *(w for s in self.shapes for w in (s.root, s.second))])
        self.roots, self.seconds = both[1::2], both[2::2]
        self.predicates, predicates = numbered(shape.predicate for shape in self.shapes)
        self.predicate_count = len(predicates)
        self.roles, self.role_names = numbered([SUBJECT, OBJECT, *(s.role for s in self.shapes)])
        self.roles = self.roles[2:]
        self.slots, _ = numbered(shape.slot for shape in self.shapes)
        self.links, _ = numbered(shape.link for shape in self.shapes)
        # A word's own predicate, if it has one. The row after the last is empty.
        bare = (predicates.get((word, "", ""), len(predicates)) for word in self.words)
        self.word_predicates = np.fromiter(bare, np.int64)

    def _kinds(self) -> Iterator[str]:
        """A filler is a common noun if WordNet has it, or if it is a word of some template."""
        words = {
            word.removesuffix("/n") for key in self.statistics.templates for word in key.split()
        }
        for noun in self.statistics.fillers:
            common = lexicon.frequency(noun, NOUN) or (
                noun in words and not lexicon.is_common_word(noun)
            )
            if common and len(noun) > 2 and (template := path_template(f"X be/v {noun}/n")):
                yield template.key

    def read_shapes(self, keys: Sequence[str]) -> list[tuple[Shape, ...]]:
        tasks = (keys[at : at + _KEYS_IN_A_TASK] for at in range(0, len(keys), _KEYS_IN_A_TASK))
        return [each for own in map_shards(shapes_of, tasks, self.counts.jobs) for each in own]

    def nearest(
        self, weights: csr_array, measure: Measure, most: int, chosen: np.ndarray | None = None
    ) -> csr_array:
        """A row for each hypothesis, with the scores of its best premises."""
        counts = self.counts
        found = best_premises(
            weights, measure, most, hypotheses=chosen, jobs=counts.jobs, scheduler=counts.scheduler
        )
        return csr_array((found.score, (found.hypothesis, found.premise)), (weights.shape[0],) * 2)

    @cached_property
    def vague(self) -> np.ndarray:
        """Templates that make no premise. The matcher reads them through their verbs' rules."""
        return np.array([shape.is_event_compound for shape in self.shapes], bool)

    @cached_property
    def simpler(self) -> np.ndarray:
        """Each template's two parts of one word, or -1: `make arrest of X` has `arrest/n of X`."""
        parts = [
            (Shape(s.root, "", "", s.slot), Shape(s.second, "", "", s.slot.lstrip("+")))
            for s in self.shapes
        ]
        numbers = np.array([self.numbers.get(part, -1) for own in parts for part in own], np.int64)
        return np.where(self.seconds[:, None] > 0, numbers.reshape(-1, 2), -1)

    @cached_property
    def anchors(self) -> csr_array:
        return padded(self.counts.anchors, self.size)

    @cached_property
    def predicate_weights(self) -> csr_array:
        """A predicate's fillers in all its roles, each role with columns of its own."""
        cells = self.weights.tocoo()
        features = self.roles[cells.row] * self.weights.shape[1] + cells.col
        distinct, columns = np.unique(features, return_inverse=True)
        shape = (self.predicate_count + 1, len(distinct))
        return largest_per_cell(self.predicates[cells.row], columns, cells.data, shape)

    @cached_property
    def role_profiles(self) -> csr_array:
        """The share of each predicate's occurrences in each role."""
        shape = (self.predicate_count + 1, len(self.role_names))
        counts = csr_array((self.totals.astype(np.float32), (self.predicates, self.roles)), shape)
        return normalised(counts, counts.sum(axis=1))

    @cached_property
    def noun_weights(self) -> csr_array:
        """A row for each word: the templates that it fills, if it is a noun."""
        numbers = [self.words.get(f"{filler}/{NOUN}", -1) for filler in self.statistics.fillers]
        words = membership(np.array(numbers, np.int64), len(self.words))
        return (words.T @ self.statistics.weights.T).tocsr()

    @cached_property
    def filler_profiles(self) -> np.ndarray:
        """The share of each template's fillers in each class, with names and the rest last."""

        def kind(filler: str) -> int:
            known = (at for at, c in enumerate(FILLER_CLASSES) if filler in lexicon.noun_class(c))
            return next(known, len(FILLER_CLASSES) + lexicon.is_common_word(filler))

        kinds = np.array([kind(filler) for filler in self.statistics.fillers], np.int64)
        counts = padded(self.statistics.counts, self.size) @ membership(
            kinds, len(FILLER_CLASSES) + 2
        )
        return normalised(counts, counts.sum(axis=1)).toarray()

    @cached_property
    def relations(self) -> dict[str, csr_array]:
        """WordNet's relations between words, and `related`: any way that one implies another."""
        matrices = lexical.word_matrices(self.words)
        near = matrices["synonym"].maximum(matrices["hypernym"])
        derived = matrices["derivation"]
        bridged = (derived @ near).maximum(near @ derived).minimum(1)
        related = near.maximum(derived).maximum(bridged).maximum(matrices["similar"] / 2)
        related = related.maximum(matrices["entails"]).maximum(matrices["causes"])
        identity = eye_array(len(self.words), dtype=np.float32, format="csr")
        far = (near @ near).minimum(1)
        return matrices | {"bridged": bridged, "far": far, "related": related.maximum(identity)}

    @cached_property
    def elements(self) -> csr_array:
        rows = {key: number for number, key in enumerate(self.keys)}
        return lexical.frame_counts(rows, self.size, by_element=True)

    @cached_property
    def frames(self) -> csr_array:
        """How often each predicate evokes each frame."""
        rows = dict(zip(self.keys, self.predicates.tolist(), strict=True))
        return lexical.frame_counts(rows, self.predicate_count + 1, by_element=False)

    @cached_property
    def neighbours(self) -> csr_array:
        """For each template, the others that are most like it, by Lin's measure."""
        return self.nearest(self.weights, measures.lin, 20)

    @cached_property
    def word_facts(self) -> np.ndarray:
        """For each word: its WordNet frequency, its count as a root, how often it has no object."""
        parts = [word.rpartition("/")[::2] for word in self.words]
        known = [lexicon.frequency(word, pos) if pos in tuple("nva") else 0 for word, pos in parts]
        alone = [lexicon.intransitive_share(word) if pos == VERB else 0 for word, pos in parts]
        counts = np.bincount(self.roots, self.totals, len(self.words))
        return np.column_stack([np.log1p(known), np.log1p(counts), alone])
