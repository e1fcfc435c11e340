"""Find where a file may pass a router on or store it. This goes by spelling, so it only limits what linking traces."""

from __future__ import annotations

import re
from dataclasses import dataclass
from dataclasses import field as new_field
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import descendants, field, field_text
from kengraph.code.extract.terms import FUNCTIONS as TERMS
from kengraph.code.extract.terms import Operand, Term, arguments_of, children, text_of
from kengraph.code.facts import PASSED, Op, assigned_key
from kengraph.code.languages.go.web.syntax import as_wrapper, called_name, last_name

_NAMES = r"\b(\w+(?:, \w+){0,15})"  # bounded, or a long table of numbers on one line would take quadratic time
_HANDLER_NAME = re.compile(r"(?i)handler$|^h$")
_USUAL_NAME = re.compile(r"(?i)(router|mux|engine)$")


@dataclass
class _Flow:
    names: set[str]
    maker: re.Pattern[str]
    published: list[list[Any]] = new_field(default_factory=list)  # a key, a tuple and a place

    def is_router(self, value: Node) -> bool:
        if value.type == "call_expression":
            return bool(self.maker.search(field_text(value, "function")))
        name = text_of(last_name(value) or "")
        return name in self.names or bool(_USUAL_NAME.search(name))

    def assign(self, target: Operand, name: Node | None, value: Node) -> None:
        if name and (self.is_router(value) or (value.type == "call_expression" and self.is_router(name))):
            self.published.append([assigned_key(text_of(name)), (Op.TUPLE, "", (target, value)), name])


def passing(callee: Node, position: int, router: Node) -> Term:
    return Op.TUPLE, str(position), (callee, router)


def router_flow(file: Node, types: str, makers: str, methods: str) -> list[list[Any]]:
    """Return four lists: what to publish, the names that are passed, the calls that take a turn, and wrappers.

    The patterns say how the frameworks spell a router's types, the callees that make one, and its methods.
    """
    flow = _Flow(_router_names(text_of(file), types, makers, methods), re.compile(f"(?:{makers})$"))
    passed, turns, wrapped = [], [], []
    for node in descendants(file, "call_expression", "assignment_statement", "keyed_element"):
        if node.type != "call_expression":
            _add_assignment(flow, node)
            wrapped += _rewrapped(node)
        elif callee := field(node, "function"):
            routers = [(at, each) for at, each in enumerate(arguments_of(node)) if flow.is_router(each)]
            for position, router in routers:
                if router.type == "identifier":
                    passed.append(router)
                else:
                    flow.published.append([PASSED, passing(callee, position, router), router])
                wrapped += [[as_wrapper(call), router] for call in _calls_around(router)]
            if routers or _may_add_unseen(node, methods):
                turns.append(callee)
    return [flow.published, passed, turns, wrapped]


def _router_names(text: str, types: str, makers: str, methods: str) -> set[str]:
    signs = (
        rf"{_NAMES} +\*?(?:{types})\b",
        rf"{_NAMES} :?= .{{0,200}}?(?:{makers})\(",
        rf"\b(\w+)\.\s*(?:{methods})\(",
    )
    names = {name for sign in signs for found in re.findall(sign, text) for name in found.split(", ")}
    return names - {"http", "_", "err"}


def _add_assignment(flow: _Flow, node: Node) -> None:
    if node.type == "keyed_element":
        for key, value in zip(children(field(node, "key")), children(field(node, "value")), strict=False):
            if key.type == "identifier":
                flow.assign(TERMS["member"](node.parent, key), key, value)
    else:
        for target, value in zip(children(field(node, "left")), children(field(node, "right")), strict=False):
            flow.assign(target, last_name(target), value)


def _rewrapped(assignment: Node) -> list[list[Any]]:
    """As in `handler = logged(handler)`."""
    target, value = field(assignment, "left"), field(assignment, "right")
    if target is None or value is None or not _HANDLER_NAME.search(text_of(target)):
        return []
    inner = (name for name in descendants(value, "identifier") if name.text == target.text)
    return [[as_wrapper(call), name] for name in inner for call in _calls_around(name)]


def _calls_around(argument: Node) -> list[Node]:
    calls = []
    while (listed := argument.parent) and listed.type == "argument_list" and listed.parent:
        calls.append(argument := listed.parent)
    return calls


def _may_add_unseen(call: Node, methods: str) -> bool:
    """A call beside a `Use`, such as `s.addRoutes()`, may reach the router through a field or a global."""
    statement = call.parent
    if statement is None or statement.type != "expression_statement" or re.fullmatch(methods, called_name(call)):
        return False
    return statement.parent is not None and b".Use(" in (statement.parent.text or b"")
