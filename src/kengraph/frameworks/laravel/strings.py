"""The text of PHP's own ways of building a URL: `implode`, `trim`, and a loop over a list."""

from __future__ import annotations

from collections.abc import Sequence

from kengraph.code.facts import Op, spelling
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.strings import joined_texts
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.model.endpoints import UNKNOWN_TEXT

_TRIMS = {"trim": str.strip, "ltrim": str.lstrip, "rtrim": str.rstrip}


def text_of_call(tracer: Tracer, source: Spot) -> Sequence[str] | None:
    if source.op == Op.SPECIAL and source.text == "item ":
        return tracer.texts(source.operands[0])
    name = spelling(source.operands[0].text) if source.op == Op.CALL else ""
    if name not in (*_TRIMS, "implode") or not tracer.is_named(source.operands[0], name):
        return None
    first, second = source.argument(0), source.argument(1)
    if first is None or second is None:
        return tracer.texts(first) if first and name in _TRIMS else None
    if name in _TRIMS:
        return [_TRIMS[name](text, "/") for text in tracer.texts(first)] if tracer.texts(second) == ("/",) else None
    return _imploded(tracer, second) if tracer.texts(first) == ("/",) else None


def _imploded(tracer: Tracer, array: Spot) -> list[str]:
    """An array literal has one operand, which is the union of its items, in their order."""
    found: list[str] = []
    for source in tracer.sources(array):
        items = source.operands[0].operands if source.items and source.operands[0].op == Op.UNION else []
        found += joined_texts([tracer.texts(item) for item in items], "/") if items else [UNKNOWN_TEXT]
    return found
