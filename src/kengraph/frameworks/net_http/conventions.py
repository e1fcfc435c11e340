"""How net/http routes a request."""

import re
from collections.abc import Sequence

from kengraph.code.languages.go.web.conventions import HANDLER_PARAMETERS, HTTP_HANDLERS, results
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.entities.shapes import braces
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.members import external_class_name
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import NOTHING, Value
from kengraph.frameworks.net_http.clients import CLIENTS, TEST_SERVER, text_of_url
from kengraph.model.endpoints import UNKNOWN_TEXT

_METHODS = ("Get", "Head", "Post", "Put", "Patch", "Delete", "Connect", "Options", "Trace")
_HANDLER_TYPE = re.compile(r".*\.Handler(Func)?")


def _split(pattern: str) -> tuple[str | None, str]:
    """A pattern is `[METHOD ][HOST]/PATH`."""
    *method, address = pattern.split(maxsplit=1) or [""]
    host, slash, path = address.partition("/")
    return method[0] if method else None, address if UNKNOWN_TEXT in host else slash + path


def _shapes(path: str) -> Sequence[str]:
    """A last slash takes all that is below it, unless `{$}` follows."""
    return braces(path + "*" if path.endswith("/") else path.removesuffix("{$}"))


def _wrapper(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """The function that a call names, if the call takes a handler and returns one."""
    callee, named = operands
    for closure in filter(None, map(resolver.calls.as_closure, callee.value().options)):
        if _is_handler(resolver, closure.result) and any(_is_handler(resolver, each) for each in closure.parameters):
            return named.value()
    return NOTHING


def _is_handler(resolver: Resolver, value: Value) -> bool:
    """One of a framework's types, or a function of the project's own type that is given what a handler is."""
    closures = filter(None, map(resolver.calls.as_closure, value.options))
    given = (atom for closure in closures for parameter in closure.parameters for atom in parameter.options)
    parameters = "|".join(routing.handler_parameters for routing in resolver.routings)
    is_function = any(re.fullmatch(parameters, external_class_name(atom)) for atom in given)
    return is_function or any(_HANDLER_TYPE.fullmatch(external_class_name(atom)) for atom in value.options)


CONVENTIONS = Conventions(
    routing=Routing(
        routers=r"net/http(\.(New|Default)?ServeMux)?",
        prefixers=r"net/http\.StripPrefix",
        split=_split,
        syntax=_shapes,
        handler_method="ServeHTTP",
        handler_parameters=HANDLER_PARAMETERS,
        handler_types=HTTP_HANDLERS,
    ),
    clients=CLIENTS,
    text=text_of_url,
    specials={"handler-wrapper": _wrapper},
    string_constants={
        **{f"net/http.Method{name}": name.upper() for name in _METHODS},
        "net/http/httptest.Server.URL": TEST_SERVER,
    },
    external_result=results("net/http/httptest", {r"New(TLS|Unstarted)?Server": "Server"}),
)
