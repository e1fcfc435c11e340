"""The commands about snapshots."""

from __future__ import annotations

import click

from kengraph.api.project import Project
from kengraph.cli import completers
from kengraph.cli.asking import Ask
from kengraph.cli.declaring import Group, command
from kengraph.cli.options import formats, limit_of
from kengraph.cli.output import print_result
from kengraph.render.text import history as text


@click.group(
    cls=Group,
    examples="""
        kg snapshot create --label start
        kg diff start
        kg callers add_tax --at start
    """,
)
def snapshot() -> None:
    """Save the project's current state, to query it later."""


@snapshot.add_command
@command(
    click.option(
        "--label", metavar="LABEL", help="A name for it. With one, it is kept until it is deleted or past its --ttl."
    ),
    click.option(
        "--ttl", metavar="TIME", help="How long to keep it: 12h, 30d, 8w, never.  [default: the setting snapshots.ttl]"
    ),
    click.option("--if-changed", is_flag=True, help="Skip if the newest has the same files, branch and commit."),
    formats,
    examples="""
        kg snapshot create --label start
        kg snapshot create --ttl 12h
    """,
)
def create(label: str | None, ttl: str | None, if_changed: bool, form: str) -> None:
    """Take a snapshot, uncommitted edits included."""
    result = Ask()(lambda project: project.create_snapshot(label=label, ttl=ttl, if_changed=if_changed))
    print_result(result, form, text.snapshot)


@snapshot.add_command
@command(limit_of("snapshots"), formats, name="list", examples="kg snapshot list")
def list_snapshots(limit: int, form: str) -> None:
    """List the snapshots that have not expired, newest first."""
    print_result(Ask()(lambda project: project.snapshots(limit=limit)), form, text.snapshots)


@snapshot.add_command
@command(
    click.argument("name", metavar="SNAPSHOT", shell_complete=completers.snapshots),
    formats,
    terms=["SNAPSHOT is its id or its label."],
    examples="kg snapshot delete before",
)
def delete(name: str, form: str) -> None:
    """Delete a snapshot."""
    print_result(Ask()(lambda project: project.delete_snapshot(name)), form, text.deleted)


@snapshot.add_command
@command(formats, examples="kg snapshot prune")
def prune(form: str) -> None:
    """Delete the snapshots that have expired, and free their space."""
    print_result(Ask()(Project.prune_snapshots), form, text.pruned)
