"""The functions that the rules for Razor call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from kengraph.frameworks.aspnet import razor_syntax

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "razor-directives": razor_syntax.directives,
    "razor-types": razor_syntax.directive_types,
    "razor-after-bases": razor_syntax.after_bases,
    "razor-parts": razor_syntax.template_parts,
    "razor-class-name": razor_syntax.class_name,
    "constant-text": razor_syntax.constant_text,
    "view-argument": razor_syntax.view_argument,
    "attribute-text": razor_syntax.attribute_text,
    "action-name": razor_syntax.action_name,
}
