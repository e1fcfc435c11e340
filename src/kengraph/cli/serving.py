"""The commands that keep running."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from queue import SimpleQueue

import click

from kengraph.api.project import Project
from kengraph.cli.asking import Ask
from kengraph.cli.declaring import command
from kengraph.cli.options import also_shared, formats, number
from kengraph.cli.output import print_lines, print_result, print_stderr, warn
from kengraph.render.text import project as text

_VIEWER_PORT, _MCP_PORT, _LAST_PORT = 7411, 8765, 65535


@command(
    number("--port", highest=_LAST_PORT, default=_VIEWER_PORT, help="Listen on this port; 0 for any free one."),
    click.option("--no-open", is_flag=True, help="Do not open a browser."),
    examples="""
        kg serve
        kg serve --port 8000 --no-open
    """,
)
def serve(port: int, no_open: bool) -> None:
    """Show the graph in a browser.

    The page follows your edits. Only this machine can reach it, and only with a token in the address. The
    token is random and printed unless KG_TOKEN sets it. Ctrl-C stops it.
    """
    from urllib.parse import urlencode

    from kengraph.web import server
    from kengraph.web.browser import opened_in_browser
    from kengraph.web.guard import address_of, listen
    from kengraph.web.tokens import choose_token

    def announce() -> None:
        print_lines([f"The graph of {project.root.name} is at {address}?token={token.shown} (Ctrl-C stops it)"])
        if not no_open:
            while_serving.enter_context(opened_in_browser(f"{address}?{urlencode({'token': token.value})}"))

    token = choose_token()
    with Project.open(warn=warn, hide_excluded=True) as project, ExitStack() as while_serving:
        viewer = server.Viewer(project)  # before indexing, so that a missing browser view is reported at once
        with listen(port) as listener:
            address = address_of(listener)
            _update_with_progress()
            viewer.run(listener, token, announce)


@command(
    click.option("--http", is_flag=True, help="Serve streamable HTTP to this machine, in place of stdio."),
    number("--port", highest=_LAST_PORT, help=f"With --http, its port; 0 for any free one.  [default: {_MCP_PORT}]"),
    also_shared,
    examples="""
        kg mcp  # as a client starts it
        kg mcp --http --port 9000
    """,
)
def mcp(http: bool, port: int | None, shared: str | None) -> None:
    """Serve coding agents over the Model Context Protocol.

    `kg setup` tells a client to start it. The project is the one that -C names, else the one that the client has open,
    else the one around the current folder. Your home folder is served only if -C names it.

    Over HTTP a client must send a bearer token, which is random and printed unless KG_TOKEN sets it.
    """
    if port is not None and not http:
        raise click.UsageError("Only HTTP has a port. Add --http, or leave out --port to serve over stdio.")
    from kengraph.mcp.server import serve_http, serve_stdio
    from kengraph.web.tokens import choose_token

    def announce(address: str) -> None:
        header = f"Authorization: Bearer {token.shown}"
        print_stderr([f"Serving MCP at {address}", f"Clients must send the header `{header}`"])

    is_folder_named = bool(click.get_current_context().find_root().params["folder"])
    if http:
        token = choose_token()
        serve_http(_MCP_PORT if port is None else port, token, is_folder_named, warn, announce, shared)
    else:
        serve_stdio(is_folder_named, warn, shared)


@command(
    formats,
    examples="""
        kg watch
        kg watch --format json  # a line for each update
    """,
)
def watch(form: str) -> None:
    """Keep the index current as files are saved.

    It prints the changed files after each update. Ctrl-C stops it.
    """
    updates: SimpleQueue[Sequence[str]] = SimpleQueue()  # printed on this thread, where a failure ends the command
    _update_with_progress()
    with Project.open(warn=warn) as project, project.watch(updates.put):
        print_stderr([f"Watching {project.root} (Ctrl-C stops it)"])
        while print_result({"paths": updates.get()}, form, lambda update: text.updated(update["paths"])):
            pass


def _update_with_progress() -> None:
    """Run the first update, which can be long, with a progress bar. Later updates show none."""
    Ask()(Project.stats)
