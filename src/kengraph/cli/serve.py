"""The command that shows the graph in a browser."""

from __future__ import annotations

import threading

import click

from kengraph.api._project import Project
from kengraph.cli.options import command
from kengraph.cli.output import progress_bar, say, warn_of

DEFAULT_PORT = 7411


@command(
    click.option(
        "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, metavar="N", help="0 for any free one."
    ),
    click.option("--no-open", is_flag=True, help="Start no browser."),
)
def serve(port: int, no_open: bool) -> None:
    """Show the graph in a browser, and follow edits."""
    import webbrowser

    from kengraph.web import server
    from kengraph.web.guard import address_of, listen

    def announce() -> None:
        say([f"The graph of {project.root.name} is at {address} (Ctrl-C stops it)"])
        if not no_open:  # a browser in the terminal returns only when it is closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with Project.open(warn=warn_of) as project:
        viewer = server.Viewer(project)  # before the index, so that nobody waits for an error
        with listen(port) as listener:
            address = address_of(listener)
            with progress_bar() as progress, Project.open(progress=progress, warn=warn_of) as first:
                first.index()
            viewer.run(listener, announce)
