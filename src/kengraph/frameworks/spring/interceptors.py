"""The interceptors and servlet filters that cover a path."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.code import globs
from kengraph.code.resolve.entities.chains import links_of
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.frameworks.spring.names import SPRING
from kengraph.model import paths

METHODS = ("preHandle", "postHandle", "afterCompletion", "doFilter", "doFilterInternal", "filter")
_VARIABLE = re.compile(r"\{(?P<rest>\*)?\w+\}")
_FILTER = rf"{SPRING}(OncePerRequestFilter|GenericFilterBean|WebFilter)|(jakarta|javax)\.servlet\.(http\.Http)?Filter"


class _Registered(NamedTuple):
    middleware: Spot
    included: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()


def covering(tracer: Tracer, home: str, path: str) -> Iterator[Spot]:
    for middleware, included, excluded in _of_service(tracer, tracer.service_of(home)):
        is_included = not included or any(_fits(pattern, path) for pattern in included)
        if is_included and not any(_fits(pattern, path) for pattern in excluded):
            yield middleware


@memoised(())
def _of_service(tracer: Tracer, service: str) -> tuple[_Registered, ...]:
    def entries(key: str) -> list[Spot]:
        return [each.operands[0] for each in tracer.published_in(service, key) if not paths.is_test(each.unit.path)]

    def patterns(links: tuple[Spot, ...], method: str) -> tuple[str, ...]:
        given = (each for link in links if link.method_name == method for each in link.arguments)
        return tuple(text for each in given for text in tracer.texts(each))

    found = [_Registered(each) for each in entries("spring filter") if tracer.is_named(each, _FILTER)]
    for links in (links_of(tracer, each) for each in entries("spring interceptor")):
        adding = next((link for link in links if link.method_name == "addInterceptor"), None)
        if adding and any(tracer.is_named(link, f"{SPRING}InterceptorRegistry") for link in links):
            limits = patterns(links, "addPathPatterns"), patterns(links, "excludePathPatterns")
            found += [_Registered(each, *limits) for each in adding.arguments[:1]]
    return tuple(found)


def _fits(pattern: str, path: str) -> bool:
    glob = _VARIABLE.sub(lambda variable: "**" if variable["rest"] else "*", pattern)
    return globs.matches(glob.strip("/"), path.strip("/"))
