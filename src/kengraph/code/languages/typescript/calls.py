"""TypeScript's parameters and arguments. JavaScript accepts any call."""

from __future__ import annotations

import re

from kengraph.code.call_rules import CallRules, Declaration, Parameter, Signature


class Rules(CallRules):
    constructor = "constructor"
    spread = r"^\.\.\."
    unreadable = r"(?:^|[(,=:?&|!\[>]|\breturn)\s*/|</|/>|[`']"  # a regular expression, JSX or a nested template
    variadic = r"^\.\.\."
    parameter_name = r"^[^:]*?(\w+)\s*\??\s*(?::|$)"
    expects_error = r"@ts-(?:expect-error|ignore)"

    def applies_to(self, language: str) -> bool:
        return language == "typescript"

    def before_parameters(self, name: str) -> str:
        # A variable with a declared type takes its signature from that type, so it does not match.
        return rf"(?<![\w@.]){name}\??(?:\s*=\s*(?:async\b\s*)?(?:function\b\s*\w*)?(?:<[^<>]*>)?)?"

    def signature(self, function: Declaration, is_bound: bool) -> Signature | None:
        items = self.parameter_list(function)
        is_in_literal = function.owner is not None and function.owner.kind == "variable"
        if items is None or is_in_literal or _has_overloads(function):
            return None
        return self.signature_of([item for item in items if not re.match(r"this\s*:", item)])

    def parameter(self, item: str) -> Parameter:
        parameter = super().parameter(item)
        # A type parameter may stand for `void`, and a `void` argument can be left out.
        is_optional = re.search(r"^[^:]*\?|[:|]\s*(?:void|[A-Z]|T[A-Z]\w*)\s*(?:\||$)", item)
        return parameter._replace(is_required=parameter.is_required and not is_optional)


def _has_overloads(function: Declaration) -> bool:
    """Overloads share one node, so look for a second line that starts as its own does."""
    node, owner = function.node, function.owner
    before = function.lines[(node.line or 1) - 1][: (node.column or 1) - 1]
    start = (
        r"function\s+"
        if "function" in before
        else r"(?:^|[{;])\s*(?:(?:public|private|protected|static|abstract|async)\s+)*"
    )
    lines = function.lines[(owner.line or 1) - 1 : owner.end_line] if owner else function.lines
    return len(re.findall(rf"(?m){start}{re.escape(node.name)}\??\s*[<(]", "\n".join(lines))) > 1
