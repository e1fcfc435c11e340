"""Turn a file's bytes into text, and tell text that people wrote from the rest."""

from __future__ import annotations

import codecs
import re

from kengraph.model.text import encodable

_WIDEST_MARKS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, *_WIDEST_MARKS)
_CODING_LINE = re.compile(rb"(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
_MINIFIED_LINE_LENGTH = 400  # the mean; hand-written files stay under 100


def decode(content: bytes) -> str:
    """The text, with `\\n` for every line end. Never fails: what is not UTF-8 and does not say so is Windows-1252."""
    return _characters(content).replace("\r\n", "\n").replace("\r", "\n")


def _characters(content: bytes) -> str:
    if content.startswith(_WIDE_MARKS):
        return content.decode("utf-32" if content.startswith(_WIDEST_MARKS) else "utf-16", errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        declared = _CODING_LINE.match(content, 0, 500)
    try:
        return encodable(content.decode(declared[1].decode() if declared else "cp1252", "replace"))
    except (LookupError, ValueError):
        return content.decode("cp1252", errors="replace")


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:8000] and not content.startswith(_WIDE_MARKS)


def is_minified(text: str) -> bool:
    lines = text.count("\n") + 1
    if len(text) < 5 * _MINIFIED_LINE_LENGTH or len(text) < lines * _MINIFIED_LINE_LENGTH:
        return False
    # Real code around one huge string has long lines too, but little punctuation in them.
    return lines < 20 or sum(map(text.count, ";({")) > len(text) / 100
