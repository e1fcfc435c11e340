"""The commands about snapshots."""

from __future__ import annotations

import click

from kengraph.api._project import Project
from kengraph.api._text import history as text
from kengraph.cli.options import Ask, command, debug, formats, limited, print_result


@click.group()
@debug
def snapshot() -> None:
    """Keep the project as it is now, to ask about it later with --at."""


@snapshot.add_command
@command(
    click.option("--label", metavar="L", help="A name for --at. With one, it is kept until deleted or past its --ttl."),
    click.option("--ttl", metavar="TIME", help="How long to keep it: 12h, 30d, 8w, never.  [default: snapshots.ttl]"),
    click.option("--if-changed", is_flag=True, help="Take none if the newest has the same files, branch and commit."),
    formats,
)
def create(label: str | None, ttl: str | None, if_changed: bool, form: str) -> None:
    """Take a snapshot, uncommitted edits included."""
    result = Ask()(lambda project: project.create_snapshot(label=label, ttl=ttl, if_changed=if_changed))
    print_result(result, form, text.snapshot)


@snapshot.add_command
@command(limited, formats, name="list")
def list_snapshots(limit: int, form: str) -> None:
    """The snapshots that have not expired, newest first."""
    print_result(Ask()(lambda project: project.snapshots(limit=limit)), form, text.snapshots)


@snapshot.add_command
@command(click.argument("name", metavar="SNAPSHOT"), formats)
def delete(name: str, form: str) -> None:
    """Delete a snapshot, given by its id or label."""
    print_result(Ask()(lambda project: project.delete_snapshot(name)), form, text.deleted)


@snapshot.add_command
@command(formats)
def prune(form: str) -> None:
    """Delete the snapshots that have expired, and free their space."""
    print_result(Ask()(Project.prune_snapshots), form, text.pruned)
