"""Accept only requests from this machine and from the server's own pages.

Any site that the user visits can make the browser send requests to loopback, or point its own name there (DNS
rebinding). The Origin and Host headers reveal both.
"""

from __future__ import annotations

import errno
import ipaddress
import os
import re
import socket
from typing import TYPE_CHECKING

from kengraph.model.errors import UsageError

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_OWN_HOST = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::\d{1,5})?")  # any port, since a tunnel may change it


def listen(port: int) -> socket.socket:
    """Listen on loopback. Port 0 picks any free port."""
    # asyncio turns off Nagle's delay only for a socket that names its protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":  # on Windows this would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((LOOPBACK, port))
        listener.listen()
    except OSError as error:
        listener.close()
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used: {error.strerror}"
        raise UsageError(f"Port {port} {cause}. Choose another with --port, or any free one with --port 0.") from None
    return listener


def address_of(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


class LoopbackGuard:
    """ASGI middleware that answers 403 to a request from another machine, for another host, or from another site."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reason = None if scope["type"] == "lifespan" else _reason_to_refuse(scope)
        if reason is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008, "reason": reason})
        else:
            headers = [(b"content-type", b"text/plain; charset=utf-8")]
            await send({"type": "http.response.start", "status": 403, "headers": headers})
            await send({"type": "http.response.body", "body": f"{reason}\n".encode()})


def _reason_to_refuse(scope: Scope) -> str | None:
    def values(header: bytes) -> list[str]:
        return [value.decode("latin-1").lower() for name, value in scope["headers"] if name == header]

    if not _is_loopback((scope.get("client") or [""])[0]):
        return "kg answers only this machine."
    hosts = values(b"host")
    if len(hosts) != 1 or not _OWN_HOST.fullmatch(hosts[0]):
        return "kg answers only to the names localhost and 127.0.0.1. Use one of them in the address."
    # An image or a script is fetched with no Origin. A link to the page itself is harmless.
    is_link = values(b"sec-fetch-dest") == ["document"] and scope["path"] == "/"
    is_foreign = not is_link and not {"same-origin", "none"}.issuperset(values(b"sec-fetch-site"))
    if is_foreign or any(origin != f"http://{hosts[0]}" for origin in values(b"origin")):
        return "kg does not answer other sites' pages."
    return None


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False
