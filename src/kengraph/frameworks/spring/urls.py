"""The text of the URLs that Spring puts together: from a builder, from annotations, or after `redirect:`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce
from itertools import islice, product

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.chains import links_of, names_along
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.values import MAX_ALTERNATIVES
from kengraph.frameworks.spring.names import SPRING
from kengraph.model.endpoints import UNKNOWN_TEXT
from kengraph.model.urls import with_one_slash

_BUILDER = re.compile(rf"{SPRING}Uri(Components)?Builder\b.*")
_ENDS = frozenset({"build", "buildAndExpand", "toUri", "toUriString"})
_ADDS = frozenset({"fromUriString", "fromHttpUrl", "fromUri", "fromPath", "path", "pathSegment"})
_PLACEHOLDER = re.compile(r"\\?[$#]\{[^{}]*\}")


def text_of_url(tracer: Tracer, source: Spot) -> Sequence[str] | None:
    if source.op == Op.SPECIAL and source.text == "spring-view ":
        return [text.partition(":")[2] for text in tracer.texts(source.operands[0])]
    if source.op == Op.SPECIAL and source.text == "spring-declared ":
        return _declared(tracer, source.operands)
    if source.op == Op.CALLABLE:  # as in `uri(builder -> builder.path(...).build())`
        results = [each for each in tracer.sources(source.operands[0]) if each.method_name == "build"]
        return [text for each in results for text in _built(tracer, each)]
    if source.method_name in _ENDS and any(map(_BUILDER.fullmatch, names_along(tracer, source))):
        return _built(tracer, source)
    return None


def _built(tracer: Tracer, end: Spot) -> list[str]:
    parts: list[Sequence[str]] = []
    for link in reversed(links_of(tracer, end)):
        if (name := link.method_name) in _ADDS:
            parts += map(tracer.texts, link.arguments)
        elif name == "host":
            parts += ([f"http://{text}" for text in tracer.texts(each)] for each in link.arguments)
    return _joined(parts) if parts else []


def _declared(tracer: Tracer, parts: list[Spot]) -> list[str]:
    """The request of a declarative client. A service's name stands for a base that only the settings know."""
    names, bases, *paths = ([_PLACEHOLDER.sub(UNKNOWN_TEXT, text) for text in tracer.texts(each)] for each in parts)
    starts = [each for each in bases if not each.startswith(UNKNOWN_TEXT)] or [f"http://{each}" for each in names]
    urls = _joined([starts or bases, *paths])
    return [url if "//" in url or url.startswith(UNKNOWN_TEXT) else with_one_slash(UNKNOWN_TEXT, url) for url in urls]


def _joined(parts: Sequence[Sequence[str]]) -> list[str]:
    choices = islice(product(*(texts or [""] for texts in parts)), MAX_ALTERNATIVES)
    return [reduce(with_one_slash, choice, "") for choice in choices]
