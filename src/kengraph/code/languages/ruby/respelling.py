"""Rewrite the valid Ruby that the grammar rejects."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from kengraph.code.languages.blanking import blanked
from kengraph.code.languages.workarounds import Workaround, apply_workarounds

_WORKAROUNDS: tuple[Workaround, ...] = (
    # An anonymous block that is passed on, where no bracket follows at once. Before a name, `&` would take that.
    (
        rb"(,\s*&)(?:[ \t]+(?:if|unless)\b|[ \t]*;|(?:\s|#.*)++(?:[)}]|(?:end|else|elsif|when|rescue|ensure)\b))",
        blanked,
    ),
)
_DEFINITIONS = ("class", "module", "singleton_class", "method", "singleton_method")


def respelled(source: bytes, parser: Any) -> bytes:
    """Records hold ids, so a source is left as it is if rewriting would give a definition another owner."""
    changed = apply_workarounds(source, parser, _WORKAROUNDS)
    if changed == source:
        return source
    before, after = (set(_outline(parser.parse(each).root_node)) for each in (source, changed))
    return changed if before <= after else source


def _outline(root: Any) -> Iterator[tuple[int, int]]:
    """Where each definition starts, and where its owner does."""
    pending = [(root, -1)]
    while pending:
        node, owner = pending.pop()
        if node.type in _DEFINITIONS:
            yield node.start_byte, owner
            owner = node.start_byte
        pending += ((child, owner) for child in node.named_children)
