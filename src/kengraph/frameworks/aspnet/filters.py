"""The project's own middleware and filters that cover a route."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Handler, Routing
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.framework_queries import own_functions
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.frameworks.aspnet.applications import is_framework_call, set_up_for
from kengraph.frameworks.aspnet.attributes import having, is_own, kinds_of
from kengraph.model.walking import reachable

_STAGES = ("Action", "Resource", "Result", "PageHandler")
METHODS = (
    *("Invoke", "InvokeAsync", "OnAuthorization", "OnAuthorizationAsync", "OnException", "OnExceptionAsync"),
    *(f"On{stage}{moment}" for stage in _STAGES for moment in ("Executing", "Executed", "ExecutionAsync")),
    *("OnPageHandlerSelected", "OnPageHandlerSelectionAsync"),
)
_FILTER = re.compile(r"I\w+Filter|IFilterFactory|(Action|Result|Exception|Type|Service)Filter")


def covering(handlers: Handlers, routing: Routing, unit: Unit, filters: Iterable[Spot]) -> tuple[Handler, ...]:
    """The middleware of the file's application, and then some filters."""
    spots = (*_pipeline(handlers.tracer, unit), *filters)
    return tuple(each for spot in spots for each in handlers.middleware(spot, routing))


def of_mvc(tracer: Tracer, unit: Unit, attributes: list[Spot]) -> list[Spot]:
    """The global filters of controllers and pages, and those that some attributes add."""
    calls = (entry.operands[0] for entry in set_up_for(tracer, unit, "aspnet filter"))
    found = [each for call in calls for each in class_given_to(call)]
    for attribute in attributes:
        if attribute.op == Op.CALL and is_own(tracer, attribute):
            found += attribute.operands[:1] if any(map(_FILTER.fullmatch, kinds_of(tracer, attribute))) else []
        elif having(tracer, [attribute], "ServiceFilter", "TypeFilter"):
            written = attribute.operands[0].operands[-1]
            found += written.operands[1:] if written.op == Op.INDEX else attribute.operands[1:2]
    return found


def class_given_to(call: Spot) -> list[Spot]:
    """In `Add<X>()`, `Add(typeof(X))` or `Add(new X())`."""
    if call.op != Op.CALL:
        return []
    return call.operands[0].operands[-1:] if call.operands[0].op == Op.INDEX else call.arguments[:1]


@memoised(())
def _pipeline(tracer: Tracer, unit: Unit) -> tuple[Spot, ...]:
    """`UseMiddleware` counts in the application, and in the `Use` methods of libraries that it calls."""

    def inner_calls(call: Spot) -> list[Spot]:
        functions = own_functions(tracer.value(call.operands[0])) if call.op == Op.CALL else []
        return [inner for function in functions for inner in _calls_by_function(tracer).get(function, ())]

    starts = (entry.operands[0] for entry in set_up_for(tracer, unit, "aspnet pipeline"))
    calls = {call for start in starts for call in (start, *reachable(start, inner_calls))}
    adding = (call for call in calls if call.method_name == "UseMiddleware")
    ordered = sorted(adding, key=lambda call: (call.unit.path, call.expression))
    return tuple(each for call in ordered if is_framework_call(tracer, call) for each in class_given_to(call))


@memoised({})
def _calls_by_function(tracer: Tracer) -> dict[Declaration, list[Spot]]:
    found: dict[Declaration, list[Spot]] = {}
    for call, around in (entry.operands for entry in tracer.published("aspnet pipeline")):
        for function in own_functions(tracer.value(around)):
            found.setdefault(function, []).append(call)
    return found
