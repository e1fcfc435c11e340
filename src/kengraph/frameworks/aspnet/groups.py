"""Trace the builder that a minimal API's route is added to, through groups and the functions that it is passed to."""

from __future__ import annotations

import re
from typing import NamedTuple

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.spots import Frame, Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.framework_queries import own_functions
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import MAX_ALTERNATIVES, Function, Namespace, Type
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.aspnet.filters import class_given_to
from kengraph.frameworks.aspnet.sdks import scopes_of
from kengraph.model import paths
from kengraph.model.endpoints import UNKNOWN_TEXT

_BUILDER = r"(Microsoft\.AspNetCore\.\w+\.)?(IEndpointRouteBuilder|RouteGroupBuilder|WebApplication)"
_GROUP = r"(Microsoft\.AspNetCore\.Routing\.)?RouteGroupBuilder"
_RETURNS_BUILDER = re.compile(r"(With|Require|Add|Has|Allow|Produces|Disable|Exclude|Cache|Report|NewVersioned)\w*")


class Group(NamedTuple):
    """One way in which a builder is reached. The application itself has no prefixes."""

    prefixes: tuple[str, ...] = ()
    calls: tuple[Spot, ...] = ()  # of `MapGroup`, outermost first


@memoised(())
def groups_of(tracer: Tracer, builder: Spot) -> tuple[Group, ...]:
    """Empty if it is no builder of routes."""
    found = [group for source in tracer.sources(builder) for group in _of_source(tracer, source)]
    if not found and tracer.is_named(builder, _BUILDER):
        # A group whose origin is lost, as when reflection passes it, has some prefix.
        is_group = any(tracer.is_named(each, _GROUP) for each in (builder, *tracer.sources(builder)))
        found = [Group((UNKNOWN_TEXT,) if is_group else ())]
    return tuple(dict.fromkeys(found))[:MAX_ALTERNATIVES]


def _of_source(tracer: Tracer, source: Spot) -> list[Group]:
    if source.op == Op.PASSED:
        functions = own_functions(tracer.value(source.operands[1]))
        given = (each for function in functions for each in _arguments(tracer, function, int(source.text)))
        return [group for each in given for group in groups_of(tracer, each)]
    if source.op != Op.CALL:
        return []
    if found := [group for each in tracer.returned(source) for group in groups_of(tracer, each)]:
        return found
    if not (called := source.method_called):
        return []
    if called.name == "MapGroup" and (prefix := source.argument(0, "prefix")):
        site = source._replace(frame=None)
        return [
            Group((*outer.prefixes, text), (*outer.calls, site))
            for outer in groups_of(tracer, called.receiver)
            for text in tracer.texts(prefix)
        ]
    return list(groups_of(tracer, called.receiver)) if _RETURNS_BUILDER.fullmatch(called.name) else []


def filters_of(tracer: Tracer, group: Group) -> list[Spot]:
    added = [each for call in group.calls for each in _filters(tracer).get(call, ())]
    return [each for call in added for each in class_given_to(call)]


@memoised({})
def _filters(tracer: Tracer) -> dict[Spot, list[Spot]]:
    found: dict[Spot, list[Spot]] = {}
    for call in _uses(tracer):
        if (called := call.method_called) and called.name == "AddEndpointFilter":
            for site in (site for group in groups_of(tracer, called.receiver) for site in group.calls[-1:]):
                found.setdefault(site, []).append(call)
    return found


def _uses(tracer: Tracer) -> list[Spot]:
    calls = (entry.operands[0] for entry in tracer.published("aspnet builder use"))
    return [call for call in calls if call.op == Op.CALL]


def _arguments(tracer: Tracer, function: Declaration, position: int) -> list[Spot]:
    """What the application's calls pass, also through an interface. An extension may be called as a static method."""
    found = []
    is_extension = any(each.kind == "receiver" for each in function.parameters)
    for callee in (function, *tracer.resolver.semantics.overridden(function)):
        for call in _calls(tracer).get(callee, ()):
            if paths.can_affect(call.unit.path, function.unit.path):
                is_static = not (called := call.method_called) or bool(tracer.value(called.receiver).of_kind(Type))
                found.append(Frame(callee, call).argument(position + 1 if is_extension and is_static else position))
    return list(filter(None, found))


@memoised({})
def _calls(tracer: Tracer) -> dict[Declaration, list[Spot]]:
    found: dict[Declaration, list[Spot]] = {}
    for call in _uses(tracer):
        for function in own_functions(tracer.value(call.operands[0])) or _extensions_in_scope(tracer, call):
            found.setdefault(function, []).append(call)
    return found


def _extensions_in_scope(tracer: Tracer, call: Spot) -> tuple[Declaration, ...]:
    """A chain loses its type at a method that no stub has. The receiver counts only if it is traced to a builder."""
    called, callee = call.method_called, call.operands[0]
    if called is None or callee.op != Op.SPECIAL or tracer.value(callee).of_kind(Function):
        return ()
    namespace = next((each.name for each in tracer.value(callee.operands[1]).of_kind(Namespace)), "")
    return next(iter(scopes_of(tracer.resolver).extension_methods(call.unit, namespace, called.name)), ())
