"""Read declarators, which nest pointer, array and function layers around a name: `*(*handlers[4])(int)`."""

from __future__ import annotations

import re
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.terms import UNKNOWN, children, instance, text_of
from kengraph.code.facts import Op
from kengraph.code.languages.cpp.keys import POINTER

_POINTERS = frozenset({"pointer_declarator", "abstract_pointer_declarator"})
_ARRAYS = frozenset({"array_declarator", "abstract_array_declarator"})
_FUNCTIONS = frozenset({"function_declarator", "abstract_function_declarator"})
_REFERENCES = frozenset({"reference_declarator", "abstract_reference_declarator"})
_WITHOUT_DECLARATOR_FIELD = _REFERENCES | {
    "parenthesized_declarator",
    "abstract_parenthesized_declarator",
    "attributed_declarator",
    "variadic_declarator",
}
_LAYERS = _POINTERS | _ARRAYS | _FUNCTIONS | _WITHOUT_DECLARATOR_FIELD | {"init_declarator"}
_QUALIFICATION = re.compile(r"\b(?:struct|class|union|enum|typename)\s|(?:\w+\s*(?:<[^<>]*>)?\s*)?::|/\*.*?\*/")
_NEEDLESS_SPACE = re.compile(r"(?<!\w) | (?!\w)")


def layers(declarator: Node | None) -> tuple[list[Node], Node | None]:
    """The declarators around the name, outermost first, and the name if there is one."""
    found = []
    while declarator is not None and declarator.type in _LAYERS:
        found.append(declarator)
        if declarator.type in _WITHOUT_DECLARATOR_FIELD:
            declarator = next((part for part in children(declarator) if part.type != "ms_call_modifier"), None)
        else:
            declarator = declarator.child_by_field_name("declarator")
    return found, declarator


def declared_name(declarator: Node | None) -> Node | None:
    name = layers(declarator)[1]
    return name if name is not None and name.end_byte > name.start_byte else None


def function_part(declarator: Node | None) -> Node | None:
    """The layer with the parameters, if what is declared is a function and not a pointer to one."""
    wrapping, name = layers(declarator)
    while name is not None and name.type == "qualified_identifier":
        name = name.child_by_field_name("name")
    if name is not None and name.type == "operator_cast":
        wrapping = layers(name.child_by_field_name("declarator"))[0]
    type_layers = [layer for layer in wrapping if layer.type not in _WITHOUT_DECLARATOR_FIELD]
    return type_layers[-1] if type_layers and type_layers[-1].type in _FUNCTIONS else None


def declared_type(base: Any, declarator: Node | None, until: Node | None = None) -> Any:
    """The term for the declared type, or for the return type if `until` is a function layer. References are ignored."""
    for layer in layers(declarator)[0]:
        if layer == until:
            break
        value = instance(base) if base else UNKNOWN
        if layer.type in _POINTERS or layer.type in _ARRAYS:
            base = Op.TYPE_OF, "", ((Op.BUILTIN, POINTER, (value,)),)
        elif layer.type in _FUNCTIONS:
            base = Op.TYPE_OF, "", ((Op.CALLABLE, "", (value,)),)
    return base


def parameters(function: Node | None) -> list[Node]:
    """The parameter nodes, with the `...` and without the `void` of an empty list."""
    listed = function.child_by_field_name("parameters") if function else None
    found = [p for p in listed.children if p.type == "..." or (p.is_named and not p.is_extra)] if listed else []
    return [] if len(found) == 1 and found[0].text == b"void" else found


def spelled_type(holder: Node, declarator: Node | None) -> str:
    """A declaration's type without the name, such as `const char*`."""
    base, wrapping = holder.child_by_field_name("type"), layers(declarator)[0]
    suffixes = "".join(map(_type_suffix, wrapping))
    is_const = suffixes.strip(".") and any(part.text == b"const" for part in holder.children)
    if base is not None and base.child_by_field_name("body") is not None:
        base = base.child_by_field_name("name") or base.children[0]
    return compact(("const " if is_const else "") + text_of(base or holder) + suffixes)


def signature(function: Node) -> str:
    """The part of an id that tells overloads apart, the same for a prototype and its body."""
    spelled = [spelled_type(part, part.child_by_field_name("declarator")) for part in parameters(function)]
    qualifiers = [text_of(part) for part in function.children if part.type in ("type_qualifier", "ref_qualifier")]
    return f"({_QUALIFICATION.sub('', ','.join(spelled))}){''.join(qualifiers)}"


def compact(text: str) -> str:
    return _NEEDLESS_SPACE.sub("", " ".join(text.split()))


def _type_suffix(layer: Node) -> str:
    if layer.type in _REFERENCES:
        return layer.children[0].type
    if layer.type in _FUNCTIONS:
        return signature(layer)
    return "*" if layer.type in _POINTERS | _ARRAYS else "..." if layer.type == "variadic_declarator" else ""
