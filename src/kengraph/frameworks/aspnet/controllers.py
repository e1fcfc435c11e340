"""The routes of a controller's action: from its attributes and its classes', or else from the conventional routes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.code.facts import spelling
from kengraph.code.flags import Flag
from kengraph.code.languages.csharp.flags import CSharpFlag
from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Handler, Route, Routing, StatedRoute
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.framework_queries import declared_lineage, own_functions
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import first_class
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.aspnet import filters, route_names
from kengraph.frameworks.aspnet.applications import set_up_for
from kengraph.frameworks.aspnet.attributes import first_text, having, is_own, kinds_of
from kengraph.frameworks.aspnet.conventional_routes import conventions_for
from kengraph.frameworks.aspnet.route_templates import is_absolute, joined, shapes_of, slug
from kengraph.model.endpoints import ANY_METHOD, UNKNOWN_TEXT
from kengraph.model.urls import is_unknown_path

_BASE = "Microsoft.AspNetCore.Mvc.ControllerBase"
_VERBS = tuple(f"Http{verb}" for verb in ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options"))
_ROUTING_ATTRIBUTES = ("Route", "AcceptVerbs", *_VERBS)
_TOKEN = re.compile(r"(?i)(?<!\[)\[(area|controller|action)\]")
_NO_ACTIONS = frozenset({"Dispose", "ToString", "Equals", "GetHashCode", *filters.METHODS})


class _Class(NamedTuple):
    attributes: list[Spot]
    overrides: list[tuple[Declaration, list[Spot]]]  # each method with its attributes
    probes: list[Spot]


class _Selector(NamedTuple):
    template: str | None
    verbs: tuple[str, ...] = ()
    name: str = ""


def routes_of(handlers: Handlers, stated: StatedRoute, routing: Routing) -> Iterator[Route]:
    """A controller serves the actions that it inherits. An override with no route of its own has its base's."""
    tracer, attributes = handlers.tracer, stated.path.items
    owner = _class_named(tracer, stated.on)
    for method in own_functions(tracer.value(stated.handler)) if owner else ():
        is_routed = bool(having(tracer, attributes, *_ROUTING_ATTRIBUTES))
        if spelling(method.name) in _NO_ACTIONS or (not is_routed and _overrides_own(tracer, method)):
            continue
        for controller in _controllers(tracer).get(owner, ()):
            overriding = _overriding(tracer, controller, method)
            added = [each for _, listed in overriding for each in listed]
            if not having(tracer, added, *_ROUTING_ATTRIBUTES) and not having(tracer, added + attributes, "NonAction"):
                action = overriding[0][0] if overriding else method
                yield from _of_action(handlers, routing, controller, action, added + attributes)


def _of_action(
    handlers: Handlers, routing: Routing, controller: Declaration, method: Declaration, attributes: list[Spot]
) -> Iterator[Route]:
    tracer = handlers.tracer
    by_class = [each.attributes for each in _stated_lineage(tracer, controller)]
    around = [each for listed in by_class for each in listed]
    values = {
        "area": first_text(tracer, attributes + around, "Area"),
        "controller": spelling(controller.name).removesuffix("Controller"),
        "action": first_text(tracer, attributes, "ActionName") or spelling(method.name).removesuffix("Async"),
    }
    prefixes = next(filter(None, (_selectors(tracer, having(tracer, each, "Route")) for each in by_class)), [])
    applied = filters.of_mvc(tracer, controller.unit, around + attributes)
    middleware = filters.covering(handlers, routing, controller.unit, applied)
    found = (Handler(project_address(method)),)
    for selector in _selectors(tracer, attributes) or [_Selector(None)]:
        for paths, names in _paths(tracer, controller, prefixes, selector, values):
            if not is_unknown_path(paths[0]):
                names = (route_names.of_action(**values), *names)
                for verb in selector.verbs or (ANY_METHOD,):
                    yield Route(verb, paths[0], found, names, middleware, shapes_of(*paths))


def _paths(
    tracer: Tracer, controller: Declaration, prefixes: list[_Selector], own: _Selector, values: dict[str, str]
) -> Iterator[tuple[list[str], tuple[str, ...]]]:
    """Each route's path followed by its other spellings, and its names."""
    if own.template is None and not prefixes:
        reached = ((each.paths_of(values), each.names) for each in conventions_for(tracer, controller.unit))
        yield from ((paths, names) for paths, names in reached if paths)
        return
    spellings = [values]
    if set_up_for(tracer, controller.unit, "aspnet transformer"):
        spellings.append({token: slug(value) for token, value in values.items()})
    for prefix in [_Selector("")] if is_absolute(own.template or "") or not prefixes else prefixes:
        template = joined((prefix.template or "", own.template or ""))
        name = _with_tokens(own.name or ("" if own.template else prefix.name), values)
        yield [_with_tokens(template, each) for each in spellings], (route_names.of_route(name),) if name else ()


