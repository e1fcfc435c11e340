"""Read the method, the URL and the base of a call that is known to send a request."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kengraph.code.facts import Op, spelling
from kengraph.code.resolve.entities.clients import Sent
from kengraph.code.resolve.entities.spots import Spot, parameter_name
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.entities.wrappers import URL_PARAMETER
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Function
from kengraph.model.endpoints import SERVICE_MARK, UNKNOWN_TEXT, Manner, named_url, without_query
from kengraph.model.urls import below_base, has_scheme

_VARIABLE_NAME = re.compile(r"[A-Za-z_][\w.:-]*")
_CREDENTIALS = re.compile(r"(?<=//)[^/]*@")
_TEMPLATE_FIELD = re.compile(r"(?<=[/.])\{[\w-]+\}|(?<=/):[a-zA-Z_]\w*(?=/|$)")  # which the client fills in
_REPEATED_SLASH = re.compile(r"(?<=[^:/])//+")
FORWARDED = "{forwarded}"  # the URL of a request whose path each caller supplies


class Request(NamedTuple):
    method: str
    url: str
    base: str
    manner: Manner
    follows_redirects: bool


class RequestReader:
    def __init__(self, tracer: Tracer) -> None:
        self.memo = tracer.memo
        self._tracer = tracer

    def read(self, sent: Sent, manner: Manner, follows_redirects: bool) -> Iterator[Request]:
        texts, methods = self._tracer.texts, self.methods(sent)
        follows = follows_redirects if sent.follows_redirects is None else sent.follows_redirects
        for spot in sent.url:
            urls = tuple(map(named_url, texts(spot))) if sent.is_route_name else self._urls(spot)
            for url in [FORWARDED] if self._is_forwarded(spot) else urls:
                for whole, start in self._with_bases(url, spot, sent.base):
                    base = self._variable_at_start(start) if whole.startswith(UNKNOWN_TEXT) else ""
                    base = "".join(SERVICE_MARK + each for each in sent.services) or base
                    yield from (Request(method, _as_stored(whole, manner), base, manner, follows) for method in methods)

    def methods(self, sent: Sent) -> list[str]:
        texts = self._tracer.texts
        written = [sent.method] if isinstance(sent.method, str) else [t for spot in sent.method for t in texts(spot)]
        return [method.upper() if method.isalpha() else "" for method in written] or [""]

    def _urls(self, url: Spot) -> Sequence[str]:
        """In a choice between `/pots` and `/pots/{?}` both count, though one is only partly known."""
        texts = self._tracer.texts
        paths = (text for source in self._tracer.sources(url) for text in texts(source) if "/" in text)
        return list(dict.fromkeys((*texts(url), *paths)))

    def _with_bases(self, url: str, spot: Spot, bases: Sequence[Spot]) -> list[tuple[str, Spot]]:
        """Return each whole URL, with the expression that it starts with."""
        if url == FORWARDED or has_scheme(url) or url.startswith(UNKNOWN_TEXT):
            return [(url, spot)]
        texts = [(text, base) for base in bases for text in self._tracer.texts(base)]
        return [(below_base(text, url), base) for text, base in texts] or [(url, spot)]

    def _is_forwarded(self, url: Spot) -> bool:
        """Whether a URL is a parameter, or has a parameter that is named for a path after its start."""
        sources = self._tracer.sources(url)
        parts = [source for whole in sources for source in self._parts(whole)[1:]]
        if any(source.op == Op.PASSED and not source.frame for source in sources):
            return self._tracer.texts(url) == (UNKNOWN_TEXT,)
        return any(self._is_named_for_a_url(part) for part in parts)

    @memoised(())
    def _parts(self, source: Spot) -> tuple[Spot, ...]:
        if source.op != Op.JOINED:
            return (source,)
        return tuple(p for part in source.operands for each in self._tracer.sources(part) for p in self._parts(each))

    def _is_named_for_a_url(self, parameter: Spot) -> bool:
        if parameter.op == Op.MEMBER and URL_PARAMETER.fullmatch(parameter.text):
            return any(each.op == Op.PASSED and not each.frame for each in self._tracer.sources(parameter.operands[0]))
        if parameter.op != Op.PASSED or parameter.frame:
            return False
        functions = self._tracer.meaning(parameter.operands[1]).of_kind(Function)
        return any(URL_PARAMETER.fullmatch(parameter_name(f.declaration, int(parameter.text))) for f in functions)

    @memoised("")
    def _variable_at_start(self, url: Spot) -> str:
        """The name in `settings.NAME + path`, `environ["NAME"] + path` or `getenv("NAME") + path`."""
        starts = (part for source in self._tracer.sources(url) for part in self._parts(source)[:1])
        return next(filter(None, map(self._variable_read_by, starts)), "")

    def _variable_read_by(self, spot: Spot) -> str:
        if (inner := self._url_inside(spot)) is not None:
            return self._variable_at_start(inner)
        if spot.op == Op.DEFINITION:
            return ""
        has_key = spot.op in (Op.CALL, Op.INDEX) and len(spot.operands) > 1
        names = self._tracer.texts(spot.operands[1]) if has_key else (spelling(spot.text),)
        return next(filter(_VARIABLE_NAME.fullmatch, names), "")

    def _url_inside(self, call: Spot) -> Spot | None:
        """The base in `base.rstrip("/")` or in `join(base, path)`."""
        texts, first = self._tracer.texts, call.argument(0)
        if first and (called := call.method_called) and texts(first) == ("/",):
            return called.receiver
        return first if first and texts(first) == (UNKNOWN_TEXT,) and texts(call) != (UNKNOWN_TEXT,) else None


def _as_stored(url: str, manner: Manner) -> str:
    """A query or a password can be a secret, and neither decides where the request goes."""
    kept = "".join(filter(str.isprintable, _CREDENTIALS.sub("", without_query(url))))
    if manner in (Manner.PAGE, Manner.NETWORK) and kept != FORWARDED:
        return _REPEATED_SLASH.sub("/", _TEMPLATE_FIELD.sub(UNKNOWN_TEXT, kept))
    return kept
