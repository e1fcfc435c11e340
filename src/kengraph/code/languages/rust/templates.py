"""Respell a `macro_rules!` that yields an expression, so that its calls get edges and its result a type.

    macro_rules! m { ($x:expr, $t:ty) => { $x.parse::<$t>() }; }
    let          m=[                  2| { $a.parse::<$B>() }]  ;

Each arm is prefixed with its number of arguments. `$a` is the first argument and `$B` the second, which is a type.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

from kengraph.code.languages.blanking import blanked

ANY_COUNT = 9  # for a matcher that is not a plain list; its fragments all become `$z`
_INTERNAL = 8  # a matcher that starts with `@`, which by convention only the macro itself uses
_FRAGMENT = re.compile(rb"\s*\$(\w+)\s*:\s*(\w+)\s*")
_DEFINES_ITEMS = re.compile(rb"\b(?:fn|impl|struct|enum|trait|mod|type|static|macro_rules)\s|\bconst\s+[$\w]+\s*:")


def as_template(definition: Node, parses: Callable[[bytes], bool]) -> bytes | None:
    """The rewritten definition, of the same length. None if no arm is an expression."""
    name, origin = definition.child_by_field_name("name"), definition.start_byte
    rules = [child for child in definition.children if child.type == "macro_rule"]
    written = definition.text or b""
    if name is None or not rules or not written.endswith(b"}") or written[name.end_byte - origin] != ord(" "):
        return None
    text, has_code = bytearray(blanked(written)), False

    def put(position: int, replacement: bytes) -> None:
        text[position - origin : position - origin + len(replacement)] = replacement

    put(origin, b"let")
    put(name.start_byte, (name.text or b"") + b"=[")
    for rule in rules:
        matcher, body = rule.children[0], rule.children[-1]
        count, letters = _arguments((matcher.text or b"")[1:-1])
        code = b"{%b}" % _with_letters(_without_repetitions(body), letters)[1:-1]
        if code.startswith(b"{{") and code.endswith(b"}}") and body.named_child_count == 1:
            code = b" %b " % code[1:-1]
        if _DEFINES_ITEMS.search(code) or not parses(b"fn f()%b" % code):
            code = b"0" + blanked(code)[1:]  # of no known type
        has_code |= not code.startswith(b"0")
        arrow = next(child for child in rule.children if child.type == "=>")
        put(arrow.start_byte, b"%d|" % count)
        put(body.start_byte, code)
        if rule is not rules[0]:
            put(matcher.start_byte, b",")
    closing = text.rfind(b" ", rules[-1].end_byte - origin - 1, len(text) - 1)
    if closing < 0 and text.endswith(b" }\n "):  # no semicolon after the last arm: its brace makes room
        text[-4:-2], closing = b"} ", len(text) - 3
    if closing < 0 or not has_code:
        return None
    text[closing], text[-1] = b"];"
    return bytes(text) if text.count(b"\n") == written.count(b"\n") and parses(bytes(text)) else None


def _arguments(matcher: bytes) -> tuple[int, dict[bytes, bytes]]:
    """The number of a matcher's fragments, and the letter that replaces each one's name."""
    if matcher.lstrip().startswith(b"@"):
        return _INTERNAL, {}
    listed = re.sub(rb"\$\(,\)[?*]|,\s*$", b"", matcher)
    fragments = [_FRAGMENT.fullmatch(part) for part in listed.split(b",")] if listed.strip() else []
    if None in fragments or len(fragments) >= _INTERNAL:
        return ANY_COUNT, {}
    return len(fragments), {
        fragment[1]: bytes([ord("A" if fragment[2] == b"ty" else "a") + position])
        for position, fragment in enumerate(fragments)
        if fragment
    }


def _with_letters(code: bytes, letters: dict[bytes, bytes]) -> bytes:
    def to_letter(variable: re.Match[bytes]) -> bytes:
        return b" crate" if variable[1] == b"crate" else (b"$" + letters.get(variable[1], b"z")).ljust(len(variable[0]))

    return re.sub(rb"\$(\w+)", to_letter, code)


def _without_repetitions(body: Node) -> bytes:
    """`$(x),*` becomes one `x`."""
    code, pending = bytearray(body.text or b""), [body]
    while pending:
        node = pending.pop()
        pending += [child for child in node.named_children if child.type in ("token_tree", "token_repetition")]
        if node.type == "token_repetition":
            opening, closing = (next(c for c in node.children if c.type == bracket) for bracket in "()")
            for start, end in ((node.start_byte, opening.end_byte), (closing.start_byte, node.end_byte)):
                marks = slice(start - body.start_byte, end - body.start_byte)
                code[marks] = blanked(code[marks])
    return bytes(code)
