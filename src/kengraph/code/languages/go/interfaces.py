"""Work out which interfaces a type implements: in Go, having the methods is all that it takes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kengraph.code.languages.go.flags import GoFlag
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Row,
    Type,
    Value,
    class_of,
    one,
)
from kengraph.code.resolve.workspace import Declaration
from kengraph.model import paths

ANY = External("any")


class _Match(NamedTuple):
    interface: Declaration
    methods: tuple[tuple[Declaration, Declaration], ...]  # pairs of the type's method and the interface's


class Interfaces:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._hierarchy = resolver.hierarchy

    def edges_of_type(self, type_: Declaration) -> Iterator[tuple[Declaration, str, Declaration]]:
        """`implements` edges, and `overrides` for promoted methods that satisfy an interface only through this type."""
        embedded = {base.of for base in self._hierarchy.bases(type_)}
        matches = self._matches(type_)
        yield from ((type_, "implements", match.interface) for match in matches if match.interface not in embedded)
        for method, wanted in dict.fromkeys(pair for match in matches for pair in match.methods):
            is_concrete = method.owner is not None and method.owner.kind == "extension"
            if is_concrete and wanted not in self._satisfied_by(method):
                yield method, "overrides", wanted

    def edges_of_method(self, method: Declaration) -> Iterator[tuple[Declaration, str, Declaration]]:
        return ((method, "overrides", wanted) for wanted in self._satisfied_by(method))

    def _satisfied_by(self, method: Declaration) -> list[Declaration]:
        owner = self._hierarchy.owner_of(method)
        matches = self._matches(owner) if owner and owner.kind == "struct" else ()
        return list({wanted: None for match in matches for own, wanted in match.methods if own is method})

    @memoised(())
    def _matches(self, type_: Declaration) -> tuple[_Match, ...]:
        method_set, found = self._method_names(type_), []
        has_all = set(method_set).issuperset
        for first in ("", *method_set) if method_set else ():
            for interface, required in self._interfaces_by_first_method(first):
                if has_all(required):
                    pairs = [pair for name in required if (pair := self._matching_methods(type_, interface, name))]
                    if len(pairs) == len(required):
                        found.append(_Match(interface, tuple(pairs)))
        return tuple(found)

    @memoised(())
    def _interfaces_by_first_method(self, method: str) -> tuple[tuple[Declaration, tuple[str, ...]], ...]:
        """The interfaces whose first method has this name, each with the names of all its methods."""
        published = self._resolver.published(f"interface with {method}", True).of_kind(Type)
        interfaces = filter(None, map(class_of, published))
        return tuple((interface, required) for interface in interfaces if (required := self._method_names(interface)))

    @memoised(())
    def _method_names(self, type_: Declaration) -> tuple[str, ...]:
        """The method set, with promoted methods. Empty for an interface that lists types or embeds an unknown one."""
        names: list[str] = []
        for of in self._hierarchy.lineage(type_):
            if isinstance(of, Declaration) and of.kind == "interface" and not of.has(GoFlag.LISTS_TYPES):
                names += of.unit.names(of.key)
            elif type_.kind == "interface" and of != ANY:
                return ()
            elif isinstance(of, Declaration):
                published = self._resolver.published(f"methods {paths.parent(of.unit.path)} {of.name}", True)
                names += published.texts
        return tuple(dict.fromkeys(names))

    def _matching_methods(
        self, type_: Declaration, interface: Declaration, name: str
    ) -> tuple[Declaration, Declaration] | None:
        own, wanted = (
            self._resolver.members.of(one(Instance(of)), name).of_kind(Function) for of in (type_, interface)
        )
        if not own or not wanted:
            return None
        methods = own[0].declaration, wanted[0].declaration
        if not name[0].isupper() and len({paths.parent(method.unit.path) for method in methods}) > 1:
            return None
        if methods[0].is_variadic != methods[1].is_variadic:
            return None
        offered, needed = map(self._signature, methods)
        return methods if offered and needed and _may_be_identical(offered, needed) else None

    @memoised(None)
    def _signature(self, method: Declaration) -> Closure:
        parameters = self._resolver.calls.parameters(method, 0)
        has_receiver = method.owner is not None and method.owner.kind == "extension"
        return Closure(self._resolver.result(method, 0), parameters[has_receiver:])


def _may_be_identical(mine: Atom, theirs: Atom) -> bool:
    """Whether two types can be the same. What is unknown, or a type parameter, agrees with anything."""
    match mine, theirs:
        case Closure(), Closure():
            return _all_may_be_identical((mine.result, *mine.parameters), (theirs.result, *theirs.parameters))
        case Row(), Row():
            return _all_may_be_identical(mine.items, theirs.items)
        case Instance(), Instance():
            are_anonymous = all(own and not own.name for own in map(class_of, (mine, theirs)))
            return are_anonymous or (mine.of == theirs.of and _all_may_be_identical(mine.arguments, theirs.arguments))
        case (Row(), _) | (_, Row()):
            return False
    return not all(isinstance(atom, Closure | Instance) for atom in (mine, theirs))


def _all_may_be_identical(ours: tuple[Value, ...], others: tuple[Value, ...]) -> bool:
    return len(ours) == len(others) and all(
        _may_be_identical(mine.options[0], theirs.options[0])
        if mine.options and theirs.options
        else mine.options == theirs.options
        for mine, theirs in zip(ours, others, strict=True)
    )
