"""Work out the routes that one statement of the routes DSL declares, from the calls around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from kengraph.code.english import plural_of, singular_of
from kengraph.frameworks.rails.dsl import Call, table, word, words
from kengraph.frameworks.rails.inflections import collection_name
from kengraph.model.endpoints import ANY_METHOD, UNKNOWN_TEXT
from kengraph.model.urls import is_unknown_path, normalised_path

VERBS = ("get", "post", "put", "patch", "delete", "options")
ROUTE_SET = "routes.draw"  # the name of the outermost call. Its argument is the application or the engine.
REGEX = "regex:"  # starts the text of a regular expression
MAX_SCOPES = 64  # that one statement is read in, since `resources :a, :b` blocks multiply when nested

# The place, the verb and the action of each route of a resource.
_SINGULAR_ACTIONS = (
    ("collection", "post", "create"),
    ("new", "get", "new"),
    ("member", "get", "edit"),
    ("member", "get", "show"),
    ("member", "patch", "update"),
    ("member", "put", "update"),
    ("member", "delete", "destroy"),
)
_PLURAL_ACTIONS = (("collection", "get", "index"), *_SINGULAR_ACTIONS)
_ADD_NO_SEGMENT = ("index", "create", "new", "show", "update", "destroy")
_OF_A_RESOURCE = ("as", "controller", "path", "only", "except", "param", "concerns")
_INHERITED = ("to", "action", "via", "only", "except", "format")
_PLACES = ("collection", "member", "new")


class Declared(NamedTuple):
    method: str
    path: str
    name: str
    controller: str  # such as `admin/posts`. Empty if something else handles it.
    action: str
    constraints: Mapping[str, Any]
    keeps_order: bool
    takes_format: bool
    is_by_default: bool = False  # one of a resource's, with no `only:` that asks for it


class _Resource(NamedTuple):
    path: str
    member_path: str
    nested_path: str
    member_name: str
    collection_name: str
    is_single: bool


@dataclass(frozen=True)
class Scope:
    path: str = ""
    name: str = ""
    module: str = ""
    controller: str = ""
    shallow_path: str = ""
    shallow_name: str = ""
    is_shallow: bool = False
    is_in_shallow_resource: bool = False
    resource: _Resource | None = None
    place: str = ""  # `resource` directly in a resource's block, `nested`, `root`, or one of _PLACES
    options: Mapping[str, Any] = field(default_factory=dict)
    constraints: Mapping[str, Any] = field(default_factory=dict)
    path_names: Mapping[str, Any] = field(default_factory=dict)


def declared(calls: list[Call]) -> list[Declared]:
    """The routes of the last call, which is in the blocks of the others."""
    scopes, shared = [Scope()], dict[str, Any]()
    for call in calls[:-1]:
        if call.name == "with_options":
            shared |= call.options
        else:
            given = _with_defaults(call, shared)
            scopes = list(islice((inner for scope in scopes for inner in _inside(scope, given)), MAX_SCOPES))
    return [route for scope in scopes for route in _routes(scope, _with_defaults(calls[-1], shared))]


def _with_defaults(call: Call, options: dict[str, Any]) -> Call:
    return Call(call.name, call.arguments, options | call.options, call.takes_symbols)


def _inside(scope: Scope, call: Call) -> list[Scope]:
    first, options = word(next(iter(call.arguments), "")), call.options
    match call.name:
        case "scope":
            return [_scoped(scope, options | {"path": "/".join(words(call.arguments))} if first else options)]
        case "namespace":
            path, name = options.get("path", first), options.get("as", first)
            defaults = {"module": first, "path": path, "as": name, "shallow_path": path, "shallow_prefix": name}
            return [_scoped(_nested(scope), defaults | options)]
        case "resources" | "resource":
            return [_of_resource(scope, name, call) for name in words(call.arguments)]
        case "collection" | "member" | "new":
            return [_at(scope, call.name)]
        case "nested":
            return [_nested(scope)]
        case "shallow":
            return [replace(scope, is_shallow=True)]
        case "controller":
            return [replace(scope, controller=first)]
        case "constraints" | "authenticated" | "unauthenticated":
            return [_scoped(scope, {"constraints": options or UNKNOWN_TEXT})]
    return [scope]


def _scoped(scope: Scope, options: Mapping[str, Any]) -> Scope:
    path, name, module = (word(options.get(key)) for key in ("path", "as", "module"))
    is_nested = scope.place == "nested"
    return replace(
        scope,
        path=normalised_path(scope.path, path),
        name=_name(scope.name, name),
        module=_in_module(scope.module, module),
        controller=word(options.get("controller")) or scope.controller,
        shallow_path=normalised_path(scope.shallow_path, word(options.get("shallow_path", "" if is_nested else path))),
        shallow_name=_name(scope.shallow_name, word(options.get("shallow_prefix", "" if is_nested else name))),
        is_shallow=bool(options.get("shallow", scope.is_shallow)),
        options={**scope.options, **{key: options[key] for key in _INHERITED if key in options}},
        constraints={**scope.constraints, **_constraints(options)},
        path_names={**scope.path_names, **table(options.get("path_names"))},
    )


def _constraints(options: Mapping[str, Any]) -> dict[str, Any]:
    """By parameter. An object or a lambda is listed under no name."""
    stated = options.get("constraints") or {}
    patterns = {key: value for key, value in options.items() if word(value).startswith(REGEX)}
    return patterns | (stated if isinstance(stated, dict) else {"": stated})


def _of_resource(outer: Scope, written: str, call: Call) -> Scope:
    options, is_single = call.options, call.name == "resource"
    outer = replace(outer, is_shallow=bool(options.get("shallow", outer.is_shallow)))
    scope = _scoped(_nested(outer), {key: value for key, value in options.items() if key not in _OF_A_RESOURCE})
    path, name = word(options.get("path", written)), word(options.get("as")) or written
    if is_single:
        resource = _Resource(path, path, path, name, name, True)
    else:
        param, one = word(options.get("param")) or "id", singular_of(name)
        resource = _Resource(path, f"{path}/:{param}", f"{path}/:{one}_{param}", one, collection_name(name), False)
    controller = word(options.get("controller")) or (plural_of(written) if is_single else written)
    in_shallow = scope.is_in_shallow_resource or scope.is_shallow
    return replace(scope, resource=resource, place="resource", controller=controller, is_in_shallow_resource=in_shallow)


def _at(scope: Scope, place: str) -> Scope:
    if (resource := scope.resource) is None or scope.place != "resource":
        return scope
    if place == "member":
        scope = _without_parents(scope)
    paths = {"member": resource.member_path, "new": f"{resource.path}/{scope.path_names.get('new', 'new')}"}
    return replace(scope, place=place, path=normalised_path(scope.path, paths.get(place, resource.path)))


def _nested(scope: Scope) -> Scope:
    if (resource := scope.resource) is None or scope.place != "resource":
        return scope
    if scope.is_in_shallow_resource:
        scope = _without_parents(scope)
    path, name = normalised_path(scope.path, resource.nested_path), _name(scope.name, resource.member_name)
    return replace(scope, place="nested", path=path, name=name)


def _without_parents(scope: Scope) -> Scope:
    is_shallow = scope.is_shallow and scope.resource and not scope.resource.is_single
    return replace(scope, path=scope.shallow_path, name=scope.shallow_name) if is_shallow else scope


def _routes(scope: Scope, call: Call) -> Iterator[Declared]:
    if call.name in ("resources", "resource"):
        for inner in _inside(scope, call):
            yield from _of_actions(inner, call.options)
    elif call.name == "root":
        if scope.resource and scope.place == "resource" and not scope.resource.is_single:
            scope = replace(scope, place="root", path=normalised_path(scope.path, scope.resource.path))
        to = {"to": call.arguments[0]} if call.arguments else {}
        yield from _matched(scope, "/", False, {"as": "root", "via": "get", **to, **call.options})
    elif call.name in (*VERBS, "match"):
        options = call.options if call.name == "match" else call.options | {"via": call.name}
        for written in words(call.arguments):
            routes = _matched(scope, written, call.takes_symbols, options)
            # A resource's block comes before its own routes, though it is written after them.
            yield from (route._replace(keeps_order=route.keeps_order and not scope.resource) for route in routes)


def _of_actions(scope: Scope, options: Mapping[str, Any]) -> Iterator[Declared]:
    limits = options if "only" in options or "except" in options else scope.options
    only, omitted = words(limits.get("only", UNKNOWN_TEXT)), words(limits.get("except"))
    for place, verb, action in _SINGULAR_ACTIONS if scope.resource and scope.resource.is_single else _PLURAL_ACTIONS:
        if (action in only or UNKNOWN_TEXT in only) and action not in omitted:
            routes = _matched(_at(scope, place), action, True, {"via": verb})
            yield from (route._replace(is_by_default=action not in only) for route in routes)


def _matched(scope: Scope, written: str, is_symbol: bool, own: Mapping[str, Any]) -> Iterator[Declared]:
    if own.get("on") in _PLACES:
        scope = _at(scope, own["on"])
    else:
        scope = _at(scope, "member") if scope.resource and scope.resource.is_single else _nested(scope)
    options = {**scope.options, **table(own.get("defaults")), **own}
    is_plain_action = scope.place in _PLACES and written in _ADD_NO_SEGMENT
    own_path = options.get("path", "" if is_plain_action else scope.path_names.get(written, written))
    path = normalised_path(scope.path, word(own_path) if is_symbol else written)
    action = written.replace("-", "_") if re.fullmatch(r"[\w/-]+", written) else None
    if "as" in own:
        name = _route_name(scope, own["as"]) if word(own["as"]) else ""
    else:
        name = "" if action is None else _route_name(scope, "" if is_plain_action else action)
    constraints = {**scope.constraints, **_constraints(own)}
    takes_format = options.get("format") is not False
    for verb in words(options.get("via")) if path and not is_unknown_path(path) else ():
        method = ANY_METHOD if verb == "all" or not verb.isalpha() else verb.upper()
        target = _target(scope, written, options)
        yield Declared(method, path, name, *target, constraints, not constraints, takes_format)


def _target(scope: Scope, written: str, options: Mapping[str, Any]) -> tuple[str, str]:
    controller, action = word(options.get("controller")) or scope.controller, word(options.get("action"))
    written, to = written.removesuffix("(.:format)").replace("-", "_"), word(options.get("to"))
    if "#" in to:
        controller, _, action = to.partition("#")
    elif to:
        action = to
    elif not action and re.fullmatch(r"/?\w+/[\w/]+", written):
        controller, _, action = written.lstrip("/").rpartition("/")
    action = action or written
    # With no controller, the module stands for one: `namespace(:hooks) { post "mail" }` is `hooks#mail`.
    is_known = (controller or scope.module) and UNKNOWN_TEXT not in controller and re.fullmatch(r"\w+[?!]?", action)
    return (_in_module(scope.module, controller), action) if is_known else ("", "")


def _route_name(scope: Scope, own: str) -> str:
    own = own.strip("/").replace("/", "_").replace("-", "_")
    one, many = (scope.resource.member_name, scope.resource.collection_name) if scope.resource else ("", "")
    parts = {
        "nested": (scope.name, own),
        "collection": (own, scope.name, many),
        "new": (own, "new", scope.name, one),
        "member": (own, scope.name, one),
        "root": (scope.name, many, own),
    }
    return _name(*parts.get(scope.place, (scope.name, one, own)))


def _name(*parts: str) -> str:
    return "_".join(filter(None, parts))


def _in_module(module: str, name: str) -> str:
    return name[1:] if name.startswith("/") else "/".join(filter(None, (module, name)))
