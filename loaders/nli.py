"""An NLI model as a function from sentence pairs to probabilities: batched, cached, resumable."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import platformdirs

from kb.errors import SetupError
from kb.progress import progress

log = logging.getLogger(__name__)

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MAX_TOKENS = 96
BATCH_SIZES = {"cpu": 64, "cuda": 1024, "mps": 256}

Pair = tuple[str, str]


def cache_file() -> Path:
    return platformdirs.user_cache_path("entailment-kb") / "nli.sqlite"


def entailment_probabilities(pairs: Sequence[Pair], model: str | None = None) -> list[float]:
    """How likely each first sentence entails the second. `model` is a hub name or a folder.

    Each batch is saved as it is scored, so an interrupted run goes on where it stopped.
    """
    model = model or DEFAULT_MODEL
    cache_file().parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(cache_file(), timeout=60)) as cache:
            scores = _cached_scores(cache, set(pairs), model)
    except sqlite3.Error as error:
        raise SetupError(
            f"The cache of NLI scores, {cache_file()}, cannot be used ({error}). "
            "Free some space, or delete it."
        ) from None
    return [scores[pair] for pair in pairs]


def _cached_scores(cache: sqlite3.Connection, pairs: set[Pair], model: str) -> dict[Pair, float]:
    cache.execute(
        "CREATE TABLE IF NOT EXISTS scores (model, premise, hypothesis, probability, "
        "PRIMARY KEY (model, premise, hypothesis)) WITHOUT ROWID"
    )
    identity = _identity(model)
    query = "SELECT probability FROM scores WHERE model = ? AND premise = ? AND hypothesis = ?"
    scores = {pair: found for pair in pairs for (found,) in cache.execute(query, (identity, *pair))}
    if not (missing := pairs - scores.keys()):
        return scores
    classifier = Classifier(model)
    log.info(
        f"Scoring {len(missing):,} sentence pairs with {model} on {classifier.device}; "
        f"{len(scores):,} more were cached."
    )
    with progress("Verifying", len(missing)) as advance:
        for batch in classifier.score(sorted(missing)):
            rows = [(identity, *pair, probability) for pair, probability in batch.items()]
            with cache:
                cache.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?)", rows)
            scores |= batch
            advance(len(batch))
    return scores


def _identity(model: str) -> str:
    """A folder that was trained again is another model."""
    if not (folder := Path(model)).is_dir():
        return model
    changed = max((file.stat().st_mtime_ns for file in folder.iterdir()), default=0)
    return f"{folder.resolve()}@{changed}"


class Classifier:
    """A sequence classifier with an entailment label, on the fastest device and number type."""

    def __init__(self, model: str) -> None:
        try:
            import torch
            import transformers
        except ImportError:
            raise SetupError(
                "Verifying needs an NLI model: pip install 'entailment-kb[verify]'"
            ) from None
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(model)
            network = transformers.AutoModelForSequenceClassification.from_pretrained(model)
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise SetupError(
                f"The NLI model {model} cannot be loaded: {reason} With no network, download it "
                "from huggingface.co elsewhere, and give its folder with --nli-model."
            ) from None
        labels = {name.lower(): at for at, name in network.config.id2label.items()}
        if "entailment" not in labels:
            raise SetupError(f'{model} has no label "entailment". Give an NLI model.')
        self.label = labels["entailment"]
        self.device, dtype = _hardware(torch)
        self.network = network.to(self.device, dtype).eval()
        is_deberta_v3 = getattr(network.config, "position_buckets", 0) >= 2 * MAX_TOKENS
        encoder = self.network.base_model.encoder if is_deberta_v3 else None
        self.positions = encoder.rel_embeddings.weight.data if encoder else None

    def score(self, pairs: Sequence[Pair]) -> Iterator[dict[Pair, float]]:
        """Yield batches of like length, so that little of the work is padding."""
        import torch

        size = BATCH_SIZES[self.device]
        for start in range(0, len(pairs), 100 * size):
            part = pairs[start : start + 100 * size]
            lengths = dict(zip(part, map(len, self._encode(part)["input_ids"]), strict=True))
            ordered = sorted(part, key=lengths.__getitem__)
            for batch in (ordered[at : at + size] for at in range(0, len(ordered), size)):
                inputs = self._encode(batch, padding=True, return_tensors="pt").to(self.device)
                self._narrow_positions(inputs["input_ids"].shape[1])
                with torch.inference_mode():
                    chances = self.network(**inputs).logits.float().softmax(dim=1)
                yield dict(zip(batch, chances[:, self.label].tolist(), strict=True))

    def _encode(self, pairs: Sequence[Pair], **options: Any) -> Any:
        premises, hypotheses = map(list, zip(*pairs, strict=True))
        return self.tokenizer(
            premises, hypotheses, truncation=True, max_length=MAX_TOKENS, **options
        )

    def _narrow_positions(self, length: int) -> None:
        """DeBERTa attends to 512 relative positions however short the input, at half its cost.

        Keeping only those that the input can reach gives the same result.
        """
        if self.positions is None:
            return
        encoder, middle = self.network.base_model.encoder, len(self.positions) // 2
        encoder.rel_embeddings.weight.data = self.positions[middle - length : middle + length]
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = length


def _hardware(torch: Any) -> tuple[str, Any]:
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    # bfloat16 is three times as fast where the processor has it, and far slower where it has not.
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return "cpu", torch.bfloat16 if native else torch.float32
