"""Fit context and borrowing: python -m loaders.shipped.matches DB DRUGS NEWS CYBER BIOMED

The database holds the starter base, and DRUGS is a word list. The rest are the parsed corpora that
the labelled mentions were drawn from: a label has a document's id and offsets, and no text.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

import kb
from kb.extraction import Extractor, borrowing, context
from kb.extraction.patterns import Match, Matched
from kb.extraction.phrases import phrase
from kb.extraction.weights import Evidence
from kb.tables import read_rows
from kb.text.corpus import Corpus
from kb.text.parsed import ParsedDocument
from loaders.calibrated.sparse import membership
from loaders.shipped.labelled import CORPORA, LABELS

TABLE = LABELS / "mentions.tsv.gz"
_LEAST_CONFIDENCE = 0.35
# Subjects and objects are so common that hiding them all would drown the real cases.
_CORE_HIDDEN_ONE_IN = 8
_LEAST_SEEN = 12

Choice = list[tuple[Evidence, bool]]
"""Rivals for one role, each with whether it is right. All may be wrong."""


class Mention(NamedTuple):
    """A word that may mention a seed's event. If it does, `heads` has each role's offsets."""

    seed: str
    document: ParsedDocument
    trigger: int
    heads: dict[str, set[int]] | None


def read_mentions(corpora: Mapping[str, str]) -> Iterator[Mention]:
    rows = defaultdict(list)
    for _, row in read_rows(TABLE, ["corpus", "doc", "seed", "trigger", "true", "heads"]):
        rows[row["corpus"], row["doc"]].append(row)
    for name, path in corpora.items():
        for document in (each for shard in Corpus(path).shards for each in shard.documents()):
            for row in rows.get((name, document.id), ()):
                trigger = int(row["trigger"])
                if own := [s for s in document.sentences if trigger in s.starts]:
                    roles = (item.split("=") for item in (row["heads"] or "").split())
                    heads = {role: set(map(int, at.split("/"))) for role, at in roles}
                    alone = ParsedDocument(document.id, document.text, {}, own)
                    yield Mention(
                        row["seed"], alone, trigger, heads if row["true"] == "1" else None
                    )


def found(
    knowledge: kb.KnowledgeBase, mentions: Iterable[Mention], drugs: str
) -> Iterator[tuple[Extractor, Mention, Matched]]:
    """The mentions that the knowledge base finds, with their matches before context."""
    ordered = sorted(mentions, key=lambda mention: mention.seed)
    for seed, group in groupby(ordered, lambda mention: mention.seed):
        extractor = knowledge.extractor(
            seed, types={"drug": drugs}, min_confidence=_LEAST_CONFIDENCE
        )
        own = {id(mention.document): mention for mention in group}
        for event in extractor.joined([each.document for each in own.values()], {})[0]:
            mention, starts = own[id(event.document)], event.graph.sentence.starts
            if any(starts[t] == mention.trigger for m in event.matches for t in m.constants):
                yield extractor, mention, event


def is_right(mention: Mention, event: Matched, match: Match) -> bool:
    """A label may name another word of the same name or sum, or the filler's other name."""
    graph, filler = event.graph, match.filler
    same = {filler, graph.aliases.get(filler, filler)}
    same |= {holder for holder, content in graph.contents.items() if content == filler}
    whole = match.role.is_narrow or match.role.types == ("time",)
    if whole or graph.is_name(filler):
        first, last = phrase(graph, filler)
        same |= {t for t in range(first, last + 1) if whole or graph.deps[t] == "compound"}
    starts = (mention.heads or {}).get(match.role.name, set())
    return any(graph.sentence.starts[token] in starts for token in same)


def mention_choices(extractor: Extractor, mention: Mention, event: Matched) -> Iterator[Choice]:
    for _, evidence in extractor.context.evidence(event.graph, event.matches):
        yield [(evidence, mention.heads is not None)]


def argument_choices(extractor: Extractor, mention: Mention, event: Matched) -> Iterator[Choice]:
    for match, evidence in extractor.context.evidence(event.graph, event.matches):
        if mention.heads is not None:
            yield [(evidence, is_right(mention, event, match))]


