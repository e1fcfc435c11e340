"""Functions for Pest's rules, for syntax that nests too freely for a pattern."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.terms import children, text_of
from kengraph.code.languages.php.syntax import arguments, called_name, calls_from
from kengraph.model import paths

_BIND_THIS = ("it", "test", "beforeEach", "afterEach")


def _this_in_test(call: Node) -> list[Node]:
    """Each `$this` in the arguments of a call, apart from those of an inner class or test."""
    found, pending = [], children(call)
    while pending:
        node = pending.pop()
        if node.type == "variable_name":
            found += [node] if node.text == b"$this" else []
        elif node.type != "declaration_list" and field_text(node, "function") not in _BIND_THIS:
            pending += node.named_children
    return found


def _configured_classes(call: Node) -> list[Node]:
    return _given_to(call, "uses", "use", "extend", "extends")


def _configured_paths(call: Node, path: str) -> list[str]:
    """The files and folders that a chain such as `pest()->extend(...)->in('Feature')` applies to."""
    folder, listed = paths.parent(path), [text_of(target) for target in _given_to(call, "in")]
    if listed:
        return [folder if text == "__DIR__" else paths.within(folder, text.strip("'\"")) for text in listed]
    return [folder if paths.base_name(path) == "Pest.php" and field_text(call, "function") == "pest" else path]


def _given_to(call: Node, *names: str) -> list[Node]:
    """The arguments of the calls of those names, in the chain that starts with this call."""
    return [given for link in calls_from(call) if called_name(link) in names for given in arguments(link)]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "this-in-test": _this_in_test,
    "configured-classes": _configured_classes,
    "configured-paths": _configured_paths,
}
