"""Fingerprint definitions, so that comments, formatting and their own names make no difference.

Users' records hold the results: see `model.fingerprints.VERSION`. Walking every token would take a third as long as
the rest of extraction, so this works on the text, and asks the tree only about the places where that is in doubt.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from kengraph.model.fingerprints import fingerprint

# The next sign of a comment, or quote of a string that may hold a space.
_DOUBTFUL = re.compile(rb"""(?:[^"'#/]++|"[^"\n ]*+"|'[^'\n ]*+'|/(?![/*]))*+(.)""")
_BLOCK_START = re.compile(rb":[ \t]*\n\s*\S")
_WRAPPING = re.compile(rb"\((?<= \()(?:[ \t]*\n|(?<=[n=>] \())")
_STATEMENT_END = re.compile(rb"[ \t;]*\n")
_ONLY_WRAPS = ("parenthesized_expression", "tuple_pattern", "import_from_statement", "with_clause")
_BEFORE_A_VALUE = (b"= ", b"return ", b"=> ")
_ONE_KIND_OF_QUOTE = bytes.maketrans(b"'", b'"')
_BLANK = b" \t\n\f"
_KEPT_SPACE = b"\x1f"
_BLOCK_ENDS = bytes(range(0xF5, 0x100))  # by their number. UTF-8 has none of these bytes.


class Fingerprints:
    def __init__(self, source: bytes, root: Node, indents_blocks: bool) -> None:
        self._root = root
        self._text = bytearray(source + b"\n")  # edited in place, so that offsets hold
        self._blank_comments(source)
        self._blank_wrapping(indents_blocks)
        if indents_blocks:
            self._mark_block_ends()

    def of_file(self) -> int:
        return _summed(self._text)

    def of(self, span: Node, name: Node, is_type: bool) -> int:
        start, end = span.start_byte, self._before_blanks(*span.byte_range)
        if not start <= name.start_byte < end:
            return _summed(self._text[start:end])
        spelled = self._text[name.start_byte : name.end_byte]
        before, after = self._text[start : name.start_byte], self._text[name.end_byte : end]
        return _summed(before + (_without_own_name(after, spelled, is_type) if spelled in after else after))

    def _blank_comments(self, source: bytes) -> None:
        position = 0
        while found := _DOUBTFUL.match(source, position):
            at = found.start(1)
            is_quote = found[1] in b"\"'"
            node = self._root.named_descendant_for_byte_range(at, at + 1 + is_quote)
            position = at + 1
            if node is None:
                continue
            start, end = node.byte_range
            if not is_quote and "comment" in node.type:
                self._text[start:end] = b" " * (end - start)
                position = max(position, end)
            elif is_quote and "string" in node.type and "concatenated" not in node.type:
                # Formatters indent and wrap what stands in triple quotes.
                if source.find(b"\n", start, end) < 0 and source[at - 2 : at + 1] not in (b'"""', b"'''"):
                    self._text[start:end] = source[start:end].replace(b" ", _KEPT_SPACE)
                position = max(position, end)

    def _blank_wrapping(self, anywhere: bool) -> None:
        """Formatters add brackets to break a long expression over lines, and take them from around a whole value."""
        text = self._text
        for found in list(_WRAPPING.finditer(bytes(text))):
            at, is_broken = found.start(), found[0].endswith(b"\n")
            node = self._root.named_descendant_for_byte_range(at, at + 1)
            if node is None or text[node.end_byte - 1] != ord(")"):
                continue
            if text.endswith(_BEFORE_A_VALUE, 0, at) and _STATEMENT_END.match(text, node.end_byte):
                is_optional = node.type in ("parenthesized_expression", "tuple")
            else:
                is_operand = node.parent is not None and node.parent.type.endswith("operator")
                is_optional = is_broken and anywhere and node.type in _ONLY_WRAPS and not is_operand
            if is_optional:
                last = self._before_blanks(at, node.end_byte - 1) - 1
                text[at] = text[node.end_byte - 1] = _BLANK[0]
                text[last] = _BLANK[0] if text[last] == ord(",") else text[last]

    def _mark_block_ends(self) -> None:
        """Where indentation makes blocks, the blank after a block's last token counts those that end there."""
        nodes = [
            self._root.named_descendant_for_byte_range(*found.span()) for found in _BLOCK_START.finditer(self._text)
        ]
        compound = [node for node in nodes if node and node.type.endswith(("_statement", "_definition"))]
        for end in [self._before_blanks(*node.byte_range) for node in compound]:
            self._text[end] = min(_BLOCK_ENDS[-1], max(_BLOCK_ENDS[0], self._text[end] + 1))

    def _before_blanks(self, start: int, end: int) -> int:
        """A block takes in the comments that follow it."""
        text = self._text
        while end > start and (text[end - 1] in _BLANK or text[end - 1] in _BLOCK_ENDS):
            end -= 1
        return end


def _without_own_name(text: bytearray, name: bytearray, is_type: bool) -> bytearray:
    """Where a function calls itself, or a type names itself."""
    if not name:
        return text
    kept, *pieces = text.split(name)
    for piece in pieces:
        is_inside_word = _is_word(kept[-1:]) or _is_word(piece[:1])
        is_anothers = kept.endswith(b".") and not kept.endswith((b"self.", b"this."))
        kept += name + piece if is_inside_word or is_anothers or not (is_type or piece[:1] == b"(") else piece
    return kept


def _is_word(character: bytearray) -> bool:
    return character.isalnum() or character == b"_"


def _summed(text: bytearray) -> int:
    bare = text.translate(_ONE_KIND_OF_QUOTE, _BLANK + b";")
    return fingerprint(bare.replace(b",)", b")").replace(b",]", b"]").replace(b",}", b"}"))
