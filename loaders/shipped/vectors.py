"""Build the nouns' vectors: python -m loaders.shipped.vectors NEWS_CORPUS

This is latent semantic analysis of the templates that each noun fills, so two nouns are close when
they take part in the same things.
"""

import sys

import numpy as np
from scipy.sparse.linalg import svds

from kb import lexicon
from kb.extraction.preferences import VECTORS_FILE
from loaders.calibrated.sparse import normalised
from loaders.counting import count
from loaders.statistics import Statistics

DIMENSIONS = 40
LEAST_COUNT = 15


def noun_vectors(statistics: Statistics) -> tuple[list[str], np.ndarray]:
    """The frequent common nouns, and a row of length 1 for each."""
    frequent = np.flatnonzero(statistics.counts.sum(axis=0) >= LEAST_COUNT)
    weights = statistics.weights[:, frequent].T.tocsr().sqrt()
    # A frequent noun has a long row, and would otherwise set the dimensions by itself.
    weights = normalised(weights, weights.power(2).sum(axis=1) ** 0.35)
    rows, values, _ = svds(weights, DIMENSIONS + 1, random_state=0)
    # The strongest dimension is only frequency.
    order = np.argsort(-values)[1:]
    vectors = rows[:, order] * np.sqrt(values[order])
    words = [statistics.fillers[column] for column in frequent]
    common = [at for at, word in enumerate(words) if word == "#" or lexicon.is_common_word(word)]
    lengths = np.linalg.norm(vectors[common], axis=1, keepdims=True)
    return [words[at] for at in common], vectors[common] / lengths.clip(min=1e-9)


if __name__ == "__main__":
    with count(sys.argv[1]) as counts:
        words, vectors = noun_vectors(counts.unary)
    np.savez_compressed(VECTORS_FILE, words=words, vectors=(vectors * 40).round().astype(np.int8))
