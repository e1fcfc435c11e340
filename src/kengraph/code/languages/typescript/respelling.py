"""Rewrite valid TypeScript that the grammar rejects into syntax that it parses. Lines and columns do not change.

One such construct can turn all the rest of a file into a syntax error.
"""

from __future__ import annotations

import re
from typing import Any

_MAX_LOOKBEHIND = 4_000  # bytes, for the end of the line of code before a signature
_NOT_CODE = frozenset({"comment", "string_fragment", "jsx_text", "regex_pattern"})
# Each is a pattern and a filler, which is repeated to overwrite the pattern's first group.
_WORKAROUNDS = (
    (rb"[<,](?:\s|/\*[^\n]*?\*/|//[^\n]*\n)*+(in out|in|out) +[\w$]+\s*(?:[=>]|(?=,)|extends\b)", b" "),  # variance
    (rb"\bfor (?:await )?\((?:await )?(using) ", b"const"),
    (rb"\bfor (?:await )?\((await) using ", b" "),
    (rb"\((type) extends\b", b"_"),  # a type parameter of that name
    (rb"\bexport (type) +\*", b" "),
    (rb"""\b(import\(["'][^"'\n]*["']\))(?:(?:\.[\w$]+)+(?:[<\[>]| [|&])|>\()""", b"_"),
    # A generic call signature after a member with no semicolon is taken for that member's type arguments.
    (rb"(?m)^[ \t]*([ \t])<\s*(?:const )?[A-Z][\w$]*\s*(?:>\(|[,=]|extends\b)", b";"),
)
_NEWER_WORKAROUNDS = (  # version 1 of the fingerprints was made without these
    (rb"(accessor)(?:(?<=static accessor)|(?<=override accessor)) +[#\w$]", b" "),
    (rb"abstract +(override) +[\w$]+[?!]?:", b" "),
    (rb"import +(defer) +\*", b" "),
    (rb"""export\s[^;"'()=]{1,2000}?\bfrom\s*["'][^"'\n]*["'] *((?:with|assert) *\{[^{}\n]*\})""", b" "),
)


def respelled(source: bytes, parser: Any) -> bytes:
    return _with_workarounds(source, parser, (*_WORKAROUNDS, *_NEWER_WORKAROUNDS))


def respelled_for_version_1(source: bytes, parser: Any) -> bytes | None:
    is_newer = any(re.search(pattern, source) for pattern, _ in _NEWER_WORKAROUNDS)
    return _with_workarounds(source, parser, _WORKAROUNDS) if is_newer else None


def _with_workarounds(source: bytes, parser: Any, workarounds: tuple[tuple[bytes, bytes], ...]) -> bytes:
    found = [(match.span(1), filler) for pattern, filler in workarounds for match in re.finditer(pattern, source)]
    if not found or not (root := parser.parse(source).root_node).has_error:
        return source
    changed = bytearray(source)
    for (start, end), filler in found:
        is_code = root.descendant_for_byte_range(start, end).type not in _NOT_CODE
        if is_code and (filler != b";" or _follows_unterminated_member(source, start)):
            changed[start:end] = filler * ((end - start) // len(filler))
    return bytes(changed)


def _follows_unterminated_member(source: bytes, position: int) -> bool:
    for line in reversed(source[max(0, position - _MAX_LOOKBEHIND) : position].splitlines()):
        code = line.partition(b"//")[0].strip()
        if code and not code.startswith((b"/*", b"*")):
            return not code.endswith((b";", b",", b"{", b"(", b"<", b"[", b"=", b":", b"?", b"|", b"&", b"=>"))
    return False
