"""The functions that the rules for Razor and for routes call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from kengraph.frameworks.aspnet import links, razor_syntax, route_syntax, syntax

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "razor-directives": razor_syntax.directives,
    "razor-types": razor_syntax.directive_types,
    "razor-after-bases": razor_syntax.after_bases,
    "razor-parts": razor_syntax.template_parts,
    "razor-class-name": razor_syntax.class_name,
    "constant-text": syntax.constant_text,
    "view-argument": razor_syntax.view_argument,
    "attribute-text": syntax.attribute_text,
    "action-name": syntax.action_name,
    "attributes-of": syntax.attributes_of,
    "public-methods": route_syntax.public_methods,
    "may-be-controller": route_syntax.may_be_controller,
    "called-name": syntax.called_name,
    "given-argument": syntax.given_argument,
    "chained-after": route_syntax.chained_after,
    "uses-builder": route_syntax.uses_builder,
    "is-in-branch": route_syntax.is_in_branch,
    "endpoint-title": route_syntax.endpoint_title,
    "url-of-call": links.url_of_call,
    "link-of-tag": links.link_of_tag,
}
