"""Work out which methods Lombok generates for a class."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from kengraph.code.casing import upper_first
from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.terms import children, text_of

# The annotations that generate each kind of accessor. A field's own comes before its class's.
_GENERATED_BY = {"get": ("Getter", "Data", "Value"), "set": ("Setter", "Data"), "with": ("With",)}


def annotation(declaration: Node, *names: str) -> Node | None:
    written = children(_modifiers(declaration))
    by_name = {field_text(found, "name").removeprefix("lombok."): found for found in written}
    return next((by_name[name] for name in names if name in by_name), None)


def instance_fields(class_: Node) -> list[list[Node | None]]:
    """The name and the type of each."""
    return [[name, field.child_by_field_name("type")] for field, name in _fields(class_) if not _is(field, "static")]


def accessors(class_: Node) -> list[list[str | Node | bool | None]]:
    """For each: its kind, its name, the field's name and type, and whether it returns the object."""
    written = {
        (field_text(member, "name").lower(), len(children(parameters)))
        for member in _members(class_)
        if (parameters := member.child_by_field_name("parameters"))
    }
    found: list[list[str | Node | bool | None]] = []
    for field, name in _fields(class_):
        options = text_of(annotation(field, "Accessors") or annotation(class_, "Accessors") or "")
        is_fluent = _is_true(options, "fluent")
        type_ = field.child_by_field_name("type")
        for kind in [kind for kind in _GENERATED_BY if _has_accessor(class_, field, kind)]:
            method = text_of(name) if is_fluent and kind != "with" else _accessor_name(kind, text_of(name), type_)
            if (method.lower(), int(kind != "get")) not in written:
                found.append([kind, method, name, type_, kind == "with" or is_fluent or _is_true(options, "chain")])
    return found


def _has_accessor(class_: Node, field: Node, kind: str) -> bool:
    names = _GENERATED_BY[kind]
    stated = annotation(field, names[0]) or (None if _is(field, "static") else annotation(class_, *names))
    return stated is not None and "NONE" not in text_of(stated) and not (kind == "set" and _is(field, "final"))


def _accessor_name(kind: str, field: str, type_: Node | None) -> str:
    if type_ and type_.type == "boolean_type":
        field = re.sub(r"^is(?=[A-Z])", "", field)
        kind = "is" if kind == "get" else kind
    return kind + upper_first(field)


def _fields(class_: Node) -> Iterator[tuple[Node, Node]]:
    for member in _members(class_):
        for declarator in member.children_by_field_name("declarator"):
            if (name := declarator.child_by_field_name("name")) and text_of(name):
                yield member, name


def _members(class_: Node) -> list[Node]:
    members = children(class_.child_by_field_name("body"))
    return children(members[-1]) if members and members[-1].type == "enum_body_declarations" else members


def _modifiers(declaration: Node) -> Node | None:
    return next((part for part in declaration.children[:1] if part.type == "modifiers"), None)


def _is(field: Node, keyword: str) -> bool:
    modifiers = _modifiers(field)
    return modifiers is not None and any(part.type == keyword for part in modifiers.children)


def _is_true(options: str, name: str) -> bool:
    return re.search(rf"\b{name}\s*=\s*true", options) is not None
