"""Notes and their links."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kengraph.model.hints import shows_all
from kengraph.model.text import comma_list
from kengraph.render.text.naming import heading
from kengraph.render.text.phrases import counted, section

if TYPE_CHECKING:
    from kengraph.model.note_graph import GraphData
    from kengraph.model.results import Backlinks, Link

_MAX_TARGETS = 6  # the most link targets that are listed under each node


def note_graph(result: GraphData, limit: int) -> Iterator[str]:
    """List the nodes, most linked first, each with the targets of its links."""
    if result.is_empty:
        yield "There are no notes to show. `kg status` tells which are indexed, and `kg config` which filters are on."
        return
    kinds = Counter(node.type.replace("_", " ") for node in result.nodes)
    yield f"{', '.join(counted(n, kind) for kind, n in kinds.most_common())}; {counted(result.link_count, 'link')}"
    targets: dict[str, dict[str, None]] = {}
    for link in result.links:
        targets.setdefault(link.source_id, {})[link.target_id] = None
    for node in sorted(result.nodes, key=lambda node: -node.ref_count)[: limit or None]:
        label = f"  {node.label}" if node.type != "tag" and node.label.casefold() not in node.id.casefold() else ""
        daily = ", daily" if node.is_daily_note else ""
        yield f"{node.id}{label}  ({node.ref_count:,} in{daily})"
        if ends := list(targets.get(node.id, ())):
            yield f"  -> {comma_list(ends[: _MAX_TARGETS if limit else None], len(ends))}"
    if 0 < limit < result.node_count:
        yield f"and {result.node_count - limit:,} more ({shows_all()})"


def backlinks(result: Backlinks) -> Iterator[str]:
    yield from heading(result.node)
    if not any(result.totals.values()):
        yield ""
        yield "No note links to it."

    def line(link: Link) -> str:
        part = link.target.removeprefix(result.node.id)
        return f"{link.path}:{link.line}  {link.text}{_marks(link, f'to {part}' if part else '')}"

    mentions = [link for link in result.edges if link.kind == "mention"]
    yield from section("Links", result.totals["links"], [x for x in result.edges if x.kind != "mention"], line)
    yield from section("Unlinked mentions", result.totals["mentions"], mentions, line)


def outgoing(link: Link) -> str:
    return f"{link.path}:{link.line}  -> {link.target}{_marks(link)}"


def _marks(link: Link, *more: str) -> str:
    status = f"ambiguous: {', '.join(link.candidates)}" if link.candidates else link.status
    if status == "unresolved" and not link.target.startswith("placeholder:"):
        status = "no such heading, block or line"
    embed = "embed" if link.kind == "embed" else ""
    shown = [mark for mark in (embed, *more, status) if mark not in ("", "resolved")]
    return f"  [{'; '.join(shown)}]" if shown else ""
