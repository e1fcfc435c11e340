"""The functions that the rules of Rails call."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.terms import children, text_of
from kengraph.frameworks.rails import inflections, request_syntax, route_syntax
from kengraph.frameworks.rails.arguments import literal, own_option, pair_value, pairs, shared_option, symbols

_VISIBILITIES = ("private", "protected", "public")
_RESPONSE = re.compile(r"(render|redirect_to|redirect_back|redirect_back_or_to|head|send_data|send_file)\b")


def _has_def(body: Node, name: str) -> bool:
    statements = (child for child in body.named_children if child.type == "method")
    return any(field_text(method, "name") == name for method in statements)


def _renders_by_default(method: Node) -> bool:
    """Whether a public method may leave the choice of its template to Rails."""
    before = method.prev_named_sibling
    while before and not (before.type == "identifier" and text_of(before) in _VISIBILITIES):
        before = before.prev_named_sibling
    if (before and text_of(before) != "public") or "template_name" in text_of(method):
        return False
    statements = children(method.child_by_field_name("body"))
    return not any(each.type == "call" and _RESPONSE.match(text_of(each)) for each in statements)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "literal": literal,
    "symbols": symbols,
    "pairs": pairs,
    "pair-value": pair_value,
    "option": own_option,
    "shared-option": shared_option,
    "has-def": _has_def,
    "renders-by-default": _renders_by_default,
    "route-calls": route_syntax.route_calls,
    "route-title": route_syntax.route_title,
    "route-target": route_syntax.route_target,
    "drawn-names": route_syntax.drawn_names,
    "filter-call": route_syntax.filter_call,
    "test-request": request_syntax.request_of_test,
    "follows-redirect": request_syntax.follows_redirect,
    "links": request_syntax.links,
    "lone-helper": request_syntax.lone_helper,
    "view-folder": inflections.view_folder,
    "template-name": inflections.template_name,
    "template-stem": inflections.template_stem,
}
