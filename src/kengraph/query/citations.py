"""Resolve a name in a note to a definition. There is no user to ask, so an ambiguous name resolves to nothing."""

from __future__ import annotations

import re

from kengraph.model import paths
from kengraph.model.graph import TYPE_KINDS, Node
from kengraph.query import names
from kengraph.store.reader import GraphReader

_NAME = re.compile(r"@?((?:[\w$]+(?:\.|::|#|->|\\))*[\w$]+)(\(.*\))?")
_SHAPED_LIKE_CODE = re.compile(r".*(?:\w\.\w|[^\W_]_|_[^\W_]|[a-z][A-Z]|[A-Z]{2}[a-z])")


def by_full_name(graph: GraphReader, name: str) -> list[int]:
    """Resolve a module's name followed by members, which may be imported or inherited."""
    parts = name.split(".")
    if len(parts) > names.MAX_PARTS or not graph.has_name(parts[-1]):
        return []
    for count in range(len(parts), 0, -1):
        if starts := graph.definitions_called(".".join(parts[:count])):
            return _if_unambiguous(graph, _follow_members(graph, starts, parts[count:]))
    return []


def by_ending(graph: GraphReader, name: str) -> list[int]:
    """Resolve a name that is marked up as code but is not fully qualified."""
    return _by_ending(graph, name, may_be_word=False) or in_backticks(graph, name)


def in_backticks(graph: GraphReader, text: str) -> list[int]:
    written = _NAME.fullmatch(text)
    if written is None:
        return []
    name = names.dotted(written[1])
    if "." in name:
        return by_full_name(graph, name) or _by_ending(graph, name, may_be_word=False)
    is_code = written[2] or _SHAPED_LIKE_CODE.match(name)
    if not (is_code or name[0].isupper()):
        return []
    found = _by_ending(graph, name, may_be_word=True)
    # A single capitalised word could be anything, so it only matches a type.
    return [
        key for key in found if _is_citable_by_bare_name(graph, key) and (is_code or graph.node(key).kind in TYPE_KINDS)
    ]


def _by_ending(graph: GraphReader, name: str, may_be_word: bool) -> list[int]:
    """Resolve `Owner.member` if only one definition is named `Owner`, or a single word if only one has that name."""
    first, *members = name.split(".")
    if (
        (not members and not may_be_word)
        or len(members) >= names.MAX_PARTS
        or not graph.has_name([first, *members][-1])
    ):
        return []
    owners = [key for key in graph.definitions_named(first) if _is_citable(graph.node(key))]
    return _if_unambiguous(graph, _follow_members(graph, owners, members))


def _follow_members(graph: GraphReader, keys: list[int], members: list[str]) -> list[int]:
    for member in members:
        keys = list({found: None for key in keys for found in names.member(graph, key, member)})
    return keys


def _if_unambiguous(graph: GraphReader, keys: list[int]) -> list[int]:
    """Return the keys if they are all one definition, with its overloads and accessors.

    A body wins over its declaration.
    """
    nodes = {key: node for key in keys if (node := graph.node(key)).path}
    nodes = {key: node for key, node in nodes.items() if not node.attrs.get("is_declaration")} or nodes
    nodes = {key: node for key, node in nodes.items() if node.kind != "module"} or nodes
    return list(nodes) if len({(node.path, node.fqn) for node in nodes.values()}) == 1 else []


def _is_citable(node: Node) -> bool:
    """Whether docs could mean this node.

    Test helpers are excluded: they have the same made-up names as examples in docs.
    """
    return not paths.is_test(node.path or "") or node.name.lower().startswith("test_")


def _is_citable_by_bare_name(graph: GraphReader, key: int) -> bool:
    """Exclude fields (the name may mean a parameter), modules (it may mean a folder) and locals."""
    kind, containers = graph.node(key).kind, [graph.node(outer).kind for outer in graph.containers(key)]
    return kind != "module" and "function" not in containers and (kind != "variable" or containers == ["module"])
