"""Fingerprint definitions, ignoring comments, formatting and the definition's own name.

Users' records store the results: see `model.fingerprints.VERSION`. Walking every token would add a third to the time of
extraction, so this works on the text, and consults the tree only where the text is ambiguous.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from kengraph.code.extract.formatting import KEPT_SPACE, normalised
from kengraph.model.fingerprints import Content, fingerprint

# Finds the next possible start of a comment, or of a string that may contain a space.
_COMMENT_OR_STRING = re.compile(rb"""(?:[^"'#/]++|"[^"\n ]*+"|'[^'\n ]*+'|/(?![/*]))*+(.)""")
_BLOCK_START = re.compile(rb":[ \t]*\n\s*\S")
_ONE_LINE_BLOCK = re.compile(
    rb"\n[ \t]*+(?=[iftwdca)\]])((?:if|for|try|while|with|def|class|async)\b|[)\]])[^\n]*+(?<![:(,\[])"
)
_WRAPPING = re.compile(rb"\((?<= \()(?:[ \t]*\n|(?<=[n=>] \())")
_CALL, _CALL_V1 = re.compile(rb"\s*\("), re.compile(rb"\(")  # what follows a called name, now and in version 1
_STATEMENT_END = re.compile(rb"[ \t;]*\n")
_ONLY_WRAPS = ("parenthesized_expression", "tuple_pattern", "import_from_statement", "with_clause")
_BEFORE_A_VALUE = (b"= ", b"return ", b"=> ")
_TO_DOUBLE_QUOTES = bytes.maketrans(b"'", b'"')
_BLANK = b" \t\n\f"
_BLOCK_ENDS = bytes(range(0xF5, 0x100))  # one byte per count of blocks that end. None occurs in UTF-8.
_BLANK_OR_END = _BLANK + _BLOCK_ENDS
_ONE_MORE_END = bytes(min(_BLOCK_ENDS[-1], max(_BLOCK_ENDS[0], byte + 1)) for byte in range(256))


class Fingerprints:
    def __init__(self, source: bytes, root: Node, indents_blocks: bool) -> None:
        self._root = root
        self._source = source
        self._text_v1 = bytearray(source + b"\n")  # version 1 hashes this. Edited in place to keep offsets.
        self._blank_comments(source)
        self._text = normalised(source, bytes(self._text_v1), root)
        self._blank_wrapping(indents_blocks)
        if indents_blocks:
            self._mark_block_ends()

    def keep_version_1_of(self, unrepaired: Fingerprints) -> None:
        """Version 1 did not repair syntax errors, so use the unrepaired text for it if the repair moved nothing."""
        if len(unrepaired._text_v1) == len(self._text_v1):
            self._text_v1 = unrepaired._text_v1

    def of_file(self) -> Content:
        return _content(self._text, self._text_v1)

    def of(self, span: Node, name: Node, is_type: bool) -> Content:
        (start, end), (name_start, name_end) = span.byte_range, name.byte_range
        text, text_v1 = self._text[start:end], self._text_v1[start:end]
        is_same_in_v1, name_span = text == text_v1, slice(name_start - start, name_end - start)
        text, is_repeated = _without_name(text, name_span, is_type, _CALL)
        if is_same_in_v1 and not is_repeated:
            return _content(text, text)
        return _content(text, _without_name(text_v1, name_span, is_type, _CALL_V1)[0])

    def _blank_comments(self, source: bytes) -> None:
        position = 0
        while found := _COMMENT_OR_STRING.match(source, position):
            at = found.start(1)
            is_quote = found[1] in b"\"'"
            node = self._root.named_descendant_for_byte_range(at, at + 1 + is_quote)
            position = at + 1
            if node is None:
                continue
            start, end = node.byte_range
            if not is_quote and "comment" in node.type:
                self._text_v1[start:end] = b" " * (end - start)
                position = max(position, end)
            elif is_quote and "string" in node.type and "concatenated" not in node.type:
                # Formatters re-indent and wrap triple-quoted text, so its spaces must not count.
                if source.find(b"\n", start, end) < 0 and source[at - 2 : at + 1] not in (b'"""', b"'''"):
                    self._text_v1[start:end] = source[start:end].replace(b" ", KEPT_SPACE)
                position = max(position, end)

    def _blank_wrapping(self, anywhere: bool) -> None:
        """Version 1's handling of redundant parentheses. Stored fingerprints depend on it, so it must not change."""
        text = self._text_v1
        for found in list(_WRAPPING.finditer(bytes(text))):
            at, is_wrapped = found.start(), found[0].endswith(b"\n")
            node = self._root.named_descendant_for_byte_range(at, at + 1)
            if node is None or text[node.end_byte - 1] != ord(")"):
                continue
            if text.endswith(_BEFORE_A_VALUE, 0, at) and _STATEMENT_END.match(text, node.end_byte):
                is_optional = node.type in ("parenthesized_expression", "tuple")
            else:
                is_operand = node.parent is not None and node.parent.type.endswith("operator")
                is_optional = is_wrapped and anywhere and node.type in _ONLY_WRAPS and not is_operand
            if is_optional:
                last = _before_blanks(text, at, node.end_byte - 1) - 1
                text[at] = text[node.end_byte - 1] = _BLANK[0]
                text[last] = _BLANK[0] if text[last] == ord(",") else text[last]

    def _mark_block_ends(self) -> None:
        """Where indentation defines blocks, replace the blank after a block with the count of blocks that end there."""
        nodes = [
            self._root.named_descendant_for_byte_range(*found.span()) for found in _BLOCK_START.finditer(self._text_v1)
        ]
        compound = [node for node in nodes if node and node.type.endswith(("_statement", "_definition"))]
        spans = [node.byte_range for node in compound]
        for text, blocks in ((self._text, [*spans, *self._one_line_blocks()]), (self._text_v1, spans)):
            ends = [_before_blanks(text, start, end) if text[end - 1] in _BLANK else end for start, end in blocks]
            for end in ends:
                text[end] = _ONE_MORE_END[text[end]]

    def _one_line_blocks(self) -> set[tuple[int, int]]:
        """Find blocks such as `if a: b`, which formatters split, and `def f(): ...`, which they join."""
        spans, text = set(), b"\n" + self._source
        for found in _ONE_LINE_BLOCK.finditer(text):
            at = found.start(1) - 1
            node = self._root.named_descendant_for_byte_range(at, at + 1) if b":" in found[0] else None
            while node and found[1] in b")]" and not node.type.endswith(("_statement", "_definition")):
                node = node.parent  # the line ends a header that was wrapped
            block = node and (node.child_by_field_name("body") or node.child_by_field_name("consequence"))
            if node and block and block.type == "block" and at < block.start_byte < found.end() - 1:
                spans.add(node.byte_range)
        return spans


def _before_blanks(text: bytearray, start: int, end: int) -> int:
    """Move `end` back past blanks, since a block's range includes the (blanked) comments after it."""
    while end > start and text[end - 1] in _BLANK_OR_END:
        end -= 1
    return end


def _without_name(text: bytearray, name: slice, is_type: bool, call: re.Pattern[bytes]) -> tuple[bytearray, bool]:
    """Return the text without the definition's name, and whether the name occurs again after that."""
    text = text.rstrip(_BLANK_OR_END)
    if not 0 <= name.start < len(text):
        return text, False
    spelled, before, after = text[name], text[: name.start], text[name.stop :]
    if spelled not in after:
        return before + after, False
    return before + _without_own_name(after, spelled, is_type, call), True


def _without_own_name(text: bytearray, name: bytearray, is_type: bool, call: re.Pattern[bytes]) -> bytearray:
    """Remove the name where a function calls itself or a type refers to itself."""
    if not name:
        return text
    kept, *pieces = text.split(name)
    for piece in pieces:
        is_inside_word = _is_word(kept[-1:]) or _is_word(piece[:1])
        is_other_member = kept.endswith(b".") and not kept.endswith((b"self.", b"this."))
        if is_inside_word or is_other_member or not (is_type or call.match(piece)):
            kept += name
        kept += piece
    return kept


def _is_word(character: bytearray) -> bool:
    return character.isalnum() or character == b"_"


def _content(text: bytearray, text_v1: bytearray) -> Content:
    compact = _compacted(text)
    compact_v1 = compact if text_v1 == text else _compacted(text_v1)
    return Content(fingerprint(compact), None if compact_v1 == compact else fingerprint(compact_v1), len(compact))


def _compacted(text: bytearray) -> bytearray:
    compact = text.translate(_TO_DOUBLE_QUOTES, _BLANK + b";")
    return compact.replace(b",)", b")").replace(b",]", b"]").replace(b",}", b"}")
