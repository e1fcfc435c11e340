"""What the formats have in common."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from kengraph.model.graph import CODE_KINDS, Edge, Node
from kengraph.model.paths import base_name
from kengraph.render.text.lines import UNPRINTABLE

# What XML cannot hold in any form, and what would steer a terminal. Each format has its own way with a line break.
_UNWRITABLE = re.compile(rf"(?![\n\r])(?:{UNPRINTABLE.pattern}|[\ud800-\udfff\ufffe\uffff])")


def writable(text: str) -> str:
    """DOT and Mermaid are held to XML's rules too, since they become SVG."""
    return _UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def label(node: Node) -> str:
    """A member is named with its owner, since `run` alone says little."""
    if node.kind in CODE_KINDS and node.path and node.kind != "import":
        return node.id.removeprefix(f"{node.path}::") if node.id != node.path else base_name(node.path)
    return f"#{node.name}" if node.kind == "tag" else node.attrs.get("title") or node.name or node.id


def summed(edges: Iterable[Edge]) -> Counter[tuple[str, str, str]]:
    """The number of sites by source, target and kind. A drawing wants one arrow for them all."""
    return Counter((edge.source, edge.target, edge.kind) for edge in edges)
