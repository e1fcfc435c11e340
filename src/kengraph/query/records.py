"""What has been recorded about nodes, and which of it is stale."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from kengraph.model.graph import RECORDS_PATH, Node
from kengraph.model.records import StaleAnchor, moved_evidence
from kengraph.store.reader import GraphReader
from kengraph.store.records import StoredLink

if TYPE_CHECKING:
    from kengraph.model.record_results import RecordedLink


def records_about(graph: GraphReader, keys: Iterable[int]) -> list[int]:
    """Keys of the records linked to any of these nodes, either way round or by evidence. By name; none of `keys`."""
    asked = set(keys)
    links = graph.records.links_touching(asked)
    ends = {end for link in links for end in (link.source, link.target) if end is not None} - asked
    records = [key for key in graph.with_keys(ends) if graph.node(key).path == RECORDS_PATH]
    return sorted(records, key=lambda key: graph.node(key).name)


def links_of(graph: GraphReader, key: int) -> list[RecordedLink]:
    """The stale ones first."""
    links = [_as_link(graph, link) for link in graph.records.links_touching([key])]
    return sorted(links, key=lambda link: (not link.stale_reason, link.source_name, link.kind, link.target_name))


def stale_anchors(graph: GraphReader) -> list[StaleAnchor]:
    """All of them, by line."""
    found = []
    for stored in graph.records.stale_links():
        if stored.owner:
            record, name = graph.node(stored.owner).id, graph.node(stored.owner).name
        else:
            link = _as_link(graph, stored)
            record, name = link.id, f"{link.source_name} {link.kind} {link.target_name}"
        found += [StaleAnchor(record, name, stored.line, target, reason) for target, reason in _faults(stored)]
    return found


def stale_reason(links: Iterable[StoredLink]) -> str | None:
    return "; ".join(sorted({reason for link in links for _, reason in _faults(link)})) or None


def evidence_now(evidence: str, offset: int, around: Node) -> str:
    """`offset` counts from the line of the node's name."""
    if around.path is None or around.line is None:
        return evidence
    return moved_evidence(evidence, around.path, max(1, min(around.line + offset, around.end_line or around.line)))


def _faults(link: StoredLink) -> Iterator[tuple[str, str]]:
    for subject, id_, reason in zip(("{}", "{}", "its evidence, {},"), link.anchor_ids, link.reasons, strict=True):
        if id_ is not None and reason:
            yield id_, f"{subject.format(id_)} {reason}"


def _as_link(graph: GraphReader, link: StoredLink) -> RecordedLink:
    from kengraph.model.record_results import RecordedLink

    def end(key: int | None, recorded_id: str | None) -> tuple[str, str]:
        if key is None:
            return str(recorded_id), str(recorded_id)
        node = graph.node(key)
        return node.id, node.name if node.path == RECORDS_PATH else node.id

    (source, source_name), (target, target_name) = map(end, (link.source, link.target), link.anchor_ids)
    evidence = (
        evidence_now(link.evidence, link.evidence_offset, graph.node(link.cited)) if link.cited else link.evidence
    )
    return RecordedLink(link.id, source, link.kind, target, source_name, target_name, evidence, stale_reason([link]))
