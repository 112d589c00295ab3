"""Keeps strangers and other sites' pages out, bounds a request, and lets a browser run only our scripts."""

from __future__ import annotations

import asyncio
import hashlib
import ipaddress
import re
import secrets
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from outplay.web import limits
from outplay.web.problems import Refusal

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+))(?::\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; object-src 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str], token: str | None) -> None:
        self._app, self._token = app, token
        # Cookies ignore ports, so each server on a host has a name of its own.
        self._cookie = f"outplay-{hashlib.sha256((token or '').encode()).hexdigest()[:8]}"
        self._names = {"localhost", "127.0.0.1", "::1", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check(Headers(scope=scope))
            answer = self._admit(HTTPConnection(scope))
            unread = [] if answer else [await _whole_body(receive)]
        except Refusal as refusal:
            answer = JSONResponse({"error": str(refusal)}, refusal.status, {"Connection": "close"})
        if answer is not None:
            await answer(scope, receive, send_with_headers)
            return

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send_with_headers)

    def _check(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        parts = _HOST.fullmatch(host)
        if parts is None or not self._is_ours(parts[1] or parts[2]):
            raise Refusal("this server does not answer to that host name; see --allow-host", 403)
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            raise Refusal("requests from another site's pages are refused", 403)

    def _admit(self, request: HTTPConnection) -> Response | None:
        """A token in the address is exchanged for a cookie, so that it is not passed on with a link."""
        if self._token is None:
            return None
        is_api = request.scope["path"].startswith("/api/")
        if self._is_token(request.query_params.get("token")) and not is_api:
            others = request.url.remove_query_params("token").query
            path = "/lab" if request.scope["path"] == "/lab" else "/"
            answer = RedirectResponse(f"{path}?{others}".rstrip("?"), 303)
            answer.set_cookie(self._cookie, self._token, httponly=True, samesite="lax")
            return answer
        stated = request.headers.get("authorization", "").removeprefix("token ")
        if any(
            map(
                self._is_token, (request.cookies.get(self._cookie), stated, request.query_params.get("token"))
            )
        ):
            return None
        words = "this server needs its token: open the whole address that outplay serve printed"
        if is_api:
            raise Refusal(words, 403)
        return PlainTextResponse(f"{words.capitalize()}.", 403, {"Connection": "close"})

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), (self._token or "").encode())

    def _is_ours(self, name: str) -> bool:
        """Another site can point its own name at this machine, but not a bare address."""
        if name in self._names:
            return True
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return False
        return self._token is not None


async def _whole_body(receive: Receive) -> Message:
    body = bytearray()
    while (message := await _promptly(receive))["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > limits.REQUEST_BYTES:
            raise Refusal(f"the request is larger than the limit of {limits.REQUEST_BYTES >> 20} MB", 413)
        if not message.get("more_body"):
            return {"type": "http.request", "body": bytes(body)}
    return message


async def _promptly(receive: Receive) -> Message:
    try:
        return await asyncio.wait_for(receive(), limits.IDLE_SECONDS)
    except TimeoutError:
        raise Refusal(f"the request stalled for {limits.IDLE_SECONDS} seconds", 408) from None
