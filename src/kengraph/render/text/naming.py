"""Format the names and locations of nodes and edges."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.model.graph import CODE_KINDS, NOTE_KINDS, Edge, Node, declared_as
from kengraph.render.text.phrases import counted


def origin(item: object) -> str:
    """Return the prefix of a place in another repository. It is empty for a place in this one."""
    repository = getattr(item, "repository", None)
    return f"{repository}@{getattr(item, 'commit', '')[:8]}:" if repository else ""


def place(node: Node) -> str:
    if node.path:
        return origin(node) + (f"{node.path}:{node.line}" if node.line else node.path)
    if node.kind == "api_endpoint":
        return f"{origin(node)}(endpoint)"
    return origin(node) + ("(external)" if node.attrs.get("is_external") else "(no file)")


def short(node_id: str) -> str:
    """Return a node's name within its file."""
    if record := re.fullmatch(r"record:(?:.+/)?[0-9a-f]{12}-(.+)", node_id):
        return record[1]
    path, separator, local_id = node_id.partition("::")
    return local_id if separator else path.partition(":")[2] or f"<{path.rpartition('/')[2]}>"


def titled(node: Node) -> str:
    """Return the name to print after a node's location."""
    if node.kind in NOTE_KINDS:
        return str(node.attrs.get("title") or node.attrs.get("text") or node.name)
    return short(node.id) if node.path and node.kind in CODE_KINDS and not node.attrs.get("recorded") else node.fqn


def declaration(node: Node) -> str:
    return declared_as(node) or "(no type)"


def node_line(node: Node) -> str:
    return f"{place(node)}  {titled(node)}"


def node_line_with_kind(node: Node) -> str:
    return f"{place(node)}  {node.kind} {titled(node)}"


def edge_line(edge: Edge) -> str:
    verb = "names the type" if edge.kind == "type_ref" else edge.kind
    return f"{edge.path}:{edge.line}  {short(edge.source)} {verb} {short(edge.target)}"


def heading(node: Node, namesakes: int = 0) -> Iterator[str]:
    """Yield the first lines of an answer, which identify the node that was asked about."""
    parameters = re.search(rf"::.*{re.escape(node.name)}(\([^()]*\))$", node.id)
    name = node.name if node.kind in NOTE_KINDS else node.fqn
    if node.kind == "api_endpoint" and not node.path:
        yield f"{origin(node)}{node.kind} {name}"
        if namesakes:
            yield f"(The path also has {counted(namesakes, 'endpoint')} for other methods; put one before it to pick.)"
        return
    yield f"{place(node)}  {node.kind} {name}{parameters[1] if parameters else ''}"
    if namesakes:
        yield f"(The name also matches {counted(namesakes, 'other definition')}; a longer name or path:line picks one.)"
