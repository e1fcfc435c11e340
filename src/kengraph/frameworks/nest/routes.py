"""Put a route's full path together: global prefix, version, module, controller and method."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from kengraph.code.facts import Op
from kengraph.code.languages.typescript.web.options import flattened, is_object, option, option_texts
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Route, Routing, StatedRoute
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.framework_queries import declared_lineage
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import MAX_ALTERNATIVES
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.nest.applications import Application, applications_of, global_enhancers, module_paths, settings
from kengraph.frameworks.nest.decorators import PACKAGE, calls_of, classes_in, decorated_classes, enhancers
from kengraph.frameworks.nest.middleware import Target, applied_to, is_selected, used_for
from kengraph.model.urls import joined_segments


def routes_of(handlers: Handlers, stated: StatedRoute, routing: Routing) -> Iterator[Route]:
    tracer, (owner, decorators), method = handlers.tracer, stated.on.operands, stated.methods.text
    found = tuple(handlers.of(stated.handler, routing))
    for controller in (each for own in classes_in(tracer, owner) for each in _controllers(tracer).get(own, ())):
        around = _decorators_with_inherited(tracer, controller)
        given = [first for call in calls_of(tracer, around, "Controller")[:1] for first in call.arguments[:1]]
        prefixes = [text for each in given for text in _paths_in(tracer, each)] or [""]
        versions = flattened([v for call in calls_of(tracer, decorators.operands, "Version") for v in call.arguments])
        versions = versions or [version for each in given for version in option(tracer, each, "version")]
        for application in applications_of(tracer, controller.unit.path):
            module = module_paths(tracer, application).get(controller, "")
            added = [*global_enhancers(tracer, application), *enhancers(tracer, [*around, *decorators.operands])]
            choices = product(_version_paths(tracer, application, versions), prefixes, tracer.texts(stated.path))
            for version, prefix, own_path in islice(choices, MAX_ALTERNATIVES):
                target = Target(controller, method, joined_segments(module, prefix, own_path))
                starts = [text for each in global_prefixes(tracer, application, target) for text in tracer.texts(each)]
                for path in (joined_segments(start, version, target.path) for start in starts or [""]):
                    spots = (*used_for(tracer, application, path), *applied_to(tracer, application, target), *added)
                    middleware = tuple(each for spot in spots for each in handlers.middleware(spot, routing))
                    yield Route(method, path, found, (), middleware)


def global_prefixes(tracer: Tracer, application: Application, target: Target) -> list[Spot]:
    found = []
    for call in settings(tracer, application, "setGlobalPrefix"):
        excluded = [each for options in call.arguments[1:] for each in option(tracer, options, "exclude")]
        found += [] if is_selected(tracer, excluded, target) else call.arguments[:1]
    return found


def _paths_in(tracer: Tracer, given: Spot) -> list[str]:
    stated = option_texts(tracer, given, "path")
    return stated if stated or is_object(given) else list(tracer.texts(given))


def _decorators_with_inherited(tracer: Tracer, controller: Declaration) -> list[Spot]:
    known = decorated_classes(tracer, "nest controller")
    return [decorator for each in declared_lineage(tracer.resolver, controller) for decorator in known.get(each, ())]


@memoised({})
def _controllers(tracer: Tracer) -> dict[Declaration, list[Declaration]]:
    """The controllers that serve each class's routes: itself, and its subclasses."""
    found: dict[Declaration, list[Declaration]] = {}
    for own, decorators in decorated_classes(tracer, "nest controller").items():
        for each in declared_lineage(tracer.resolver, own) if calls_of(tracer, decorators, "Controller") else ():
            found.setdefault(each, []).append(own)
    return found


def _version_paths(tracer: Tracer, application: Application, versions: list[Spot]) -> list[str]:
    """Only versioning by URI, which is the default kind, changes a path."""
    for call in settings(tracer, application, "enableVersioning"):
        options = call.arguments[:1]
        if all(kind.text == "URI" for each in options for kind in option(tracer, each, "type") if kind.op == Op.MEMBER):
            start = next((text for each in options for text in option_texts(tracer, each, "prefix")), "v")
            versions = versions or [version for each in options for version in option(tracer, each, "defaultVersion")]
            numbered = [each for each in versions if not tracer.is_named(each, PACKAGE + "VERSION_NEUTRAL")]
            found = [("" if start == "false" else start) + text for each in numbered for text in tracer.texts(each)]
            return found if found and numbered == versions else [*found, ""]
    return [""]
