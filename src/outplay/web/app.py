"""Puts the routes, the static files and the guard together."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator
from importlib import resources
from importlib.resources.abc import Traversable

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from outplay import loading
from outplay.errors import OutplayError
from outplay.formats import decoding
from outplay.web import limits, routes
from outplay.web.lanes import Lane
from outplay.web.menu import Menu
from outplay.web.problems import Refusal, in_words
from outplay.web.safety import Guard

STATIC = resources.files(__package__) / "static"
_KINDS = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
"""Not from `mimetypes`, since Windows may have scripts registered as plain text."""


def create_app(
    games: Collection[str] = (),
    names: Collection[str] = (),
    token: str | None = None,
    model: str | None = None,
    encoding: str | None = None,
    tablebase: str | None = None,
) -> FastAPI:
    """A server that other machines can reach has a `token`."""
    app = FastAPI(openapi_url=None)
    opened = None if model is None else loading.open_model(model)
    menu = app.state.menu = Menu(games, opened, decoding.checked(encoding), tablebase)
    app.state.deals = {}
    app.state.searches = Lane(menu, limits.SEARCHES, limits.PATIENCE_SECONDS)
    app.state.rules = Lane(menu, limits.RULES_AT_ONCE, limits.RULES_SECONDS)
    app.add_middleware(Guard, names=names, token=token)
    for kind in (OutplayError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refused)
    app.include_router(routes.router)
    files = {f"/static/{name}": file for name, file in _files_in(STATIC)}
    for path, file in (files | {"/": STATIC / "index.html", "/lab": STATIC / "lab.html"}).items():
        app.add_route(path, functools.partial(_send, file))
    return app


def _files_in(folder: Traversable) -> Iterator[tuple[str, Traversable]]:
    """The folder may be in a zip file."""
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from ((f"{entry.name}/{name}", file) for name, file in _files_in(entry))
        else:
            yield entry.name, entry


def _send(file: Traversable, request: Request) -> Response:
    return Response(file.read_bytes(), media_type=_KINDS.get(file.name.rpartition(".")[2]))


async def _refused(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "the request")
        error = Refusal(f"{field}: {first['msg']}")
    words = in_words(error).encode(errors="replace").decode()
    return JSONResponse({"error": words}, error.status if isinstance(error, Refusal) else 400)
