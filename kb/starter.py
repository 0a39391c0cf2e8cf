"""The rule base that ships with the package, and the default database that holds it."""

from __future__ import annotations

import logging
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from kb.errors import SetupError
from kb.store.catalogue import list_bases
from kb.store.engine import Engine

if TYPE_CHECKING:
    from kb.rulebase import RuleBase

log = logging.getLogger(__name__)

STARTER = "starter"
STARTER_FILE = Path(__file__).parent / "data" / "starter.kb"
# The parameter that tells a shipped base from a user's own, and one release's from another's.
_EDITION = "starter_edition"


def default_database() -> Path:
    return platformdirs.user_data_path("entailment-kb") / "rules.db"


def read_starter(name: str | None = None) -> RuleBase:
    from kb.exports import read_export

    if not STARTER_FILE.exists():
        raise SetupError(f"The starter base is missing from {STARTER_FILE}. Reinstall the package.")
    base = read_export(STARTER_FILE, name or STARTER)
    base.parameters[_EDITION] = _edition()
    return base


def prepare_default(engine: Engine) -> None:
    """Create the database with the starter base, or refresh a starter that is still there."""
    if not STARTER_FILE.exists():
        if not engine.exists():
            engine.amend([])
        return
    if engine.exists():
        editions = {base.name: base.parameters.get(_EDITION) for base in list_bases(engine)}
        if editions.get(STARTER) in (None, _edition()):
            return

    from kb.store.bases import add_base

    log.info("Loading the starter base into %s.", engine.address)
    add_base(engine, read_starter(), replace=True)


def _edition() -> str:
    return f"{zlib.crc32(STARTER_FILE.read_bytes()):08x}"
