"""Helpers that the export formats share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from kengraph.model.graph import CODE_KINDS, Edge, Node
from kengraph.model.paths import base_name
from kengraph.render.text.lines import UNPRINTABLE

# Characters that XML forbids, and terminal control characters. Each format escapes line breaks itself.
_UNWRITABLE = re.compile(rf"(?![\n\r])(?:{UNPRINTABLE.pattern}|[\ud800-\udfff\ufffe\uffff])")


def writable(text: str) -> str:
    """Escape the characters that XML forbids. DOT and Mermaid need this too, since they become SVG."""
    return _UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def label(node: Node) -> str:
    """A member is named with its owner, since `run` alone says little."""
    if node.kind in CODE_KINDS and node.path and node.kind != "import":
        return node.id.removeprefix(f"{node.path}::") if node.id != node.path else base_name(node.path)
    return f"#{node.name}" if node.kind == "tag" else node.attrs.get("title") or node.name or node.id


def summed(edges: Iterable[Edge]) -> Counter[tuple[str, str, str]]:
    """Count the sites of each (source, target, kind), so that a drawing can show one arrow for them all."""
    return Counter((edge.source, edge.target, edge.kind) for edge in edges)
