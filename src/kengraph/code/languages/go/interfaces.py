"""Work out which interfaces a type implements: in Go, having the methods is all that it takes."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, Closure, Function, Instance, Row, Text, Type, Value, class_of
from kengraph.code.resolve.workspace import Declaration
from kengraph.model import paths


class Interfaces:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    def edges_of(self, type_: Declaration) -> Iterator[tuple[Declaration, str, Declaration]]:
        has = self._method_names(type_)
        embedded = {base.of for base in self._resolver.hierarchy.bases(type_)}
        for first in ("", *has) if has else ():
            for interface in map(class_of, self._resolver.published(f"interface with {first}").of_kind(Type)):
                if interface and (needs := self._method_names(interface)) and set(needs) <= set(has):
                    pairs = [pair for name in needs if (pair := self._matching(type_, interface, name))]
                    if len(pairs) == len(needs):
                        yield from [(type_, "implements", interface)] * (interface not in embedded)
                        yield from ((own, "overrides", wanted) for own, wanted in pairs if own is not wanted)

    @memoised(())
    def _method_names(self, type_: Declaration) -> tuple[str, ...]:
        """Its own and those of what it embeds. Empty for an interface that embeds one whose methods are not known."""
        names: list[str] = []
        for of in (type_, *(ancestor.of for ancestor in self._resolver.hierarchy.ancestors(type_))):
            if not isinstance(of, Declaration):
                if type_.kind == "interface":
                    return ()
            elif of.kind == "interface":
                names += of.unit.names(of.key)
            else:
                published = self._resolver.published(f"methods {paths.parent(of.unit.path)} {of.name}", True)
                names += [name.text for name in published.of_kind(Text)]
        return tuple(dict.fromkeys(names))

    def _matching(
        self, type_: Declaration, interface: Declaration, name: str
    ) -> tuple[Declaration, Declaration] | None:
        own, wanted = (
            self._resolver.members.of(Value((Instance(of),)), name).of_kind(Function) for of in (type_, interface)
        )
        if not own or not wanted:
            return None
        methods = own[0].declaration, wanted[0].declaration
        if not name[0].isupper() and len({paths.parent(method.unit.path) for method in methods}) > 1:
            return None
        offered, needed = map(self._resolver.calls.as_closure, (own[0], wanted[0]))
        return methods if offered and needed and _agree(offered, needed) else None


def _agree(one: Atom, other: Atom) -> bool:
    """Whether two types can be the same. What is unknown, or a type parameter, agrees with anything."""
    match one, other:
        case Closure(), Closure():
            return _all_agree((one.result, *one.parameters), (other.result, *other.parameters))
        case Row(), Row():
            return _all_agree(one.items, other.items)
        case Instance(), Instance():
            is_anonymous = any(own and not own.name for own in map(class_of, (one, other)))
            return is_anonymous or (one.of == other.of and _all_agree(one.arguments, other.arguments))
    return not all(isinstance(atom, Closure | Row | Instance) for atom in (one, other))


def _all_agree(ones: tuple[Value, ...], others: tuple[Value, ...]) -> bool:
    return len(ones) == len(others) and all(
        _agree(one.options[0], other.options[0]) if one.options and other.options else one.options == other.options
        for one, other in zip(ones, others, strict=True)
    )
