"""Two real jobs: how often both parties of a sentence that states a relation come out right.

labels/jobs.csv holds model-labelled sentences, as offsets into the documents of Reuters-21578,
OHSUMED and PubMed Central. They were drawn at random from the sentences with a broad keyword. The
seeds were written on the development part, and not on the fresh one. A party is one or more short
spans, any of which names it; a pronoun's span is its antecedent's.
"""

import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

import kb
from kb.extraction.events import Event
from kb.templates import read_seeds

LABELS = Path(__file__).with_name("labels")
ROLES = {"acquisitions": ("buyer", "company"), "adverse-effects": ("drug", "effect")}


class Case(NamedTuple):
    """A labelled sentence: the names of each role's party, and the events found in it."""

    sentence: str
    parties: dict[str, list[str]]
    events: list[Event]

    def verdicts(self, event: Event) -> dict[str, list[bool]]:
        """For each role, whether each filler, as a table shows it, holds a name of its party."""
        return {
            role: [
                any(name.lower() in (each.resolved or each.text).lower() for name in names)
                for each in event.arguments
                if each.role == role
            ]
            for role, names in self.parties.items()
        }

    @property
    def is_right(self) -> bool:
        """Whether one event has both parties."""
        return any(all(map(any, self.verdicts(event).values())) for event in self.events)

    @property
    def is_exact(self) -> bool:
        """Whether one event has both parties, and no other filler."""
        return any(
            all(own and all(own) for own in self.verdicts(event).values()) for event in self.events
        )


def _span(text: str) -> slice:
    return slice(*map(int, text.split("-")))


def _texts(files: Sequence[Path], ids: set[str]) -> Iterator[tuple[str, str]]:
    for path in files:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from ((d["id"], d["text"]) for d in map(json.loads, lines) if d["id"] in ids)


def cases(job: str, half: str, files: Sequence[Path], db: Path | None = None) -> list[Case]:
    """Extract from the whole documents, with default settings and the starter base."""
    with (LABELS / "jobs.csv").open(encoding="utf-8") as lines:
        labels = [row for row in csv.DictReader(lines) if (row["job"], row["half"]) == (job, half)]
    ids = {row["doc"] for row in labels}
    texts = dict(_texts(files, ids))
    if missing := ids - texts.keys():
        raise click.ClickException(f"The files lack {min(missing)}. Give all those of {job}.")
    seeds = {job: read_seeds(LABELS / "jobs.toml")[job]}
    with kb.connect(db) as knowledge:
        extractor = knowledge.extractor(seeds, types={"drug": LABELS / "drugs.txt"}, base="starter")
    events = defaultdict(list)
    for event in extractor.extract(texts.items()):
        events[event.doc].append(event)
    found = []
    for row in labels:
        text, sentence = texts[row["doc"]], _span(row["sentence"])
        names = ([text[_span(each)] for each in row[key].split()] for key in ("first", "second"))
        inside = [
            e for e in events[row["doc"]] if sentence.start <= e.trigger.start < sentence.stop
        ]
        found.append(Case(text[sentence], dict(zip(ROLES[job], names, strict=True)), inside))
    return found


@click.command()
@click.argument("job", type=click.Choice(list(ROLES)))
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--half", type=click.Choice(["fresh", "development"]), default="fresh")
@click.option("--db", type=click.Path(exists=True, path_type=Path), help="One with the starter.")
def main(job: str, files: tuple[Path, ...], half: str, db: Path | None) -> None:
    """Print the share of a job's sentences in which both parties are right.

    \b
      python -m benchmarks.jobs acquisitions news/reuters21578-*.jsonl.gz
      python -m benchmarks.jobs adverse-effects biomed/*.jsonl.gz
    """
    found = cases(job, half, files, db)
    right, exact = sum(c.is_right for c in found), sum(c.is_exact for c in found)
    print(
        f"{job}, {half}: both parties right in {right} of {len(found)} ({right / len(found):.0%})"
    )
    print(f"With no other filler in the event: {exact} ({exact / len(found):.0%})")


if __name__ == "__main__":
    main()
