"""Java's parameters and arguments, and the constructors of records."""

from __future__ import annotations

import re
from collections.abc import Sequence

from kengraph.code.call_rules import CallRules, Declaration, Signature

_ACCESSOR = re.compile(r"(?:get|set|is|with)[A-Z]|builder$")


class Rules(CallRules):
    has_overloads = True
    inherited_names = frozenset({"equals", "hashCode", "toString", "clone", "wait", "notify", "valueOf", "values"})

    def signature(self, function: Declaration, is_bound: bool) -> Signature | None:
        may_have_overload = _ACCESSOR.match(function.node.name) and _has_generated_members(function)
        return None if may_have_overload else super().signature(function, is_bound)

    def implicit_constructors(self, lineage: Sequence[Declaration | None]) -> list[Signature | None]:
        type_ = lineage[0]
        if type_ is None or _has_generated_members(type_):
            return [None]
        return [super().signature(type_, True)] if re.search(r"\brecord\s", type_.header) else []


def _has_generated_members(declaration: Declaration) -> bool:
    return any(line.startswith("import lombok.") for line in declaration.lines)
