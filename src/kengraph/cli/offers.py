"""What Tab offers for each kind of argument. Every command loads this, so the work is imported only when asked for."""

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
    """With commas between them."""

    def offer(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
        *given, last = start.split(",")
        return [",".join([*given, word]) for word in words if word.startswith(last) and word not in given]

    return offer


def _asking(question: Callable[[Completions], Iterable[str]]) -> Offer:
    def offer(context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
        from kengraph.api.completion import Completions

        folder = os.path.expanduser(context.find_root().params.get("folder") or ".")
        words = question(Completions(None if context.params.get("store") else folder, start))
        return sorted({word for word in words if word.startswith(start)})

    return offer


names = _asking(lambda known: known.names())
notes = _asking(lambda known: known.notes())
notebooks = _asking(lambda known: known.notebooks())
paths = _asking(lambda known: known.paths())
records = _asking(lambda known: known.records())
node_types = _asking(lambda known: known.node_types())
search_kinds = _asking(lambda known: known.search_kinds())
runners = _asking(lambda known: known.runners())
settings = _asking(lambda known: known.settings())
snapshots = _asking(lambda known: known.snapshots())
revisions = _asking(lambda known: known.revisions())
