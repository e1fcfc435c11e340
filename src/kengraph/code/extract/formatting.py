"""Undo what formatters change besides white space, so that the same code always has the same text.

Each rule finds candidates quickly with a regular expression, then checks each against the tree. Removed text is
overwritten with spaces, so that the tree's offsets stay valid.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from kengraph.code.extract.parentheses import is_redundant

KEPT_SPACE = b"\x1f"  # stands for a space in a string
_SPACE = ord(" ")
_STRINGS = ("string", "string_literal")
_STRING = re.compile(rb"""(?s)(\w{0,2})("{3}|'{3}|["'])(.*)\2""")
_ESCAPED_QUOTE = re.compile(rb"""(\\\\)|\\(["'])""")
_LONE_PARAMETER = re.compile(rb"\(\s*[\w$]+[\s,]*\)\s*[=-]>")
_KEYWORDS = (
    "if elif else while switch return not and or in assert await async yield typeof sizeof del except with import"
)
_AFTER_A_KEYWORD = "|".join(rf"(?<=\b{keyword}\()" for keyword in _KEYWORDS.split())


class _Rule(NamedTuple):
    pattern: bytes
    apply: Callable[[_Normaliser, Node, int], None]  # given the node where the pattern starts, and that offset
    roots: tuple[str, ...] = ()  # only search trees with these root types; all trees if empty


def normalised(source: bytes, uncommented: bytes, root: Node) -> bytearray:
    """`uncommented` is the source with its comments blanked and the spaces in its strings marked."""
    normaliser = _Normaliser(source, uncommented)
    for pattern, apply in _rules_for(root.type):
        for found in pattern.finditer(uncommented):
            if node := root.named_descendant_for_byte_range(at := found.start(), at + 1):
                apply(normaliser, node, at)
    return normaliser.text


class _Normaliser:
    def __init__(self, source: bytes, uncommented: bytes) -> None:
        self._source = source
        self.text = bytearray(uncommented)
        self._last_joined = range(0)

    def parenthesis(self, node: Node, at: int) -> None:
        if node.type in ("import_from_statement", "with_clause"):
            self._unwrap(at, node.end_byte)
        elif node.start_byte != at:
            return
        elif node.type in ("parenthesized_expression", "parenthesized_type", "tuple", "tuple_pattern"):
            if is_redundant(node):
                has_one_item = sum(not child.is_extra for child in node.named_children) == 1
                self._unwrap(at, node.end_byte, keeps_comma=has_one_item)
        elif node.type in ("formal_parameters", "inferred_parameters") and _LONE_PARAMETER.match(self.text, at):
            self._unwrap(at, node.end_byte)

    def empty_arguments(self, node: Node, at: int) -> None:
        """Remove the parentheses of `class A():`."""
        if node.parent and node.parent.type == "class_definition":
            self._overwrite(at, node.end_byte, b"")

    def construction(self, node: Node, at: int) -> None:
        """`new A()` equals `new A`, unless a member access follows."""
        arguments = node.child_by_field_name("arguments") if node.type == "new_expression" else None
        if arguments and arguments.text == b"()" and node.parent and node.parent.start_byte < at:
            self._overwrite(*arguments.byte_range, b"")

    def continued_line(self, node: Node, at: int) -> None:
        if "string" not in node.type:
            self.text[at] = _SPACE

    def leading_bar(self, node: Node, at: int) -> None:
        if node.type in ("union_type", "or_pattern") and node.start_byte == at:
            self.text[at] = _SPACE

    def trailing_comma(self, node: Node, at: int) -> None:
        if node.type in ("type_arguments", "type_parameters", "where_clause"):
            self.text[at] = _SPACE

    def match_arm(self, node: Node, at: int) -> None:
        if node.type == "match_arm":
            self._unbrace(node.child_by_field_name("value"))
            if self.text[node.end_byte - 1] == ord(","):
                self.text[node.end_byte - 1] = _SPACE

    def closure(self, node: Node, at: int) -> None:
        if node.type == "closure_parameters" and node.parent:
            self._unbrace(node.parent.child_by_field_name("body"))

    def jsx_space(self, node: Node, at: int) -> None:
        """`{" "}` keeps a space at the end of a line, and spaces in markup do not count."""
        if node.type == "jsx_expression":
            self._overwrite(at, node.end_byte, b"")

    def number(self, node: Node, at: int) -> None:
        if node.type in ("number", "integer", "float"):
            digits = self._source[node.start_byte : node.end_byte].lower()
            if not digits.startswith(b"0x"):
                digits = re.sub(rb"^0(?=\.)|(?<=e)\+", b"", re.sub(rb"(\.\d*?)0+(?![\d_])", rb"\1", digits))
                if node.type == "number":  # where there are no integers, `5.` is `5`
                    digits = re.sub(rb"\.(?!\d)", b"", digits) or b"0"
            self._overwrite(*node.byte_range, digits)

    def quoted_key(self, node: Node, at: int) -> None:
        holder = node.parent if node.type == "string" and node.start_byte == at else None
        if holder and holder.type in ("pair", "property_signature") and holder.start_byte == at:
            self.text[at] = self.text[node.end_byte - 1] = _SPACE

    def string(self, node: Node, at: int) -> None:
        """Normalise a string's prefix, its escaped quotes, and the code interpolated in it."""
        string = _string_around(node)
        if string and (parts := self._parts(string)) and string.parent and string.parent.type != "concatenated_string":
            quotes = b'"""' if self._source.endswith((b'"""', b"'''"), 0, string.end_byte) and parts[1] else b'"'
            self._overwrite(*string.byte_range, b"%s%s%s%s" % (parts[0], quotes, parts[1], quotes))

    def adjacent_strings(self, node: Node, at: int) -> None:
        string = _string_around(node) if at not in self._last_joined else None
        whole = string.parent if string else None
        if whole is None or whole.type != "concatenated_string":
            return
        self._last_joined, run = range(*whole.byte_range), list[Node]()
        for child in whole.named_children:
            if child.type in _STRINGS:
                run.append(child)
            elif not child.is_extra:  # a macro between them
                self._join(run)
                run = []
        self._join(run)

    def _join(self, strings: list[Node]) -> None:
        parts = [part for string in strings if (part := self._parts(string))]
        if not parts or len(parts) < len(strings):
            return
        prefix = bytes(sorted({letter for letters, _ in parts for letter in letters}, reverse=True))
        contents = []
        for letters, content in parts:
            if b"r" in prefix and b"r" not in letters and b"\\" in content:
                return
            is_plain_among_templates = b"f" in prefix and b"f" not in letters
            contents.append(content.replace(b"{", b"{{").replace(b"}", b"}}") if is_plain_among_templates else content)
        self._overwrite(strings[0].start_byte, strings[-1].end_byte, b'%s"%s"' % (prefix, b"".join(contents)))

    def _parts(self, string: Node) -> tuple[bytes, bytes] | None:
        """Return a string's normalised prefix and content."""
        start, written = string.start_byte, bytearray(self._source[string.start_byte : string.end_byte])
        if not (found := _STRING.fullmatch(bytes(written))):
            return None
        if len(found[2]) == 1:  # in triple quotes spaces do not count, since formatters re-indent and wrap there
            written = written.replace(b" ", KEPT_SPACE)
        for child in string.named_children:
            if code := child.type == "interpolation" and child.child_by_field_name("expression"):
                span = slice(code.start_byte - start, code.end_byte - start)
                written[span] = _without_spaces(written[span])
        prefix, content = bytes(sorted(found[1].lower(), reverse=True)), bytes(written[slice(*found.span(3))])
        prefix = prefix.replace(b"u", b"") if string.type == "string" else found[1]
        return prefix, content if b"r" in prefix else _ESCAPED_QUOTE.sub(rb"\1\2", content)

    def _unbrace(self, block: Node | None) -> None:
        """Remove the braces around a single expression."""
        while block and block.type == "block" and self.text[block.start_byte] == ord("{"):
            inside = [child for child in block.named_children if not child.is_extra]
            if len(inside) != 1:
                return
            self.text[block.start_byte] = self.text[block.end_byte - 1] = _SPACE
            block = inside[0]

    def _unwrap(self, start: int, end: int, keeps_comma: bool = False) -> None:
        text, last = self.text, end - 2
        if text[start] == ord("(") and text[end - 1] == ord(")"):
            while text[last] in b" \t\n":
                last -= 1
            text[start] = text[end - 1] = _SPACE
            if text[last] == ord(",") and not keeps_comma:
                text[last] = _SPACE

    def _overwrite(self, start: int, end: int, text: bytes) -> None:
        if len(text) <= end - start:
            self.text[start:end] = text.ljust(end - start)


def _string_around(node: Node) -> Node | None:
    for _ in range(2):  # an escape lies in the content, which lies in the string
        if node.type not in _STRINGS:
            node = node.parent or node
    return node if node.type in _STRINGS else None


def _without_spaces(code: bytearray) -> bytearray:
    """Unmark the spaces in interpolated code, except inside its own strings."""
    return bytearray(re.sub(rb"""("[^"]*"|'[^']*')|\x1f""", lambda found: found[1] or b" ", code))


def _at_quotes(pattern: bytes, apply: Callable[[_Normaliser, Node, int], None], *roots: str) -> list[_Rule]:
    return [_Rule(quote + pattern, apply, roots) for quote in (b'"', b"'")]


_MODULE, _PROGRAM, _SOURCE_FILE, _UNIT = "module", "program", "source_file", "translation_unit"
# A pattern that starts with a fixed character is many times faster, so most start with one and then look behind.
_RULES = (
    _Rule(rb"\((?!\))(?:(?<![\w\]]\()|(?<=[cdefhnrt]\()(?:%s))" % _AFTER_A_KEYWORD.encode(), _Normaliser.parenthesis),
    _Rule(rb"\\\n", _Normaliser.continued_line),
    _Rule(rb"\(\):", _Normaliser.empty_arguments, (_MODULE,)),
    _Rule(rb"new [\w$.]+\(\)", _Normaliser.construction, (_PROGRAM,)),
    _Rule(rb"\|(?<![\w)\]\"'|] \|)(?<![\w|]\|)(?!\|)", _Normaliser.leading_bar, (_PROGRAM, _SOURCE_FILE)),
    _Rule(rb",\s*>", _Normaliser.trailing_comma, (_PROGRAM, _SOURCE_FILE)),
    _Rule(rb",(?=\n\s*[{=])", _Normaliser.trailing_comma, (_SOURCE_FILE,)),
    _Rule(rb"=>", _Normaliser.match_arm, (_SOURCE_FILE,)),
    _Rule(rb"\|\s*\{", _Normaliser.closure, (_SOURCE_FILE,)),
    _Rule(rb"""\{["']\x1f["']\}""", _Normaliser.jsx_space, (_PROGRAM,)),
    _Rule(rb"0[xXBO]", _Normaliser.number, (_MODULE, _PROGRAM)),
    _Rule(rb"\.(?<=\d\.)", _Normaliser.number, (_MODULE, _PROGRAM)),
    _Rule(rb"E(?<=\dE)", _Normaliser.number, (_MODULE, _PROGRAM)),
    _Rule(rb"\+(?<=\de\+)", _Normaliser.number, (_MODULE, _PROGRAM)),
    _Rule(rb"""\\["']""", _Normaliser.string, (_MODULE, _PROGRAM)),
    _Rule(rb"""\{[^{}\n\x1f]*+\x1f[^{}\n]*+\}""", _Normaliser.string, (_MODULE,)),
    *_at_quotes(rb"(?<=[uUFBRr].)(?:(?<=\b[uUFBR].)|(?<=\b[bfBF][rR].))", _Normaliser.string, _MODULE),
    *_at_quotes(rb"""(?=[\w$]++["']\??:)""", _Normaliser.quoted_key, _PROGRAM),
    *_at_quotes(rb"""(?=[\s\\]++\w{0,2}+["'])""", _Normaliser.adjacent_strings, _MODULE, _UNIT),
)


@cache
def _rules_for(root_type: str) -> list[tuple[re.Pattern[bytes], Callable[[_Normaliser, Node, int], None]]]:
    return [(re.compile(rule.pattern), rule.apply) for rule in _RULES if not rule.roots or root_type in rule.roots]
