"""Remove preprocessor directives, which the grammar mixes in with the members or statements around them."""

from __future__ import annotations

import re

from tree_sitter import Parser

_DIRECTIVE = re.compile(rb"(?m)^[ \t]*(#[^\r\n]*)")
_LINE = re.compile(rb"[^\r\n]+")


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
