"""Turn a link's address into a `Link`."""

from __future__ import annotations

import re
from urllib.parse import unquote

from kengraph.notes.parsed import Form, Link

_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|//|www\.|.*?(?:\{\{|\{%|\$\{)")  # a URL, or a template's output
_SIYUAN_BLOCK = re.compile(r"siyuan://blocks/([\w-]+)|\(\(([\w-]+)\)\)$")


def link_to(address: str, at: int, label: str = "", is_embed: bool = False) -> Link | None:
    """Return the link for an address, or None if it leads out of the project."""
    if block := _SIYUAN_BLOCK.match(address):
        return Link(at, Form.BLOCK, block[1] or block[2], label=label, is_embed=is_embed)
    if _EXTERNAL.match(address):
        return None
    path, _, anchor = address.removeprefix("@site").partition("#")
    path = path.partition("?")[0]
    return Link(at, Form.PATH, unquote(path), unquote(anchor), label, is_embed) if path or anchor else None
