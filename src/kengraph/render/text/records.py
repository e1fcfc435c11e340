"""Render records: the changes that a command made to them, and the records about a node."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kengraph.model.graph import Node
from kengraph.model.hints import command
from kengraph.model.text import one_line, shortened
from kengraph.render.text.naming import place
from kengraph.render.text.phrases import cut, section

if TYPE_CHECKING:
    from kengraph.model.record_results import Added, RecordChanges, RecordedLink
    from kengraph.model.results import Details

_MAX_TEXT = 240  # characters of a record's text that are shown beside another node


def added(result: Added) -> Iterator[str]:
    yield f"{'Added' if result.created else 'Already recorded:'} {_record(result.node)}"
    yield from (f"Linked {_link(link)}" for link in result.links)


def changes(result: RecordChanges, limit: int, otherwise: str) -> Iterator[str]:
    groups = [
        [f"{verb} {_record(node)}" for node in nodes]
        for verb, nodes in (("Added", result.added), ("Changed", result.changed), ("Removed", result.removed))
    ]
    verbs = {"Linked": result.links_added, "Updated": result.links_changed, "Unlinked": result.links_removed}
    groups += [[f"{verb} {_link(link)}" for link in links] for verb, links in verbs.items()]
    yield from (line for lines in groups for line in cut(lines, limit)) if any(groups) else [otherwise]


def about(nodes: Sequence[Node], total: int) -> Iterator[str]:
    """List the records about the node that was asked for."""

    def lines(node: Node) -> tuple[str, ...]:
        text = shortened(one_line(node.attrs["text"]), _MAX_TEXT)
        title = f"{place(node)}  {node.kind} {one_line(node.name)}{_state_of(node)}"
        return (title, f"  {text}") if text else (title,)

    return section("Records", total, nodes, lines)


def contents(node: Node) -> Iterator[str]:
    """Yield what `kg show` prints for a record, in place of attributes and source."""
    yield f"id: {node.id}"
    for name in ("project", "namespace", "original_type", "created_at"):
        if node.attrs.get(name):
            yield f"{name}: {node.attrs[name]}"
    if node.attrs.get("stale"):
        yield f"stale: {node.attrs['stale_reason']}. {_advice(node)}"
    if node.attrs.get("unchecked_reason"):
        yield f"unchecked: {node.attrs['unchecked_reason']}."
    if node.attrs["text"]:
        yield ""
        yield from textwrap.dedent(node.attrs["text"]).rstrip().replace("\r\n", "\n").split("\n")


def with_relationships(result: Details) -> Iterator[str]:
    """List a node's records and recorded links. A plain `--about` link is left out, as it only repeats the records."""
    yield from about(result.records, result.totals["records"])
    redundant = {(node.id, "relates_to", result.node.id, "") for node in result.records}
    links = [
        link for link in result.recorded_links if (link.source, link.kind, link.target, link.evidence) not in redundant
    ]
    if links:
        yield from section(
            "Recorded relationships",
            result.totals["recorded_links"] - len(result.recorded_links) + len(links),
            links,
            _link,
        )


def _record(node: Node) -> str:
    return f"{node.kind} {one_line(node.name)}  ({node.id}){_state_of(node)}"


def _link(link: RecordedLink) -> str:
    evidence = f"  (evidence: {one_line(link.evidence)})" if link.evidence else ""
    state = _state(link.stale_reason, link.unchecked_reason)
    return one_line(f"{link.source_name} -{link.kind}-> {link.target_name}") + evidence + state


def _advice(node: Node) -> str:
    relinks = [
        f"If {old} is now {new[0]}, run {command('relink', f'{shlex.join([old, new[0]])} --record {node.id}')}."
        for old, new in node.attrs.get("stale_candidates", {}).items()
    ]
    return " ".join(relinks) or f"If the record still holds, run {command('confirm', node.id)}."


def _state_of(node: Node) -> str:
    return _state(node.attrs.get("stale_reason"), node.attrs.get("unchecked_reason"))


def _state(stale: str | None, unchecked: str | None) -> str:
    return (f"  [stale: {stale}]" if stale else "") + (f"  [{unchecked}]" if unchecked else "")
