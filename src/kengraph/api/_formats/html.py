"""One file that holds the browser view and the graph. It loads nothing, and holds no source text and no values."""

from __future__ import annotations

import base64
import hashlib
import json
from html import escape
from typing import Any, NamedTuple

from kengraph.api import _bundle
from kengraph.api._formats.literals import without_literals
from kengraph.api._formats.shared import summed, writable
from kengraph.model.graph import Subgraph
from kengraph.model.note_graph import GraphConfig
from kengraph.model.serialising import as_json
from kengraph.model.settings import Settings
from kengraph.model.text import one_line
from kengraph.query.folders import Folders
from kengraph.query.note_graph import NoteGraph
from kengraph.store.reader import GraphReader


class Contents(NamedTuple):
    title: str
    settings: Settings
    graph: Subgraph
    folders: Folders | None  # None if `graph` is a neighbourhood, with its centre first
    depth: int


def page(contents: Contents, reader: GraphReader) -> str:
    script, style = _bundle.read("viewer.js"), _bundle.read("viewer.css")
    # With no `<` in it, nothing in the data can end its element.
    data = json.dumps(_data(contents, reader), default=as_json, separators=(",", ":")).replace("<", "\\u003c")
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "worker-src blob:; img-src data:; base-uri 'none'; form-action 'none'"
    )
    return _bundle.page(
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<title>{escape(writable(one_line(contents.title)))}</title>\n<style>{style}</style>",
        f'<script id="graph-data" type="application/json">{data}</script>\n<script>{script}</script>',
    )


def _data(contents: Contents, reader: GraphReader) -> dict[str, Any]:
    graph, folders, settings = contents.graph, contents.folders, contents.settings
    nodes = [node for node in graph.nodes if node.kind != "import" or folders is None]
    numbers = {node.id: number for number, node in enumerate(nodes)}
    edges = summed(edge for edge in graph.edges if edge.source in numbers and edge.target in numbers)
    config = GraphConfig(
        include_types=("document", "tag"),
        force_strength=settings.force_strength,
        link_distance=settings.link_distance,
        layout_algorithm=settings.layout_algorithm,
    )
    return {
        "name": contents.title,
        "config": as_json(config) | {"include_types": []},
        "center": None if folders else nodes[0].id,
        "depth": contents.depth,
        "nodes": [[n.id, n.kind, n.attrs.get("title") or n.name, n.path, n.line, _shown(n.attrs)] for n in nodes],
        "edges": [[numbers[source], numbers[target], kind, sites] for (source, target, kind), sites in edges.items()],
        "levels": {name: folders.level(name, 0) for name in folders.names()} if folders else {},
        "notes": NoteGraph(reader, any(kind == "mention" for *_, kind in edges)).whole(config) if folders else None,
    }


def _shown(attrs: Any) -> dict[str, Any]:
    shown = {name: attrs[name] for name in ("is_external", "stale_reason") if name in attrs}
    return shown | {"signature": without_literals(attrs["signature"])} if "signature" in attrs else shown


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
