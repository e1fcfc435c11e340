"""What the decorators of a class or a method say."""

from __future__ import annotations

from kengraph.code.facts import Op
from kengraph.code.languages.typescript.web.options import flattened
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Closure, Function, Type, class_of
from kengraph.code.resolve.workspace import Declaration

PACKAGE = r"@nestjs/(common|core)(/[\w./-]+)?\."


def calls_of(tracer: Tracer, decorators: list[Spot], names: str) -> list[Spot]:
    return [each for each in decorators if each.op == Op.CALL and tracer.is_named(each.operands[0], PACKAGE + names)]


def classes_in(tracer: Tracer, spot: Spot) -> list[Declaration]:
    """The class that is named, also in `Module.forRoot(...)` and `forwardRef(() => Module)`."""
    closures = (each for given in spot.operands[1:] for each in tracer.value(given).of_kind(Closure))
    values = [closure.result for closure in closures] if spot.op == Op.CALL else [tracer.value(spot)]
    if called := spot.method_called:
        values.append(tracer.value(called.receiver))
    return [own for value in values for atom in value.of_kind(Type) if (own := class_of(atom)) and not own.is_external]


@memoised({})
def decorated_classes(tracer: Tracer, key: str) -> dict[Declaration, list[Spot]]:
    entries = (entry.operands for entry in tracer.published(key))
    return {own: decorators.operands for named, decorators in entries for own in classes_in(tracer, named)}


def enhancers(tracer: Tracer, decorators: list[Spot]) -> list[Spot]:
    """The guards, interceptors, pipes and filters that some decorators add."""
    decorators = [*decorators, *(inner for each in decorators for inner in _combined_by(tracer, each))]
    found = [given for call in calls_of(tracer, decorators, r"Use[A-Z]\w+") for given in call.arguments]
    for call in calls_of(tracer, decorators, "(Param|Query|Body|UploadedFiles?)"):  # a key may come before the pipes
        found += [each for each in call.arguments if each.op == Op.CALL or tracer.value(each).of_kind(Type)]
    return flattened(found)


@memoised(())
def _combined_by(tracer: Tracer, decorator: Spot) -> tuple[Spot, ...]:
    """The decorators that one of the project's own passes to `applyDecorators`."""
    functions = tracer.value(decorator.operands[0]).of_kind(Function) if decorator.op == Op.CALL else []
    own = [inner for function in functions for inner in _combinations(tracer).get(function.declaration, ())]
    return (*own, *(deeper for inner in own for deeper in _combined_by(tracer, inner)))


@memoised({})
def _combinations(tracer: Tracer) -> dict[Declaration, list[Spot]]:
    found: dict[Declaration, list[Spot]] = {}
    for function, call in (entry.operands for entry in tracer.published("nest decorator")):
        for atom in tracer.value(function).of_kind(Function) if calls_of(tracer, [call], "applyDecorators") else ():
            found.setdefault(atom.declaration, []).extend(flattened(call.arguments))
    return found
