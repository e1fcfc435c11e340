"""What the commands share: their options, and the way to a project and back to the terminal."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, NamedTuple, TypeVar

import click

from kengraph.api._project import Project
from kengraph.api._session import DEFAULT_LIMIT
from kengraph.cli.output import json_line, progress_bar, say, warn_of, write

T = TypeVar("T")
NAME_HELP = "NAME is an id, a full name, a dotted suffix (Flask.run, run), a path, or path:line."

debug = click.option("--debug", is_flag=True, expose_value=False, help="Show the traceback of an error.")
formats = click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="Of the result.")
limited = click.option(
    "--limit", type=click.IntRange(0), default=DEFAULT_LIMIT, metavar="N", help="At most N items; 0 for all."
)


class Ask(NamedTuple):
    """Opens the project around the current folder, and puts one question to it."""

    sync: bool = True
    at: str | None = None

    def __call__(self, question: Callable[[Project], T]) -> T:
        with progress_bar() as progress, Project.open(sync=self.sync, progress=progress, warn=warn_of) as project:
            if self.at is None:
                return question(project)
            with project.at(self.at) as past:
                return question(past)


def reading(function: Callable[..., None]) -> Callable[..., None]:
    """The options of every command that reads the graph. They reach it as one argument, `ask`."""

    @click.option("--at", metavar="REV", help="Answer as of a snapshot (its id or label) or a git revision.")
    @click.option("--no-sync", is_flag=True, help="Answer from the index as it stands, without updating it.")
    @wraps(function)
    def with_ask(at: str | None, no_sync: bool, **arguments: Any) -> None:
        function(ask=Ask(sync=not no_sync, at=at), **arguments)

    return with_ask


def command(
    *options: Callable[[Any], Any], epilog: str | None = None, name: str | None = None
) -> Callable[[Callable[..., None]], click.Command]:
    def build(function: Callable[..., None]) -> click.Command:
        for option in (debug, *reversed(options)):
            function = option(function)
        return click.command(name, epilog=epilog, short_help=function.__doc__)(function)

    return build


def print_result(result: T, form: str, as_text: Callable[[T], Iterable[str]]) -> None:
    if form == "json":
        write([json_line(result)])
    else:
        say(as_text(result))


def located(name: str) -> str:
    """A path may be given from the current folder, as the shell completes it."""
    file, colon, rest = name.partition(":")
    return os.path.realpath(file) + colon + rest if os.path.isfile(file) and "." in file else name
