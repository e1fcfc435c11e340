"""How Laravel routes a request: what the groups around a route add to it, and which action it runs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from kengraph.code.facts import TOP_LEVEL, Op
from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Handler, Route, Routing, StatedRoute
from kengraph.code.resolve.entities.shapes import slot_for, spelled_by
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.values import MAX_ALTERNATIVES, UNKNOWN, Atom, Module, Type, class_of
from kengraph.frameworks.laravel import views
from kengraph.frameworks.laravel.classes import class_named, external_bases, methods
from kengraph.frameworks.laravel.links import RESOURCES, VERBS, Link, first_text, links_of, options_in, texts
from kengraph.frameworks.laravel.middleware import middleware_of
from kengraph.frameworks.laravel.requests import REVERSERS, action_name
from kengraph.frameworks.laravel.resources import actions_of
from kengraph.frameworks.laravel.services import FACADE
from kengraph.model.endpoints import UNKNOWN_TEXT
from kengraph.model.urls import is_unknown_path, normalised_path

_CONTROLLERS = "App\\Http\\Controllers"
_PARAMETER = r"(?P<slash>/?)\{(?P<name>\w+)(?::\w+)?(?P<optional>\?)?\}"
_CONSTRAINTS = {"whereNumber": "int", "whereUuid": "uuid"}
_FALLBACK = "fallbackPlaceholder"
_BRING_NO_ACTIONS = (
    "Illuminate.Routing.",
    "Illuminate.Foundation.Auth.Access.",
    "Illuminate.Foundation.Bus.",
    "Illuminate.Foundation.Validation.",
)
_MAX_FILES = 5  # that load one another


@dataclass
class _Attributes:
    prefix: str = ""
    name: str = ""
    namespace: str = ""
    controller: list[Spot] = field(default_factory=list)
    middleware: list[Spot] = field(default_factory=list)
    removed: list[Spot] = field(default_factory=list)
    patterns: dict[str, str] = field(default_factory=dict)  # by parameter

    def add(self, tracer: Tracer, links: Iterable[Link]) -> None:
        for name, given in links:
            if name == "group":
                self.add(tracer, options_in(given[:1]))
            elif name == "prefix":
                self.prefix += f"/{first_text(tracer, given)}"
            elif name in ("name", "as"):
                self.name += first_text(tracer, given)
            elif name == "namespace":
                inner = first_text(tracer, given)
                self.namespace = inner if inner.startswith("\\") else f"{self.namespace}\\{inner}"
            elif name == "controller":
                self.controller = given
            elif name == "middleware":
                self.middleware += given
            elif name in ("withoutMiddleware", "excluded_middleware"):
                self.removed += given
            elif name == "where":
                pairs = options_in(given) or [Link(first_text(tracer, given), given[1:])]
                self.patterns |= {pair.name: first_text(tracer, pair.arguments) for pair in pairs}
            elif name.startswith("where") or name == "domain":
                self.patterns |= dict.fromkeys(texts(tracer, given[:1]), _CONSTRAINTS.get(name, ""))


class _Statement:
    """One call that adds routes, in one of the places where its file is loaded."""

    def __init__(self, handlers: Handlers, stated: StatedRoute, links: list[Link]) -> None:
        self._tracer, self._resolver, self._file = handlers.tracer, handlers.resolver, stated.path.unit
        self._inline = handlers.of(stated.handler, ROUTING)
        at = next(at for at, link in enumerate(links) if link.name in (*VERBS, *RESOURCES))
        self._around, (self._kind, self._given), self._after = links[:at], links[at], links[at + 1 :]

    def routes(self) -> Iterator[Route]:
        return self._of_resources() if self._kind in RESOURCES else self._plain()

    def _plain(self) -> Iterator[Route]:
        tracer = self._tracer
        given = self._given[1:] if self._kind == "match" else self._given  # after its list of methods
        if self._kind == "fallback":
            written, target = [f"{{{_FALLBACK}}}"], given[:1]
        else:
            written, target = texts(tracer, given[:1]), given[1:2]
        options = options_in(target)
        target = next((each.arguments for each in (*options, *self._after) if each.name == "uses"), target)
        attributes = self._attributes(self._around)
        outer_name = attributes.name
        attributes.add(tracer, [*options, *self._after])
        controller, action = (None, "") if self._inline or self._kind == "view" else self._action(target, attributes)
        others = self._view(target) if self._kind == "view" else self._inline
        name = attributes.name if attributes.name != outer_name else ""
        verbs = [VERBS[self._kind]] if VERBS[self._kind] else [verb.upper() for verb in texts(tracer, self._given[:1])]
        for path in (each for each in written if not is_unknown_path(each)):
            for verb in filter(str.isalpha, verbs):
                route = self._route(verb, path, name, controller, action, attributes)
                yield route._replace(handlers=route.handlers or tuple(others))

    def _of_resources(self) -> Iterator[Route]:
        tracer, given, is_list = self._tracer, self._given, self._kind.endswith("s")
        listed = options_in(given[:1]) if is_list else [Link(first_text(tracer, given), given[1:2])]
        options = [*options_in(given[1:] if is_list else given[2:]), *self._after]
        for written, target in (each for each in listed if UNKNOWN_TEXT not in each.name):
            for action in actions_of(tracer, self._kind, written, options):
                own = [link for each in options for link in self._for_action(each, action.name)]
                attributes = self._attributes([*self._around, *own])
                controller, name = self._controller(target, attributes), attributes.name + action.route_name
                for verb in action.methods:
                    yield self._route(verb, action.path, name, controller, action.name, attributes)

    def _for_action(self, option: Link, action: str) -> list[Link]:
        """What a resource's option adds to one of its routes."""
        if option.name in ("middlewareFor", "withoutMiddlewareFor"):
            applies = action in texts(self._tracer, option.arguments[:1])
            return [Link(option.name.removesuffix("For"), option.arguments[1:])] if applies else []
        return [] if option.name in ("name", "as") else [option]

    def _attributes(self, links: list[Link]) -> _Attributes:
        attributes = _Attributes(patterns={_FALLBACK: ".*"} if self._kind == "fallback" else {})
        attributes.add(self._tracer, links)
        return attributes

    def _route(self, verb: str, path: str, name: str, controller: Atom | None, action: str, at: _Attributes) -> Route:
        middleware = middleware_of(self._tracer, self._resolver.workspace.service_of(self._file.path))
        added = [*at.middleware, *(middleware.of_controller(controller, action) if controller else ())]
        full = normalised_path(at.prefix, path)
        names = (name, controller and action_name(self._resolver, controller, action))
        return Route(
            verb,
            full,
            tuple(self._handlers(controller, action)),
            tuple(each for each in names if each),
            (*middleware.of_route(added, at.removed), *self._methods(controller, "__construct")),
            shapes=tuple(spelled_by(_PARAMETER, lambda found: _choices(found, at.patterns))(full)),
            keeps_order=not at.patterns,
        )

    def _action(self, target: list[Spot], attributes: _Attributes) -> tuple[Atom | None, str]:
        """`[Posts::class, 'show']`, `'Posts@show'`, `'show'` in a controller's group, or an invokable class."""
        if len(pair := target[0].items if target else []) == 2:
            return self._controller(pair[:1], attributes), first_text(self._tracer, pair[1:])
        written = first_text(self._tracer, target)
        if attributes.controller and written.isidentifier():
            return self._controller(attributes.controller, attributes), written
        return self._controller(target, attributes), written.partition("@")[2] or "__invoke"

    def _controller(self, target: list[Spot], attributes: _Attributes) -> Atom | None:
        found: list[Atom] = [atom for spot in target[:1] for atom in self._tracer.value(spot).of_kind(Type)]
        if len(found) > 1 and target[0].op not in (Op.TYPE_OF, Op.TEXT):  # a variable, as in a loop
            return None
        written = first_text(self._tracer, target).partition("@")[0]
        namespace = attributes.namespace.replace(UNKNOWN_TEXT, _CONTROLLERS)
        for name in (f"{namespace}\\{written}", written, f"{_CONTROLLERS}\\{namespace}\\{written}") if written else ():
            found += class_named(self._resolver, re.sub(r"\\+", ".", name).lstrip(".")).options
        service_of = self._resolver.workspace.service_of
        own = (
            each for each in found if (of := class_of(each)) and service_of(of.unit.path) == service_of(self._file.path)
        )
        return next(own, next(iter(found), None))

    def _handlers(self, controller: Atom | None, action: str) -> list[Handler]:
        """A controller stands for an action that may come from a package's trait or class."""
        found, own = self._methods(controller, action), controller and class_of(controller)
        if found or not controller or not own:
            return found
        is_borrowed = any(not name.startswith(_BRING_NO_ACTIONS) for name in external_bases(self._resolver, controller))
        return [Handler(project_address(own), True)] if is_borrowed and not own.is_external else []

    def _methods(self, controller: Atom | None, name: str) -> list[Handler]:
        found = methods(self._resolver, controller, name) if controller else []
        return [Handler(address) for each in found if (address := project_address(each.declaration))]

    def _view(self, target: list[Spot]) -> list[Handler]:
        reference = f"view:{first_text(self._tracer, target).replace('/', '.')}"
        found = views.import_module(self._resolver, self._file, reference) or UNKNOWN
        return [Handler((template.path, TOP_LEVEL)) for template in found.of_kind(Module)]


