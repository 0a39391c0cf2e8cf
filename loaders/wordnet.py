"""WordNet 3.0's `dict` files: synsets, their pointers, and how often each sense was seen."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kb.errors import InputError

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SENSE_KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}

SynsetId = tuple[str, str]
"""Part of speech and offset."""


class Pointer(NamedTuple):
    """`source` and `target` count a synset's words from 1; 0 means the whole synset."""

    symbol: str
    synset: SynsetId
    source: int
    target: int


@dataclass(frozen=True, eq=False)
class Synset:
    pos: str
    lexicographer_file: int
    words: tuple[str, ...]
    pointers: tuple[Pointer, ...]
    frames: tuple[tuple[int, int], ...]
    """A verb's sentence frames, each with the word it holds for (0 for all)."""


@dataclass(frozen=True)
class WordNet:
    synsets: dict[SynsetId, Synset]
    senses: dict[tuple[str, str], list[Synset]]
    """Each (word, part of speech) with its synsets, the most frequent first."""
    counts: dict[tuple[str, str], dict[int, int]]
    """How often each sense, numbered from 1, was tagged in SemCor."""
    irregular: dict[str, dict[str, list[str]]]

    def sense_shares(self, word: str, pos: str) -> dict[Synset, float]:
        """The probability of each sense. Smoothing follows WordNet's order of the senses."""
        seen = self.counts.get((word, pos), {})
        ranked = enumerate(self.senses.get((word, pos), []), 1)
        weights = {synset: seen.get(rank, 0) + 2 / rank for rank, synset in ranked}
        total = sum(weights.values())
        return {synset: weight / total for synset, weight in weights.items()}

    def related(self, synset: Synset, symbol: str, word: str) -> Iterator[tuple[str, Synset]]:
        """The words that a pointer leads to from one word of a synset, each with its synset."""
        for pointer in synset.pointers:
            if pointer.symbol != symbol:
                continue
            target = self.synsets[pointer.synset]
            if pointer.source == 0:
                yield from ((other.lower(), target) for other in target.words)
            elif synset.words[pointer.source - 1].lower() == word:
                yield target.words[pointer.target - 1].lower(), target

    def ancestors(self, synset: Synset) -> set[Synset]:
        """The synset and all its hypernyms."""
        parents = (self.synsets[p.synset] for p in synset.pointers if p.symbol in ("@", "@i"))
        return {synset}.union(*map(self.ancestors, parents))


def read_wordnet(folder: str | Path) -> WordNet:
    folder = Path(folder)
    if not (folder / "data.verb").is_file():
        raise InputError(f"{folder} has no data.verb. Give the folder of WordNet's dict files.")
    synsets: dict[SynsetId, Synset] = {}
    senses = {}
    irregular = {}
    for pos, name in FILES.items():
        for fields in _records(folder / f"data.{name}"):
            synsets[pos, fields[0]] = _synset(pos, fields)
        for fields in _records(folder / f"index.{name}"):
            senses[fields[0], pos] = [synsets[pos, at] for at in fields[-int(fields[2]) :]]
        irregular[pos] = {form: bases for form, *bases in _records(folder / f"{name}.exc")}
    counts: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for sense_key, rank, count in _records(folder / "cntlist.rev"):
        word, _, rest = sense_key.partition("%")
        counts[word, _SENSE_KEY_POS[rest[0]]][int(rank)] = int(count)
    return WordNet(synsets, senses, dict(counts), irregular)


def _records(path: Path) -> Iterator[list[str]]:
    """Fields of each line, less the gloss. The licence's lines start with a space."""
    with path.open(encoding="latin-1") as lines:
        yield from (line.partition("|")[0].split() for line in lines if line[0] not in " \n")


def _synset(pos: str, fields: list[str]) -> Synset:
    after_words = 4 + 2 * int(fields[3], 16)
    after_pointers = after_words + 1 + 4 * int(fields[after_words])
    pointers = (fields[at : at + 4] for at in range(after_words + 1, after_pointers, 4))
    frames = fields[after_pointers + 1 :]
    return Synset(
        pos,
        int(fields[1]),
        tuple(word.partition("(")[0] for word in fields[4:after_words:2]),
        tuple(
            Pointer(symbol, (kind.replace("s", "a"), offset), int(ends[:2], 16), int(ends[2:], 16))
            for symbol, offset, kind, ends in pointers
        ),
        tuple((int(frames[at + 1]), int(frames[at + 2], 16)) for at in range(0, len(frames), 3)),
    )
