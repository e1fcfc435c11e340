"""Rate how fresh each result is. The rating depends on content, never on age."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from kengraph.model.graph import Node
from kengraph.model.snapshots import ContextFreshness as Level
from kengraph.sources.decoding import decode
from kengraph.sources.source import LARGEST_FILE, Source, UnreadableError, blob_id
from kengraph.store.reader import GraphReader
from kengraph.store.search_tables import SearchTables

PENALTIES = {Level.FRESH: 1.0, Level.ACCEPTABLE: 0.9, Level.STALE: 0.7, Level.STALE_WITH_RISK: 0.5}
_OBSOLETE_STATUSES = ("superseded", "deprecated", "rejected")


class Freshness(NamedTuple):
    level: Level = Level.FRESH
    reason: str | None = None


class FreshnessChecker:
    def __init__(self, graph: GraphReader, tables: SearchTables, unsynced: Source | None) -> None:
        """`unsynced` gives the current files, if the index was not updated before the search."""
        self._graph = graph
        self._tables = tables
        self._source = unsynced
        self._of_file = cache(self._check_file)

    def __call__(self, node: Node) -> Freshness:
        verdicts = [self._of_file(node.path) if node.path else Freshness(), self._of_decision(node)]
        if node.attrs.get("stale"):
            verdicts.append(
                Freshness(Level.STALE, str(node.attrs.get("stale_reason") or "what it is about has changed"))
            )
        return min(verdicts, key=lambda verdict: PENALTIES[verdict.level])

    def _of_decision(self, node: Node) -> Freshness:
        if node.kind == "heading" and (document := self._graph.find(node.path, "")):
            node = self._graph.node(document)
        status = node.attrs.get("status") if node.kind in ("decision", "document") else None
        subject = self._graph.find(node.path, "decision") if node.kind in ("decision", "document") else None
        if subject and self._graph.notes.is_superseded(subject):
            status = "superseded"
        return Freshness(Level.STALE, f"the decision is {status}") if status in _OBSOLETE_STATUSES else Freshness()

    def _check_file(self, path: str) -> Freshness:
        if self._source is None:
            return Freshness()
        try:
            content = self._source.read(path, LARGEST_FILE)
        except UnreadableError:
            return Freshness(Level.STALE_WITH_RISK, "its file is gone, or cannot be read")
        if blob_id(content) == self._tables.blob_id(path):
            return Freshness()
        if decode(content).split() == "\n".join(self._graph.lines(path)).split():
            return Freshness(Level.ACCEPTABLE, "its file's white space has changed since it was indexed")
        return Freshness(Level.STALE, "its file has changed since it was indexed")
