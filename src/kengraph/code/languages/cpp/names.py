"""A namespace's members as one file sees them: only what it declares or includes."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from kengraph.code.facts import namespace_key, spelling
from kengraph.code.languages.cpp.flags import CppFlag
from kengraph.code.languages.cpp.includes import Includes
from kengraph.code.languages.cpp.keys import using_key
from kengraph.code.resolve.evaluation import Evaluation
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import (
    Atom,
    Module,
    Text,
    Type,
    Value,
    declaration_of,
    one,
)
from kengraph.code.resolve.workspace import Unit
from kengraph.model.walking import reachable

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

NAMESPACE_SCOPE = "\0namespace"  # the scope of a Module that is a namespace, as its unit sees it


def namespace_seen_from(unit: Unit, namespace: str) -> Module:
    return Module(unit.path, unit, NAMESPACE_SCOPE, namespace)


class Names:
    def __init__(self, resolver: Resolver, includes: Includes) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._includes = includes

    @memoised(())
    def publishers(self, key: str) -> tuple[tuple[Unit, int], ...]:
        return tuple(self._resolver.publishers(key))

    @memoised(())
    def _evaluate(self, unit: Unit, expression: int) -> tuple[Atom, ...]:
        return Evaluation(self._resolver, unit).meaning(expression).options

    @memoised(None)
    def member(self, unit: Unit, namespace: str, name: str) -> Value | None:
        plain = spelling(name)
        spaces = self._with_using_directives(unit, namespace)
        published = [found for space in spaces for found in self.publishers(namespace_key(space, plain))]
        if published and (found := self._visible_among(published, self._includes.visible_files(unit), unit, name)):
            return found
        for space in spaces:
            inner = f"{space}.{plain}" if space else plain
            if self._resolver.has_namespace(inner) or inner == "std":
                return one(namespace_seen_from(unit, inner))
            if space == "std" and (found := self._resolver.in_prelude("std", plain)):
                return found
        return (
            self._visible_among(published, self._includes.visible_in_includers(unit), unit, name) if published else None
        )

    def _visible_among(
        self, published: list[tuple[Unit, int]], seen: Collection[Unit], unit: Unit, name: str
    ) -> Value | None:
        atoms = [atom for publisher, at in published if publisher in seen for atom in self._evaluate(publisher, at)]
        atoms = [namespace_seen_from(unit, atom.name) if type(atom) is Module else atom for atom in atoms]
        types = [atom for atom in atoms if type(atom) is Type]
        if any(not _is_forward_declaration(atom) for atom in types):
            types = [atom for atom in types if not _is_forward_declaration(atom)]
        others = [atom for atom in atoms if type(atom) is not Type]
        # A function hides a struct of its name, as `stat` does, except after the keyword.
        chosen = types if name != spelling(name) else others or types
        return Value(tuple(dict.fromkeys(chosen))) if chosen else None

    @memoised(())
    def _with_using_directives(self, unit: Unit, namespace: str) -> tuple[str, ...]:
        """The namespace, and those that `using namespace` or `inline` makes visible in it."""
        return tuple(reachable(namespace, lambda space: self._used_in(unit, space)))

    def _used_in(self, unit: Unit, namespace: str) -> Iterator[str]:
        parts = namespace.split(".") if namespace else []
        for publisher, at in self.publishers(using_key(namespace)):
            for atom in self._evaluate(publisher, at) if publisher in self._includes.visible_files(unit) else ():
                if type(atom) is Text:
                    meant = (".".join([*parts[:length], atom.text]) for length in range(len(parts), 0, -1))
                    yield next(filter(self._resolver.has_namespace, meant), atom.text.lstrip("."))


def _is_forward_declaration(atom: Atom) -> bool:
    declaration = declaration_of(atom)
    return declaration is not None and declaration.has(CppFlag.DECLARATION)
