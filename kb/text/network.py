"""The same weights and the same transition systems as spaCy runs, at a fraction of the cost.

A token's embedding depends only on its form, so it is computed once. The layers above it run
in numpy on blocks that stay in the processor's cache, and skip what only training needs.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import IDS
from spacy.ml.parser_model import ParserStepModel
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from kb.text.arrays import bounds_of, ranges
from kb.text.products import product

# The tokens that go through a layer together.
BLOCK = 192
# Small enough for OpenBLAS to multiply without first copying the weights, at every step.
STATE_BLOCK = 12
EMBEDDERS = ("spacy.MultiHashEmbed.v2",)
FEATURES = frozenset("NORM PREFIX SUFFIX SHAPE SPACY IS_SPACE ORTH LOWER".split())
ENCODERS = ("spacy.MaxoutWindowEncoder.v2",)


def can_tune(config: dict[str, Any]) -> bool:
    """Whether a tok2vec layer, given by its config, has the architecture that Encoder runs."""
    embed, encode = config.get("embed", {}), config.get("encode", {})
    return (
        embed.get("@architectures") in EMBEDDERS
        and encode.get("@architectures") in ENCODERS
        and encode["window_size"] == 1
        and set(embed["attrs"]) <= FEATURES
    )


def drop_unused_features(vocab: Any) -> None:
    """Spare each new word the tests that no layer reads, such as whether it looks like a URL."""
    used = {IDS[name] for name in (*FEATURES, "LANG")}
    getters = vocab.lex_attr_getters
    vocab.lex_attr_getters = {feature: getters[feature] for feature in used & getters.keys()}


class BlockOps(NumpyOps):
    """thinc's operations, with matrix products through `product`."""

    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: Any = False, trans2: Any = False
    ) -> Any:
        result = product(x.T if trans1 else x, np.ascontiguousarray(y.T if trans2 else y), BLOCK)
        if out is None:
            return np.ascontiguousarray(result)
        out[:] = result
        return out


def use_block_ops(model: Model) -> None:
    ops = BlockOps()
    for node in model.walk():
        node.ops = ops


def layers_named(model: Model, name: str) -> list[Model]:
    return [node for node in model.walk(order="dfs_pre") if node.name == name]


def make_doc(vocab: Any, forms: Sequence[tuple[str, str]], spaces: Sequence[bool]) -> Doc:
    doc = Doc(vocab, words=[word for word, _ in forms], spaces=list(spaces))
    for place, (_, norm) in enumerate(forms):
        if norm:
            doc[place].norm_ = norm
    return doc


