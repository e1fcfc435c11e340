"""Which routes the middleware of `consumer.apply(...)` and `app.use(...)` covers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kengraph.code.languages.typescript.web.options import flattened, is_object, option, option_texts
from kengraph.code.languages.typescript.web.route_paths import covers
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.nest.applications import Application, entries_of, settings
from kengraph.frameworks.nest.decorators import PACKAGE, classes_in
from kengraph.model.endpoints import ANY_METHOD, UNKNOWN_TEXT


class Target(NamedTuple):
    controller: Declaration | None
    method: str
    path: str  # with no global prefix and no version


def is_selected(tracer: Tracer, selectors: list[Spot], target: Target, by_prefix: bool = False) -> bool:
    """A selector is a controller, a path, or an object with a path and a method."""
    for selector in flattened(selectors):
        if is_object(selector):
            methods = {each.text for each in option(tracer, selector, "method")}
            is_for_method = not methods or target.method == ANY_METHOD or bool(methods & {"ALL", target.method})
            if is_for_method and any(covers(each, target.path) for each in option_texts(tracer, selector, "path")):
                return True
        elif target.controller in classes_in(tracer, selector) or any(
            covers(each, target.path, by_prefix) for each in tracer.texts(selector)
        ):
            return True
    return False


def applied_to(tracer: Tracer, application: Application, target: Target) -> Iterator[Spot]:
    for entry in entries_of(tracer, application, "nest consumer"):
        call, given = entry.operands[0], {}
        while called := call.method_called:
            call, given[called.name] = called.receiver, call.arguments
        if (
            tracer.is_named(call, PACKAGE + "Middlewares?Consumer")
            and is_selected(tracer, given.get("forRoutes", []), target, by_prefix=True)
            and not is_selected(tracer, given.get("exclude", []), target)
        ):
            yield from flattened(given.get("apply", []))


def used_for(tracer: Tracer, application: Application, full_path: str) -> Iterator[Spot]:
    for call in settings(tracer, application, "use"):
        given = call.arguments
        prefixes = [text for first in given[:1] for text in tracer.texts(first) if text != UNKNOWN_TEXT]
        if not prefixes or any(covers(prefix, full_path, is_prefix=True) for prefix in prefixes):
            yield from flattened(given[1:] if prefixes else given)
