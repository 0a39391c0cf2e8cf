"""Make the lexical tables: python -m loaders.shipped.relations WORDNET_FOLDER FRAMENET_FOLDER"""

import math
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kb import lexicon
from loaders.calibrated.lexical import FRAMES_FILE, WORDS_FILE
from loaders.formats.framenet_examples import Usage, count_usages
from loaders.formats.wordnet import PERSON_FILE, Sense, word_relations
from loaders.wordnet import WordNet, read_wordnet

LEAST_STRENGTH = 0.02


def word_rows(wordnet: WordNet) -> list[dict[str, Any]]:
    """A relation's strength is the share of the first word's uses that have it.

    A seed means its word's usual senses, so a rare sense of the second word counts for less.
    """
    support: dict[tuple[str, str, str], dict[Sense, float]] = defaultdict(dict)
    for sense, relation, other in word_relations(wordnet):
        agent = relation == "derivation" and other.lexicographer_file == PERSON_FILE
        if _is_kept(sense) and _is_kept(other) and not agent:
            best = support[f"{sense.word}/{sense.pos}", relation, f"{other.word}/{other.pos}"]
            best[sense] = max(best.get(sense, 0), math.sqrt(other.share / other.top_share))
    strengths = {
        key: sum(s.share * weight for s, weight in own.items()) for key, own in support.items()
    }
    return [
        {"word": word, "relation": relation, "other": other, "strength": round(100 * min(value, 1))}
        for (word, relation, other), value in sorted(strengths.items())
        if value >= LEAST_STRENGTH and word != other
    ]


def _is_kept(sense: Sense) -> bool:
    """Words that templates can hold, less the rarest nouns, which are mostly plants and animals."""
    frequency = lexicon.frequency(sense.word, sense.pos)
    return frequency > (sense.pos != "v") or bool(frequency and lexicon.verbs_of(sense.word))


def frame_rows(usages: Counter[Usage]) -> list[dict[str, Any]]:
    return [
        {"template": template, "frame": frame, "element": elements[0], "count": count}
        for (template, frame, elements), count in sorted(usages.items())
        if len(elements) == 1 and elements[0]
    ]


def write_table(rows: list[dict[str, Any]], path: Path) -> None:
    pq.write_table(pa.Table.from_pylist(rows), path, compression="zstd", compression_level=19)


if __name__ == "__main__":
    write_table(word_rows(read_wordnet(sys.argv[1])), WORDS_FILE)
    write_table(frame_rows(count_usages(Path(sys.argv[2]))), FRAMES_FILE)
