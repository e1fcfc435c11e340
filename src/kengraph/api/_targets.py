"""What a write to the records needs to know of the extracted graph. The index is touched only once that is needed."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from typing import TypeVar

from kengraph.api._session import Session
from kengraph.model.graph import RECORDS_PATH, Node
from kengraph.model.records import GONE, PLACE, Anchor, moved_evidence
from kengraph.query import anchors, lookup
from kengraph.query.records import evidence_now
from kengraph.records import fields
from kengraph.records.fields import Record
from kengraph.store.reader import GraphReader

T = TypeVar("T")


class Targets:
    """Good for one write, under the records' lock."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._is_synced = False

    def node(self, name: str) -> Node:
        return self._ask(lambda graph: graph.node(self._session.find(graph, name).key))

    def anchor(self, node: Node) -> Anchor:
        return self._ask(lambda graph: _anchor(graph, node.id))

    def recorded_ids(self, node: Node) -> set[str]:
        """The ids under which the records know a node: its own, and any that it had before it moved."""
        return {node.id} | self._ask(lambda g: g.records.anchored_ids(self._session.find(g, node.id).key))

    def gone_ids(self) -> set[str]:
        return self._ask(lambda graph: graph.records.anchored_ids(None))

    def cited(self, evidence: str) -> Record:
        """The fields for a relationship's evidence, which is anchored if it is a place."""
        evidence = evidence.removeprefix(os.path.join(self._session.root, ""))
        place = PLACE.fullmatch(evidence)
        if place is None or "." not in place["path"] or "://" in place["path"]:
            return {"evidence": evidence}
        name, line = f"{place['path']}:{place['line']}", int(place["line"])
        found = self._ask(lambda graph: list(map(graph.node, lookup.matches(graph, name))))
        if not found or found[0].path == RECORDS_PATH:
            self._session.warn(f"`{name}` is no place in an indexed file, so it is kept as text and never checked.")
            return {"evidence": evidence}
        node = self.node(name)
        anchor = self.anchor(node)._asdict() | {"offset": line - (node.line or line)}
        return {"evidence": moved_evidence(evidence, node.path or "", line), "evidence_anchor": anchor}

    def confirmed(self, link: Record, entities: Collection[str], only: Collection[str] | None) -> Record:
        """The relationship with its anchors as they are now: all, or only those with some ids."""
        return self._ask(lambda graph: _confirmed(graph, link, entities, only))

    def _ask(self, question: Callable[[GraphReader], T]) -> T:
        was_synced, self._is_synced = self._is_synced, True
        return self._session.ask(question, sync=not was_synced)


def _anchor(graph: GraphReader, node_id: str) -> Anchor:
    target = graph.records.target_with_id(node_id)
    assert target is not None, f"{node_id} was just found"
    return anchors.anchor_on(graph, target)


def _confirmed(graph: GraphReader, link: Record, entities: Collection[str], only: Collection[str] | None) -> Record:
    def present(anchor: Anchor | None) -> Anchor | None:
        if anchor is None or (only is not None and anchor.id not in only):
            return anchor
        target = anchors.follow(graph, [anchor])[anchor].target
        return anchors.anchor_on(graph, target) if target else Anchor(anchor.id, GONE)

    source, target = (
        None if link[end] in entities else present(fields.anchor_of(link, end)) for end in ("from_id", "to_id")
    )
    ends = {end: anchor.id for end, anchor in (("from_id", source), ("to_id", target)) if anchor}
    fresh = fields.anchor_fields(source, target)
    if cited := present(fields.evidence_anchor_of(link)):
        fresh["evidence_anchor"] = cited._asdict()
        if around := graph.records.target_with_id(cited.id):
            offset = link["evidence_anchor"].get("offset", 0)
            ends["evidence"] = evidence_now(link["evidence"], offset, graph.node(around.key))
    return link | ends | {field: (link.get(field) or {}) | anchor for field, anchor in fresh.items()}
