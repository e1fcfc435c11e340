"""Shell completers for each kind of argument. Every command loads this module, so the real work is imported lazily."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import click

if TYPE_CHECKING:
    from kengraph.api.completion import Completions

Offer: TypeAlias = Callable[[click.Context, click.Parameter, str], list[str]]


def among(words: Sequence[str]) -> Offer:
    return lambda _context, _parameter, start: [word for word in words if word.startswith(start)]


def several_among(words: Sequence[str]) -> Offer:
    """Complete a comma-separated list of these words."""

    def offer(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
        *given, last = start.split(",")
        return [",".join([*given, word]) for word in words if word.startswith(last) and word not in given]

    return offer


def _from_project(question: Callable[[Completions], Iterable[str]]) -> Offer:
    def offer(context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
        from kengraph.api.completion import Completions

        folder = os.path.expanduser(context.find_root().params.get("folder") or ".")
        words = question(Completions(None if context.params.get("store") else folder, start))
        return sorted({word for word in words if word.startswith(start)})

    return offer


names = _from_project(lambda completions: completions.names())
notes = _from_project(lambda completions: completions.notes())
notebooks = _from_project(lambda completions: completions.notebooks())
paths = _from_project(lambda completions: completions.paths())
records = _from_project(lambda completions: completions.records())
node_types = _from_project(lambda completions: completions.node_types())
search_kinds = _from_project(lambda completions: completions.search_kinds())
runners = _from_project(lambda completions: completions.runners())
settings = _from_project(lambda completions: completions.settings())
snapshots = _from_project(lambda completions: completions.snapshots())
revisions = _from_project(lambda completions: completions.revisions())
