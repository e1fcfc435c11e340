"""The routes that a router of Django REST framework makes for a viewset."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.routing import Route, StatedRoute
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.values import UNKNOWN, Type, class_of, first_class, mapped
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.django.classes import member_value
from kengraph.frameworks.django.guards import declared_at
from kengraph.frameworks.django.managers import model_of
from kengraph.frameworks.django.view_classes import inherited_actions
from kengraph.frameworks.django.views import ViewClass

_LIST = {"get": "list", "post": "create"}
_DETAIL = {"get": "retrieve", "put": "update", "patch": "partial_update", "delete": "destroy"}
_MAX_NESTING = 4


def registered_routes(tracer: Tracer, stated: StatedRoute) -> Iterator[Route]:
    made = _maker(tracer, stated.on)
    slash = tracer.first_text(made and made.argument(None, "trailing_slash"), "/")
    end = {"False": "", "": "", "/?": "/?"}.get(slash, "/")
    for own in filter(None, map(class_of, tracer.value(stated.handler).of_kind(Type))):
        view = ViewClass(tracer, own, stated.path.unit.path)
        basenames = tracer.texts(stated.name) or _model_name(tracer, own)
        for prefix in tracer.texts(stated.path):
            for route in _routes(tracer, view):
                path = "/".join(filter(None, [_parent_path(tracer, made) + prefix.removeprefix("^"), route.path]))
                names = tuple(f"{basename}-{name}" for basename in basenames for name in route.names)
                # A router's patterns take their turn where it is included, which is not on this line.
                yield route._replace(path=path and path + end, names=names, keeps_order=False)


def _routes(tracer: Tracer, view: ViewClass) -> Iterator[Route]:
    """Their paths and names lack the prefix and the basename."""
    lookup, inherited = _lookup(view), inherited_actions(view.bases)
    for path, name, actions in (("", "list", _LIST), (lookup, "detail", _DETAIL)):
        for verb, action in actions.items():
            if view.allows(verb) and (action in inherited or view.method(action)):
                yield view.route(verb, action)._replace(path=path, names=(name,))
    for function, (detail, methods, url_path, url_name) in _extra_actions(tracer, view):
        verbs = {verb.lower(): function for verb in tracer.texts(methods) or ("get",) if verb.isalpha()}
        for entry in tracer.published(f"django mapping {function.name}"):
            if (other := declared_at(entry.operands[0])) and other.owner is function.owner:
                verbs[entry.operands[1].text] = other
        start = f"{lookup}/" if "True" in tracer.texts(detail) else ""
        names = tracer.texts(url_name) or (function.name.replace("_", "-"),)
        for path in tracer.texts(url_path) or (function.name,):
            for verb_name, handler in verbs.items():
                if view.allows(verb_name):
                    yield view.route(verb_name, handler.name, handler)._replace(path=start + path, names=names)


def _extra_actions(tracer: Tracer, view: ViewClass) -> Iterator[tuple[Declaration, list[Spot]]]:
    """A method that overrides an action without the decorator is no action."""
    for owner in tracer.resolver.hierarchy.lineage(view.declaration):
        for entry in () if owner.is_external else tracer.published(f"django actions of {owner.name}"):
            function = declared_at(entry.operands[0])
            if function and function.owner is owner and view.method(function.name) is function:
                yield function, entry.operands[1:]


def _lookup(view: ViewClass) -> str:
    named = (name for name in (*view.setting("lookup_url_kwarg"), *view.setting("lookup_field")) if name.isidentifier())
    name, patterns = next(named, "pk"), [each for each in view.setting("lookup_value_regex") if "{?}" not in each]
    return f"(?P<{name}>{patterns[0]})" if patterns else f"<{name}>"


def _model_name(tracer: Tracer, view: Declaration) -> tuple[str, ...]:
    queryset = member_value(tracer.resolver, view, "queryset") or UNKNOWN
    model = first_class(mapped(queryset, lambda atom: model_of(tracer.resolver, atom) or UNKNOWN))
    written = (
        each.operands[0] for each in tracer.published(f"django queryset of {view.name}") if each.unit is view.unit
    )
    return (model.name.lower(),) if model else tuple(name.text.lower() for name in written)


def _parent_path(tracer: Tracer, made: Spot | None, depth: int = 0) -> str:
    """A router of drf-nested-routers is below an item of its parent."""
    if made is None or depth > _MAX_NESTING:
        return ""
    parent, prefix = made.argument(0, "parent_router"), made.argument(1, "parent_prefix")
    if parent is None or prefix is None:
        return ""
    above = _parent_path(tracer, _maker(tracer, parent), depth + 1)
    lookup = tracer.first_text(made.argument(None, "lookup")) or f"nested_{depth + 1}"
    return f"{above}{tracer.first_text(prefix)}/<{lookup}_pk>/"


def _maker(tracer: Tracer, router: Spot) -> Spot | None:
    return next((source for source in tracer.sources(router) if source.op == Op.CALL), None)
