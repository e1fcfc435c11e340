"""The commands about the project as a whole."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from kengraph.api._project import Project
from kengraph.api._session import DEFAULT_LIMIT
from kengraph.api._text import project as text
from kengraph.cli.options import Ask, command, formats, limited, print_result, reading
from kengraph.cli.output import progress_bar, warn, warn_of
from kengraph.model.errors import NoProjectError, UsageError


@command(
    click.argument("path", required=False),
    click.option("--rebuild", is_flag=True, help="Start from nothing."),
    click.option("--jobs", type=click.IntRange(1), metavar="N", help="Worker processes.  [default: one for each core]"),
    formats,
)
def index(path: str | None, rebuild: bool, jobs: int | None, form: str) -> None:
    """Build or update the index. With PATH, make that folder a project's root."""
    if path is not None:
        _warn_of_nesting(path)
    with progress_bar() as progress:
        opened = Project.open(progress=progress) if path is None else Project.create(path, progress=progress)
        with opened as project:
            report = project.index(rebuild=rebuild, jobs=jobs)
    print_result(report, form, text.index_report)
    for warning in report.warnings[:DEFAULT_LIMIT]:
        warn_of(warning)
    if len(report.warnings) > DEFAULT_LIMIT:
        warn(f"kg: and {len(report.warnings) - DEFAULT_LIMIT:,} more warnings (kg status --limit 0 shows all)")
    if form == "text" and report.skipped:
        warn("\n".join(text.skipped_files(report.skipped, DEFAULT_LIMIT)))


def _warn_of_nesting(path: str) -> None:
    with suppress(NoProjectError):
        if (around := Project.open(path).root) != Path(path).resolve():
            warn(f"kg: {path} becomes a project of its own, inside {around}. To undo that, delete {Path(path, '.kg')}.")


@command(limited, formats, reading)
def status(limit: int, form: str, ask: Ask) -> None:
    """What is indexed, what is not, and how many calls are resolved."""
    print_result(ask(Project.status), form, lambda result: text.status(result, limit))


@command(
    click.argument("key", required=False),
    click.argument("value", required=False),
    click.option("--unset", is_flag=True, help="Restore KEY's default."),
    formats,
    epilog="""VALUE is TOML, or else plain text: kg config exclude '["generated/", "*_pb2.py"]'""",
)
def config(key: str | None, value: str | None, unset: bool, form: str) -> None:
    """Show the settings, show KEY, or set KEY to VALUE in .kg/config.toml."""
    if unset and (key is None or value is not None):
        raise click.UsageError("--unset takes a KEY and no VALUE.")
    with Project.open() as project:
        if key is not None and (unset or value is not None):
            result = project.set_config(key, None if value is None else _parsed(value))
        else:
            result = project.config(key)
    print_result(result, form, text.configuration)


def _parsed(value: str) -> Any:
    import tomllib

    try:
        return tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        if value.startswith("["):
            raise UsageError(f"""{value} is no TOML list. Quote its items: '["a", "b"]'.""") from None
        return value
