"""`outplay serve`: the web page."""

import importlib.util
import ipaddress
import os
import sys
import threading
from typing import Annotated

import typer

from outplay.cli import terminal
from outplay.cli.options import Encoding
from outplay.errors import OutplayError

SWITCH_SECONDS = 0.0005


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
    encoding: Encoding = None,
) -> None:
    """Play in the browser, and step through a search."""
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise OutplayError('serve needs the web extra: in Outplay\'s folder, run pip install ".[web]"')
    from outplay.web import app, server

    with server.listen(host, port) as listener:
        is_local = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        made = app.create_app(
            games or [], [host, *(allow_host or [])], any_address=not is_local, model=model, encoding=encoding
        )
        if not is_local:
            terminal.note("warning: there is no password, so anyone who can reach this port can use the page")
        # A request takes the interpreter lock dozens of times, each behind any rules that run as Python.
        sys.setswitchinterval(SWITCH_SECONDS)
        serving = threading.Thread(target=server.prepare(made).run, args=([listener],), daemon=True)
        try:
            serving.start()
            print(f"Outplay is at {server.address(listener)} (Ctrl-C stops it)", flush=True)
            while serving.is_alive():
                serving.join(0.5)  # on Windows, a wait without a limit is deaf to Ctrl-C
        except KeyboardInterrupt:
            # Nothing is unsaved, and an orderly exit would free the memory that running searches use.
            os._exit(0)
    raise OutplayError("the server stopped unexpectedly")
