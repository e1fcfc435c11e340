"""Look up the extracted nodes that a write to the records refers to. The index is opened only when first needed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from kengraph.model.graph import Node, is_records
from kengraph.model.records import GONE, PLACE, Anchor, moved_evidence
from kengraph.query import anchors, lookup
from kengraph.query.records import evidence_now
from kengraph.records import fields
from kengraph.records.fields import Record
from kengraph.session.session import Session
from kengraph.store.reader import GraphReader

T = TypeVar("T")


class Targets:
    """An instance is valid for one write, under the records' lock."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._is_synced = False

    def node(self, name: str) -> Node:
        return self._ask(lambda graph: graph.node(self._session.find(graph, name).key))

    def recorded_ids(self, node: Node) -> set[str]:
        """Return the ids under which the records know a node: its own, and any that it had before it moved."""
        return {node.id} | self._ask(lambda g: g.records.anchored_ids(self._session.find(g, node.id).key))

    def relative(self, name: str) -> str:
        return self._session.without_root(name)

    def gone_ids(self) -> set[str]:
        return self._ask(lambda graph: graph.records.anchored_ids(None))

    def cited(self, evidence: str) -> Record:
        """Return the fields for a relationship's evidence. Evidence of the form `path:line` gets an anchor."""
        evidence = self.relative(evidence)
        place = PLACE.fullmatch(evidence)
        if place is None or "." not in place["path"] or "://" in place["path"]:
            return {"evidence": evidence}
        name, line = f"{place['path']}:{place['line']}", int(place["line"])
        found = self._ask(lambda graph: list(map(graph.node, lookup.matches(graph, name))))
        if not found or is_records(found[0].path):
            self._session.warn(f"`{name}` is not a line of an indexed file, so it is kept as text and never checked.")
            return {"evidence": evidence}
        node = self.node(name)
        anchor = fields.stored_anchor(self.anchor_on(node.id)) | {"offset": line - (node.line or line)}
        return {"evidence": moved_evidence(evidence, node.path or "", line), "evidence_anchor": anchor}

    def follow(self, stored: Collection[Anchor]) -> dict[Anchor, anchors.Followed]:
        return self._ask(lambda graph: anchors.follow(graph, stored)) if stored else {}

    def anchor_on(self, node_id: str) -> Anchor:
        return self._ask(lambda graph: _anchor(graph, node_id))

    def with_anchors(self, link: Record, entities: Collection[str], new: Mapping[Anchor, Anchor]) -> Record:
        """Return the relationship with some anchors replaced, and its ends and evidence updated to match."""
        return self._ask(lambda graph: _with_anchors(graph, link, entities, new))

    def _ask(self, question: Callable[[GraphReader], T]) -> T:
        was_synced, self._is_synced = self._is_synced, True
        return self._session.ask(question, sync=not was_synced)


def _anchor(graph: GraphReader, node_id: str) -> Anchor:
    target = graph.records.target_with_id(node_id)
    assert target is not None, f"{node_id} was just found"
    return anchors.anchor_on(graph, target)


def _with_anchors(graph: GraphReader, link: Record, entities: Collection[str], new: Mapping[Anchor, Anchor]) -> Record:
    *ends, cited = fields.anchors_of(link, entities)
    source, target = (new.get(end, end) if end else None for end in ends)
    changed = {end: anchor.id for end, anchor in (("from_id", source), ("to_id", target)) if anchor}
    if cited and cited in new:
        stored = fields.stored_anchor(new[cited], link["evidence_anchor"])
        link = link | {"evidence_anchor": stored}
        if new[cited].fingerprint != GONE and (around := graph.records.target_with_id(new[cited].id)):
            changed["evidence"] = evidence_now(link["evidence"], stored.get("offset", 0), graph.node(around.key))
    return link | changed | fields.anchor_fields(source, target, link)
