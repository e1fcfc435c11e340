"""The commands about the project as a whole."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from kengraph.api.project import Project
from kengraph.cli import completers
from kengraph.cli.asking import Ask
from kengraph.cli.declaring import command
from kengraph.cli.options import formats, limited_as_text, number, reading
from kengraph.cli.output import print_result, print_stderr, warn
from kengraph.cli.progress import progress_bar
from kengraph.model.errors import NoProjectError, UsageError
from kengraph.model.options import SETUP_TARGETS
from kengraph.render.text import project as text
from kengraph.render.text import setup as setup_text
from kengraph.render.text.phrases import cut


@command(
    click.argument("path", type=click.Path(file_okay=False, readable=False), required=False),
    click.option("--rebuild", is_flag=True, help="Rebuild the index from scratch."),
    number("--jobs", lowest=1, help="Use at most N worker processes.  [default: one for each core]"),
    *(limited_as_text, formats),
    examples="""
        kg index .  # makes this folder a project
        kg index --rebuild --jobs 2
    """,
)
def index(path: str | None, rebuild: bool, jobs: int | None, limit: int, form: str) -> None:
    """Build or update the index.

    With PATH, it makes that folder a project's root. In a git repository you need not run it: every question builds or
    updates the index by itself.
    """
    if path is not None:
        _warn_of_nesting(path)
    with progress_bar() as progress:
        opener = Project.open if path is None else Project.create
        with opener(path or ".", progress=progress, warn=warn) as project:
            report = project.index(rebuild=rebuild, jobs=jobs)
    print_result(report, form, text.index_report)
    if report.warnings:
        print_stderr(cut([f"kg: warning: {warning}" for warning in report.warnings], limit))
    if form == "text" and report.newly_skipped:
        print_stderr(text.newly_skipped(report.newly_skipped, limit))


def _warn_of_nesting(path: str) -> None:
    with suppress(NoProjectError):
        if (around := Project.open(path).root) != Path(path).resolve():
            warn(f"{path} becomes a project of its own, inside {around}. To undo that, delete {Path(path, '.kg')}.")


@command(
    *(limited_as_text, formats, reading),
    examples="""
        kg status
        kg status --format json
    """,
)
def status(limit: int, form: str, ask: Ask) -> None:
    """Show what is indexed and what is not.

    For each language it gives the share of calls that are resolved.
    """
    print_result(ask(Project.status), form, lambda result: text.status(result, limit))


@command(
    click.argument("key", required=False, shell_complete=completers.settings),
    click.argument("value", required=False),
    click.option("--unset", is_flag=True, help="Restore KEY's default."),
    formats,
    terms=["VALUE is TOML, or else plain text.", "Put -- before one that starts with -."],
    examples="""
        kg config
        kg config max_file_size "5 MB"
        kg config exclude '["generated/", "*_pb2.py"]'
        kg config exclude --unset
    """,
)
def config(key: str | None, value: str | None, unset: bool, form: str) -> None:
    """Show or change the settings.

    Without arguments it shows all settings, and with KEY only that one. With VALUE it sets KEY in .kg/config.toml,
    keeping that file's comments.
    """
    if unset and (key is None or value is not None):
        raise click.UsageError("--unset takes a KEY and no VALUE.")
    if key is not None and (unset or value is not None):
        result = Ask()(lambda project: project.set_config(key, None if value is None else _parsed(value)))
    else:
        result = Ask()(lambda project: project.config(key))
    print_result(result, form, text.configuration)


def _parsed(value: str) -> Any:
    from kengraph.model.toml import TomlError, load_toml

    try:
        return load_toml(f"value = {value}")["value"]
    except TomlError:
        if value.startswith("["):
            raise UsageError(f"""{value} is not a TOML list. Quote its items: '["a", "b"]'.""") from None
        return value


@command(
    click.argument("target", type=click.Choice(SETUP_TARGETS), metavar="TARGET"),
    click.option(
        "--instructions", is_flag=True, help="Also tell the agent of kg, in its instruction file and a skill."
    ),
    click.option("--remove", is_flag=True, help="Undo it, instructions included."),
    click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing."),
    formats,
    terms=[
        "TARGET is claude, cursor, vscode, codex, gemini or opencode, to add `kg mcp` to that client; or git, for a "
        "post-commit hook that takes a snapshot in the background."
    ],
    examples="""
        kg setup claude --dry-run
        kg setup claude
        kg setup claude --instructions
        kg setup claude --remove
        kg setup git
    """,
)
def setup(target: str, instructions: bool, remove: bool, dry_run: bool, form: str) -> None:
    """Connect kg to a coding agent or to git."""
    result = Ask()(lambda project: project.setup(target, remove=remove, dry_run=dry_run, instructions=instructions))
    print_result(result, form, setup_text.setup)
