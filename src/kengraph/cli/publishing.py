"""The command that writes to a shared server."""

from __future__ import annotations

import click

from kengraph.cli import completers
from kengraph.cli.asking import Ask
from kengraph.cli.declaring import command
from kengraph.cli.options import formats, number, shared_server
from kengraph.cli.output import print_result
from kengraph.model.options import DEFAULT_KEPT_COMMITS
from kengraph.render.text import shared as text


@command(
    shared_server("Publish to the PostgreSQL database at URL."),
    click.option(
        "--name", metavar="NAME", help="The repository's name there.  [default: its remote's, or its folder's]"
    ),
    click.option("--at", metavar="REV", shell_complete=completers.revisions, help="Publish this commit, and not HEAD."),
    number(
        "--keep", default=DEFAULT_KEPT_COMMITS, help="Keep its last N commits there, and delete the rest; 0 for all."
    ),
    click.option("--withdraw", is_flag=True, help="Delete all that the repository has published, and publish nothing."),
    formats,
    examples="""
        kg publish --shared postgresql://ci@db.example.com/graphs
        kg publish --name payments/api  # to the server in KG_SHARED
        kg publish --withdraw --name payments/api
    """,
)
def publish(shared: str | None, name: str | None, at: str | None, keep: int, withdraw: bool, form: str) -> None:
    """Publish this commit's graph, for other repositories to query.

    Only committed files are read. The server gets the graph, and the code with its strings and comments masked. With
    --shared, `callers`, `impact`, `check`, `review`, `list` and `sql` then answer from all published repositories.
    """
    if shared is None:
        raise click.UsageError("No server is named. Give its URL with --shared, or in KG_SHARED.")
    if withdraw and at is not None:
        raise click.UsageError("--withdraw deletes every commit of the repository. Leave out --at.")
    if withdraw:
        print_result(Ask()(lambda project: project.withdraw(shared, name=name)), form, text.withdrawal)
    else:
        print_result(Ask(at=at)(lambda project: project.publish(shared, name=name, keep=keep)), form, text.publication)
