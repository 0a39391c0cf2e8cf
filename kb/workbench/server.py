"""The workbench over HTTP, for one person's browser on the same machine."""

import io
import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.serving import BaseWSGIServer, make_server

from kb.errors import InputError, KbError
from kb.views.events import EventTable
from kb.views.markup import style_sheet
from kb.views.rows import WRITERS
from kb.views.safety import printable
from kb.views.tally import Claim
from kb.workbench import seeds
from kb.workbench.bench import Workbench
from kb.workbench.showing import Viewpoint, show, workbench_pages

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 2_000_000
# The page asks again until the search ends, so this is the longest that a key press waits.
READING_SECONDS = 0.15
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@contextmanager
def serving(bench: Workbench, port: int = 0) -> Iterator[tuple[str, BaseWSGIServer]]:
    """Listen on a loopback port, or any free one. Yields the address, and the server to run."""
    try:
        # Werkzeug would end the process if it could not bind the port itself.
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"Port {port} is in use or not allowed. Give another, or --port 0 for any free one."
        ) from error
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    app = create_app(bench)
    with listener, make_server(LOOPBACK, port, app, threaded=True, fd=listener.fileno()) as server:
        bench.warm_up()
        yield f"http://{LOOPBACK}:{listener.getsockname()[1]}/", server


def create_app(bench: Workbench) -> Flask:
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(_refuse_other_origins)
    app.after_request(_add_headers)
    for kind in (KbError, HTTPException):
        app.register_error_handler(kind, _explain)
    turn = threading.Lock()

    @app.get("/")
    def page() -> str:
        with turn:
            bench.reload()
        return workbench_pages.get_template("workbench.html").render()

    @app.get("/views.css")
    def views() -> Response:
        return Response(style_sheet(), mimetype="text/css")

    @app.post("/api/<action>")
    def act(action: str) -> dict[str, Any]:
        with turn:
            return ACTIONS.get(action, lambda _: abort(404))(bench) or {}

    @app.get("/download/<any('events.csv', 'events.jsonl', 'seeds.toml'):name>")
    def download(name: str) -> Response:
        with turn:
            text = _file(bench, name.partition(".")[2])
        disposition = {"Content-Disposition": f"attachment; filename={name}"}
        return Response(text, mimetype="application/octet-stream", headers=disposition)

    return app


def _refuse_other_origins() -> None:
    """A link from elsewhere may open the page. Nothing else may come from another site."""
    own = f"http://{request.host}"  # this raises for a host that is not trusted
    followed_link = request.path == "/" and request.headers.get("Sec-Fetch-Mode") == "navigate"
    site = request.headers.get("Sec-Fetch-Site", "none")
    if request.headers.get("Origin", own) != own or not (
        followed_link or site in ("none", "same-origin")
    ):
        abort(403, "The workbench answers only its own page.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _explain(error: Exception) -> tuple[dict[str, Any], int]:
    if isinstance(error, RequestEntityTooLarge):
        limit = f"That is over {MAX_REQUEST_BYTES // 10**6} MB."
        return {"error": f"{limit} Save it to a file, and start `kb ui FILE`."}, 413
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 400
    return {"error": printable(str(error))}, 400


def _field(name: str, *kinds: type, default: Any = None) -> Any:
    body = request.get_json()
    value = body.get(name, default) if isinstance(body, dict) else default
    if type(value) not in kinds:
        abort(400, f'The request has no valid "{name}".')
    return value


def _claim() -> Claim:
    return Claim(_field("premise", str), _field("hypothesis", str))


def _view(bench: Workbench) -> dict[str, Any]:
    view = Viewpoint(
        event=_field("event", str, default=""),
        rule=_claim() if _field("premise", str, default="") else None,
        rules=max(0, _field("rules", int, default=Viewpoint.rules)),
        matches=max(0, _field("matches", int, default=Viewpoint.matches)),
        graph=_field("graph", bool, default=False),
    )
    busy = bench.read(READING_SECONDS if _field("read", bool, default=True) else 0, view.event)
    return show(bench, view) | {"busy": busy}


def _suggest(bench: Workbench) -> dict[str, Any]:
    found = seeds.suggest(bench.knowledge, _field("text", str), bench.model)
    return {"suggestions": [each._asdict() for each in found]}


def _set_event(bench: Workbench) -> dict[str, Any]:
    text, name = _field("text", str), printable(_field("name", str, default="")).strip()
    if seeds.is_sentence(text) and (offer := _suggest(bench))["suggestions"]:
        return offer
    return {
        "event": bench.set_event(seeds.read_typed(text), name, _field("event", str, default=""))
    }


ACTIONS: dict[str, Callable[[Workbench], dict[str, Any] | None]] = {
    "view": _view,
    "suggest": _suggest,
    "event": _set_event,
    "remove": lambda bench: bench.remove_event(_field("event", str)),
    "paste": lambda bench: bench.paste(_field("text", str)),
    "verdict": lambda bench: bench.judge(_claim(), _field("accepted", bool, type(None))),
    "undo": lambda bench: bench.undo()._asdict(),
    "settings": lambda bench: bench.change_settings(
        depth=_field("depth", int), min_confidence=_field("min_confidence", int, float)
    ),
}


def _file(bench: Workbench, suffix: str) -> str:
    if suffix == "toml":
        return seeds.seeds_file(bench.seeds)
    roles = {name: None for own in bench.seeds.values() for seed in own for name in seed.variables}
    table, events = EventTable.of(list(roles), bench.shelf.reading.keep), bench.events()
    rows = table.rows(events) if suffix == "csv" else (event.to_dict() for event in events)
    WRITERS[suffix](rows, table.columns, out := io.StringIO())
    return out.getvalue()
