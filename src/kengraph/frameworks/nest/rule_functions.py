"""Read the decorators of controllers and modules."""

from __future__ import annotations

import re

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.syntax import preceding
from kengraph.code.extract.terms import Operand, Term, arguments_of, children, text_of
from kengraph.code.facts import Op
from kengraph.code.languages.typescript.web import syntax

# Only these have arguments that bear on a route. Any other decorator may be the project's own combination of them.
_WITH_ARGUMENTS = re.compile(r"Controller|Module|Version|Use[A-Z]\w+|Param|Query|Body|UploadedFiles?|applyDecorators")
_OF_A_MODULE = ("imports", "controllers")


def _name_of(call: Node) -> str:
    return field_text(call, "function").rpartition(".")[2].strip()


def _decorating_calls(decorated: Node) -> list[Node]:
    """Those of a class, which may come before `export`, or those of a method and its parameters."""
    holders = [decorated, *children(decorated.child_by_field_name("parameters"))]
    inside = [child for holder in holders for child in children(holder) if child.type == "decorator"]
    calls = (call for each in (*preceding(decorated, "decorator"), *inside) for call in children(each))
    return [call for call in calls if call.type == "call_expression"]


def _decorator(call: Node) -> Term:
    name, callee = _name_of(call), call.child_by_field_name("function")
    arguments = arguments_of(call) if _WITH_ARGUMENTS.fullmatch(name) else []
    if name == "Module":  # without the providers, which change often
        given = syntax.members_of(next(iter(arguments), None))
        return Op.CALL, "", (callee, *[syntax.spelled_out(given.get(key)) for key in _OF_A_MODULE])
    return Op.CALL, "", (callee, *map(syntax.spelled_out, arguments))


def _decorated_method(decorator: Node) -> Node | None:
    sibling = decorator.next_named_sibling
    while sibling and (sibling.type == "decorator" or sibling.is_extra):
        sibling = sibling.next_named_sibling
    return sibling if sibling and sibling.type == "method_definition" else None


def _spelled_out_call(call: Node) -> Term:
    """A call with its arguments spelled out, and so those of `.exclude(...)` and `.apply(...)` before it."""
    callee: Operand = call.child_by_field_name("function")
    if isinstance(callee, Node) and _name_of(call) in ("forRoutes", "exclude"):
        owner = callee.child_by_field_name("object")
        if owner and _name_of(owner) == "apply":
            callee = Op.MEMBER, _name_of(call), (_plain_call(owner, owner.child_by_field_name("function")),)
        elif owner and _name_of(owner) == "exclude" and _name_of(call) == "forRoutes":
            callee = Op.MEMBER, _name_of(call), (_spelled_out_call(owner),)
    return _plain_call(call, callee)


def _plain_call(call: Node, callee: Operand) -> Term:
    return Op.CALL, "", (callee, *map(syntax.spelled_out, arguments_of(call)))


def _verb_of(callee: Node) -> Term:
    name = text_of(callee).rpartition(".")[2].upper()
    return Op.TEXT, {"ALL": "ANY", "SSE": "GET"}.get(name, name), ()


FUNCTIONS = syntax.FUNCTIONS | {
    "decorated-method": _decorated_method,
    "decorators-of": lambda node: (Op.TUPLE, "", tuple(map(_decorator, _decorating_calls(node)))),
    "is-decorated-with": lambda node, names: any(re.fullmatch(names, _name_of(c)) for c in _decorating_calls(node)),
    "spelled-out-call": _spelled_out_call,
    "verb-of": _verb_of,
}
