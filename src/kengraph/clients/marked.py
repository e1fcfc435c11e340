"""kg's marked text in a Markdown file: a block among the user's instructions, or a whole skill.

The first mark has a version, and lists the clients that the text is for, since several may read one file. Its checksum
ensures that text which the user has edited is never replaced or removed.
"""

from __future__ import annotations

import re
import zlib
from pathlib import Path
from typing import NamedTuple

from kengraph.clients.paragraphs import with_paragraph, without_paragraph
from kengraph.model.errors import UsageError
from kengraph.model.setup import action_taken

BEGIN, END = "<!-- kengraph:begin -->", "<!-- kengraph:end -->"
VERSION = 1
_BEGIN = re.compile(rf"(?m)^<!-- kengraph:begin version={VERSION} for=([\w,-]+) sum=(\w+) -->")
_ANY_VERSION = re.compile(r"(?m)^<!-- kengraph:begin version=(\d{1,9})\b")


class Edit(NamedTuple):
    text: str | None
    action: str
    lines: str


def check_version(text: str | None, path: Path) -> None:
    if (mark := _ANY_VERSION.search(text or "")) and int(mark[1]) > VERSION:
        raise UsageError(
            f"kg's lines in {path} have version {mark[1]}, and this kg reads version {VERSION}, so it changed nothing. "
            "Upgrade kengraph."
        )


def clients_of(text: str | None) -> set[str]:
    mark = _BEGIN.search(text or "")
    return set(mark[1].split(",")) if mark else set()


def edited(text: str | None, client: str, wanted: str | None, is_whole_file: bool) -> Edit:
    """Put `wanted`, which has `BEGIN` in it, in the file for `client`. With no `wanted`, withdraw that client."""
    clients, mark = clients_of(text), _BEGIN.search(text or "")
    if wanted is None and client not in clients:
        return Edit(text, "unchanged", "")
    if text is None or mark is None:
        if is_whole_file and text is not None:
            return Edit(text, "kept", "")
        lines = _marked(wanted or "", {client})
        return Edit(with_paragraph(text, lines), "installed", lines)
    start, end = (0, len(text.rstrip())) if is_whole_file else (mark.start(), text.find(END, mark.end()) + len(END))
    present = text[start:end].replace(mark[0], BEGIN, 1)
    if _checksum(present) != mark[2]:
        return Edit(text, "kept", "")
    if wanted is None and clients == {client}:
        return Edit(None if is_whole_file else without_paragraph(text, start, end), "removed", text[start:end])
    if wanted is None:
        lines = _marked(present, clients - {client})
        return Edit(text[:start] + lines + text[end:], "shared", lines)
    lines = _marked(present if _checksum(wanted) == mark[2] else wanted, clients | {client})
    action = action_taken(lines != text[start:end], is_removal=False, was_there=True)
    return Edit(text[:start] + lines + text[end:], action, lines)


def _marked(lines: str, clients: set[str]) -> str:
    fields = f"version={VERSION} for={','.join(sorted(clients))} sum={_checksum(lines)}"
    return lines.replace(BEGIN, f"<!-- kengraph:begin {fields} -->", 1)


def _checksum(lines: str) -> str:
    """Only of the words, so that a Markdown formatter's work is not taken for an edit."""
    words = " ".join(re.findall(r"[^\W_]+", lines))
    return f"{zlib.crc32(words.encode()):08x}"
