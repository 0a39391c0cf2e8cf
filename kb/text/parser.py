"""Parse passages, and label entities, with a spaCy pipeline that is loaded on first use."""

import functools
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import spacy
from threadpoolctl import ThreadpoolController

from kb.errors import SetupError
from kb.text import network
from kb.text.arrays import bounds_of, ranges, spans_of
from kb.text.columns import Columns, split_trees
from kb.text.model import check_labels, model_folder
from kb.text.products import product
from kb.text.sentence import Sentence
from kb.text.tokens import Tokenizer

BATCH_TOKENS = 16_000
# The caches grow with the vocabulary, so a pipeline that has seen this many chunks starts afresh.
MAX_CACHED = 400_000
PARSING = ("tok2vec", "tagger", "parser")
STOCK = (*PARSING, "senter", "attribute_ruler", "lemmatizer", "ner")

_pipelines: dict[str | None, "Pipeline"] = {}
_in_use = threading.RLock()


@contextmanager
def pipeline(model: str | None = None) -> Iterator["Pipeline"]:
    """This process's pipeline, for one thread at a time and on one core."""
    with _in_use, _blas().limit(limits=1):
        if model not in _pipelines or _pipelines[model].is_full():
            _pipelines[model] = Pipeline(model)
        yield _pipelines[model]


@functools.cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


