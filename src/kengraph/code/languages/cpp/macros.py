"""Blank the macros that decorate declarations, such as `API int f(void) NOTHROW;`, which the grammar takes for types.

Nothing is expanded, since a file is read alone. A macro is recognised by its capitals, and by a position where no
other name is valid. Offsets do not change.
"""

from __future__ import annotations

import re
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from kengraph.code.languages.blanking import blank
from kengraph.code.languages.cpp.preprocessor import mask_non_code

_TOKEN = re.compile(r"\w+|::|->|\S")
_MACRO = re.compile(r"_*[A-Z][a-z0-9]?_?[A-Z][A-Z0-9_]+|__[a-z_]+|OF|__P")
_DECORATION_WORDS = re.compile(
    r"API|EXPORT|IMPORT|EXTERN|INLINE|CALL|DECL|PUBLIC|STATIC|ATTR|CONST|DEPRECATED|^__[a-z]"
)
_DIRECTIVE = re.compile(rb"(?m)^[ \t]*#[ \t]*(?:define|undef|include)(?:\\\n|.)*")
_TITLE = re.compile(rb'"([^"\n]*)"')
_TAGS = frozenset({"class", "struct", "union", "enum"})
_PRIMITIVES = frozenset(
    {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"}
)
_SPECIFIERS = frozenset(
    {"static", "extern", "inline", "virtual", "explicit", "constexpr", "friend", "typedef", "typename", "mutable"}
    | {"template", "namespace", "using", "register", "thread_local", "public", "protected", "private"}
)
_QUALIFIERS = frozenset({"const", "volatile", "noexcept", "override", "final"})
_CONTROL = frozenset(
    {"if", "else", "for", "while", "do", "switch", "return", "case", "goto", "catch", "try", "break", "continue"}
)
_OPERATORS = frozenset({"sizeof", "new", "delete", "throw", "operator", "and", "or", "not", "co_return", "co_await"})
_STARTS_DECLARATION = _TAGS | _PRIMITIVES | _SPECIFIERS
_KEYWORDS = _STARTS_DECLARATION | _QUALIFIERS | _CONTROL | _OPERATORS
_BOUNDARIES = frozenset({"", ";", "{", "}"})
_MAX_STATEMENT_TOKENS = 200  # how far to look back for the start of a statement


def without_macro_noise(source: bytes) -> bytes:
    return _Respelling(source).result()


def _is_name(token: str) -> bool:
    return token.isidentifier() and token not in _KEYWORDS


def _is_macro(token: str) -> bool:
    return _MACRO.fullmatch(token) is not None


class _Brace(NamedTuple):
    holds: Literal["declarations", "statements", "items"]
    class_name: str = ""
    start: int = 0


def _brace_after(head: list[str], outer: _Brace) -> _Brace:
    last_bracket = max((index for index, token in enumerate(head) if token == ")"), default=0)
    has_bases = any(tag in _TAGS and colon == ":" for tag, colon in zip(head, head[2:], strict=False))
    tail = head if has_bases else head[last_bracket:]
    if "enum" in tail or head[-1:] == ["="] or (outer.holds == "items" and head[-1:] in ([], [","])):
        return _Brace("items")
    if not (_TAGS | {"namespace", "extern"}).intersection(tail):
        return _Brace("statements")
    names = [name for keyword, name in pairwise(tail) if keyword in _TAGS]
    return _Brace("declarations", names[-1] if names else "")


class _Respelling:
    def __init__(self, source: bytes) -> None:
        self._text = bytearray(source)
        self._matches = list(_TOKEN.finditer(mask_non_code(source).decode("latin-1")))
        self._tokens = [match[0] for match in self._matches] + [""] * 5
        self._matching_parentheses = _matching_parentheses(self._tokens)
        self._kept = [-1, -1]  # the positions of the tokens so far that were not blanked
        self._braces = [_Brace("declarations")]

    def result(self) -> bytes:
        position, tokens = 0, self._tokens
        while position < len(self._matches):
            token = tokens[position]
            if token == "{":
                self._open_brace(position)
            elif token == "}" and len(self._braces) > 1:
                self._close_brace(position)
            elif end := self._end_of_decoration(position):
                self._blank(position, end)
                position = end
                continue
            self._kept.append(position)
            position += 1
        return bytes(self._text)

    def _end_of_decoration(self, position: int) -> int | None:
        tokens, holds = self._tokens, self._braces[-1].holds
        if tokens[position] in _TAGS:  # as in `container_of(link, struct node, next)`
            is_argument = self._before() == "," and tokens[position + 2] in (",", ")")
            return position + 1 if is_argument and holds == "statements" else None
        if self._before() == "0" and tokens[position][0].isupper() and self._follows_string(position):
            return position + 1  # as in `"%" PRId64`
        if not _is_macro(tokens[position]):
            return None
        end = self._past_arguments(position)
        if holds == "items":  # as in a table that macros fill, with no commas between them
            return end if self._before() in ("{", ",") and tokens[end].isidentifier() else None
        if holds == "declarations" and (self._wraps_result_type(position, end) or self._wraps_function(position, end)):
            self._blank(end - 1, end)
            tokens[end - 1] = "const"  # a placeholder that does not change the type
            return position + 2
        if holds == "declarations" and tokens[end] == "{" and self._before() in _BOUNDARIES and end > position + 3:
            self._name_by_title(position + 1, end - 1)
        is_statement = holds == "statements" and end > position + 1 and self._before() in (*_BOUNDARIES, ")")
        if is_statement and (tokens[end] == "}" or tokens[end].isidentifier()) and self._is_on_new_line(end):
            self._end_statement_before(end)  # the macro brings its own semicolon
        return end if self._is_decoration(position, end) else None

    def _name_by_title(self, opening: int, closing: int) -> None:
        """`TEST_CASE("adds two", "[math]") {` becomes `TEST_CASE(adds_two) {`, which reads as a definition."""
        start, end = self._matches[opening].end(), self._matches[closing].start()
        if title := _TITLE.search(self._text, start, end):
            name = re.sub(rb"^(?=\d)|^$", b"_", re.sub(rb"\W+", b"_", title[1]).strip(b"_"))
            blank(self._text, start, end)
            self._text[title.start() : title.start() + len(name)] = name

    def _blank(self, first: int, end: int) -> None:
        blank(self._text, self._matches[first].start(), self._matches[end - 1].end())

    def _before(self, distance: int = 1) -> str:
        return self._tokens[self._kept[-distance]]

    def _past_arguments(self, position: int) -> int:
        return (
            self._matching_parentheses.get(position + 1, position) + 1
            if self._tokens[position + 1] == "("
            else position + 1
        )

    def _is_on_new_line(self, position: int) -> bool:
        if position >= len(self._matches):
            return True
        return self._text.find(b"\n", self._matches[position - 1].end(), self._matches[position].start()) >= 0

    def _open_brace(self, position: int) -> None:
        head = self._statement_so_far()
        is_loop = head[1:2] == ["("] and self._matching_parentheses.get(position - 1) == position - len(head) + 1
        if is_loop and self._braces[-1].holds == "statements" and _is_name(head[0]) and not head[0].startswith("__"):
            self._end_statement_before(position)  # `for_each(item, list) {` becomes a call and a block
        self._braces.append(_brace_after(head, self._braces[-1])._replace(start=self._matches[position].end()))

    def _close_brace(self, position: int) -> None:
        brace = self._braces.pop()
        if brace.holds == "items" and self._braces[-1].holds != "items":  # the grammar allows no directive there
            self._blank_directives(brace.start, self._matches[position].start())

    def _blank_directives(self, start: int, end: int) -> None:
        for directive in list(_DIRECTIVE.finditer(self._text, start, end)):
            blank(self._text, *directive.span())

    def _end_statement_before(self, position: int) -> None:
        gaps = self._matches[position - 1].end(), self._matches[position].start() - 1
        if gap := next((gap for gap in gaps if self._text[gap] in b" \t"), None):
            self._text[gap] = ord(";")
            self._blank_directives(gaps[0], gap)

    def _wraps_result_type(self, position: int, end: int) -> bool:
        """As in `PUBLIC(char *) name(void)`."""
        inside, tokens = self._tokens[position + 2 : end - 1], self._tokens
        if not inside or not (_is_name(tokens[end]) and tokens[end + 1] == "("):
            return False
        is_type = all(token.isidentifier() or token in ("*", "&", "::") for token in inside)
        starts = self._before() in _BOUNDARIES or self._before() in _SPECIFIERS
        return is_type and starts and not _is_macro(tokens[end])

    def _wraps_function(self, position: int, end: int) -> bool:
        """As in `PUBLIC(void name(int))`, or around only the parameters: `void name OF((int))`."""
        inside = self._tokens[position + 2 : end - 1]
        if inside[-1:] != [")"] or self._tokens[end] not in (";", "{") or self._tokens[position].islower():
            return False
        head = inside[: inside.index("(")] if "(" in inside else [""]
        if not head:
            return self._follows_declared_name() or self._before() == ")"
        is_declaration = len(head) > 1 and all(token.isidentifier() or token == "*" for token in head)
        return is_declaration and _is_name(head[-1]) and self._before() in _BOUNDARIES

    def _is_decoration(self, position: int, end: int) -> bool:
        before, after = self._before(), self._tokens[end]
        if before in _TAGS:
            return (after == "{" and end > position + 1) or self._precedes_tag_name(end)
        if before in ("namespace", "::", ".", "->") or before in _OPERATORS:
            return False
        if self._before(2) == "namespace":
            return after == "{"
        if before == "(" and after == "*" and self._tokens[end + 2 : end + 4] == [")", "("]:
            return True  # as in `(WINAPI *callback)(int)`
        if self._braces[-1].holds == "statements":
            return self._is_decoration_among_statements(position, end)
        if after in _STARTS_DECLARATION or after == "~":
            return True
        if after and after == self._braces[-1].class_name and self._tokens[end + 1] == "(":
            return True
        if self._follows_parameters() or self._follows_declared_name():
            return after in (";", "{", "=", ":", ",", ")", "->") or after in _QUALIFIERS or _is_macro(after)
        if self._ends_with_macros(end):
            return before in _BOUNDARIES
        if end > position + 1:
            return (after.isidentifier() and after not in _QUALIFIERS) or self._precedes_type(end)
        if self._follows_type():
            return after == "*" or (_is_name(after) and not _is_macro(after)) or after == "operator"
        if _is_macro(after) and self._tokens[end + 1] == "(" and self._is_on_new_line(end):
            return before in _BOUNDARIES and self._tokens[self._past_arguments(end)] != "{"
        if (
            _is_macro(after)
            and _DECORATION_WORDS.search(after)
            and not _DECORATION_WORDS.search(self._tokens[position])
        ):
            # Of `DWORD WINAPI f()`, only the second is blanked.
            return self._tokens[end + 1] in _STARTS_DECLARATION or self._precedes_type(end + 1)
        return self._precedes_type(end)

    def _is_decoration_among_statements(self, position: int, end: int) -> bool:
        after = self._tokens[end]
        if end > position + 1 or not (self._before() in _BOUNDARIES or self._before() in _SPECIFIERS):
            return False
        if after in _STARTS_DECLARATION or after in _CONTROL or after == "{" or self._precedes_type(end):
            return True
        return self._is_on_new_line(end) and (after == "}" or after.isidentifier())

    def _ends_with_macros(self, position: int) -> bool:
        while _is_macro(self._tokens[position]):
            position = self._past_arguments(position)
        return self._tokens[position] in ("", "}")

    def _precedes_tag_name(self, position: int) -> bool:
        name, after = self._tokens[position : position + 2]
        if after == ";":  # in `struct FILE file;` the capitals are the type
            return _is_name(name) and bool(
                self._before() == "class" or _DECORATION_WORDS.search(self._tokens[position - 1])
            )
        return (
            _is_name(name)
            and name != "final"
            and (after in ("{", ":", "final") or (_is_macro(name) and _is_name(after)))
        )

    def _follows_string(self, position: int) -> bool:
        is_string = self._text[self._matches[self._kept[-1]].start()] == ord('"')
        return is_string and self._before(2) != "extern" and self._tokens[position + 1] in ("0", ",", ")", ";")

    def _follows_parameters(self) -> bool:
        distance = 1
        while self._before(distance) in _QUALIFIERS:
            distance += 1
        if self._before(distance) != ")" or (opening := self._matching_parentheses.get(self._kept[-distance])) is None:
            return False
        name = self._tokens[opening - 1]
        return (_is_name(name) and not _is_macro(name)) or "operator" in self._tokens[max(opening - 4, 0) : opening]

    def _follows_declared_name(self) -> bool:
        if self._before() == "]" and self._before(2) != "]":
            return True
        earlier = self._before(3 if self._before(2) == "const" else 2)
        is_type = _is_name(earlier) or earlier in _PRIMITIVES or earlier in ("*", "&", ">")
        return _is_name(self._before()) and is_type and (earlier != ">" or self._before().islower())

    def _follows_type(self) -> bool:
        before = self._before(2 if self._before() == "const" else 1)
        return _is_name(before) or before in _PRIMITIVES or before in ("*", "&") or self._follows_generic_type()

    def _follows_generic_type(self) -> bool:
        """Whether the `>` before closes type arguments, and not `template <class T>`."""
        return self._before() == ">" and "template" not in self._statement_so_far()

    def _statement_so_far(self) -> list[str]:
        recent = (self._tokens[earlier] for earlier in self._kept[: -_MAX_STATEMENT_TOKENS - 1 : -1])
        return list(takewhile(lambda token: token not in _BOUNDARIES, recent))[::-1]

    def _precedes_type(self, position: int) -> bool:
        """Whether a whole declaration follows, with a type of its own or of a constructor."""
        tokens = self._tokens
        position += tokens[position] in ("const", "volatile")
        if tokens[position] in _PRIMITIVES or tokens[position] in _TAGS:
            return True
        names = []
        while _is_name(tokens[position]):
            names.append(tokens[position])
            position = self._past_template_arguments(position + 1)
            if tokens[position] != "::":
                after = tokens[position]
                return after.isidentifier() or after in ("*", "&") or names[-2:] == names[-1:] * 2
            position += 1
        return bool(names) and tokens[position] == "~"

    def _past_template_arguments(self, start: int) -> int:
        if self._tokens[start] != "<":
            return start
        position, depth = start + 1, 1
        while depth and self._tokens[position] not in _BOUNDARIES:
            depth += {"<": 1, ">": -1}.get(self._tokens[position], 0)
            position += 1
        return position


def _matching_parentheses(tokens: list[str]) -> dict[int, int]:
    """Map the position of each parenthesis to that of its partner."""
    partners, open_brackets = {}, []
    for position, token in enumerate(tokens):
        if token == "(":
            open_brackets.append(position)
        elif token == ")" and open_brackets:
            opening = open_brackets.pop()
            partners[opening], partners[position] = position, opening
    return partners
