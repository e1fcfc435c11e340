"""Read a call that may add a route."""

from __future__ import annotations

import re

from tree_sitter import Node

from kengraph.code.extract.terms import arguments_of, children, text_of
from kengraph.code.languages.typescript.web import syntax

_ROUTER = re.compile(r"(?i)(app|application|router|routes?|server)\d*(\(\))?$")
_RESPONSE = re.compile(r"_?res(ponse)?")
_REQUEST = re.compile(r"_?req(uest)?|_")


def _chain(receiver: Node) -> tuple[Node, Node | None]:
    """What a chain of calls starts from, and the path of its `.route(path)` if it has one."""
    while owner := syntax.receiver_of(receiver):
        if syntax.method_name(receiver) == "route":
            return owner, next(iter(arguments_of(receiver)), None)
        receiver = owner
    return receiver, None


def _handlers_in(arguments: Node, receiver: Node) -> list[Node]:
    """The arguments after the path, with arrays replaced by their items."""
    given = children(arguments)[0 if _chain(receiver)[1] else 1 :]
    return [part for each in given for part in (children(each) if each.type == "array" else [each])]


def _inline_handlers(argument: Node, receiver: Node) -> list[Node]:
    """Nodes are made before linking can tell a router from a cache or a client, so this goes by the usual names."""
    functions = syntax.inline_functions(argument)
    if not functions or _ROUTER.search(text_of(_chain(receiver)[0])):
        return functions
    return [each for each in functions if any(map(_REQUEST.fullmatch, syntax.parameter_names(each)[:1]))]


def _is_handler(function: Node | None) -> bool:
    names = syntax.parameter_names(function) if function and not function.child_by_field_name("name") else []
    return bool(names[1:] and _REQUEST.fullmatch(names[0]) and _RESPONSE.fullmatch(names[1]))


FUNCTIONS = syntax.FUNCTIONS | {
    "branch-path": lambda receiver: _chain(receiver)[1],
    "handlers-in": _handlers_in,
    "inline-handlers": _inline_handlers,
    "is-handler": _is_handler,
    "is-wrapper": syntax.is_wrapper,
}
