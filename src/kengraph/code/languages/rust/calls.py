"""Rust's parameters and arguments."""

from __future__ import annotations

import re

from kengraph.code.call_rules import CallRules, Declaration, Signature

_KEEP_THE_SIGNATURE = frozenset(
    {"inline", "cold", "must_use", "allow", "expect", "deprecated", "doc", "cfg", "track_caller", "no_mangle"}
)


class Rules(CallRules):
    resolves_by_arguments = True
    spread = r"^#|^\$"  # an argument under `cfg`, or a repetition in a macro
    unreadable = r'r#*""'
    own_commas = r"(?:^|(?<=,))\s*(?:async\s+)?(?:move\s*)?\|[^|]*\|"
    parameter_name = r"(\w+)\s*(?::|$)"

    def before_parameters(self, name: str) -> str:
        return rf"\bfn {name}"

    def signature(self, function: Declaration, is_bound: bool) -> Signature | None:
        items = self.parameter_list(function)
        attributes = set(re.findall(r"#\[([\w:]+)", function.decorators))
        if items is None or not attributes <= _KEEP_THE_SIGNATURE or any(item.startswith("#") for item in items):
            return None
        has_receiver = items and re.match(r"[^:]*\bself\b", items[0])
        return self.signature_of(items[1:] if has_receiver and is_bound else items)
