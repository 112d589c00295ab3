"""Listens on a port, and runs the app there."""

from __future__ import annotations

import asyncio
import errno
import socket

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol

from outplay.errors import ArgumentError
from outplay.web import limits

CONNECTIONS = 256


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=CONNECTIONS)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise ArgumentError(
                f"port {port} is in use; choose another, or --port 0 for any free one"
            ) from None
        raise ArgumentError(f"cannot listen on {host}, port {port}: {error}") from None
    # Connections inherit this. Without it, a body sent after its headers waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


class _Impatient(H11Protocol):
    """Uvicorn itself times a connection out only between an answer and the first byte after it."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch(None)

    def _watch(self, before: object) -> None:
        unread = self.transport.get_write_buffer_size()
        is_idle = self.cycle is None or self.cycle.response_complete or unread > 0
        now = (self.cycle, unread) if is_idle else None
        if now is not None and now == before:
            self.transport.abort()
        elif unread or not self.transport.is_closing():
            self.loop.call_later(limits.IDLE_SECONDS, self._watch, now)


def prepare(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="error",
        lifespan="off",
        http=_Impatient,
        ws="none",
        proxy_headers=False,
        server_header=False,
        limit_concurrency=CONNECTIONS,
    )
    return uvicorn.Server(config)
