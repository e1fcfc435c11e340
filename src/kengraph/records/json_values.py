"""Decode one JSON value, and refuse any that could not be written back unchanged."""

from __future__ import annotations

import json
import math
from collections import Counter
from typing import Any

MAX_NESTING = 100  # far below where Python's encoder and its comparisons run out of stack
_TOO_DEEP = f"it is nested more than {MAX_NESTING} deep"


def value_at(text: str, start: int) -> tuple[Any, int]:
    """The value, and where it ends. Raises ValueError."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if text.count("[", start, end) + text.count("{", start, end) > MAX_NESTING and _is_too_deep(value):
        raise ValueError(_TOO_DEEP)
    return value, end


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        inner = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [item for items in inner for item in items]
    return any(isinstance(item, dict | list) for item in level)


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError(f"{written:.60} is not a number that JSON can hold")
    return number


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        ((name, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"the field {name!r:.60} appears twice, and one would be lost")
    return fields


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite, object_pairs_hook=_object)
