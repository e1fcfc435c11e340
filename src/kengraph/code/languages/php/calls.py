"""PHP's parameters and arguments."""

from __future__ import annotations

from kengraph.code.call_rules import CallRules, Signature


class Rules(CallRules):
    constructor = "__construct"
    is_dynamic = True
    has_angle_brackets = False
    keyword = r"(\w+)\s*:(?!:)"
    spread = r"^\.\.\."
    unreadable = r"<<<|['`]"
    parameter_name = r"\$(\w+)"
    expects_error = r"\b(?:ArgumentCount|Type)Error\b"

    def signature_of(self, items: list[str]) -> Signature | None:
        """PHP ignores extra positional arguments."""
        signature = super().signature_of(items)
        return signature and Signature(signature.parameters, True, signature.takes_more_positions)
