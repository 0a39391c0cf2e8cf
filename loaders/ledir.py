"""LEDIR (Bhagat, Pantel and Hovy 2007): which symmetric rules hold, and which way.

A template is known by the semantic classes of its fillers. Classes come from the corpus itself:
each filler joins the frequent filler whose templates are most like its own.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array

from loaders.kernel import Scored, overlaps
from loaders.statistics import Statistics

# The best values in that paper for classes from clustering, and about its number of classes.
LEAST_OVERLAP = 0.15
MOST_RATIO = 3
CLASSES = 1600

_FILLERS_AT_ONCE = 5000


def keep_directional(statistics: Statistics, rules: Scored) -> np.ndarray:
    """Whether the sides of each rule share classes, and its premise is not far the broader."""
    weights = statistics.weights
    by_filler = np.arange(weights.shape[1] + 1)
    classes = filler_classes(statistics)
    members = csr_array((np.ones(len(classes)), classes, by_filler), (len(classes), CLASSES))
    shared, _, premise, hypothesis = overlaps((weights @ members).sign(), *rules[:2])
    plausible = shared >= LEAST_OVERLAP * np.minimum(premise, hypothesis)
    return plausible & (premise < MOST_RATIO * hypothesis)


def filler_classes(statistics: Statistics) -> np.ndarray:
    """For each filler, the number of the nearest frequent one, by the cosine of their weights."""
    vectors = statistics.weights.T.tocsr()
    frequent = vectors[np.argsort(-statistics.counts.sum(axis=0), kind="stable")[:CLASSES]]
    lengths = np.sqrt(frequent.power(2).sum(axis=1)).clip(min=1e-6)
    centres = (diags_array(1 / lengths) @ frequent).T.tocsr()
    nearest = [
        (vectors[start : start + _FILLERS_AT_ONCE] @ centres).toarray().argmax(axis=1)
        for start in range(0, vectors.shape[0], _FILLERS_AT_ONCE)
    ]
    return np.concatenate([np.zeros(0, np.int64), *nearest])
