"""Edits that rewrite the Kotlin 2 syntax that the grammar lacks into syntax that it parses. Offsets do not change."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.code.languages.blanking import blanked

Edit = tuple[int, int, bytes]  # a range of bytes, and what replaces it

MAY_BE_NEWER = re.compile(rb'\bif\b[^{}]{0,500}?->|\bcontext\(|\$\$"|@all:|\n\s*field\b')
_MAX_GUARD = 1_000  # bytes
_IF = re.compile(rb"(?:\belse +)?\bif\b")
_GUARD_TOKEN = re.compile(rb"(?:&&|\|\|)\s*|\s*(?:&&|\|\||\??\.)\s*|->|\belse\b|[(){}\[\];\n]")
_CONTEXT = re.compile(
    rb"(?m)(?:^[ \t]*|[:=(<] ?|\b[a-z]+ )(context\((?:[^()]|\([^()]*\))*\))"
    rb"(?=\s*(?:@[\w.:]+(?:\([^()]*\))?\s+|[a-z]+ +)*(?:fun|val|var)\b| (?:suspend )?[\w.]*\([^()]*\) ->)"
)
_MULTI_DOLLAR = re.compile(rb'(?s)(\${2,})(""".*?"{3,}|"(?:\\.|\$+\{[^{}\n]*\}|[^"\\\n])*+")')
_BACKING_FIELD = re.compile(rb"\bval [^\n=]*\n\s*(field(?: *:[^\n=]*)?)")


def newer_syntax(source: bytes, code: bytes) -> Iterator[Edit]:
    """`code` is the source with its strings and comments masked."""
    yield from _guards(code)
    yield from _multi_dollar_strings(source, code)
    for match in (*_CONTEXT.finditer(code), *_BACKING_FIELD.finditer(code)):
        yield *match.span(1), as_comment(blanked(match[1]))
    for match in re.finditer(rb"@all:", code):
        yield *match.span(), b"@get:"


def as_comment(blank: bytes) -> bytes:
    """Unlike spaces, a comment leaves the doc above it attached to the declaration below."""
    fits = len(blank) >= len(b"/* */") and b"\n" not in blank[:2] + blank[-2:]
    return b"/*" + blank[2:-2] + b"*/" if fits else blank


def _guards(code: bytes) -> Iterator[Edit]:
    """`is A if b ->` becomes two conditions, `is A ,+ b ->`. The sign tells the rules that it was a guard."""
    for match in _IF.finditer(code):
        if _reaches_arrow(code, match.end()):
            yield *match.span(), b",+" if match[0] == b"if" else blanked(match[0])


def _reaches_arrow(code: bytes, start: int) -> bool:
    depth = 0
    for token in _GUARD_TOKEN.finditer(code, start, start + _MAX_GUARD):
        depth += (token[0] in b"({[") - (token[0] in b")}]")
        if depth < 0 or (depth == 0 and token[0] in (b"->", b"else", b";", b"\n")):
            return token[0] == b"->"
    return False


def _multi_dollar_strings(source: bytes, code: bytes) -> Iterator[Edit]:
    """In `$$"..."` two dollar signs start an interpolation, and a single one is text."""
    for match in _MULTI_DOLLAR.finditer(source):
        if code.startswith(match[1], match.start()):
            yield *match.span(1), blanked(match[1])
            for signs in re.compile(rb"\$+").finditer(source, *match.span(2)):
                last = b"$" if len(signs[0]) >= len(match[1]) else b"_"
                yield *signs.span(), last.rjust(len(signs[0]), b"_")
