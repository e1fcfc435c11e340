"""C#'s parameters and arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence

from kengraph.code.call_rules import Arguments, CallRules, Declaration, Parameter, Signature


class Rules(CallRules):
    has_overloads = True
    has_extensions = True
    keyword = r"@?(\w+)\s*:(?!:)"
    unreadable = r'\borderby\b|\bout\s+\w+<|""""'
    variadic = r"\bparams\b"
    inherited_names = frozenset({"Equals", "GetHashCode", "GetType", "ToString", "Deconstruct"})

    def signature(self, function: Declaration, is_bound: bool) -> Signature | None:
        items = self.parameter_list(function)
        if items is None:
            return None
        signature = self.signature_of(items[1:] if is_bound and self.is_extension(function) else items)
        return signature and signature._replace(takes_any_keyword=signature.takes_more_positions)

    def parameter(self, item: str) -> Parameter:
        parameter = super().parameter(item)
        # An attribute may make it optional.
        return parameter._replace(is_required=parameter.is_required and not item.startswith("["))

    def is_extension(self, function: Declaration) -> bool:
        return bool(re.search(r"[(\]]\s*(?:(?:ref|in)\s+)?this\s", function.header))

    def implicit_constructors(self, lineage: Sequence[Declaration | None]) -> list[Signature | None]:
        type_ = lineage[0]
        if type_ is None or re.search(r"\bpartial\b", type_.header):  # a generator may add one
            return [None]
        return [Signature(())] if re.search(r"\bstruct\b", type_.header) else []

    def mismatch(self, signature: Signature, arguments: Arguments) -> str | None:
        """A named argument may stand in its own position, before positional ones."""
        named = {parameter.name for parameter in signature.parameters}.intersection(arguments.keywords)
        others = tuple(parameter for parameter in signature.parameters if parameter.name not in named)
        unknown = tuple(keyword for keyword in arguments.keywords if keyword not in named)
        return super().mismatch(signature._replace(parameters=others), arguments._replace(keywords=unknown))
