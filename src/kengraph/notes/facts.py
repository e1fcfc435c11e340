"""What the index keeps of a note for linking."""

from __future__ import annotations

import msgspec
from msgspec import Struct

from kengraph.notes.names import folded

ANY_ANCHOR = "*"


class NoteInterface(Struct, array_like=True, gc=False):
    """Every fact that another note can read. It has no positions, so most edits relink no other note."""

    anchors: dict[str, str]  # each way to name a place in the note, and the local id of its node
    published: dict[str, str]  # each key that finds the note or a part of it without its path, and the local id
    github_anchors: dict[str, str] | None  # as `anchors`, but only those that GitHub has. None unless it is Markdown.
    line_count: int


class PlacedLink(Struct, array_like=True, gc=False):
    """A `Link` with its line, its column and the section or block that contains it."""

    source: str
    line: int
    column: int
    form: int
    target: str
    anchor: str
    label: str
    is_embed: bool
    scopes: tuple[str, ...]
    is_optional: bool


class NoteReferences(Struct, array_like=True, gc=False):
    links: list[PlacedLink]
    supersessions: list[PlacedLink]  # from the note's decision
    contents: list[tuple[str, str, int, int]]  # a container's local id, a member's, and the member's line and column
    has_site_syntax: bool


encode = msgspec.msgpack.encode
decode_interface = msgspec.msgpack.Decoder(NoteInterface).decode
decode_references = msgspec.msgpack.Decoder(NoteReferences).decode


def title_key(title: str) -> str:
    return f"note title {folded(title)}"


def block_key(block_id: str) -> str:
    return f"note block {folded(block_id)}"


def label_key(label: str) -> str:
    return f"note label {folded(' '.join(label.split()))}"
