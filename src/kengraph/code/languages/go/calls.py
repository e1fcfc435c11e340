"""Go's parameters and arguments."""

from __future__ import annotations

import re

from kengraph.code.call_rules import Arguments, CallRules, Declaration, Signature


class Rules(CallRules):
    has_angle_brackets = False
    spread = r"\.\.\.$"
    parameter_name = r"^(\w+)(?:\s|$)"

    def before_parameters(self, name: str) -> str:
        return rf"\b{name}(?:\[ *\])?"

    def signature(self, function: Declaration, is_bound: bool) -> Signature | None:
        is_method = function.owner is not None and function.owner.kind != "module"
        return None if is_method and not is_bound else super().signature(function, is_bound)

    def arguments_in(self, inside: str) -> Arguments | None:
        arguments = super().arguments_in(inside)
        # A call that is the only argument passes on all of its results.
        return None if arguments == Arguments(1) and re.search(r"\)[\s,]*$", inside) else arguments