def borrowing_choices(extractor: Extractor, mention: Mention, event: Matched) -> Iterator[Choice]:
    """Only true mentions with a right argument count: the event's confidence covers the rest.

    The starter has rules for most plain attachments, which a user's table may lack. So a role that
    hangs where the seed has it is also sought as if no rule had found it.
    """
    matches = [match for match in event.matches if is_right(mention, event, match)]
    yield from _rivals(extractor, mention, event, matches).values()
    seed, graph = kb.read_template(mention.seed).named_root, event.graph
    written = {(graph.lower(graph.heads[m.filler]), m.role.name) for m in matches}
    if mention.trigger % _CORE_HIDDEN_ONE_IN == 0:
        for match in matches:
            edges = graph.edges.get(match.constants[0], ())
            written |= {(link, match.role.name) for link, token in edges if token == match.filler}
    for name in (child.word for link, child in seed.edges if (link, child.word) in written):
        others = [match for match in matches if match.role.name != name]
        if choice := _rivals(extractor, mention, event, others).get(name):
            yield choice


def _rivals(
    extractor: Extractor, mention: Mention, event: Matched, matches: list[Match]
) -> dict[str, Choice]:
    graph = event.graph
    offers = list(extractor.borrower.candidates(graph, matches)) if matches else []
    offered = {replace(matches[0], role=o.slot.role, filler=o.token): o for o in offers}
    typed = event._replace(matches=list(offered))
    extractor.types.filter([typed], {})

    def case(group: list[Match]) -> tuple[Evidence, bool]:
        slot, _, route, aligned = offer = offered[group[0]]
        own = borrowing.route_evidence(slot, route, aligned)
        own |= extractor.borrower.noun_evidence(graph, matches[0], offer)
        return own, any(is_right(mention, event, match) for match in group)

    groups = borrowing.rivals(graph, typed.matches)
    return {name: list(map(case, own)) for name, own in groups.items()}


def fit_choices(choices: Sequence[Choice], penalty: float) -> dict[str, float]:
    """Weights under which the right rivals are likeliest, where choosing none scores 0."""
    cases = [case for choice in choices for case in choice]
    seen = Counter(name for evidence, _ in cases for name, value in evidence.items() if value)
    columns = {
        name: at for at, name in enumerate(sorted(n for n in seen if seen[n] >= _LEAST_SEEN))
    }
    rows, places, values = zip(
        *(
            (row, columns[name], float(value))
            for row, (evidence, _) in enumerate(cases)
            for name, value in evidence.items()
            if name in columns
        ),
        strict=True,
    )
    table = csr_array((values, (rows, places)), (len(cases), len(columns)))
    owners = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])
    totals, right = membership(owners, len(choices)).T, np.array([case[1] for case in cases])
    none_right = totals @ right == 0

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((table @ weights).clip(-30, 30))
        every, wanted = 1 + totals @ odds, none_right + totals @ (odds * right)
        errors = odds * (1 / every[owners] - right / wanted[owners])
        loss = np.log(every / wanted).sum() + penalty * weights @ weights / 2
        return loss, errors @ table + penalty * weights

    best = minimize(loss_and_gradient, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    return {name: round(weight, 3) for name, weight in zip(columns, best.tolist(), strict=True)}


def save(weights: Evidence, path: Path) -> None:
    kept = {name: weight for name, weight in weights.items() if abs(weight) >= 0.03}
    path.write_text(json.dumps(kept, indent=0) + "\n")


def main(database: str, drugs: str, *corpora: str) -> None:
    with kb.connect(database) as knowledge:
        mentions = read_mentions(dict(zip(CORPORA, corpora, strict=True)))
        events = list(found(knowledge, mentions, drugs))
    for choices, penalty, path in (
        (mention_choices, 3, context.MENTION),
        (argument_choices, 3, context.ARGUMENT),
        (borrowing_choices, 6, borrowing.MODEL_FILE),
    ):
        save(fit_choices([each for event in events for each in choices(*event)], penalty), path)


if __name__ == "__main__":
    main(*sys.argv[1:])
