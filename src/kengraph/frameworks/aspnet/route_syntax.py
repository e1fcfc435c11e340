"""Read the classes and calls that may declare routes."""

from __future__ import annotations

import re
from functools import lru_cache

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text, root_of
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import arguments_of, children, text_of
from kengraph.code.extract.titles import route_title
from kengraph.frameworks.aspnet.syntax import (
    attributes_of,
    called_name,
    constant_text,
    modifiers_of,
    receiver_of,
)

_ROUTE_ATTRIBUTE = re.compile(r"(\w+\.)*(Http[A-Z][a-z]+|Route|AcceptVerbs|(Api)?Controller)(Attribute)?\b")
_BUILDER_NAME = re.compile(rb"\b(?:IEndpointRouteBuilder|RouteGroupBuilder)\s+(\w+)|\b(\w+)\s*=[^;=]*\.MapGroup\(")
_LAMBDAS = ("lambda_expression", "anonymous_method_expression")


def public_methods(class_: Node) -> list[Node]:
    """Those that can be actions."""
    found = []
    for member in children(class_.child_by_field_name("body")):
        modifiers = modifiers_of(member)
        is_plain = member.type == "method_declaration" and not member.child_by_field_name("type_parameters")
        if is_plain and "public" in modifiers and "static" not in modifiers:
            found.append(member)
    return found


def may_be_controller(class_: Node) -> bool:
    name = field_text(class_, "name")
    bases = "".join(text_of(part) for part in children(class_) if part.type == "base_list")
    attributes = (each for holder in (class_, *public_methods(class_)) for each in attributes_of(holder))
    is_named_so = name.endswith("Controller") or "Controller" in bases
    return is_named_so or any(_ROUTE_ATTRIBUTE.match(text_of(each)) for each in attributes)


def chained_after(call: Node) -> list[Node]:
    """The calls on its result that name a route or add a filter to it."""
    found = []
    while (access := call.parent) and (outer := access.parent) and receiver_of(outer) == call:
        found.append(call := outer)
    return [each for each in found if called_name(each) in ("WithName", "AddEndpointFilter")]


def uses_builder(call: Node) -> bool:
    """Whether it may pass a route group to a function of the project, or add a filter to one."""
    name = called_name(call)
    if re.match("With[A-Z]|Produces|Require|MapGroup$", name):
        return False
    arguments = (part for each in arguments_of(call) for part in children(each)[-1:])
    return any(_is_builder(each) for each in (receiver_of(call), *arguments) if each)


def _is_builder(value: Node) -> bool:
    while value.type == "invocation_expression" and (receiver := receiver_of(value)):
        if called_name(value) == "MapGroup":
            return True
        value = receiver
    if value.type != "identifier":
        return False
    return value.text in _builder_names(root_of(value).text or b"")


@lru_cache(maxsize=1)
def _builder_names(source: bytes) -> frozenset[bytes]:
    return frozenset(declared or assigned for declared, assigned in _BUILDER_NAME.findall(source))


def is_in_branch(call: Node) -> bool:
    """Whether it is in a branch of the pipeline, which only some requests take."""
    calls = (outer for outer in outwards(call) if outer.type == "argument_list")
    return any(each.parent and called_name(each.parent) in ("Map", "MapWhen", "UseWhen") for each in calls)


def endpoint_title(call: Node, path: Node, handler: Node | None) -> str | None:
    """None unless the handler is written at the route. A plain `Map` is too common to go by without a path."""
    verb, text = called_name(call).removeprefix("Map").upper(), constant_text(path)
    if not handler or handler.type not in _LAMBDAS or (not verb and not (text or "").startswith("/")):
        return None
    written = text_of(path) if text is None else "/" + text.lstrip("/")
    return route_title("ANY" if verb in ("", "METHODS", "FALLBACK") else verb, written)
