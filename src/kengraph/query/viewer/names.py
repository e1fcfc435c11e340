"""Suggest nodes for what is being typed. An exported page holds each node's spellings, and ranks them alike."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.cards import Row
from kengraph.model.graph import BLOCK_KINDS, CODE_KINDS, Node
from kengraph.query.viewer.rows import node_row, title_of
from kengraph.store.reader import GraphReader

_CANDIDATES = 400
_QUALIFIED = re.compile(r"[./:#]")


class Spellings(NamedTuple):
    """In lower case."""

    rank: int  # among equal matches: source, examples, tests, then what has no file
    names: list[str]
    qualified: list[str]  # tried only for text with a separator, or every member would match its owner


def spellings(node: Node, aliases: Sequence[str] = ()) -> Spellings:
    if node.kind in BLOCK_KINDS or node.kind == "import":
        return Spellings(0, [], [])
    is_definition = node.kind in CODE_KINDS and node.id != node.path
    names = [node.name, *aliases, *([] if is_definition else [title_of(node)])]
    qualified = [title_of(node), node.fqn, node.id] if is_definition else []
    if node.id == node.path:
        qualified.append(node.id)
    lowered = (list(dict.fromkeys(map(str.lower, texts))) for texts in (names, qualified))
    return Spellings(int(paths.file_category(node.path)), *lowered)


def aliases(graph: GraphReader) -> dict[int, list[str]]:
    return {note.key: [note.title, *note.aliases] for note in graph.notes.documents()}


def suggestions(graph: GraphReader, text: str, limit: int) -> list[Row]:
    """Return the nodes that have a spelling with the text in it, shortest spelling first."""
    wanted, is_qualified, others = text.lower(), bool(_QUALIFIED.search(text)), aliases(graph)
    titled = [key for key, names in others.items() if any(wanted in name.lower() for name in names)]
    matches = []
    for key in graph.with_keys({*graph.levels.named_like(text.lstrip("#"), is_qualified, _CANDIDATES), *titled}):
        node = graph.node(key)
        rank, names, qualified = spellings(node, others.get(key, ()))
        tried = names + qualified if is_qualified else names
        if lengths := [len(name) for name in tried if wanted in name]:
            matches.append((bool(node.attrs.get("is_external")), min(lengths), rank, node.id, key))
    return [node_row(graph.node(match[-1])) for match in sorted(matches)[:limit]]
