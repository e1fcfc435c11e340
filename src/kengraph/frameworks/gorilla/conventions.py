"""How gorilla/mux routes a request."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from kengraph.code.facts import Op
from kengraph.code.languages.go.web.conventions import HANDLER_PARAMETERS, HTTP_HANDLERS, results, with_patterns
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.endpoints import by_method
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Route, Routing, StatedRoute
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.model.endpoints import ROUTE_NAME_START

_MUX = r"github\.com/gorilla/mux"
_MAX_LINKS = 16  # in the chains of calls that lead to a subrouter


def _with_methods_of_subrouter(handlers: Handlers, stated: StatedRoute) -> Iterable[Route] | None:
    tracer = handlers.tracer
    methods = [] if tracer.texts(stated.methods) else _methods_of(tracer, stated.on)
    if not methods:
        return None
    return [
        Route(method, path, tuple(own), tracer.texts(stated.name))
        for path in tracer.texts(stated.path)
        for method, own in by_method(methods, handlers.of(stated.handler, _ROUTING), _ROUTING)
    ]


def _methods_of(tracer: Tracer, router: Spot) -> list[str]:
    """As in `r.Methods("GET").Subrouter()`."""
    for _ in range(_MAX_LINKS):
        sources = tracer.sources(router)
        if len(sources) != 1 or not (called := sources[0].method_called):
            break
        if called.name == "Methods":
            return [text.upper() for each in sources[0].operands[1:] for text in tracer.texts(each)]
        router = called.receiver
    return []


def _text(tracer: Tracer, source: Spot) -> Sequence[str] | None:
    """`Get(name).URL()` makes a URL, whose `String()` and `Path` are its text."""
    owner, name = source.method_called or (source.operands[0] if source.op == Op.MEMBER else None, source.text)
    if owner is None or name not in ("URL", "URLPath", "String", "Path"):
        return None
    return [text for text in tracer.texts(owner) if text.startswith(ROUTE_NAME_START)]


_ROUTING = Routing(
    routers=rf"{_MUX}\.Router",
    prefixers=r"net/http\.StripPrefix",
    chaining=frozenset({"StrictSlash", "SkipClean", "UseEncodedPath"}),
    unordered_routers=".*",
    split=lambda pattern: (None, pattern.replace("//*", "/*")),
    expanded=_with_methods_of_subrouter,
    is_ordered=True,
    reversers=rf"{_MUX}\.Router\.Get(Route)?",
    syntax=with_patterns,
    handler_method="ServeHTTP",
    handler_parameters=HANDLER_PARAMETERS,
    handler_types=HTTP_HANDLERS,
)
CONVENTIONS = Conventions(
    routing=_ROUTING,
    text=_text,
    external_result=results(
        _MUX,
        {
            r"NewRouter|Router\.(StrictSlash|SkipClean|UseEncodedPath)|Route\.Subrouter": "Router",
            r"Router?\.\w+": "Route",
        },
    ),
)
