"""Put the tools on a server, and run it over stdio or HTTP."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from mcp.server import MCPServer
from mcp.types import Tool, ToolAnnotations

from kengraph.api._session import Warn
from kengraph.mcp.answering import Answerer
from kengraph.mcp.tools import ReadingTools, WritingTools
from kengraph.model.errors import KenGraphError
from kengraph.model.text import one_line
from kengraph.model.version import VERSION
from kengraph.web.guard import LOOPBACK, address_of, listen

INSTRUCTIONS = """\
A graph of this project's code, docs and recorded decisions, always current with the saved files.
- New task: `context`. Where is X: `search`. Read one definition: `show`. Who uses it: `callers`, which is more exact \
than grep.
- Before changing something: `impact`. After editing: `impact` with check=true.
- Routes, env vars, packages, decisions: `entities`. Keep a decision or a lesson: `record`.
- Answers say what they cut; `limit` gets more. `at` asks of the past.
Blind to: calls by reflection or by string, templates, SQL, config files' contents, literal text, and ignored or \
vendored files. No callers does not mean unused. Use grep for those."""


class _Server(MCPServer[Any]):
    async def list_tools(self) -> list[Tool]:
        """Without what pydantic adds and no model needs."""
        tools = await super().list_tools()
        for tool in tools:
            properties = {name: _plain(schema) for name, schema in tool.input_schema["properties"].items()}
            tool.input_schema = _plain(tool.input_schema) | {"properties": properties}
        return tools


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    kept = {
        key: value for key, value in schema.items() if key not in ("title", "anyOf") and value not in ("", None, [])
    }
    return kept | schema["anyOf"][0] if "anyOf" in schema else kept


def _build(warn: Warn) -> _Server:
    answerer = Answerer(warn)
    server = _Server("kengraph", instructions=INSTRUCTIONS, version=VERSION, log_level="WARNING")

    def add(tool: Callable[..., Any], **hints: Any) -> None:
        description, annotations = one_line(tool.__doc__ or ""), ToolAnnotations(open_world_hint=False, **hints)
        server.add_tool(tool, description=description, annotations=annotations, structured_output=False)

    reading, writing = ReadingTools(answerer), WritingTools(answerer)
    for name in vars(ReadingTools):
        if not name.startswith("_"):
            add(getattr(reading, name), read_only_hint=True, destructive_hint=False)
    add(writing.record, read_only_hint=False, destructive_hint=True, idempotent_hint=True)
    add(writing.context_snapshot, read_only_hint=False, destructive_hint=False)
    with suppress(KenGraphError):  # the first call will say what is wrong
        answerer.project()
    return server


def serve_stdio(warn: Warn) -> NoReturn:
    with suppress(KeyboardInterrupt):
        _build(warn).run("stdio")
    _leave()


def serve_http(port: int, warn: Warn, on_ready: Callable[[str], None]) -> NoReturn:
    import uvicorn

    listener = listen(port)
    app = _build(warn).streamable_http_app(host=LOOPBACK)  # for this host, the SDK checks Host and Origin
    on_ready(f"{address_of(listener)}mcp")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])
    _leave()


def _leave() -> NoReturn:
    """Without waiting for an update, which is one transaction. Workers end when their pipes close."""
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    os._exit(0)
