"""The command that connects kg to other tools."""

from __future__ import annotations

import click

from kengraph.api._history_questions import SETUP_TARGETS
from kengraph.api._text import history as text
from kengraph.cli.options import Ask, command, formats, print_result


@command(
    click.argument("target", type=click.Choice(SETUP_TARGETS), metavar="TARGET"),
    click.option("--remove", is_flag=True, help="Undo it."),
    click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing."),
    formats,
    epilog="TARGET is claude, cursor, vscode or codex, to tell that client of `kg mcp`; or git, for a post-commit "
    "hook that takes a snapshot in the background.",
)
def setup(target: str, remove: bool, dry_run: bool, form: str) -> None:
    """Connect kg to another tool."""
    print_result(Ask()(lambda project: project.setup(target, remove=remove, dry_run=dry_run)), form, text.setup)
