"""Remove `#if` and the other conditional directives, because the grammar accepts them only between whole statements.

If every branch is complete code, all are kept. Otherwise only the first is, and each of the others is read in a variant
of the file. Offsets do not change.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kengraph.code.languages.blanking import blank, blanked
from kengraph.code.languages.conditionals import Branch, variants_showing

_COMMENT = rb"//(?:\\\r?\n|[^\n])*|/\*.*?(?:\*/|\Z)"
_LITERAL = rb"""R"(?P<end>\w*)\(.*?\)(?P=end)"|"(?:\\.|[^"\\\n])*"|(?<![0-9a-fA-F])'(?:\\.|[^'\\\n])*'"""
_DIRECTIVE = rb'^[ \t]*#[ \t]*(?P<directive>\w*)(?P<rest>(?:\\\r?\n|"(?:\\.|[^"\\\n])*"|%s|[^\n])*)' % _COMMENT
_NOT_CODE = re.compile(rb"(?ms)%s|%s|%s" % (_DIRECTIVE, _COMMENT, _LITERAL))
_ALWAYS_FALSE = re.compile(rb"\s*0\s*(?:/[/*].*)?", re.DOTALL)
_MACRO_HEAD = re.compile(rb"\s*(\w+)\([^)]*\)")
_STATEMENT_CONTINUES = re.compile(rb"\s*(?:else\b|while\b[^;{]*\)\s*;)")


@dataclass
class _Conditional:
    start: int  # of the branch being read
    is_dead: bool
    branches: list[tuple[int, int]] = field(default_factory=list)


def mask_non_code(source: bytes) -> bytes:
    """Comments and directives become spaces, and a string or a character becomes a `0`."""

    def mask(match: re.Match[bytes]) -> bytes:
        spaces = blanked(match[0])
        return b"0" + spaces[1:] if match[0][0] in b"R\"'" else spaces

    return _NOT_CODE.sub(mask, source)


def without_conditionals(source: bytes) -> bytes:
    return _read_conditionals(source)[0]


def dropped_branches(source: bytes) -> Iterator[bytes]:
    if re.search(rb"#[ \t]*el", source):
        yield from variants_showing(source, _read_conditionals(source)[1])


def _read_conditionals(source: bytes) -> tuple[bytes, list[list[Branch]]]:
    """Return the source without them, and the branches of those that kept only their first."""
    split: list[list[Branch]] = []
    text, code = bytearray(source), bytearray(mask_non_code(source))
    open_conditionals: list[_Conditional] = []
    macros: set[bytes] = set()
    for match in _NOT_CODE.finditer(source):
        directive = match["directive"]
        if directive is None or directive == b"include" or (directive == b"undef" and match["rest"].strip() in macros):
            continue
        if directive == b"define" and (head := _MACRO_HEAD.match(match["rest"])):
            macros.add(head[1])
            _keep_only_head(text, match.start("rest") + head.end(), match.end())
            continue
        blank(text, *match.span())
        is_dead = _ALWAYS_FALSE.fullmatch(match["rest"]) is not None
        if directive.startswith(b"if"):
            open_conditionals.append(_Conditional(match.end(), is_dead))
        elif open_conditionals and directive.startswith((b"el", b"endif")):
            current = open_conditionals[-1]
            branch = current.start, match.start()
            dropped = []
            if current.is_dead:
                dropped.append(branch)
            else:
                current.branches.append(branch)
            current.start, current.is_dead = match.end(), is_dead
            if directive == b"endif":
                branches = open_conditionals.pop().branches
                if later := _branches_to_drop(branches, code):
                    dropped += later
                    split.append(branches)
            for start, end in dropped:
                blank(text, start, end)
                blank(code, start, end)
    return bytes(text), split


def _keep_only_head(text: bytearray, head_end: int, end: int) -> None:
    """The grammar does not read a macro's body, and fails on comments in it. Each line of it becomes a `0`."""
    spaces = blanked(text[head_end:end]).replace(b" \n", b"\\\n")
    text[head_end:end] = re.sub(rb"(?m)^ ", b"0", spaces)


def _branches_to_drop(branches: list[tuple[int, int]], code: bytearray) -> list[tuple[int, int]]:
    if len(branches) < 2:
        return []
    is_one_statement = _STATEMENT_CONTINUES.match(code, branches[-1][1]) is not None
    are_complete = all(_is_complete(code[start:end].strip()) for start, end in branches)
    return [] if are_complete and not is_one_statement else branches[1:]


def _is_complete(code: bytearray) -> bool:
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return not code or (is_balanced and code.endswith((b";", b"}", b",")))
