"""How a library sends requests. Extraction finds the calls that may do so; this says whether one does."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.spots import Spot
from kengraph.model.endpoints import Manner

if TYPE_CHECKING:
    from kengraph.code.resolve.entities.tracer import Tracer

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
ANY_VERB = f"({'|'.join(VERBS)})"  # for a pattern
UNDECLARED = "undeclared:"  # before the spelling of a name that the project neither declares nor imports
URL_KEYWORDS = ("url", "path", "uri")


class Sent(NamedTuple):
    """The parts of one call. Each part lists its alternatives."""

    url: Sequence[Spot]
    method: str | Sequence[Spot]  # empty if unknown
    base: Sequence[Spot] = ()  # the client's base URL. It comes before a URL that has no host.
    follows_redirects: bool | None = None  # if it differs from the client's default
    services: Sequence[str] = ()  # those that a test client can reach, if its file's service is only of tests
    is_route_name: bool = False  # `url` is the name of a route
    sender: Spot | None = (
        None  # a function that is given the call's arguments. What it sends, if known, counts instead.
    )


def by_verb(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """Read `get(url)` and its siblings, and any other function as `request(method, url)`."""
    if name.lower() in VERBS:
        return Sent([url], name) if (url := call.argument(0, *URL_KEYWORDS)) else None
    method, url = call.argument(0, "method"), call.argument(1, *URL_KEYWORDS)
    return Sent([url], [method]) if method and url else None


def to_first_argument(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """Read a call that gets the URL that it is given, such as a redirect."""
    return Sent([url], "GET") if (url := call.argument(0, *URL_KEYWORDS)) else None


def to_last_argument(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """Read a redirect whose status may come before its URL."""
    return Sent(call.operands[-1:], "GET") if call.operands[1:] else None


def makers(tracer: Tracer, call: Spot) -> list[Spot]:
    """The calls that made the object whose method is called."""
    called = call.method_called
    return [source for source in tracer.sources(called[0]) if source.op == Op.CALL] if called else []


@dataclass(frozen=True, eq=False)
class Client:
    # A pattern for the full names of its functions. A method is also known by the function that made its object,
    # as `flask.Flask.test_client.get` is.
    calls: str
    read: Callable[[Tracer, Spot, str], Sent | None] = by_verb  # given the last part of the name. None passes.
    manner: Manner = Manner.NETWORK
    follows_redirects: bool = False
    # The methods that may end a chain of calls whose types are unknown. `read` must check what the chain starts from.
    chained: Collection[str] = ()
