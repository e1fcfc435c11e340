"""The names that a Vue template has, and the components that it renders."""

from __future__ import annotations

from kengraph.code.facts import EXPORTS
from kengraph.code.languages.typescript.components import components_in, member_of_content
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, Value, union

_SUFFIX = ".vue"


def _template_context(resolver: Resolver, path: str, _: list[Argument]) -> Value | None:
    unit = resolver.workspace.unit(path) if path.endswith(_SUFFIX) else None
    found = [value for name in ("$instance", "$props") if unit and (value := resolver.bound(unit, EXPORTS, name))]
    return resolver.read(union(found)) if found else None


def _component(resolver: Resolver, detail: str, operands: list[Argument]) -> Value | None:
    name, _, path = detail.partition(" ")
    if not path.endswith(_SUFFIX):
        return None
    if (local := operands[0].value()).is_known:
        return components_in(local, _SUFFIX)
    return components_in(resolver.read(resolver.published(f"vue component {name}")), _SUFFIX)


def _unwrapped(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    """Templates, stores and `reactive` read a ref without `.value`."""
    return member_of_content(resolver, atom, name, ("Ref",))


CONVENTIONS = Conventions(
    specials={"template-context": _template_context, "component": _component}, missing_member=_unwrapped
)
