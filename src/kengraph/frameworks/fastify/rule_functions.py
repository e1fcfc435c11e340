"""Read a call that may be made on a Fastify instance."""

from __future__ import annotations

import re

from tree_sitter import Node

from kengraph.code.extract.nodes import descendants
from kengraph.code.extract.terms import NOTHING, Term, text_of
from kengraph.code.facts import Op
from kengraph.code.languages.typescript.web import syntax
from kengraph.model import paths

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "all"})
_USUAL_INSTANCE = re.compile(r"(?i)\w*(fastify|app|server|instance)|api")
_REQUEST_HOOK = re.compile(r".(on(Request|Send|Response|Error)|pre(Parsing|Validation|Handler|Serialization)).")
_CHAINING = _VERBS | {"route", "register", "addHook", "withTypeProvider", "decorate", "setErrorHandler"}


def _role_of_call(name: Node, callee: Node, first: Node) -> str | None:
    """A helper is a function that is given the instance, as in `addRoutes(app)`."""
    method = text_of(name)
    if callee == name:
        return "helper" if _is_usual_instance(first) and first.type == "identifier" else None
    has_more = first.next_named_sibling is not None
    if (method in _VERBS and has_more) or (method == "route" and first.type in ("object", "identifier")):
        return "route"
    if method == "addHook" and has_more and _REQUEST_HOOK.fullmatch(text_of(first)):
        return "hook"
    return "register" if method == "register" else None


def _is_usual_instance(receiver: Node) -> bool:
    return bool(_USUAL_INSTANCE.fullmatch(text_of(receiver)))


def _instance_in(callee: Node, first: Node) -> Node:
    """The start of a chain of calls that return their instance."""
    receiver = callee.child_by_field_name("object") or first
    while (owner := syntax.receiver_of(receiver)) and syntax.method_name(receiver) in _CHAINING:
        receiver = owner
    return receiver


def _declared_type_of(function: Node) -> Node | None:
    return function.parent and function.parent.child_by_field_name("type")


def _is_passed_on(function: Node) -> bool:
    """Whether it is an anonymous argument that needs a name, so that other facts can refer to it."""
    is_argument = function.parent is not None and function.parent.type == "arguments"
    return is_argument and function.child_by_field_name("name") is None


def _folder_in(written: Node | None, file: str) -> Term:
    """The folder that `path.join(__dirname, "routes")` or the like names."""
    parts = [text_of(each).strip("/") for each in descendants(written, "string_fragment")] if written else []
    return (Op.TEXT, paths.within(paths.parent(file), "/".join(parts)), ()) if parts else NOTHING


FUNCTIONS = syntax.FUNCTIONS | {
    "declared-type-of": _declared_type_of,
    "folder-in": _folder_in,
    "instance-in": _instance_in,
    "is-passed-on": _is_passed_on,
    "is-test-file": lambda path: paths.is_test(path),  # the rules cannot call a cached function
    "is-usual-instance": _is_usual_instance,
    "role-of-call": _role_of_call,
}
