"""The text of the standard calls that put a URL together."""

from __future__ import annotations

from collections.abc import Sequence

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.strings import joined_texts
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.frameworks.typescript_http.clients import GLOBAL
from kengraph.model.endpoints import UNKNOWN_TEXT
from kengraph.model.urls import resolved_url

_ORIGIN = rf"{GLOBAL}(document\.)?location\.origin"


def text_of_url(tracer: Tracer, spot: Spot) -> Sequence[str] | None:
    if spot.op == Op.SPECIAL and spot.text == "appended-if ":
        return _appended_if(tracer, *spot.operands)
    if spot.op == Op.SPECIAL and spot.text == "if-absolute ":
        return [text for text in tracer.texts(spot.operands[0]) if not text.startswith("/")]
    if spot.op == Op.MEMBER:
        if spot.text == "origin" and tracer.is_named(spot, _ORIGIN):
            return [""]  # a URL with no host goes to the page's own server too
        is_of_url = spot.text == "href" and tracer.is_named(spot.operands[0], rf"{GLOBAL}URL")
        return tracer.texts(spot.operands[0]) if is_of_url else None
    if spot.op != Op.CALL or not (first := spot.argument(0)):
        return None
    if called := spot.method_called:
        return _of_method(tracer, *called, spot.operands[1:])
    if tracer.is_named(spot.operands[0], rf"{GLOBAL}encodeURI"):
        return tracer.texts(first)
    if spot.operands[0].op == Op.SPECIAL and tracer.is_named(spot, rf"{GLOBAL}URL|url\.URL"):
        base = spot.argument(1)
        urls = tracer.texts(first)
        return [resolved_url(start, url) for start in tracer.texts(base) for url in urls] if base else urls
    return None


def _appended_if(tracer: Tracer, given: Spot, short: Spot, long: Spot) -> Sequence[str]:
    """A part is taken to be there if the call that is being followed passes anything for it."""
    given = given.operands[0] if given.op == Op.FIRST else given  # without its declared type
    if tracer.is_omitted(given):
        return tracer.texts(short)
    is_passed = given.frame is not None and given.op == Op.PASSED
    return tracer.texts(long) if is_passed else (*tracer.texts(short), *tracer.texts(long))


def _of_method(tracer: Tracer, receiver: Spot, name: str, given: list[Spot]) -> Sequence[str] | None:
    if name == "concat":
        return joined_texts([tracer.texts(part) for part in (receiver, *given)])
    if name == "join" and receiver.op == Op.TUPLE and tracer.texts(given[0]) == ("/",):
        return joined_texts([tracer.texts(item) for item in receiver.items], "/")
    if name not in ("replace", "replaceAll") or len(given) != 2:
        return None
    # In a path, a regular expression trims a slash or fills in a template. Either way the path still fits its route.
    paths = [text for text in tracer.texts(receiver) if "/" in text]
    old, new = (tracer.first_text(each, UNKNOWN_TEXT) for each in given)
    return paths if UNKNOWN_TEXT in old else [path.replace(old, new, 1 if name == "replace" else -1) for path in paths]
