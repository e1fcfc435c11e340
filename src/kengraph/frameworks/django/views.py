"""Turn a URL pattern's view into routes: a function, a class-based view or a callable object, in any wrappers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kengraph.code.facts import Op
from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.entities.clients import VERBS
from kengraph.code.resolve.entities.routing import Handler, Route
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.framework_queries import external_bases, own_functions
from kengraph.code.resolve.values import Instance, Type, class_of
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.django import view_classes
from kengraph.frameworks.django.classes import member_value
from kengraph.frameworks.django.guards import handlers_for, policies, stated_for
from kengraph.model.endpoints import ANY_METHOD

_MAX_WRAPPERS = 6


class ViewClass:
    def __init__(self, tracer: Tracer, declaration: Declaration, file: str) -> None:
        """`file` has the route."""
        self._tracer = tracer
        self._file = file
        self.declaration = declaration
        self.bases = external_bases(tracer.resolver, declaration)

    def method(self, name: str) -> Declaration | None:
        found = member_value(self._tracer.resolver, self.declaration, name)
        return next(iter(own_functions(found)), None) if found else None

    def setting(self, name: str) -> list[str]:
        spots = self._tracer.member(Type(Instance(self.declaration)), name)
        return [text for spot in spots for text in self._tracer.texts(spot)]

    def allows(self, verb: str) -> bool:
        listed = [name for name in self.setting("http_method_names") if name.isalpha()]
        return not (listed and verb) or verb in listed

    def routes(self) -> Iterator[Route]:
        inherited = view_classes.inherited_verbs(self.bases)
        verbs = [verb for verb in VERBS if verb in inherited or self.method(verb)]
        for verb in filter(self.allows, [*verbs, ""] if "" in inherited or not verbs else verbs):
            yield self.route(verb, inherited.get(verb, verb))

    def route(self, verb: str, action: str, own: Declaration | None = None) -> Route:
        """With no method of the project's for it, a verb goes to the class and to the methods that its base calls."""
        own = own or self.method(verb) or self.method(action if verb else "dispatch")
        names = (action, *view_classes.USED_FOR.get(action, view_classes.USED_BY_ANY_ACTION))
        used = self._members([name for name in names if not name.endswith("_class")])
        around = self._members([*view_classes.ALWAYS_USED, *(name for name in names if name.endswith("_class"))])
        if view_classes.is_api_view(self.bases):
            around += policies(self._tracer, self.declaration, own, self._file)
        handlers = [Handler(project_address(own))] if own else [Handler(project_address(self.declaration)), *used]
        middleware = [each for each in (*around, *used) if each.address not in [h.address for h in handlers]]
        return Route(verb.upper() or ANY_METHOD, "", tuple(handlers), (), tuple(middleware))

    def _members(self, names: Sequence[str]) -> list[Handler]:
        values = (member_value(self._tracer.resolver, self.declaration, name) for name in names)
        return [handler for value in values for handler in handlers_for(value, inferred=True)]


def routes_to(tracer: Tracer, view: Spot, file: str, depth: int = 0) -> list[Route]:
    """They have no path or name yet. There are none unless the view is the project's own."""
    sources = tracer.sources(view) if depth < _MAX_WRAPPERS else ()
    return [route for source in sources for route in _routes_to_source(tracer, source, file, depth)]


def _routes_to_source(tracer: Tracer, source: Spot, file: str, depth: int) -> list[Route]:
    if (called := source.method_called) and called.name == "as_view":
        classes = filter(None, map(class_of, tracer.value(called.receiver).of_kind(Type)))
        views = [ViewClass(tracer, each, file) for each in classes if not each.is_external]
        return [route for view in views for route in _of_class(tracer, view, source)]
    for argument in reversed(source.operands[1:]) if source.op == Op.CALL else ():
        if inside := routes_to(tracer, argument, file, depth + 1):
            wrappers = handlers_for(tracer.value(source.operands[0]))
            return [_wrapped(route, wrappers) for route in inside]
    value = tracer.value(source)
    found = [
        route for function in own_functions(value) for route in _of_function(tracer, function, value.inferred, file)
    ]
    for own in filter(None, map(class_of, value.of_kind(Instance))):
        call = ViewClass(tracer, own, file).method("__call__")
        is_view = call is not None or (source.op == Op.CALL and not depth)
        if is_view and (address := project_address(call or own)):
            found.append(Route(ANY_METHOD, "", (Handler(address),)))
    return found


def _wrapped(route: Route, wrappers: list[Handler]) -> Route:
    handlers = tuple(handler._replace(inferred=True) for handler in route.handlers)
    return route._replace(handlers=handlers, middleware=(*wrappers, *route.middleware))


def _of_class(tracer: Tracer, view: ViewClass, as_view: Spot) -> list[Route]:
    """A viewset is given its actions, which the rules spell as `get=list`."""
    given = as_view.argument(0, "actions")
    pairs = [text.split("=", 1) for text in (tracer.texts(given) if given else ()) if "=" in text]
    return [view.route(verb, action) for verb, action in pairs] or list(view.routes())


def _of_function(tracer: Tracer, function: Declaration, inferred: bool, file: str) -> Iterator[Route]:
    handlers = (Handler(project_address(function), inferred),)
    if not (decorators := stated_for(tracer, "api_view", function)):
        yield Route(ANY_METHOD, "", handlers)
    for (methods,) in decorators:
        around = tuple(policies(tracer, None, function, file))
        for method in tracer.texts(methods) or ("GET",):
            yield Route(method.upper() if method.isalpha() else ANY_METHOD, "", handlers, (), around)
