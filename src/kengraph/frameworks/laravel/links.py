"""Read the links that route_syntax.py makes: the calls of one chain, after those of its groups."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from kengraph.code.facts import Op
from kengraph.code.resolve.memo import memoised
from kengraph.model.endpoints import ANY_METHOD

if TYPE_CHECKING:
    from kengraph.code.resolve.entities.spots import Spot
    from kengraph.code.resolve.entities.tracer import Tracer

# The methods that add a route, each with its HTTP method. `match` is given its own.
VERBS = {
    **{verb: verb.upper() for verb in ("get", "post", "put", "patch", "delete", "options")},
    **dict.fromkeys(("view", "fallback"), "GET"),
    **dict.fromkeys(("any", "redirect", "permanentRedirect"), ANY_METHOD),
    "match": "",
}
RESOURCES = tuple(kind + s for kind in ("resource", "apiResource", "singleton", "apiSingleton") for s in ("", "s"))


class Link(NamedTuple):
    name: str
    arguments: list[Spot]


def links_of(chain: Spot) -> list[Link]:
    return [Link(link.text, link.operands) for link in chain.items]


def options_in(arguments: Iterable[Spot]) -> list[Link]:
    """`['prefix' => 'a']` and `prefix: 'a'` mean what `->prefix('a')` does."""
    entries = (entry for each in arguments for entry in each.items or [each])
    return [Link(entry.text, entry.operands) for entry in entries if entry.op == Op.KEYWORD]


def items(tracer: Tracer, spots: Iterable[Spot]) -> list[Spot]:
    """Each value, or the items of each that is an array."""
    return [item for spot in spots for item in _items_of(tracer, spot)]


@memoised(())
def _items_of(tracer: Tracer, spot: Spot) -> tuple[Spot, ...]:
    found: list[Spot] = []
    for source in tracer.sources(spot):
        found += items(tracer, source.items) if source.op in (Op.TUPLE, Op.BUILTIN) else [source]
    tracer.memo.spend(len(found))  # arrays that each list the one before twice would double without end
    return tuple(found)


def texts(tracer: Tracer, spots: Iterable[Spot]) -> list[str]:
    return [text for item in items(tracer, spots) for text in tracer.texts(item)]


def first_text(tracer: Tracer, spots: list[Spot]) -> str:
    return next(iter(texts(tracer, spots[:1])), "")


def admits(tracer: Tracer, links: Iterable[Link], action: str) -> bool:
    """Whether the `only` and `except` among some links leave an action in."""
    limits = (link for link in links if link.name in ("only", "except") and link.arguments[:1])
    return all((action in texts(tracer, link.arguments)) == (link.name == "only") for link in limits)
