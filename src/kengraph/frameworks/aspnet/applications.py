"""Which set-up code applies to a file's routes."""

from __future__ import annotations

from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Function
from kengraph.code.resolve.workspace import Unit
from kengraph.frameworks.aspnet.sdks import projects_of
from kengraph.model import paths


@memoised(())
def set_up_for(tracer: Tracer, unit: Unit, key: str) -> tuple[Spot, ...]:
    """What the file's project published under a key, or else the applications that use that project as a library."""
    distance = projects_of(tracer.resolver).distance
    entries = [each for each in tracer.published(key) if each.unit is unit or not paths.is_test(each.unit.path)]
    own = [each for each in entries if distance(each.unit, unit) == 0]
    return tuple(own or [each for each in entries if distance(each.unit, unit) == 1])


def is_framework_call(tracer: Tracer, call: Spot) -> bool:
    """Whether no method of the project takes the place of the framework's."""
    if call.method_called is None:
        return False
    functions = tracer.value(call.operands[0]).of_kind(Function)
    return not functions or any(each.declaration.is_external for each in functions)
