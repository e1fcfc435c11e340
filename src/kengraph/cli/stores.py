"""The `--store` option, which runs a command on a folder of records instead of the project."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from kengraph.cli.asking import Ask
from kengraph.cli.output import warn

if TYPE_CHECKING:
    from kengraph.api.project import Project
    from kengraph.api.record_store import RecordStore

T = TypeVar("T")
in_store = click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use DIR/graph.json alone, and no project.",
)


def ask_either(store: Path | None, question: Callable[[Project | RecordStore], T], ask: Ask = Ask()) -> T:  # noqa: B008
    if store is None:
        return ask(question)
    if ask.at is not None:
        raise click.UsageError("A store has no history for --at. Leave out --store to ask about the project.")
    from kengraph.api.record_store import RecordStore

    return question(RecordStore(store, warn))
