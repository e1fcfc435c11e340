"""What a framework tells the resolver that its rules and stubs cannot."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.values import Value

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

# Evaluates `(special WHAT DETAIL OPERAND...)` from its detail and operands. None leaves the term to the language.
Special: TypeAlias = Callable[["Resolver", str, list[Argument]], Value | None]


@dataclass(frozen=True, eq=False)
class Conventions:
    routing: Routing | None = None
    specials: Mapping[str, Special] = field(default_factory=dict)  # by the term's WHAT
    string_constants: Mapping[str, str] = field(default_factory=dict)  # the text of each, by its full name
    global_names: frozenset[str] = frozenset()  # that code can use without importing them
