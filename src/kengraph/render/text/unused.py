"""Unused code as text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kengraph.model.graph import Node
from kengraph.model.hints import flag
from kengraph.model.text import first_few
from kengraph.model.unused import Cluster, Unused
from kengraph.render.text.naming import node_line_with_kind
from kengraph.render.text.phrases import counted, out_of
from kengraph.render.text.unread import paragraph

_MAX_LIBRARIES = 5


def unused(result: Unused) -> Iterator[str]:
    if result.total:
        yield from _section("Unused", result.clusters, result.total)
    else:
        yield "No unused code was found."
    if result.test_only_total:
        yield ""
        yield from _section("Used only by tests", result.test_only, result.test_only_total)
    if result.libraries:
        folders = first_few([f"`{folder}`" for folder in result.libraries], _MAX_LIBRARIES)
        yield ""
        yield f"The public API of {folders} counts as used, as that of a library. `{flag('public')}` checks it too."
    yield from paragraph(result.unread)


def _section(title: str, clusters: Sequence[Cluster], total: int) -> Iterator[str]:
    yield f"{title} ({out_of(len(clusters), total)}):"
    for cluster in clusters:
        first, *others = cluster.nodes
        yield f"{_line(first)}  ({counted(cluster.lines, 'line')}{f', with {len(others):,} more' if others else ''})"
        yield from (f"  {_line(node)}" for node in others)


def _line(node: Node) -> str:
    return f"{node.path}  file" if node.id == node.path else node_line_with_kind(node)
