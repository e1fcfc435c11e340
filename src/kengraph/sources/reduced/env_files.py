"""Reduce an env file to its variables' names, reading it as dotenv libraries and shells do."""

from __future__ import annotations

import re
from collections.abc import Iterator

_ASSIGNMENT = re.compile(r"[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)(?:[ \t]*=|:[ \t])", re.ASCII)
# Values that may span several lines. A quote that is never closed takes the rest of the file.
_QUOTED = r""""(?:\\.|[^"\\])*+"?|'(?:\\'(?=[^\n])|[^'])*+'?|`[^`]*+`?"""
_ARMOURED = r"-----BEGIN .*?(?:-----END [^\n]*|\Z)"
_HERE_DOCUMENT = r"""<<-?[ \t]*["']?(?P<end>\w+).*?(?:\n\t*(?P=end)(?=\n)|\Z)"""
_PIECE = re.compile(rf"(?s)(?<!\S)#[^\n]*|{_ARMOURED}|{_HERE_DOCUMENT}|(?<!\w)(?:{_QUOTED})|\\.|[^\n]")
_END_OF_BASE64 = re.compile(r"(?:(?=\w*[a-z])[A-Za-z0-9]+=|[\w-]+==)[ \t]*")


def reduced(text: str) -> str:
    lines = [""] * (text.count("\n") + 1)
    for line, column, name in names_in(text):
        lines[line - 1] = f"{name}=".rjust(column + len(name))
        if _END_OF_BASE64.fullmatch(lines[line - 1]):
            lines[line - 1] += '""'
    return "\n".join(lines)


def names_in(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the line, column and name of each variable that is set."""
    start, line = 0, 1
    while start < len(text):
        end = start
        while piece := _PIECE.match(text, end):
            end = piece.end()
        # The last line of a key that was pasted without quotes looks like a name with no value.
        if (found := _ASSIGNMENT.match(text, start, end)) and not _END_OF_BASE64.fullmatch(text, start, end):
            yield line, found.start(1) - start + 1, found[1]
        line += text.count("\n", start, end) + 1
        start = end + 1
