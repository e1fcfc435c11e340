"""Ask a client for its roots: the folders that it has open."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import MCPError
from mcp.server.mcpserver import Context
from mcp.types import InputRequiredResult, ListRootsRequest, ListRootsResult
from pydantic import ValidationError

from kengraph.model.errors import Warn

_QUESTION = "roots"
_ANSWER_SECONDS = 5


class ClientRoots:
    """The client's roots.

    They are requested at each call, since a client can open another folder and keep its servers.
    """

    def __init__(self, warn: Warn) -> None:
        self.folders: tuple[str, ...] = ()
        self._warn = warn
        self._has_failed = False

    async def refresh(self, context: Context[Any, Any]) -> InputRequiredResult | None:
        """Request the roots.

        Since 2026 a server can ask only by returning a result, after which the client repeats its call.
        """
        capabilities = context.client_capabilities
        if self._has_failed or capabilities is None or capabilities.roots is None:
            return None
        if context.session.can_send_request:
            await self._request(context)
        elif isinstance(answer := (context.input_responses or {}).get(_QUESTION), ListRootsResult):
            self._keep(answer)
        else:
            return InputRequiredResult(input_requests={_QUESTION: ListRootsRequest()})
        return None

    async def _request(self, context: Context[Any, Any]) -> None:
        try:
            with anyio.fail_after(_ANSWER_SECONDS):
                self._keep(await context.session.send_request(ListRootsRequest(), ListRootsResult))
        except (MCPError, ValidationError, TimeoutError) as error:
            self._has_failed = True
            self._warn(f"the client offers roots but did not list them ({error!r}), so it is not asked again.")

    def _keep(self, answer: ListRootsResult) -> None:
        self.folders = tuple(_path(str(root.uri)) for root in answer.roots)


def _path(uri: str) -> str:
    parts = urlsplit(uri)
    # Editors escape a drive's colon, which older Pythons do not undo before they look for it.
    path = parts.path.replace("%3A", ":").replace("%3a", ":")
    return url2pathname(f"////{parts.netloc}{path}" if parts.netloc else path)
