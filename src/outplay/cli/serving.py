"""`outplay serve`: the web page."""

import importlib.util
import ipaddress
import os
import secrets
import threading
from typing import Annotated

import typer

from outplay.cli import terminal
from outplay.cli.options import Encoding, TablebasePath
from outplay.errors import OutplayError


def serve(
    games: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME]...", help="Games to offer beside the built-in ones, as in my_game.py."
        ),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another host name to answer to.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="Play its game with the model that train made here.")
    ] = None,
    tablebase: TablebasePath = None,
    encoding: Encoding = None,
) -> None:
    """Play in the browser, and step through a search."""
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise OutplayError('serve needs the web extra: in Outplay\'s folder, run pip install ".[web]"')
    from outplay.web import app, server

    with server.listen(host, port) as listener:
        is_local = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        token = None if is_local else secrets.token_urlsafe(24)
        made = app.create_app(games or [], [host, *(allow_host or [])], token, model, encoding, tablebase)
        made.state.rules.prepare()
        made.state.searches.prepare()
        address = server.address(listener) + (f"?token={token}" if token else "")
        if token:
            terminal.note("Anyone who has this address, with this machine's name in it, can use the page.")
        serving = threading.Thread(target=server.prepare(made).run, args=([listener],), daemon=True)
        try:
            serving.start()
            print(f"Outplay is at {address} (Ctrl-C stops it)", flush=True)
            while serving.is_alive():
                serving.join(0.5)  # on Windows, a wait without a limit is deaf to Ctrl-C
        except KeyboardInterrupt:
            # Nothing is unsaved, and the workers go when this process does.
            os._exit(0)
    raise OutplayError("the server stopped unexpectedly")