def _with_tokens(text: str, values: dict[str, str]) -> str:
    return _TOKEN.sub(lambda token: values[token[1].lower()], text)


def _selectors(tracer: Tracer, attributes: list[Spot]) -> list[_Selector]:
    """A verb with no template limits each `[Route]` beside it. If there is none, it is a route of its own."""
    stated = [
        each for attribute in having(tracer, attributes, *_ROUTING_ATTRIBUTES) for each in _read(tracer, attribute)
    ]
    bare = [each for each in stated if each.template is None]
    verbs = tuple(verb for each in bare for verb in each.verbs)
    found = [each._replace(verbs=each.verbs or verbs) for each in stated if each.template is not None]
    return found if any(not each.verbs for each in stated) else found + bare


def _read(tracer: Tracer, attribute: Spot) -> list[_Selector]:
    kinds, given = kinds_of(tracer, attribute), attribute.argument(0, "template")
    verbs = tuple(kind.removeprefix("Http").upper() for kind in kinds if kind in _VERBS)
    if "AcceptVerbs" in kinds:
        listed = (attribute.argument(position) for position in range(len(attribute.operands)))
        verbs = tuple(text.upper() for each in listed if each for text in tracer.texts(each) if text.isalpha())
        given = attribute.argument(None, "Route")
    name = tracer.first_text(attribute.argument(None, "Name"))
    if is_own(tracer, attribute):  # its constructor may add to the template
        return [_Selector(joined((UNKNOWN_TEXT, tracer.first_text(given))), verbs, name)]
    return [_Selector(text, verbs, name) for text in (tracer.texts(given) if given else ()) or (None,)]


def _overrides_own(tracer: Tracer, method: Declaration) -> bool:
    overridden = tracer.resolver.semantics.overridden(method) if method.has(CSharpFlag.OVERRIDE) else ()
    return any(each.owner and each.owner.kind == "class" and not each.is_external for each in overridden)


def _overriding(tracer: Tracer, controller: Declaration, method: Declaration) -> list[tuple[Declaration, list[Spot]]]:
    """The overrides between a controller and the method's class, nearest to the controller first."""
    found, overridden = list[tuple[Declaration, list[Spot]]](), tracer.resolver.semantics.overridden
    for class_ in reversed(_stated_lineage(tracer, controller)):
        latest = found[-1][0] if found else method
        found += [each for each in class_.overrides if each[0].name == method.name and latest in overridden(each[0])]
    return found[::-1]


def _class_named(tracer: Tracer, spot: Spot) -> Declaration | None:
    own = first_class(tracer.value(spot))
    return own and tracer.resolver.semantics.implementation_of(own)


def _stated_lineage(tracer: Tracer, own: Declaration) -> list[_Class]:
    known = _classes(tracer)
    return [known[each] for each in declared_lineage(tracer.resolver, own) if each in known]


@memoised({})
def _classes(tracer: Tracer) -> dict[Declaration, _Class]:
    """What the rules stated of each class, over all its parts."""
    found: dict[Declaration, _Class] = {}
    for named, attributes, overrides, probe in (entry.operands for entry in tracer.published("aspnet controller")):
        if own := _class_named(tracer, named):
            class_ = found.setdefault(own, _Class([], [], []))
            class_.attributes.extend(attributes.items)
            class_.probes.append(probe)
            for method, listed in (each.operands for each in overrides.items):
                class_.overrides.extend((each, listed.items) for each in own_functions(tracer.value(method)))
    return found


@memoised({})
def _controllers(tracer: Tracer) -> dict[Declaration | None, list[Declaration]]:
    """The controllers that serve each class's actions: itself, and its subclasses."""
    found: dict[Declaration | None, list[Declaration]] = {}
    for own in _classes(tracer):
        for each in declared_lineage(tracer.resolver, own) if _is_controller(tracer, own) else ():
            found.setdefault(each, []).append(own)
    return found


def _is_controller(tracer: Tracer, own: Declaration) -> bool:
    parts, stated = (own, *tracer.resolver.semantics.other_parts(own)), _stated_lineage(tracer, own)
    attributes = [each for class_ in stated for each in class_.attributes]
    is_concrete = not own.symbol.type_parameters and not any(each.has(Flag.ABSTRACT) for each in parts)
    is_public = any(each.has(CSharpFlag.PUBLIC) for each in parts)
    if not is_concrete or not is_public or own.owner or having(tracer, attributes, "NonController"):
        return False
    bases = [each for each in tracer.resolver.hierarchy.lineage(own) if each.is_external]
    if _BASE in map(tracer.full_name, bases):
        return True
    # A dependency's base class, which we cannot see into, may be a controller.
    is_marked = own.name.endswith("Controller") or having(tracer, attributes, "ApiController", "Controller")
    may_inherit = any(type(each) is not Declaration for each in bases)
    return bool(is_marked or may_inherit) and any(tracer.is_named(each, _BASE) for each in stated[0].probes)
