"""How a library sends requests. Extraction finds the calls that may do so; this says whether one does."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.spots import Spot
from kengraph.model.endpoints import UNKNOWN_TEXT, Manner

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
    # A function that is given the call's arguments. What it sends, if known, counts instead.
    sender: Spot | None = None


# Given a call and the last part of its callee's name. None leaves the call to the next client.
Reader: TypeAlias = Callable[["Tracer", Spot, str], Sent | None]


def by_verb(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """Read `get(url)` and its siblings, and any other function as `request(method, url)`."""
    if name.lower() in VERBS:
        return Sent([url], name) if (url := call.argument(0, *URL_KEYWORDS)) else None
    method, url = call.argument(0, "method"), call.argument(1, *URL_KEYWORDS)
    return Sent([url], [method]) if method and url else None


def to_first_argument(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """Read a call that gets the URL that it is given, such as a redirect."""
    return Sent([url], "GET") if (url := call.argument(0, *URL_KEYWORDS)) else None


def to_argument(position: int, *keywords: str, method: str = "GET") -> Reader:
    """Read a call that always has one method, and takes its URL at this position or under one of these keywords."""

    def read(tracer: Tracer, call: Spot, name: str) -> Sent | None:
        return Sent([url], method) if (url := call.argument(position, *keywords)) else None

    return read


def to_last_argument(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """Read a redirect whose status may come before its URL."""
    return Sent(call.operands[-1:], "GET") if call.arguments else None


def stated_by_rules(tracer: Tracer, call: Spot, name: str) -> None:
    """Read no call. Such a client only confirms the `by` of a `request` fact."""


def has_no_host(tracer: Tracer, url: Spot) -> bool:
    """Whether each of its texts is a path from the root, or is unknown."""
    return all(text.startswith("/") or text == UNKNOWN_TEXT for text in tracer.texts(url))


def makers(tracer: Tracer, call: Spot) -> list[Spot]:
    """The calls that made the object whose method is called."""
    called = call.method_called
    return [source for source in tracer.sources(called.receiver) if source.op == Op.CALL] if called else []


@dataclass(frozen=True, eq=False)
class Client:
    # A pattern for the full names of its functions. A method is also known by the function that made its object,
    # as `flask.Flask.test_client.get` is.
    calls: str
    read: Reader = by_verb
    manner: Manner = Manner.NETWORK
    follows_redirects: bool = False
    # The methods that may end a chain of calls whose types are unknown. `read` must check what the chain starts from.
    chained: Collection[str] = ()