def _choices(parameter: re.Match[str], patterns: dict[str, str]) -> list[str]:
    pattern = patterns.get(parameter["name"], "").removeprefix("(").removesuffix(")")
    written = parameter["slash"] + slot_for(".*" if re.search(r"\[[^^][^]]*/[^]]*\]|\.[*+]$", pattern) else pattern)
    return [written, ""] if parameter["optional"] else [written]


def _routes(handlers: Handlers, stated: StatedRoute) -> Iterator[Route]:
    for outer in _loaded_under(handlers.tracer, stated.path.unit.path, 0) if stated.path.op == Op.TUPLE else ():
        yield from _Statement(handlers, stated, [*outer, *links_of(stated.path)]).routes()


def _loaded_under(tracer: Tracer, file: str, depth: int) -> list[list[Link]]:
    """The links of each group that loads a file. One that nothing loads is at the root."""
    loaders = tracer.published(f"laravel routes {file}") if depth < _MAX_FILES else ()
    found = (
        [*outer, *links_of(each)] for each in loaders for outer in _loaded_under(tracer, each.unit.path, depth + 1)
    )
    return list(islice(found, MAX_ALTERNATIVES)) or [[]]


ROUTING = Routing(
    declarers=rf"({FACADE}Route|Illuminate\.(Contracts\.)?Routing\.(Router|Registrar))\.\w+",
    expanded=_routes,
    is_ordered=True,
    reversers=REVERSERS,
)
