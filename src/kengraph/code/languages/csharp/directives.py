"""Remove preprocessor directives, which the grammar mixes in with the members or statements around them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Parser

from kengraph.code.languages.conditionals import Branch, variants_showing

_DIRECTIVE = re.compile(rb"(?m)^[ \t]*(#[^\r\n]*)")
_LINE = re.compile(rb"[^\r\n]+")
_COMMENT = rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = rb"""(?P<quotes>"{3,}+)(?s:.*?)(?:(?P=quotes)|\Z)|@\$?"(?:[^"]|"")*+"?|"(?:\\.|[^"\\\n])*+"?|'\\?.[']"""
_DIRECTIVE_OR_TEXT = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*(?P<word>\w+)[^\n]*|%s|%s" % (_COMMENT, _STRING))


def later_branches(source: bytes) -> Iterator[bytes]:
    """Yield variants of the source that have `#elif` and `#else` branches in place of the first."""
    if not re.search(rb"#[ \t]*el", source):
        return
    closed: list[list[Branch]] = []
    opened: list[tuple[list[Branch], int]] = []  # each with the start of the branch that is being read
    for match in _DIRECTIVE_OR_TEXT.finditer(source):
        if match["word"] == b"if":
            opened.append(([], match.end()))
        elif opened and match["word"] in (b"elif", b"else", b"endif"):
            branches, start = opened.pop()
            branches.append((start, match.start()))
            if match["word"] == b"endif":
                closed.append(branches)
            else:
                opened.append((branches, match.end()))
    yield from variants_showing(source, closed)


def without_directives(source: bytes, parser: Parser) -> bytes:
    """Each becomes an empty comment, so that a doc comment above it still adjoins its definition.

    The grammar skips an `#else` or `#elif` branch as one token, which is removed too.
    """
    matches = list(_DIRECTIVE.finditer(source))
    if not matches:
        return source
    root, blanked, done = parser.parse(source).root_node, bytearray(source), 0
    for match in matches:
        start, end = match.span(1)
        token = root.descendant_for_byte_range(start, start + 1)
        if start >= done and token and (token.type == "#" or token.type.startswith("preproc")):
            done = max(end, token.end_byte)
            blanked[start:done] = _LINE.sub(_empty_comment, source[start:done])
    return bytes(blanked)


def _empty_comment(line: re.Match[bytes]) -> bytes:
    length = len(line[0])
    return b"//".ljust(length) if length > 1 else b" "
