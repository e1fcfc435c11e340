"""Let the grammar see into macro invocations, which it otherwise reads as bare tokens.

Nothing is expanded. An invocation is respelled as code that parses, and that the rules recognise as a macro call.
Every name keeps its line and column.

    m!(a, b)                    m?(a, b)                  non-expressions are blanked
    m! { a; b }                 m; { a; b }               or `m^ { a; b }` inside an expression
    matches!(a, P if b)         matches?(a,|P|   b)       so that the guard sees what the pattern binds
    m! { fn f() {} }                 fn f() {}            among items
        m!(f(a));               let m=(f(a));             among the items of a block, which allows no expression
    if #[cfg(a)] { ... }        #[c(a)]extern{ ... }      a branch of `cfg_if!`
    try!(a)                     TRY?(a)                   since `try` has become a keyword

Definitions are respelled by templates.py.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from kengraph.code.languages.blanking import blank, blanked
from kengraph.code.languages.rust.templates import as_template

_MAX_NESTING = 6  # of macros in macros, and of brackets that are searched for expressions
_ITEM = re.compile(rb"\b(?:fn|mod|use|impl|struct|enum|trait|static|const|type|macro_rules|crate)\b|\w!")
_CALL = re.compile(rb"\b[a-z_]\w*\(")
_QUOTING = re.compile(rb"quote\w*|parse_quote\w*|stringify|cfg")  # their arguments are not code to run
_MATCHING = re.compile(rb"(?:debug_)?(?:assert_)?matches")
_BRANCH_HEAD = re.compile(rb"\s*(?:else\s*)?(?:if\s*#\[cfg(\(.*\))\]\s*)?", re.DOTALL)
_NON_EXPRESSION_PARENTS = ("ERROR", "parameters", "closure_parameters", "ordered_field_declaration_list")
_SEPARATORS = (",", ";", "=>")
_BEFORE_EXPRESSION = (":", "=", "if", "%", "?")  # as in `key: value`, `name = %value` or `pattern if guard`


def with_macros_opened(source: bytes, parser: Parser) -> bytes:
    if b"!" not in source or parser.language is None:
        return source
    respelling, seen = _Respelling(source, parser), set[int]()
    root = respelling.parsed()
    if root.has_error and respelling.rename_try(root):
        root = respelling.parsed()
    for _ in range(_MAX_NESTING):
        found = QueryCursor(_macros(parser.language)).captures(root).get("macro", [])
        unopened = [node for node in found if node.start_byte not in seen and not node.has_error]
        seen.update(node.start_byte for node in unopened)
        if not unopened:
            break
        root = respelling.open_all(unopened, root)
    return bytes(respelling.text)


@cache
def _macros(grammar: Language) -> Query:
    return Query(grammar, "[(macro_invocation) (macro_definition)] @macro")


class _Respelling:
    def __init__(self, source: bytes, parser: Parser) -> None:
        self.text = bytearray(source)
        self._parser = parser

    def parsed(self) -> Node:
        return self._parser.parse(bytes(self.text)).root_node

    def open_all(self, macros: list[Node], root: Node) -> Node:
        """Rewrite the macros and return the new tree. One where no call is allowed is left alone, to add no error."""
        before = bytes(self.text)
        for macro in macros:
            self._open(macro)
        opened = root if self.text == before else self.parsed()
        if opened.has_error and not root.has_error:
            error_rows = {
                row for error in _errors(opened) for row in range(error.start_point[0], error.end_point[0] + 1)
            }
            self.text[:] = before
            for macro in macros:
                if error_rows.isdisjoint(range(macro.start_point[0], macro.end_point[0] + 1)):
                    self._open(macro)
            if (opened := self.parsed()).has_error:
                self.text[:], opened = before, root
        return opened

    def rename_try(self, root: Node) -> bool:
        uses = [use.span() for use in re.finditer(rb"(?<![\w#])try(?=!)", self.text)]
        in_code = [
            start for start, end in uses if (node := root.descendant_for_byte_range(start, end)) and node.type == "try"
        ]
        for start in in_code:
            self._put(start, b"TRY")
        return bool(in_code)

    def _open(self, macro: Node) -> None:
        if macro.type == "macro_invocation":
            self._open_invocation(macro)
        elif template := as_template(macro, self._parses):
            self._put(macro.start_byte, template)

    def _open_invocation(self, invocation: Node) -> None:
        name = (invocation.children[0].text or b"").rpartition(b":")[2]
        parent_node = invocation.parent
        if parent_node is None or invocation.children[1].type != "!" or _QUOTING.fullmatch(name):
            return
        if parent_node.type == "expression_statement":
            parent_node = parent_node.parent or parent_node
        if name == b"cfg_if" and self._open_branches(invocation):
            return
        if parent_node.type in ("source_file", "declaration_list"):
            self._open_among_items(invocation, parent_node)
        elif parent_node.type == "block" and name in (b"thread_local", b"lazy_static"):
            self._open_items(invocation)
        elif _is_expression(invocation, parent_node):
            self._open_expression(invocation, name, parent_node)

    def _open_among_items(self, invocation: Node, parent_node: Node) -> None:
        bang, tokens, start = invocation.children[1], invocation.children[-1], invocation.start_byte
        if _ITEM.search(_inside(tokens)) and self._open_items(invocation):
            return
        is_ended = self.text[tokens.end_byte : tokens.end_byte + 1] == b";"
        if not is_ended or not _CALL.search(_inside(tokens)) or re.search(rb"\bfn\b", _inside(tokens)):
            return
        if parent_node.type == "source_file":
            self._put(bang.start_byte, b"?")
        elif self.text[start - 4 : start] == b"    " and invocation.children[0].type == "identifier":
            self._put(start - 4, b"let ")
            self._put(bang.start_byte, b"=")
        else:
            return
        self._keep_expressions(tokens)

    def _open_items(self, invocation: Node) -> bool:
        tokens = invocation.children[-1]
        items = re.sub(rb"\bstatic ref\b", b"static    ", _inside(tokens))  # as in lazy_static
        name = invocation.children[0].text or b""
        if name.endswith(b"thread_local"):
            items = re.sub(rb"\bstatic\b(?= \w+:)", b"const ", items)  # the rules look for the two spaces
        elif name.endswith(b"bitflags"):
            items = re.sub(rb"(?<=\w):\s*\w+\s*\{[^{}]*\}", lambda flags: b";" + blanked(flags[0][1:]), items)
        closing = next((end for end in (b" ", b";") if self._parses(items + end)), None)
        if closing:
            blank(self.text, invocation.start_byte, tokens.start_byte + 1)
            self._put(tokens.start_byte + 1, items + closing)
        return bool(closing)

    def _open_branches(self, invocation: Node) -> bool:
        tokens = invocation.children[-1]
        respelled, start = b"", tokens.start_byte + 1
        for branch in tokens.children[1:-1]:
            if branch.type == "token_tree" and self.text[branch.start_byte] == ord("{"):
                written = bytes(self.text[start : branch.start_byte])
                if (head := _BRANCH_HEAD.fullmatch(written)) is None:
                    return False
                opening = (b"#[c%b]" % head[1] if head[1] else b"") + b"extern"
                line_ends = b"\n" * (written.count(b"\n") - opening.count(b"\n"))
                respelled += line_ends + opening.rjust(len(written) - len(line_ends)) + (branch.text or b"")
                start = branch.end_byte
        if len(respelled) != start - tokens.start_byte - 1 or not self._parses(respelled):
            return False
        blank(self.text, invocation.start_byte, tokens.end_byte)
        self._put(tokens.start_byte + 1, respelled)
        return True

    def _open_expression(self, invocation: Node, name: bytes, parent_node: Node) -> None:
        bang, tokens = invocation.children[1], invocation.children[-1]
        inside, is_statement = _inside(tokens), parent_node.type == "block"
        is_braced = self.text[tokens.start_byte] == ord("{")
        if is_braced and b";" in inside and self._parses(b"fn f(){%b}" % inside):
            self._put(bang.start_byte, b";" if is_statement else b"^")
            return
        # Braces end a statement, but a call needs a semicolon, which takes the place of a space.
        needs_semicolon = (
            is_statement and is_braced and invocation.parent == parent_node and invocation.next_named_sibling
        )
        closing = tokens.end_byte - 1
        if needs_semicolon and self.text[closing + 1] != ord(" ") and not inside.endswith(b" "):
            return
        self._put(bang.start_byte, b"?")
        if not (_MATCHING.fullmatch(name) and self._keep_guard(tokens)):
            self._keep_expressions(tokens)
        if needs_semicolon:
            self._put(closing - inside.endswith(b" "), b");")

    def _keep_guard(self, tokens: Node) -> bool:
        comma, keyword = (next((t for t in tokens.children if t.text == text), None) for text in (b",", b"if"))
        if comma is None or keyword is None or keyword.start_byte < comma.end_byte:
            return False
        gap = re.match(rb"\s*", self.text[comma.end_byte : keyword.start_byte])
        if gap is None or not gap[0].endswith(b" "):
            return False
        closure = bytearray(b"(%b)" % _inside(tokens))
        closure[comma.end_byte + gap.end() - 1 - tokens.start_byte] = ord("|")
        closure[keyword.start_byte - tokens.start_byte : keyword.end_byte - tokens.start_byte] = b"| "
        if is_whole := self._parses(b"fn f(){m%b;}" % bytes(closure)):
            self._put(tokens.start_byte, closure)
        return is_whole

    def _keep_expressions(self, tokens: Node, depth: int = 0) -> None:
        """Rewrite a token tree as an argument list."""
        self._put(tokens.start_byte, b"(")
        self._put(tokens.end_byte - 1, b")")
        if self._parses(b"fn f(){m(%b);}" % _inside(tokens)):
            return
        for argument, separator in _arguments(tokens):
            is_kept = bool(argument) and self._keep_expression(argument, depth)
            if separator:
                self._put(separator.start_byte, (b"," if is_kept else b"").ljust(len(separator.type)))

    def _keep_expression(self, argument: list[Node], depth: int) -> bool:
        """Keep all of an argument, or else the expression that ends it, or else those in its last token tree."""
        first, last = argument[0], argument[-1]
        starts = [
            first.start_byte,
            *[token.end_byte for token in argument[:-1] if token.type in _BEFORE_EXPRESSION][:3],
        ]
        for start in starts:
            if self._parses(b"fn f(){m(%b\n,);}" % bytes(self.text[start : last.end_byte])):
                blank(self.text, first.start_byte, start)
                return True
        is_searched = last.type == "token_tree" and depth < _MAX_NESTING and bool(_CALL.search(_inside(last)))
        blank(self.text, first.start_byte, last.start_byte if is_searched else last.end_byte)
        if is_searched:
            self._keep_expressions(last, depth + 1)
        return is_searched

    def _parses(self, code: bytes) -> bool:
        return not self._parser.parse(code).root_node.has_error

    def _put(self, start: int, text: bytes | bytearray) -> None:
        self.text[start : start + len(text)] = text


def _errors(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            pending += [child for child in node.children if child.has_error]


def _inside(tokens: Node) -> bytes:
    return (tokens.text or b"")[1:-1]


def _is_expression(invocation: Node, parent_node: Node) -> bool:
    """Whether the invocation is an expression, and not a type or a pattern."""
    if any(parent_node.child_by_field_name(field) == invocation for field in ("type", "return_type", "pattern")):
        return False
    is_guard = parent_node.child_by_field_name("condition") == invocation
    is_in_type = "type" in parent_node.type and parent_node.type != "type_cast_expression"
    return is_guard or not (is_in_type or "pattern" in parent_node.type or parent_node.type in _NON_EXPRESSION_PARENTS)


def _arguments(tokens: Node) -> Iterator[tuple[list[Node], Node | None]]:
    """The tokens of each argument, and the separator after it."""
    argument: list[Node] = []
    for token in tokens.children[1:-1]:
        if token.type in _SEPARATORS:
            yield argument, token
            argument = []
        elif not token.is_extra:
            argument.append(token)
    yield argument, None
