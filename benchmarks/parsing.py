"""`kb parse` against stock spaCy: speed, memory, and how many arcs are the same.

python -m benchmarks.parsing NEWS.jsonl.gz
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.harness import Row, print_table, run_function, run_kb
from kb.text.documents import read_documents
from kb.text.model import model_folder
from kb.workers import count_jobs

TIMED_WORDS = 1_000_000
COMPARED_PARAGRAPHS = 2000
LONG_DOCUMENT = 50_000_000


def paragraphs_of(path: str | Path) -> Iterator[str]:
    for document in read_documents(path):
        yield from filter(str.strip, document.text.split("\n\n"))


def stock(path: str, jobs: str) -> None:
    """The baseline. It stores nothing, while kb also writes and indexes a corpus."""
    import spacy

    nlp = spacy.load(model_folder(), exclude=["ner"])
    for _ in nlp.pipe(paragraphs_of(path), n_process=int(jobs)):
        pass


def through_python(path: str) -> None:
    from kb.text.texts import parse_texts

    for _ in parse_texts(read_documents(path)):
        pass


def agreement(paragraphs: list[str]) -> float:
    """The share of stock spaCy's tokens to which kb gives the same head and label."""
    import spacy

    from kb.text.texts import parse_texts

    nlp = spacy.load(model_folder(), exclude=["ner"])
    theirs = {
        (number, token.idx, token.head.idx, token.dep_)
        for number, doc in enumerate(nlp.pipe(paragraphs))
        for token in doc
        if not token.is_space
    }
    ours = {
        (document.number, start, sentence.starts[head], dep)
        for document in parse_texts(paragraphs)
        for sentence in document.sentences
        for start, head, dep in zip(sentence.starts, sentence.heads, sentence.deps, strict=True)
    }
    return len(theirs & ours) / len(theirs)


def describe_agreement(path: str | Path) -> str:
    """kb cleans text before it parses, so stock spaCy is given it both clean and as it is."""
    from kb.text.cleaning import clean_chunk, split_chunks

    given = list(islice(paragraphs_of(path), COMPARED_PARAGRAPHS))
    clean = [" ".join(clean_chunk(chunk)[0] for chunk in split_chunks(text)) for text in given]
    return f"same arcs: {agreement(clean):.2%} on clean text, {agreement(given):.2%} as given"


def write_sample(source: str | Path, target: Path, words: int) -> None:
    with target.open("w", encoding="utf-8") as file:
        for document in read_documents(source):
            print(json.dumps({"id": document.id, "text": document.text}), file=file)
            words -= len(document.text.split())
            if words <= 0:
                return


def write_line(source: str | Path, target: Path, characters: int) -> None:
    with target.open("w", encoding="utf-8") as file:
        for paragraph in cycle(paragraphs_of(source)):
            characters -= file.write(" ".join(paragraph.split()) + " ")
            if characters <= 0:
                return


def rows(news: str | Path, words: int = TIMED_WORDS) -> Iterator[Row]:
    """`news` is a file or folder of raw documents, of at least `words` words."""
    jobs = count_jobs()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sample, short = folder / "sample.jsonl", folder / "short.txt"
        write_sample(news, sample, words)
        short.write_text("\n\n".join(islice(paragraphs_of(sample), 10)), "utf-8")

        yield Row(
            f"`kb parse`, {words:,} words, {jobs} processes",
            run_function("benchmarks.parsing:stock", sample, jobs),
            run_kb("parse", sample, "--out", folder / "sample"),
            target=4,
            note=describe_agreement(sample),
        )
        yield Row(
            "`parse_texts`, the same words, 1 process",
            run_function("benchmarks.parsing:stock", sample, 1),
            run_function("benchmarks.parsing:through_python", sample),
        )
        yield Row(
            "`kb parse`, ten lines",
            run_function("benchmarks.parsing:stock", short, 1),
            run_kb("parse", short, "--out", folder / "short"),
        )


def long_document_rows(news: str | Path, characters: int = LONG_DOCUMENT) -> Iterator[Row]:
    """Stock spaCy refuses a text of over a million characters, so there is no baseline."""
    with tempfile.TemporaryDirectory() as name:
        line = Path(name) / "line.txt"
        write_line(news, line, characters)
        parsed = run_kb("parse", line, "--out", Path(name) / "corpus")
        yield Row(f"`kb parse`, one line of {characters / 1e6:g} MB", None, parsed)


if __name__ == "__main__":
    print_table(row for measure in (rows, long_document_rows) for row in measure(sys.argv[1]))
