"""The knowledge base: everything that can be asked of a rule graph, or done to it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kb import expansion, lookup, verdicts
from kb.expansion import Check, Expansion, Expansions
from kb.lookup import Filler
from kb.settings import Settings
from kb.starter import default_database, prepare_default
from kb.store import catalogue, open_engine
from kb.store.catalogue import BaseInfo
from kb.store.cookbook import run_query
from kb.store.engine import Engine, Row
from kb.templates import SeedSource, Template, read_template
from kb.verdicts import Verdict

if TYPE_CHECKING:
    from kb.extraction import Extractor
    from kb.rulebase import RuleBase


def connect(address: str | PathLike[str] | None = None) -> KnowledgeBase:
    """Open an embedded database by its path, or a Neo4j server by its bolt or neo4j address.

    With no address, use KB_DB, or else the database in the user's data folder, which starts with
    the starter base. Any other embedded database is made by the first write to it.
    """
    address = address or os.environ.get("KB_DB")
    engine = open_engine(address or default_database())
    if not address:
        prepare_default(engine)
    return KnowledgeBase(engine)


class KnowledgeBase:
    """A rule graph. It sees what other writers change, and several threads may share it."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<KnowledgeBase at {self.engine.address}>"

    def close(self) -> None:
        self.engine.close()

    # Rule bases

    def add(self, base: RuleBase, replace: bool = False) -> None:
        """Store a rule base. Readers see all of it or none."""
        from kb.store.bases import add_base

        add_base(self.engine, base, replace)

    def check_name(self, name: str, replace: bool = False) -> None:
        """Raise now if `add` would refuse this name, before long work goes into the base."""
        catalogue.check_name(self.info() if self.engine.exists() else [], name, replace)

    def base(self, name: str) -> RuleBase:
        """Read a stored base whole: rules, fillers, counts and parameters."""
        from kb.store.bases import read_base

        engine = self.engine
        return catalogue.from_one_state(engine, [name], lambda found: read_base(engine, found[0]))

    def export(self, name: str, path: str | PathLike[str]) -> None:
        """Write a base to a file that loads into either engine."""
        from kb.exports import check_target, write_export

        check_target(Path(path))
        write_export(self.base(name), path)

    def drop(self, name: str) -> None:
        """Remove one base. Verdicts and saved events stay."""
        from kb.store.bases import drop_base

        drop_base(self.engine, name)

    def info(self) -> list[BaseInfo]:
        return catalogue.list_bases(self.engine)

    # Inference. `settings` are the fields of `Settings`: base, depth, top, min_confidence, plain.

    def expand(self, seed: str | Template, **settings: Any) -> Expansions:
        """The templates that entail a seed, each once, with its best chain."""
        return Expansions(self.expand_all([seed], Settings(**settings))[0])

    def expand_all(
        self, seeds: Iterable[str | Template], settings: Settings | None = None
    ) -> list[list[Expansion]]:
        """Expand many seeds in one query. The lists of rows are in the order of the seeds."""
        templates = [read_template(seed) if isinstance(seed, str) else seed for seed in seeds]
        return expansion.expand_all(self.engine, templates, settings or Settings())

    def check(self, premise: str, hypothesis: str, **settings: Any) -> Check:
        """Whether one template entails another, and by which chain."""
        return self.check_all([(premise, hypothesis)], Settings(**settings))[0]

    def check_all(
        self, pairs: Iterable[tuple[str, str]], settings: Settings | None = None
    ) -> list[Check]:
        return expansion.check_all(self.engine, pairs, settings or Settings())

    def extractor(self, seeds: SeedSource, **options: Any) -> Extractor:
        """Expand seeds into an extractor, which needs no database afterwards."""
        from kb.extraction import build_extractor

        return build_extractor(self, seeds, **options)

    def subgraph(self, seed: str | Template, **settings: Any) -> Any:
        """An expansion as a py2neo `Subgraph`. This needs the `py2neo` extra."""
        from kb.views.subgraph import as_subgraph

        return as_subgraph(self.expand(seed, **settings))

    # Verdicts

    def accept(self, premise: str, hypothesis: str) -> Verdict:
        """Make a rule hold with confidence 1, whatever the bases say."""
        return self.add_verdicts([Verdict(premise, hypothesis, accepted=True)])[0]

    def reject(self, premise: str, hypothesis: str) -> Verdict:
        """Stop a rule from giving matches, by any chain."""
        return self.add_verdicts([Verdict(premise, hypothesis, accepted=False)])[0]

    def add_verdicts(self, given: Iterable[Verdict]) -> list[Verdict]:
        return verdicts.record(self.engine, given)

    def load_verdicts(self, path: str | Path, encoding: str = "utf-8") -> list[Verdict]:
        """Add all the verdicts of a file such as `kb verdicts --format csv` prints, or none."""
        return self.add_verdicts(verdicts.read_verdicts(path, encoding))

    def verdicts(self) -> list[Verdict]:
        rulings = verdicts.stored_rulings(self.engine)
        return [verdicts.as_written(*ruling) for ruling in sorted(rulings.items())]

    def undo(self, premise: str, hypothesis: str) -> None:
        """Take back the verdict on a rule."""
        verdicts.undo(self.engine, premise, hypothesis)

    # The graph itself

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        **more_parameters: Any,
    ) -> list[Row]:
        """Run Cypher, or a cookbook query by its name. It may write only if `write` is true."""
        return run_query(self.engine, query, {**(parameters or {}), **more_parameters}, write)

    def save(self, events: Iterable[Any]) -> int:
        """Store events, or their dicts, as Event, Mention and Document nodes, and count them."""
        from kb.store.events import save_events

        return save_events(self.engine, events)

    def fillers(self, keys: Iterable[str], base: Sequence[str] = ()) -> dict[str, list[Filler]]:
        """The stored fillers of each key, strongest first."""
        return lookup.fillers(self.engine, keys, base)

    def counts(self, keys: Iterable[str], base: Sequence[str] = ()) -> dict[str, int]:
        """How often each key occurred in the corpora that the bases were learned from."""
        return lookup.counts(self.engine, keys, base)

    def complete(self, prefix: str, most: int = 20) -> list[str]:
        """Keys that hold the words begun in `prefix`, frequent ones first."""
        return lookup.complete(self.engine, prefix, most)

    def suggest(self, seed: str | Template, most: int = 5) -> list[str]:
        """For a seed that the graph does not know, another reading that it does, or near ones."""
        return lookup.suggest(self.engine, str(seed), most)

    def why_no_rules(self, seed: str | Template) -> str:
        """A message for a seed whose expansion holds nothing but itself."""
        return lookup.why_no_rules(self.engine, str(seed))
