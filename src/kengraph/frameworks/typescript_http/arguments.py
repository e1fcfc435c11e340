"""Read the method, the URL and the base URL from the arguments of a client's call."""

from __future__ import annotations

from collections.abc import Sequence

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.clients import VERBS, Sent
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer


def arguments(call: Spot) -> list[Spot]:
    """In `(...given) => fetch(...given)` they are those of the wrapper's own call."""
    given = call.arguments
    if given and given[-1].op == Op.SPREAD and (rest := given[-1].operands[0]).op == Op.PASSED and call.frame:
        return given[:-1] + arguments(call.frame.call)[int(rest.text) :]
    return given


def first_option(tracer: Tracer, holders: Sequence[Spot], *keys: str) -> list[Spot]:
    return next(filter(None, (tracer.option(holder, key) for holder in holders for key in keys)), [])


def method_in(tracer: Tracer, options: Sequence[Spot], keys: Sequence[str] = ("method",)) -> str | list[Spot]:
    """GET only if the options are known to state no method."""
    if stated := [spot for spot in first_option(tracer, options, *keys) if not tracer.is_omitted(spot)]:
        return stated
    return "GET" if all(tracer.lacks(holder, key) for holder in options for key in keys) else ""


def verb_of(name: str) -> str | None:
    verb = {"del": "delete", "getjson": "get"}.get(plain := name.lower().removeprefix("$"), plain)
    return verb if verb in VERBS else None


def url_and_options(tracer: Tracer, call: Spot, name: str, keys: Sequence[str] = ("method",)) -> Sent | None:
    """Read `get(url)` and its siblings, `send(url, options)` and `send({url, method})`."""
    given = arguments(call)
    if not given:
        return None
    described = tracer.option(given[0], "url")
    is_config = bool(described) or (len(given) == 1 and name != "fetch" and _may_be_object(tracer, given[0]))
    return Sent(
        described or given[:1], verb_of(name) or method_in(tracer, given[:1] if is_config else given[1:2], keys)
    )


def _may_be_object(tracer: Tracer, given: Spot) -> bool:
    return not any("/" in text for text in tracer.texts(given))
