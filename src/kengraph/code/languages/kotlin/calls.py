"""Kotlin's parameters and arguments."""

from __future__ import annotations

import re

from kengraph.code.call_rules import Arguments, CallRules, Declaration, Signature


class Rules(CallRules):
    constructor = "constructor"
    has_overloads = True
    has_extensions = True
    keyword = r"(\w+)\s*=(?!=)"
    spread = r"^\*"
    unreadable = r"`|\bobject\s*:"
    variadic = r"\bvararg\b"
    parameter_name = r"(\w+)`?\s*:(?!\w+\s+va[lr]\b)"
    inherited_names = frozenset({"equals", "hashCode", "toString", "copy", "apply", "also", "let", "run", "to"})

    def signature(self, function: Declaration, is_bound: bool) -> Signature | None:
        signature = super().signature(function, is_bound)
        if signature and re.search(r"\b(?:override|actual)\s[^(]*\b(?:fun|constructor)\b", function.header):
            # Its default values are written in another declaration.
            signature = signature._replace(
                parameters=tuple(p._replace(is_required=False) for p in signature.parameters)
            )
        return signature and signature._replace(takes_any_keyword=signature.takes_more_positions)

    def is_extension(self, function: Declaration) -> bool:
        is_top_level = function.owner is None or function.owner.kind == "module"
        return is_top_level or f".{function.node.name}(" in function.header

    def mismatch(self, signature: Signature, arguments: Arguments) -> str | None:
        """A block after the call is its last argument, or else the body of a class that the call constructs."""
        reason = super().mismatch(signature, arguments)
        if reason and arguments.has_block and signature.parameters:
            return super().mismatch(signature._replace(parameters=signature.parameters[:-1]), arguments)
        return reason if not reason or not _mixes_names(signature, arguments) else None


def _mixes_names(signature: Signature, arguments: Arguments) -> bool:
    """Whether a named argument stands in its own position, before positional ones."""
    return any(parameter.name in arguments.keywords for parameter in signature.parameters[: arguments.positional])