class Pipeline:
    """Runs the tuned network where the architecture is the usual one, and else spaCy as it is."""

    def __init__(self, model: str | None) -> None:
        self.folder = model_folder(model)
        try:
            self.config = spacy.util.load_config(self.folder / "config.cfg", interpolate=True)
            self.tuned = self._is_usual()
            unused = [name for name in STOCK if name not in PARSING] if self.tuned else []
            self.nlp: Any = spacy.load(self.folder, exclude=unused)
        except (OSError, ValueError, ImportError) as error:
            raise SetupError(
                f"The spaCy pipeline in {self.folder} does not load: {error}"
            ) from None
        if not {"tagger", "parser"} <= set(self.nlp.pipe_names):
            raise SetupError(f"The spaCy pipeline in {self.folder} needs a tagger and a parser.")
        check_labels(self.nlp.pipe_labels["parser"], f"The spaCy pipeline in {self.folder}")
        self.tokenizer = Tokenizer(self.nlp.tokenizer)
        if self.tuned:
            network.drop_unused_features(self.nlp.vocab)

    def is_full(self) -> bool:
        return max(len(self.tokenizer), len(self.tokenizer.forms)) > MAX_CACHED

    def parse(self, passages: Sequence[str]) -> Columns:
        """The sentences of the passages, each of which is parsed as if it stood alone."""
        tokens = self.tokenizer(passages)
        annotate = self._parse_tuned if self.tuned else self._parse_stock
        lengths = tokens.lengths[tokens.lengths > 0]
        annotations = np.zeros((len(tokens.forms), 3), np.uint64)
        for places, values in annotate(tokens.forms, tokens.spaces, lengths):
            annotations[places] = values
        tags, deps, steps = annotations.T
        bounds, heads, strays = split_trees(np.arange(len(steps)) + steps.astype(np.int64))
        names = self.nlp.vocab.strings
        deps[strays] = names["dep"]

        # Labels come first among the strings, so that one byte can index them.
        labels, label_codes = np.unique(np.concatenate((tags, deps)), return_inverse=True)
        forms, word_codes = _in_order_of_use(tokens.forms)
        strings = [names[label] for label in labels.tolist()]
        strings += [self.tokenizer.forms[form][0] for form in forms.tolist()]
        return Columns(
            np.array(strings, object),
            words=word_codes + len(labels),
            tags=label_codes[: len(tags)],
            deps=label_codes[len(tags) :],
            heads=heads,
            starts=tokens.starts,
            widths=tokens.ends - tokens.starts,
            bounds=bounds,
            owners=np.searchsorted(np.cumsum(tokens.lengths), bounds[:-1], side="right"),
        )

    def entities(self, sentences: Sequence[Sentence]) -> list[list[str]]:
        """An entity label or "" for each token. Each sentence is read as if it stood alone."""
        number = self.tokenizer.number
        forms = np.array([number(word) for sentence in sentences for word in sentence.words])
        spaces = np.array(
            [
                end < start
                for s in sentences
                for end, start in zip(s.ends, [*s.starts[1:], 0], strict=True)
            ]
        )
        lengths = np.array([len(sentence.words) for sentence in sentences])
        labels = np.zeros(len(forms), np.uint64)
        if self.tuned and "ner" in self.config["nlp"]["pipeline"]:
            encoder, recogniser = self._recogniser
            for places, vectors, sizes in _encoded(encoder, forms, spaces, lengths):
                docs = recogniser(vectors, sizes)
                labels[places] = np.concatenate([doc.to_array("ENT_TYPE") for doc in docs])
        else:
            for span, doc in self._stock_docs(forms, spaces, lengths):
                labels[span] = doc.to_array("ENT_TYPE")
        name_of = {label: self.nlp.vocab.strings[label] for label in np.unique(labels).tolist()}
        names = [name_of[label] for label in labels.tolist()]
        return [names[span] for span in spans_of(lengths)]

    def _is_usual(self) -> bool:
        names = set(self.config["nlp"]["pipeline"])
        if not set(PARSING) <= names <= set(STOCK):
            return False
        models = {name: self.config["components"][name].get("model") for name in names}
        own = [models["tok2vec"], *([models["ner"]["tok2vec"]] if "ner" in names else [])]
        shared = [models[name]["tok2vec"]["@architectures"] for name in ("tagger", "parser")]
        return all(map(network.can_tune, own)) and all("Listener" in name for name in shared)

    @functools.cached_property
    def _parser(self) -> tuple[network.Encoder, network.Transitions]:
        tok2vec = self.nlp.get_pipe("tok2vec").model
        encoder = network.Encoder(tok2vec, self.nlp.vocab, self.tokenizer.forms)
        return encoder, network.Transitions(self.nlp.get_pipe("parser"))

    @functools.cached_property
    def _recogniser(self) -> tuple[network.Encoder, network.Transitions]:
        config = dict(self.config["components"]["ner"])
        component = self.nlp.create_pipe(config.pop("factory"), "ner", config=config)
        component.from_disk(self.folder / "ner", exclude=["vocab"])
        tok2vec = component.model.get_ref("tok2vec").layers[0]
        encoder = network.Encoder(tok2vec, self.nlp.vocab, self.tokenizer.forms)
        return encoder, network.Transitions(component)

    def _parse_tuned(self, *tokens: np.ndarray) -> Iterator[tuple[Any, np.ndarray]]:
        encoder, parser = self._parser
        tagger = self.nlp.get_pipe("tagger")
        softmax = tagger.model.get_ref("softmax")
        weights, bias = softmax.get_param("W").T.copy(), softmax.get_param("b")
        tags = np.array([self.nlp.vocab.strings[tag] for tag in tagger.labels], np.uint64)
        for places, vectors, lengths in _encoded(encoder, *tokens):
            arcs = [doc.to_array(["DEP", "HEAD"]) for doc in parser(vectors, lengths)]
            best = (product(vectors, weights, network.BLOCK) + bias).argmax(axis=1)
            yield places, np.column_stack((tags[best], np.concatenate(arcs)))

    def _parse_stock(self, *tokens: np.ndarray) -> Iterator[tuple[Any, np.ndarray]]:
        for span, doc in self._stock_docs(*tokens):
            yield span, doc.to_array(["TAG", "DEP", "HEAD"])

    def _stock_docs(self, forms: np.ndarray, spaces: np.ndarray, lengths: np.ndarray) -> Any:
        for span in spans_of(lengths):
            words = [self.tokenizer.forms[form] for form in forms[span]]
            yield span, self.nlp(network.make_doc(self.nlp.vocab, words, spaces[span] == 1))


def _in_order_of_use(forms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct forms and each token's place among them, whatever the process parsed before."""
    distinct, firsts, places = np.unique(forms, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return distinct[order], np.argsort(order)[places]


def _encoded(
    encoder: network.Encoder, forms: np.ndarray, spaces: np.ndarray, lengths: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Batches of sequences: their tokens' places and vectors, and their lengths.

    A batch takes as many steps as its longest sequence, so those of like length go together.
    """
    rows = encoder.rows_for(forms, spaces)
    starts = bounds_of(lengths)
    order = np.argsort(lengths, kind="stable")
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths[order]) // BATCH_TOKENS)) + 1
    for batch in filter(len, np.split(order, cuts)):
        places = ranges(starts[batch], lengths[batch])
        yield places, encoder(rows[places], lengths[batch]), lengths[batch]
