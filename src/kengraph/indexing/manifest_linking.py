"""Add the edges that manifests inherit from one another, since the reading stage sees each manifest alone."""

from __future__ import annotations

from collections.abc import Collection

from kengraph.model.dependencies import on_text
from kengraph.model.rows import edge_table
from kengraph.packages.extract import can_inherit, with_inherited
from kengraph.store.files import Files
from kengraph.store.writer import GraphWriter


def link_manifests(
    before: Collection[str], after: Collection[str], changed: set[int], files: Files, writer: GraphWriter
) -> None:
    """`before` and `after` are the project's paths, and `changed` the dependencies that the update has changed."""
    manifests = sorted(filter(can_inherit, after))
    if not manifests or (before and changed.isdisjoint(map(on_text, filter(can_inherit, [*before, *manifests])))):
        return
    states = files.states()
    for path, edges in with_inherited({path: files.text(path) or "" for path in manifests}):
        writer.replace_edges(states[path].key, edge_table(edges))
