"""Work around gaps in a grammar: rewrite valid syntax that it rejects into syntax that it parses, at equal length."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

# A pattern, and what replaces its first group: a filler that is repeated to the same length, or a function of it.
Workaround: TypeAlias = tuple[bytes, bytes | Callable[[bytes], bytes]]
_NOT_CODE = ("comment", "string", "text", "regex")


def apply_workarounds(source: bytes, parser: Any, workarounds: Iterable[Workaround]) -> bytes:
    """A source that parses is left as it is."""
    found = [(match, filler) for pattern, filler in workarounds for match in re.finditer(pattern, source)]
    if not found or not (root := parser.parse(source).root_node).has_error:
        return source
    changed = bytearray(source)
    for match, filler in found:
        start, end = match.span(1)
        if not any(word in root.descendant_for_byte_range(start, end).type for word in _NOT_CODE):
            changed[start:end] = filler(match[1]) if callable(filler) else filler * ((end - start) // len(filler))
    return bytes(changed)
