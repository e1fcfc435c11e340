"""Blank the syntax of C++20 and later that the grammar misreads, often with no error. Offsets do not change."""

from __future__ import annotations

import re

from kengraph.code.languages.blanking import blank
from kengraph.code.languages.cpp.preprocessor import mask_non_code

_HINT = re.compile(rb"\n[ \t]*(?:export|import|module)\b|\(\s*this +\w|consteval|= *delete *\(")
_NEWER = re.compile(
    rb"""(?mx) ^[ \t]* ((?:export\s+)? (?:module\b[\w.: ]* | import\s+(?:[\w.:]+|<[^>\n]*>)[ ]*) ;)
    | ^[ \t]* (export) \s+ (?=[\w\[])
    | \(\s* (this) [ ]+ (?=(?!and\b|or\b|not_eq\b)\w)
    | =[ ]*delete[ ]* (\(\s*0\s*\))"""
)
_EXPORTED_BLOCK = re.compile(rb"(?m)^[ \t]*(export\s*\{)")
_IF_CONSTEVAL = re.compile(rb"\bif +(?:! *|not +)?consteval\b")
_BRACE = re.compile(rb"[{}]")


def without_newer_syntax(source: bytes) -> bytes:
    if not _HINT.search(b"\n" + source):
        return source
    text, code = bytearray(source), mask_non_code(source)
    for match in _NEWER.finditer(code):
        blank(text, *match.span(match.lastindex or 0))
    for match in _IF_CONSTEVAL.finditer(code):
        text[match.start() : match.end()] = b"if (1)".ljust(len(match[0]))
    for match in _EXPORTED_BLOCK.finditer(code):
        if (end := _closing_brace(code, match.end())) is not None:
            blank(text, *match.span(1))
            blank(text, end, end + 1)
    return bytes(text)


def _closing_brace(code: bytes, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(code, start):
        depth += 1 if brace[0] == b"{" else -1
        if depth == 0:
            return brace.start()
    return None
