"""The routes of a Razor page or a Blazor component, which come from its `@page` directive and its file's path."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.code.facts import TOP_LEVEL
from kengraph.code.languages.csharp.flags import CSharpFlag
from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Handler, Route, Routing, StatedRoute
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.framework_queries import declared_lineage
from kengraph.code.resolve.values import NOTHING, UNKNOWN, Function, Instance, first_class
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.aspnet import filters, route_names, template_files
from kengraph.frameworks.aspnet.applications import set_up_for
from kengraph.frameworks.aspnet.route_templates import is_absolute, joined, rooted, shapes_of, slug

_HANDLER = re.compile(r"On(Get|Post|Put|Patch|Delete|Head)((?:[A-Z]\w*?)??)(?:Async)?")
_HANDLER_PARAMETER = re.compile(r"\{handler\??\}")


def routes_of(handlers: Handlers, stated: StatedRoute, routing: Routing) -> Iterator[Route]:
    """Handlers that only a query tells apart share one endpoint."""
    tracer, unit, template = handlers.tracer, stated.path.unit, stated.path.text
    own = first_class(tracer.value(stated.handler))
    if template_files.is_component(unit):
        yield Route("GET", rooted(template), (Handler(project_address(own)),))
        return
    if (page := route_names.page_at(unit.path)) is None:
        return
    model = first_class(template_files.stated(tracer.resolver, unit, "model") or UNKNOWN)
    applied = filters.of_mvc(tracer, unit, _attributes_of(tracer, model))
    middleware = filters.covering(handlers, routing, unit, applied)
    bases = [page.path.removesuffix("/Index"), page.path]
    bases += list(map(slug, bases)) if set_up_for(tracer, unit, "aspnet transformer") else []
    templates = [template] if is_absolute(template) else [joined((page.area, base, template)) for base in bases]
    is_in_path = _HANDLER_PARAMETER.search(template)
    grouped: dict[tuple[str, str], list[tuple[str, Handler]]] = {("GET", ""): [("", Handler((unit.path, TOP_LEVEL)))]}
    for verb, name, handler in _handlers_of(tracer, model or own):
        grouped.setdefault((verb, name if is_in_path else ""), []).append((name, handler))
    for (verb, segment), found in grouped.items():
        paths = [joined(_HANDLER_PARAMETER.sub(segment, each).split("/")) for each in templates]
        names = tuple(route_names.of_page(page, name) for name, _ in found)
        yield Route(verb, paths[0], tuple(handler for _, handler in found), names, middleware, shapes_of(*paths))


def _handlers_of(tracer: Tracer, model: Declaration | None) -> Iterator[tuple[str, str, Handler]]:
    """Each with its HTTP method and its name."""
    if model is None:
        return
    resolver = tracer.resolver
    classes = [each for each in declared_lineage(resolver, model) if not each.is_external]
    parts = [part for each in classes for part in (each, *resolver.semantics.other_parts(each))]
    for name in sorted({name for part in parts for name in part.unit.names(part.key)}):
        if found := _HANDLER.fullmatch(name):
            for function in (resolver.members.find(Instance(model), name) or NOTHING).of_kind(Function):
                if function.declaration.has(CSharpFlag.PUBLIC) and (address := project_address(function.declaration)):
                    yield found[1].upper(), found[2], Handler(address)


def _attributes_of(tracer: Tracer, model: Declaration | None) -> list[Spot]:
    lineage = tracer.resolver.hierarchy.lineage(model) if model else []
    entries = (entry.operands for each in lineage for entry in tracer.published(f"aspnet page model {each.name}"))
    return [each for named, listed in entries if first_class(tracer.value(named)) in lineage for each in listed.items]
