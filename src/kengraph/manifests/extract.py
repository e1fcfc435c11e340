"""Turn one manifest into its node and its edges."""

from __future__ import annotations

import json
from importlib import import_module
from typing import NamedTuple

from kengraph.manifests.formats import reader_of
from kengraph.manifests.statements import THE_FILE, DamagedError, Statement
from kengraph.model import paths
from kengraph.model.rows import Address, EdgeRow, NodeRow
from kengraph.model.text import line_count

MAX_CHARACTERS = 1_000_000  # no timer watches over these readers, and a project sets its own `max_file_size`


class Manifest(NamedTuple):
    node: NodeRow
    edges: list[EdgeRow]
    warning: str | None = None


def extract(path: str, text: str) -> Manifest | None:
    """None for a file that is no manifest."""
    if (reader := reader_of(path)) is None:
        return None
    module, _, function = reader.partition(":")
    node = NodeRow("", "file", paths.base_name(path), path, 1, 1, 1, line_count(text), json.dumps({"path": path}))
    try:
        if len(text) > MAX_CHARACTERS:
            raise DamagedError(f"it has over {MAX_CHARACTERS:,} characters", 1)
        statements: list[Statement] = list(getattr(import_module(f"{__package__}.{module}"), function)(text))
    except DamagedError as error:
        return Manifest(node, [], f"{path}:{error.line}: {error}, so what it declares is left out. Correct the file.")

    def address(end: str) -> Address:
        return (path, "") if end == THE_FILE else (None, end)

    return Manifest(node, [(address(s.source), address(s.target), s.kind, *s.place, False, None) for s in statements])
