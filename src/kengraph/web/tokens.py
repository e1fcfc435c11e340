"""Restrict a server to whoever started it. Every user of a machine can reach loopback, so a request needs a token.

There is no cookie, because a browser sends the cookies of 127.0.0.1 to every port, and so to other users' servers.
"""

from __future__ import annotations

import os
import re
import secrets
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from kengraph.model.errors import UsageError

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send

VARIABLE = "KG_TOKEN"
_REFUSAL = (
    "The token is missing or wrong. Send the header `Authorization: Bearer TOKEN`, with the token that kg printed "
    f"when it started or the one that {VARIABLE} held.\n"
)


class Token(NamedTuple):
    value: str
    is_fixed: bool  # set by the user

    @property
    def shown(self) -> str:
        """What may be printed. A fixed token outlives the server, so it must stay out of logs."""
        return f"${VARIABLE}" if self.is_fixed else self.value


def choose_token() -> Token:
    """Return the token in KG_TOKEN, or a random one.

    An empty variable counts as unset, so nothing disables the check.
    """
    fixed = os.environ.get(VARIABLE, "").strip()
    if not re.fullmatch("[!-~]*", fixed):
        raise UsageError(
            f"{VARIABLE} holds a space or a character outside printable ASCII, which a bearer token cannot have. "
            "Change it, or unset it to get a random token."
        )
    return Token(fixed or secrets.token_hex(24), bool(fixed))


class TokenGuard:
    """ASGI middleware that answers 401 to a request without the token.

    `public` are the paths that need none. With `in_query`, the parameter `token` will do in place of the header.
    """

    def __init__(self, app: ASGIApp, token: Token, public: Collection[str] = (), in_query: bool = False) -> None:
        self._app = app
        self._token = token.value.encode()
        self._public = public
        self._in_query = in_query

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from starlette.responses import PlainTextResponse

        if scope["type"] == "lifespan" or scope["path"] in self._public or self._has_token(scope):
            await self._app(scope, receive, send)
        else:
            await PlainTextResponse(_REFUSAL, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    def _has_token(self, scope: Scope) -> bool:
        from starlette.requests import HTTPConnection

        request = HTTPConnection(scope)
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            given = request.query_params.get("token", "") if self._in_query else ""
        return secrets.compare_digest(given.strip().encode(), self._token)
