"""Python's HTTP clients, and the functions that put their URLs together."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from kengraph.code.facts import Op
from kengraph.code.languages.python.clients import entered
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.frameworks.python_http.clients import CLIENTS, SESSIONS
from kengraph.model.urls import resolved_url

_TRIMMERS: dict[str, Callable[[str, str], str]] = {
    trim.__name__: trim for trim in (str.strip, str.lstrip, str.rstrip, str.removeprefix, str.removesuffix)
}


def _text(tracer: Tracer, call: Spot) -> Sequence[str] | None:
    if call.op != Op.CALL or not (first := call.argument(0)):
        return None
    if (called := call.method_called) and (trim := _TRIMMERS.get(called.name)):
        return [trim(text, "/") for text in tracer.texts(called.receiver)] if tracer.texts(first) == ("/",) else None
    if (second := call.argument(1, "url")) and tracer.is_named(call.operands[0], r"urllib\.parse\.urljoin"):
        return [resolved_url(base, url) for base in tracer.texts(first) for url in tracer.texts(second)]
    return None


CONVENTIONS = Conventions(
    clients=CLIENTS,
    text=_text,
    external_result=lambda resolver, function, _: entered(resolver, function, SESSIONS),
)
