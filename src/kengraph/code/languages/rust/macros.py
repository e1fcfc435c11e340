"""Let the grammar see into macro invocations, which it otherwise reads as bare tokens.

Nothing is expanded. `m!(a, b)` is respelled `m?(a, b)`, which parses as a call that the rules know for a macro's, with
any argument that is no expression blanked. A macro around whole items is blanked itself. No byte moves.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node, Parser, Query, QueryCursor

_MAX_NESTING = 4
_ITEM = re.compile(rb"\b(?:fn|mod|use|impl|struct|enum|trait|static|const|type|macro_rules)\b")
_QUOTING = re.compile(rb"(?:.*::)?(?:quote\w*|parse_quote\w*|stringify|cfg)")  # their arguments are not code to run
_SEPARATORS = (",", ";", "=>")


def with_macros_opened(source: bytes, parser: Parser) -> bytes:
    if b"!" not in source or parser.language is None:
        return source
    text, done = bytearray(source), set()
    for _ in range(_MAX_NESTING):
        found = (
            QueryCursor(_invocations(parser.language)).captures(parser.parse(bytes(text)).root_node).get("macro", [])
        )
        fresh = [node for node in found if node.start_byte not in done and not node.has_error]
        done.update(node.start_byte for node in fresh)
        for invocation in fresh:
            _open(invocation, text, parser)
        if not any(text.find(b"!", node.start_byte, node.end_byte) >= 0 for node in fresh):
            break
    return bytes(text)


@cache
def _invocations(grammar: Language) -> Query:
    return Query(grammar, "(macro_invocation) @macro")


def _open(invocation: Node, text: bytearray, parser: Parser) -> None:
    name, bang, tokens = invocation.children[0], invocation.children[1], invocation.children[-1]
    start, end = tokens.start_byte + 1, tokens.end_byte - 1
    if bang.type != "!" or _QUOTING.fullmatch(name.text or b""):
        return
    around = invocation.parent
    around = around.parent if around and around.type == "expression_statement" else around
    place = around.type if around else ""
    if place in ("source_file", "declaration_list"):
        items = re.sub(rb"\bstatic ref\b", b"static    ", text[start:end])  # as in lazy_static
        if _ITEM.search(items) and _parses(items, parser):
            text[start:end] = items
            _blank(text, invocation.start_byte, start)
            _blank(text, end, end + 1)
        return
    is_value = place == "block" or bool(around and around.child_by_field_name("type") != invocation)
    if not is_value or "pattern" in place or "type" in place:
        return
    is_unended = place == "block" and text[start - 1] == ord("{") and invocation.next_named_sibling is not None
    is_unended = is_unended and invocation.parent == around
    if is_unended and text[end + 1 : end + 2] == b"\n" and text[end - 1] != ord(" "):
        return  # a call needs a semicolon here, and there is no room for one
    _keep_expressions(tokens, text, parser)
    text[bang.start_byte], text[start - 1], text[end] = b"?()"
    if is_unended:
        place_for_both = end - 1 if text[end - 1] == ord(" ") else end
        text[place_for_both : place_for_both + 2] = b");"


def _keep_expressions(tokens: Node, text: bytearray, parser: Parser) -> None:
    if _parses(b"fn f(){m(%b);}" % text[tokens.start_byte + 1 : tokens.end_byte - 1], parser):
        return
    for start, end, separator_end in _arguments(tokens):
        is_expression = text[start:end].strip() and _parses(b"fn f(){m(%b\n);}" % text[start:end], parser)
        _blank(text, end if is_expression else start, separator_end)
        if is_expression and separator_end > end:
            text[end] = ord(",")


def _arguments(tokens: Node) -> Iterator[tuple[int, int, int]]:
    """Where each starts and ends, and where its separator ends."""
    start = tokens.start_byte + 1
    for token in tokens.children[1:-1]:
        if token.type in _SEPARATORS:
            yield start, token.start_byte, token.end_byte
            start = token.end_byte
    yield start, tokens.end_byte - 1, tokens.end_byte - 1


def _parses(code: bytes, parser: Parser) -> bool:
    return not parser.parse(code).root_node.has_error


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = re.sub(rb"[^\n]", b" ", text[start:end])
