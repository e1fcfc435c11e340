"""How Django routes a request, and how its test clients send one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from kengraph.code.facts import Op
from kengraph.code.languages.python.clients import flag_given
from kengraph.code.resolve.entities.clients import ANY_VERB, Client, Sent, by_verb, to_first_argument
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Route, Routing, StatedRoute
from kengraph.code.resolve.entities.shapes import slot_for, spelled_by
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer, traced
from kengraph.code.resolve.values import Function
from kengraph.frameworks.django.guards import from_settings
from kengraph.frameworks.django.views import routes_to
from kengraph.frameworks.django.viewsets import registered_routes
from kengraph.model.endpoints import ANY_METHOD, UNKNOWN_TEXT, Manner, Slot
from kengraph.model.urls import is_unknown_path

_TEST_PACKAGE = r"(django\.test|rest_framework\.test|django\.contrib\.staticfiles\.testing)\.(\w+\.)*"
_INSIDE_GROUP = r"(?:\\.|\[[^]]*\]|[^()\\[]|\((?:[^()]|\([^()]*\))*\))*"
_WORDS = re.compile(r"[\w/-]*(\|[\w/-]*)*")


def _joined_patterns(prefix: str, pattern: str) -> str:
    return prefix + pattern.removeprefix("^").removesuffix("$").removesuffix(r"\Z")


def _choices(found: re.Match[str]) -> Sequence[str]:
    """One path can join the converters of `path` with the regular expressions of `re_path`."""
    if found["unknown"] or found["escaped"]:
        return [found["unknown"] or found["escaped"]]
    if found["name"]:
        return [slot_for(found["converter"])]
    inside = found["group"] if found["group"] is not None else found["run"] or found["letter"]
    if _WORDS.fullmatch(inside):
        choices: Sequence[str] = inside.split("|")
    elif "(" in inside:
        choices = _shapes(inside)
    else:
        takes_slashes = "/" in re.sub(r"\[\^[^]]*\]", "", inside)
        choices = [Slot.REST if takes_slashes else slot_for(inside)]
    return [*choices, ""] if found["optional"] or found["letter"] or inside.endswith("*") else choices


_shapes = spelled_by(
    r"(?P<unknown>\{\?\})|<(?:(?P<converter>\w+):)?(?P<name>\w+)>"
    rf"|\((?:\?P<\w+>|\?:)?(?P<group>{_INSIDE_GROUP})\)(?P<optional>\?)?"
    r"|(?P<run>(?:\[[^]]*\]|\\[dwS]|\.(?=[+*]))(?:[+*]|\{[\d,]+\})?)|\\(?P<escaped>.)|(?P<letter>[\w/])\?",
    _choices,
)


def _by_test_client(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    return (sent := by_verb(tracer, call, name)) and sent._replace(follows_redirects=flag_given(tracer, "follow", call))


def _expected_redirect(tracer: Tracer, call: Spot, _: str) -> Sent | None:
    """`assertRedirects` fetches the page, unless it is told not to."""
    url = call.argument(1, "expected_url")
    return Sent([url], "GET") if url and flag_given(tracer, "fetch_redirect_response", call) is not False else None


def _redirect(tracer: Tracer, call: Spot, _: str) -> Sent | None:
    """It takes a route's name or a model as well as a URL."""
    to = call.argument(0, "to")
    if to and (method := tracer.resolver.members.find_in(tracer.value(to), "get_absolute_url")):
        declarations = [function.declaration for function in method.of_kind(Function)]
        return Sent([url for each in declarations for url in traced(each.unit, each.key)], "GET")
    texts = tracer.texts(to) if to else ()
    is_name = all(not re.search(r"[/.{]", text) and text != UNKNOWN_TEXT for text in texts)
    return Sent([to], "GET", is_route_name=is_name) if to else None


def _routes(handlers: Handlers, stated: StatedRoute) -> Iterator[Route]:
    tracer, file = handlers.tracer, stated.path.unit.path
    middleware = from_settings(tracer, "MIDDLEWARE", file)
    is_pattern = stated.by.op != Op.NOTHING
    for route in _of_pattern(handlers, stated) if is_pattern else registered_routes(tracer, stated):
        if not is_unknown_path(route.path):
            yield route._replace(middleware=(*middleware, *route.middleware))


def _of_pattern(handlers: Handlers, stated: StatedRoute) -> list[Route]:
    tracer = handlers.tracer
    routes = routes_to(tracer, stated.handler, stated.path.unit.path)
    routes = routes or [Route(ANY_METHOD, "", tuple(handlers.of(stated.handler, ROUTING)))]
    names = tracer.texts(stated.name)
    return [route._replace(path=path, names=names) for path in tracer.texts(stated.path) for route in routes]


ROUTING = Routing(
    routers=r"rest_framework(_nested|_extensions)?\.routers\.\w*Router",
    expanded=_routes,
    declarers=r"django\.urls\.(conf\.)?(re_)?path|django\.conf\.urls\.(url|re_path)",
    joined=_joined_patterns,
    syntax=_shapes,
    is_ordered=True,
    reversers=r"(django\.(urls(\.base)?|shortcuts|core\.urlresolvers)|rest_framework\.reverse"
    r"|django_hosts(\.resolvers)?)\.reverse(_lazy)?",
    name_separator=":",
    view_maker="as_view",
)
CLIENTS = (
    Client(
        rf"{_TEST_PACKAGE}(\w*Client|\w*TestCase\.(async_)?client)\.({ANY_VERB}|generic)", _by_test_client, Manner.TEST
    ),
    Client(rf"{_TEST_PACKAGE}\w*TestCase\.assertRedirects", _expected_redirect, Manner.TEST),
    Client(r"django\.shortcuts\.redirect", _redirect, Manner.REDIRECT),
    Client(r"django\.http\.(response\.)?HttpResponse(Permanent)?Redirect", to_first_argument, Manner.REDIRECT),
)
