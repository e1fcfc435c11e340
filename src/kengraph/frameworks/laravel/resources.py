"""The routes that `Route::resource` and its siblings stand for."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from kengraph.code.english import singular_of
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.frameworks.laravel.links import Link, admits, first_text, options_in

# Each action's methods, whether it is of one record, and its last segment.
_ACTIONS = {
    "index": (("GET",), False, ""),
    "create": (("GET",), False, "create"),
    "store": (("POST",), False, ""),
    "show": (("GET",), True, ""),
    "edit": (("GET",), True, "edit"),
    "update": (("PUT", "PATCH"), True, ""),
    "destroy": (("DELETE",), True, ""),
}
_FORMS = ("create", "edit")


class Action(NamedTuple):
    name: str
    methods: tuple[str, ...]
    path: str
    route_name: str


def actions_of(tracer: Tracer, kind: str, written: str, options: list[Link]) -> Iterator[Action]:
    prefix, _, dotted = written.strip("/").rpartition("/")
    *parents, last = dotted.split(".")
    stated = {link.name: link.arguments for link in options}
    renamed = {link.name: first_text(tracer, link.arguments) for link in options_in(stated.get("parameters", ()))}
    renamed |= _pairs(tracer, options, "parameter")
    names = {link.name: first_text(tracer, link.arguments) for link in options_in(stated.get("names", ()))}
    base = first_text(tracer, stated["names"]) if "names" in stated and not names else ""
    names |= _pairs(tracer, options, "name")

    def with_parameter(segment: str) -> str:
        return f"{segment}/{{{renamed.get(segment, singular_of(segment)).replace('-', '_')}}}"

    is_single = _is_singleton(kind)
    for action in _offered(kind, stated.keys()):
        methods, is_of_one, ending = _ACTIONS[action]
        outer = [] if is_of_one and "shallow" in stated else parents
        own = with_parameter(last) if is_of_one and not is_single else last
        name = ".".join(filter(None, (first_text(tracer, stated.get("as", [])), *([base] if base else [*outer, last]))))
        if admits(tracer, options, action):
            path = "/".join([prefix, *map(with_parameter, outer), own, ending])
            yield Action(action, methods, path, names.get(action, f"{name}.{action}"))


def _offered(kind: str, options: Collection[str]) -> list[str]:
    offered = list(_ACTIONS)
    if _is_singleton(kind):
        offered = ["show", "edit", "update"]
        if "creatable" in options:
            offered += ["create", "store", "destroy"]
        elif "destroyable" in options:
            offered.append("destroy")
    return [action for action in offered if not (kind.startswith("api") and action in _FORMS)]


def _is_singleton(kind: str) -> bool:
    return "singleton" in kind.lower()


def _pairs(tracer: Tracer, options: list[Link], name: str) -> dict[str, str]:
    given = (link.arguments for link in options if link.name == name and len(link.arguments) == 2)
    return {first_text(tracer, pair): first_text(tracer, pair[1:]) for pair in given}
