"""The commands that keep running."""

from __future__ import annotations

from collections.abc import Sequence
from threading import Event

import click

from kengraph.api._project import Project
from kengraph.cli.options import command, formats, print_result
from kengraph.cli.output import warn, warn_of

DEFAULT_MCP_PORT = 8765
_NAMED = 5  # of the files of one update


@command(
    click.option("--http", is_flag=True, help="Serve streamable HTTP on this machine alone, in place of stdio."),
    click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_MCP_PORT, metavar="N", help="0 picks one."),
    epilog="`kg setup claude`, cursor, vscode or codex tells that client of it.",
)
def mcp(http: bool, port: int) -> None:
    """Serve coding agents over the Model Context Protocol."""
    from kengraph.mcp.server import serve_http, serve_stdio

    if http:
        serve_http(port, warn)
    else:
        serve_stdio(warn)


@command(formats)
def watch(form: str) -> None:
    """Keep the index current as files are saved, until Ctrl-C."""

    def report(paths: Sequence[str]) -> None:
        more = f" and {len(paths) - _NAMED:,} more" if len(paths) > _NAMED else ""
        print_result({"paths": paths}, form, lambda _: [f"Updated {', '.join(paths[:_NAMED])}{more}"])

    with Project.open(warn=warn_of) as project, project.watch(report):
        warn(f"Watching {project.root}")
        Event().wait()
