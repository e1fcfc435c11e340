"""The namespace and the using directives that a framework's build puts around a file, which does not spell them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.facts import namespace_key, spelling
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import NOTHING, Namespace, Value
from kengraph.code.resolve.workspace import Declaration, Unit

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

# The key under which rules publish the parts of a type that belongs in such a namespace.
PLACED_TYPE = "placed type"


def enclosing_namespaces(namespace: str) -> list[str]:
    parts = namespace.split(".") if namespace else []
    return [".".join(parts[:length]) for length in range(len(parts), -1, -1)]


class Surroundings:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    @memoised("")
    def namespace(self, unit: Unit) -> str:
        found = self._resolver.hooks.implicit_namespace(self._resolver, unit) or NOTHING
        return next((namespace.name for namespace in found.of_kind(Namespace)), "")

    @memoised(NOTHING)
    def imports(self, unit: Unit) -> Value:
        """Namespaces, and files whose using directives it shares."""
        return (not unit.is_external and self._resolver.hooks.implicit_imports(self._resolver, unit)) or NOTHING

    @memoised({})
    def placed_types(self) -> dict[str, list[Declaration]]:
        """By the keys under which they would be published if their files spelled the namespace."""
        found: dict[str, list[Declaration]] = {}
        for unit, at in self._resolver.publishers(PLACED_TYPE):
            namespace = self.namespace(unit)
            found |= {namespace_key(outer): [] for outer in enclosing_namespaces(namespace)}
            for part in unit.definitions(at):
                for key in (namespace_key(namespace, part.name), self.parts_key(part)):
                    found.setdefault(key, []).append(part)
        return found

    def parts_key(self, part: Declaration) -> str:
        """As `definitions.tsg` spells it for the type's other parts."""
        return f"parts {self.namespace(part.unit)}.{spelling(part.name)}`{len(part.symbol.type_parameters)}"
