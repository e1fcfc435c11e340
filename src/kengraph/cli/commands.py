"""The commands and their options."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from kengraph.api import _render as render
from kengraph.api._project import DEFAULT_LIMIT, Project
from kengraph.cli.output import json_line, progress_bar, say, warn, write
from kengraph.model.errors import NoProjectError, UsageError
from kengraph.model.results import Subgraph, as_json
from kengraph.model.version import VERSION

T = TypeVar("T")
_NAME_HELP = "NAME is an id, a full name, a dotted suffix (Flask.run, run), a path, or path:line."

_debug = click.option("--debug", is_flag=True, expose_value=False, help="Show the traceback of an error.")
_format = click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="Of the result.")
_no_sync = click.option("--no-sync", is_flag=True, help="Answer from the index as it stands, without updating it.")
_limit = click.option(
    "--limit", type=click.IntRange(0), default=DEFAULT_LIMIT, metavar="N", help="At most N items; 0 for all."
)
_depth = click.option("--depth", type=click.IntRange(1), default=1, metavar="N", help="Follow calls N levels deep.")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 100})
@click.option("-C", "folder", type=click.Path(exists=True, file_okay=False), help="Run as if started in this folder.")
@click.version_option(VERSION, message="kg %(version)s")
@_debug
def kg(folder: str | None) -> None:
    """A knowledge graph of a project's code. Every command first brings the index up to date."""
    if folder:
        os.chdir(folder)


def _command(
    *options: Callable[[Any], Any], epilog: str | None = None
) -> Callable[[Callable[..., None]], click.Command]:
    def register(function: Callable[..., None]) -> click.Command:
        for option in (_debug, *reversed(options)):
            function = option(function)
        return kg.command(epilog=epilog, short_help=function.__doc__)(function)

    return register


def _ask(no_sync: bool, question: Callable[[Project], T]) -> T:
    with progress_bar() as progress, Project.open(sync=not no_sync, progress=progress) as project:
        return question(project)


def _print(result: T, form: str, as_text: Callable[[T], Iterable[str]]) -> None:
    if form == "json":
        write([json_line(result)])
    else:
        say(as_text(result))


def _located(name: str) -> str:
    """A path may be given from the current folder, as the shell completes it."""
    file, colon, rest = name.partition(":")
    return os.path.realpath(file) + colon + rest if os.path.isfile(file) and "." in file else name


@_command(
    click.argument("path", required=False),
    click.option("--rebuild", is_flag=True, help="Start from nothing."),
    click.option("--jobs", type=click.IntRange(1), metavar="N", help="Worker processes.  [default: one for each core]"),
    _format,
)
def index(path: str | None, rebuild: bool, jobs: int | None, form: str) -> None:
    """Build or update the index. With PATH, make that folder a project's root."""
    if path is not None:
        _warn_of_nesting(path)
    with progress_bar() as progress:
        opened = Project.open(progress=progress) if path is None else Project.create(path, progress=progress)
        with opened as project:
            report = project.index(rebuild=rebuild, jobs=jobs)
    _print(report, form, render.index_report)
    if form == "text" and report.skipped:
        warn("\n".join(render.skipped_files(report.skipped, DEFAULT_LIMIT)))


def _warn_of_nesting(path: str) -> None:
    with suppress(NoProjectError):
        if (around := Project.open(path).root) != Path(path).resolve():
            warn(f"kg: {path} becomes a project of its own, inside {around}. To undo that, delete {Path(path, '.kg')}.")


@_command(_limit, _format, _no_sync)
def status(limit: int, form: str, no_sync: bool) -> None:
    """What is indexed, what is not, and how many calls are resolved."""
    _print(_ask(no_sync, Project.status), form, lambda result: render.status(result, limit))


@_command(click.argument("name"), _limit, _format, _no_sync, epilog=_NAME_HELP)
def show(name: str, limit: int, form: str, no_sync: bool) -> None:
    """A definition: its source, members, bases, callers and callees."""
    result = _ask(no_sync, lambda project: project.show(_located(name), limit=limit))
    _print(result, form, lambda details: render.details(details, limit))


@_command(click.argument("name"), _depth, _limit, _format, _no_sync, epilog=_NAME_HELP)
def callers(name: str, depth: int, limit: int, form: str, no_sync: bool) -> None:
    """Who calls NAME, and who else uses it."""
    _print(_ask(no_sync, lambda p: p.callers(_located(name), depth=depth, limit=limit)), form, render.callers)


@_command(click.argument("name"), _depth, _limit, _format, _no_sync, epilog=_NAME_HELP)
def callees(name: str, depth: int, limit: int, form: str, no_sync: bool) -> None:
    """What NAME calls."""
    _print(_ask(no_sync, lambda p: p.callees(_located(name), depth=depth, limit=limit)), form, render.callees)


@_command(click.argument("start"), click.argument("goal"), _format, _no_sync, epilog=_NAME_HELP.replace("NAME", "Each"))
def path(start: str, goal: str, form: str, no_sync: bool) -> None:
    """The shortest chain of calls from START to GOAL; failing that, of any edges."""
    result = _ask(no_sync, lambda project: project.path(_located(start), _located(goal)))
    _print(result, form, lambda route: render.route(route, start, goal))


@_command(_format, _no_sync)
def stats(form: str, no_sync: bool) -> None:
    """Counts of nodes and edges by kind."""
    _print(_ask(no_sync, Project.stats), form, render.stats)


@_command(
    click.option("--format", type=click.Choice(["jsonl"]), default="jsonl", expose_value=False, help="Of the export."),
    click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."),
    _no_sync,
)
def export(output: Path | None, no_sync: bool) -> None:
    """The whole graph: a line of JSON for each node, then for each edge."""
    graph = _ask(no_sync, Project.export)
    if output is None:
        write(_json_lines(graph))
        return
    try:
        with output.open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(_json_lines(graph))
    except OSError as error:
        raise UsageError(f"Cannot write {output}: {error.strerror}. Choose another place with -o.") from None


def _json_lines(graph: Subgraph) -> Iterator[str]:
    for record, items in (("node", graph.nodes), ("edge", graph.edges)):
        for item in items:
            yield json_line({"record": record, **as_json(item)})


@_command(
    click.argument("key", required=False),
    click.argument("value", required=False),
    click.option("--unset", is_flag=True, help="Restore KEY's default."),
    _format,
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
    _print(result, form, render.configuration)


def _parsed(value: str) -> Any:
    import tomllib

    try:
        return tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        if value.startswith("["):
            raise UsageError(f"""{value} is no TOML list. Quote its items: '["a", "b"]'.""") from None
        return value
