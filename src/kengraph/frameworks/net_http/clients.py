"""The calls of net/http and httptest that make a request."""

from __future__ import annotations

from collections.abc import Sequence

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.clients import Client, Sent, has_no_host, to_argument
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.model.endpoints import UNKNOWN_TEXT, Manner
from kengraph.model.paths import is_test

TEST_SERVER = "http://127.0.0.1:0"  # stands for the address of an `httptest.Server`
_NEW_REQUEST = r"NewRequest(WithContext)?"
_FOR_A_HANDLER = rf"net/http/httptest\.{_NEW_REQUEST}"
_FOR_A_SERVER = rf"net/http\.{_NEW_REQUEST}|net/http(/httptest\.Server)?(\.(Default)?Client)?\.(Get|Head|Post|PostForm)"


def _sent(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    if not name.startswith("NewRequest"):
        return Sent([url], name.removesuffix("Form")) if (url := call.argument(0)) else None
    first = int(name.endswith("WithContext"))
    method, url = call.argument(first), call.argument(first + 1)
    return Sent([url], "GET" if tracer.texts(method) == ("",) else [method]) if method and url else None


def _to_own_application(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    sent = _sent(tracer, call, name)
    urls = tracer.texts(sent.url[0]) if sent else ()
    if sent and any(url.startswith(TEST_SERVER) for url in urls):
        return sent._replace(follows_redirects=True)
    return sent if sent and has_no_host(tracer, sent.url[0]) and is_test(call.unit.path) else None


def _to_placeholder(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """A test that calls a handler directly, or mocks a server, needs some URL, and by custom it gives the root."""
    sent = _sent(tracer, call, name)
    placeholders = {TEST_SERVER} if call.frame else {TEST_SERVER, "/"}  # a helper that is given a path does route it
    return sent if sent and set(tracer.texts(sent.url[0])) <= placeholders else None


def text_of_url(tracer: Tracer, source: Spot) -> Sequence[str] | None:
    """For `url.JoinPath` and `path.Join`."""
    if source.op == Op.PICK and source.text == "0":  # the error is the second result
        return tracer.texts(source.operands[0])
    if source.op != Op.CALL or not source.operands[0].text.startswith("Join"):
        return None
    if not tracer.is_named(source.operands[0], r"net/url\.JoinPath|path\.Join") or not source.operands[1:]:
        return None
    first, *rest = (texts[0] if len(texts) == 1 else UNKNOWN_TEXT for texts in map(tracer.texts, source.operands[1:]))
    return ["/".join([first.rstrip("/"), *(part.strip("/") for part in rest)])]


CLIENTS = (
    Client(f"{_FOR_A_HANDLER}|{_FOR_A_SERVER}", _to_placeholder, Manner.GUESS),
    Client(_FOR_A_SERVER, _to_own_application, Manner.TEST),
    Client(_FOR_A_HANDLER, _sent, Manner.TEST),
    Client(_FOR_A_SERVER, _sent, follows_redirects=True),
    Client(r"net/http\.Redirect", to_argument(2), Manner.REDIRECT),
    Client(r"net/http\.RedirectHandler", to_argument(0), Manner.REDIRECT),
)
