"""Follow a chain of calls such as `client.get().uri(url)` back to its start, also through variables and helpers."""

from __future__ import annotations

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised


@memoised(())
def links_of(tracer: Tracer, end: Spot) -> tuple[Spot, ...]:
    """The expression, and then each receiver before it. A variable is followed by what it holds."""
    earlier = [source for source in tracer.sources(end) if source != end]
    if end.op == Op.CALL:
        earlier = tracer.returned(end) or ([called.receiver] if (called := end.method_called) else [])
    return (end, *(links_of(tracer, earlier[0]) if earlier else ()))


def names_along(tracer: Tracer, end: Spot) -> list[str]:
    """The full names of the links' types and of the functions that they call."""
    links = links_of(tracer, end)
    callees = (link.operands[0] for link in links if link.op == Op.CALL)
    return [name for spot in (*links, *callees) for name in tracer.names(spot)]
