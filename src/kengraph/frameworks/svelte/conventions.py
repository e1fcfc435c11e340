"""Svelte's `$store` names and components, and SvelteKit's aliases."""

from __future__ import annotations

from kengraph.code.facts import TOP_LEVEL
from kengraph.code.languages.typescript.components import components_in, member_of_content
from kengraph.code.languages.typescript.config_aliases import aliases_in, config_text
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, Value
from kengraph.code.resolve.workspace import Unit, Workspace
from kengraph.model import paths

_SUFFIX = ".svelte"


def _component(_: Resolver, detail: str, operands: list[Argument]) -> Value | None:
    return components_in(operands[0].value(), _SUFFIX) if detail.endswith(_SUFFIX) else None


def _store(resolver: Resolver, unit: Unit, name: str) -> Value | None:
    """`$cart` reads the store `cart`."""
    return resolver.bound(unit, TOP_LEVEL, name[1:]) if name.startswith("$") and unit.path.endswith(_SUFFIX) else None


def _stored(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    return member_of_content(resolver, atom, name, ("Readable", "Writable"))


def _aliases(workspace: Workspace, package: str) -> dict[str, str]:
    config = config_text(workspace, package, "svelte")
    return {} if config is None else {"$lib": paths.join(package, "src/lib")} | aliases_in(config, package)


CONVENTIONS = Conventions(
    specials={"component": _component}, global_name=_store, missing_member=_stored, import_aliases=_aliases
)