class Encoder:
    """A tok2vec layer: hashed embeddings, then residual maxout layers over a window of three."""

    def __init__(self, tok2vec: Model, vocab: Any, forms: list[tuple[str, str]]) -> None:
        self.vocab, self.forms = vocab, forms
        self.embed, encode = tok2vec.get_ref("embed"), tok2vec.get_ref("encode")
        use_block_ops(self.embed)
        self.pad = encode.attrs["pad"]
        self.layers = [
            _Layer(maxout, norm)
            for maxout, norm in zip(
                layers_named(encode, "maxout"), layers_named(encode, "layernorm"), strict=True
            )
        ]
        self.width = self.layers[0].width
        self.embeddings = np.zeros((1, self.width), np.float32)
        self.used = 1
        self.rows = np.zeros(0, np.int32)  # by 2 * form + space; 0 until it is embedded

    def rows_for(self, forms: np.ndarray, spaces: np.ndarray) -> np.ndarray:
        """Each token's row among the embeddings, which gain those not yet seen."""
        keys = 2 * forms + spaces
        self.rows = _at_least(self.rows, 2 * len(self.forms))
        new = np.unique(keys[self.rows[keys] == 0])
        self.embeddings = _at_least(self.embeddings, self.used + len(new))
        for start in range(0, len(new), 4 * BLOCK):
            some = new[start : start + 4 * BLOCK]
            doc = make_doc(self.vocab, [self.forms[key] for key in some // 2], some % 2 == 1)
            self.rows[some] = np.arange(self.used, self.used + len(some))
            self.embeddings[self.rows[some]] = self.embed.predict([doc])[0]
            self.used += len(some)
        return self.rows[keys]

    def __call__(self, rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """A vector for each token of several sequences, which padding keeps apart."""
        bounds = bounds_of(lengths + self.pad) + self.pad
        places = ranges(bounds[:-1], lengths)
        # One more row at each end gives every row of a block both its neighbours.
        padded = np.zeros(bounds[-1] + -bounds[-1] % BLOCK + 2, np.int32)
        padded[places + 1] = rows
        vectors = self.embeddings[padded]
        for layer in self.layers:
            vectors = layer(vectors)
        return vectors[places + 1]


class _Layer:
    def __init__(self, maxout: Any, norm: Any) -> None:
        self.width, _, inputs = maxout.get_param("W").shape
        self.weights = maxout.get_param("W").transpose(2, 1, 0).reshape(inputs, -1).copy()
        # Repeated for each row of a block, because numpy is slow to broadcast short rows.
        rows = (maxout.get_param("b").T.ravel(), norm.get_param("G"), norm.get_param("b"))
        self.bias, self.gain, self.shift = (np.tile(row, (BLOCK, 1)) for row in rows)

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        out = np.zeros_like(vectors)
        for start in range(1, len(vectors) - 1, BLOCK):
            window = [vectors[start + step : start + step + BLOCK] for step in (-1, 0, 1)]
            pieces = product(np.concatenate(window, axis=1), self.weights, BLOCK)
            pieces += self.bias
            best = _maxout(pieces, self.width)
            best -= np.einsum("ij->i", best)[:, None] / self.width
            best *= (np.einsum("ij,ij->i", best, best)[:, None] / self.width + 1e-8) ** -0.5
            best *= self.gain
            best += self.shift
            np.add(best, window[1], out=out[start : start + BLOCK])
        return out


class Transitions:
    """spaCy's own parser or entity recogniser makes every move. Only the scores come from here."""

    def __init__(self, component: Any) -> None:
        self.component = component
        tok2vec, lower, upper = component.model.layers
        resize = tok2vec.layers[-1]
        self.resize = resize.get_param("W").T.copy(), resize.get_param("b")

        # A vector gains a last column, which is 1 for a missing token and selects its padding.
        _, self.width, pieces, _ = lower.get_param("W").shape
        weights = np.concatenate((lower.get_param("W"), lower.get_param("pad")[0, ..., None]), 3)
        self.lower = weights.transpose(0, 3, 2, 1).reshape(-1, pieces * self.width).copy()
        self.lower_bias = lower.get_param("b").T.ravel()
        self.upper, self.upper_bias = upper.get_param("W").T.copy(), upper.get_param("b").copy()
        self.upper_bias[list(component.model.attrs["unseen_classes"])] = -np.inf

        no_vectors = np.zeros((1, resize.get_dim("nO")), np.float32)
        no_words: Any = Model("no_words", lambda *_, **__: (no_vectors, None))
        step_model = ParserStepModel([], [no_words, lower, upper], has_upper=True, train=False)
        self.context_of = step_model.get_token_ids

    def __call__(self, vectors: np.ndarray, lengths: np.ndarray) -> list[Doc]:
        """An annotated Doc of blank words for each sequence."""
        weights, bias = self.resize
        table = np.zeros((len(vectors) + 1, len(bias) + 1), np.float32)
        table[:-1, :-1] = product(vectors, weights, BLOCK) + bias
        table[-1, -1] = 1

        docs = [Doc(self.component.vocab, words=["x"] * length) for length in lengths.tolist()]
        states = unfinished = self.component.moves.init_batch(docs)
        while unfinished:
            scores = self._scores(table, self.context_of(unfinished))
            unfinished = self.component.transition_states(unfinished, scores)
        self.component.set_annotations(docs, states)
        return docs

    def _scores(self, table: np.ndarray, context: np.ndarray) -> np.ndarray:
        # Filling the last block here spares `product` a copy of the much wider features.
        tokens = np.zeros((len(context) + -len(context) % STATE_BLOCK, context.shape[1]), np.intp)
        tokens[: len(context)] = context
        features = table.take(tokens, axis=0).reshape(len(tokens), -1)
        pieces = product(features, self.lower, STATE_BLOCK)
        pieces += self.lower_bias
        scores = product(_maxout(pieces, self.width), self.upper, STATE_BLOCK)
        return np.add(scores[: len(context)], self.upper_bias, order="C")


def _maxout(pieces: np.ndarray, width: int) -> np.ndarray:
    starts = range(0, pieces.shape[-1], width)
    return functools.reduce(np.maximum, (pieces[..., start : start + width] for start in starts))


def _at_least(array: np.ndarray, size: int) -> np.ndarray:
    if size <= len(array):
        return array
    grown = np.zeros((2 * size, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown
