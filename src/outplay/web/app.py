"""Puts the routes, the static files and the guard together."""

from __future__ import annotations

import mimetypes
from collections.abc import Collection
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from outplay import loading
from outplay.errors import OutplayError
from outplay.formats import decoding
from outplay.web import limits, routes
from outplay.web.lanes import Lane
from outplay.web.menu import Menu
from outplay.web.problems import Refusal, in_words
from outplay.web.safety import Guard

STATIC = Path(__file__).with_name("static")


def create_app(
    games: Collection[str] = (),
    names: Collection[str] = (),
    token: str | None = None,
    model: str | None = None,
    encoding: str | None = None,
) -> FastAPI:
    """A server that other machines can reach has a `token`."""
    app = FastAPI(openapi_url=None)
    opened = None if model is None else loading.open_model(model)
    menu = app.state.menu = Menu(games, opened, decoding.checked(encoding))
    app.state.deals = {}
    app.state.searches = Lane(menu, limits.SEARCHES, limits.PATIENCE_SECONDS)
    app.state.rules = Lane(menu, limits.RULES_AT_ONCE, limits.RULES_SECONDS)
    app.add_middleware(Guard, names=names, token=token)
    for kind in (OutplayError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refused)
    app.include_router(routes.router)
    app.get("/")(lambda: FileResponse(STATIC / "index.html"))
    app.get("/lab")(lambda: FileResponse(STATIC / "lab.html"))
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it registered as plain text
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


async def _refused(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "the request")
        error = Refusal(f"{field}: {first['msg']}")
    words = in_words(error).encode(errors="replace").decode()
    return JSONResponse({"error": words}, error.status if isinstance(error, Refusal) else 400)
