"""Read annotations and chains of calls, in Java and in Kotlin."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import first_child
from kengraph.code.extract.terms import NOTHING, Operand, children, text_of
from kengraph.code.facts import Op
from kengraph.model.paths import is_test

_ANNOTATION = re.compile(r"@(?:\w+\.)*(\w+)")
_DECLARES_REQUEST = re.compile(r"(?:Request|Http|(Get|Post|Put|Patch|Delete))(Mapping|Exchange)")
_VERB = re.compile(r"\b[A-Z]{3,}\b")
_LISTS = ("element_value_array_initializer", "collection_literal")
_CHAINS = ("method_invocation", "call_expression", "navigation_expression")


def _annotations(declaration: Node) -> dict[str, Node]:
    listed = (each for part in children(declaration) if part.type == "modifiers" for each in children(part))
    return {found[1]: each for each in listed if (found := _ANNOTATION.match(text_of(each))) and children(each)}


def _parts(annotation: Node) -> list[Node]:
    """Its name, and then its arguments if it has any."""
    parts = children(annotation)
    return children(parts[-1]) if parts[-1].type == "constructor_invocation" else parts


def _argument(annotation: Node | None, *keys: str) -> Node | None:
    """One with no key is its `value`. Of a list, the first item."""
    for argument in (each for listed in (_parts(annotation)[1:] if annotation else ()) for each in children(listed)):
        parts = children(argument) if argument.type in ("element_value_pair", "value_argument") else [argument]
        if parts and (text_of(parts[0]) if len(parts) > 1 else "value") in keys:
            return first_child(parts[-1]) if parts[-1].type in _LISTS else parts[-1]
    return None


def _declared_requests(interface: Node, method: Node) -> list[list[Operand]]:
    """The URL, HTTP method, deciding annotation and place of the request that a Feign or exchange method makes."""
    around, found = _annotations(interface), list[list[Operand]]()
    feign = around.get("FeignClient")
    for name, annotation in _annotations(method).items():
        if not (kind := _DECLARES_REQUEST.fullmatch(name)) or (kind[2] == "Mapping") != bool(feign):
            continue
        base = _argument(feign, "url") if feign else _argument(around.get("HttpExchange"), "value", "url")
        parts = _argument(feign, "value", "name"), base, _argument(feign, "path")
        operands = tuple(each or NOTHING for each in (*parts, _argument(annotation, "value", "path", "url")))
        verb = kind[1] or next(iter(_VERB.findall(text_of(_argument(annotation, "method") or ""))), "GET")
        by = _parts(feign or annotation)[0]
        found.append([(Op.SPECIAL, "spring-declared ", operands), (Op.TEXT, verb, ()), by, annotation])
    return found


def _whole(start: Node, *kinds: str) -> Node:
    """The outermost expression of these kinds that starts with this one."""
    while (outer := start.parent) and outer.type in kinds and outer.start_byte == start.start_byte:
        start = outer
    return start


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "declared-requests": _declared_requests,
    "is-spring-component": lambda class_: not _annotations(class_).keys().isdisjoint(("Component", "Service")),
    "is-test-file": lambda path: is_test(path),
    "whole-chain": lambda call: _whole(call, *_CHAINS),
    "whole-text": lambda literal: _whole(literal, "binary_expression"),
}
