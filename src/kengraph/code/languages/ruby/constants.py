"""Which class a constant names, and a class's ancestors.

A class can be reopened in many files, so it is identified by its full name, such as `Shop.Cart`. Each `class` or
`module` statement is an "opening" of it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.facts import namespace_key
from kengraph.code.languages.ruby.core import CLASSES
from kengraph.code.languages.ruby.flags import RubyFlag
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import NOTHING, Atom, External, Instance, Type, Value, class_of, one
from kengraph.code.resolve.workspace import Declaration
from kengraph.model import paths

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

ROOT_NAMESPACE = ""  # owns whatever is declared outside any class


def qualify(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer else name


class Constants:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    # Names

    @memoised(ROOT_NAMESPACE)
    def full_name(self, opening: Declaration) -> str:
        outer = opening.owner
        prefix = outer.name if outer and outer.has(RubyFlag.PREFIX) else ""
        enclosing = [] if opening.has(RubyFlag.ROOTED) else self.nesting(outer)
        if prefix:  # in `class A::B`, the A may belong to any enclosing class
            first = prefix.partition(".")[0]
            enclosing = [name for name in enclosing if qualify(name, first) in self._written_names(first)]
        return qualify(enclosing[0] if enclosing else ROOT_NAMESPACE, qualify(prefix, opening.name))

    def nesting(self, innermost: Declaration | None) -> list[str]:
        """The enclosing classes and modules, innermost first, as `Module.nesting` lists them."""
        found = []
        while innermost:
            if not innermost.has(RubyFlag.PREFIX):
                found.append(self.full_name(innermost))
            innermost = innermost.owner
        return found

    def class_name_of(self, atom: Atom) -> str | None:
        """The full name of a class, or of an instance's class."""
        if type(atom) is External:
            return atom.name
        for instance in self._resolver.members.instances_behind(atom):
            return instance.of.name if isinstance(instance.of, External) else self.full_name(instance.of)
        return None

    @memoised(frozenset())
    def _written_names(self, last: str) -> frozenset[str]:
        return frozenset(map(_written_name, self._openings_named(last)))

    def _openings_named(self, last: str) -> list[Declaration]:
        return [found for atom in self._resolver.published(f"opening {last}").options if (found := class_of(atom))]

    # Classes

    @memoised(())
    def openings(self, name: str) -> tuple[Declaration, ...]:
        """Every place where a class is opened. The first one represents the class in the graph."""
        found = [o for o in self._openings_named(name.rpartition(".")[2]) if self.full_name(o) == name]
        return tuple(sorted(found, key=_opening_rank))

    def is_external(self, name: str) -> bool:
        """Whether a class has methods that the project does not show, even if the project adds some."""
        return name in CLASSES or not self.openings(name)

    def class_named(self, name: str) -> Value | None:
        openings = self.openings(name)
        return one(Type(Instance(openings[0]))) if openings else None

    @memoised(())
    def _namespaces(self, name: str) -> tuple[str, ...]:
        found = tuple({_written_name(opening): None for opening in self.openings(name)})
        return (*found, ROOT_NAMESPACE) if name == "Object" else (ROOT_NAMESPACE,) if name == ROOT_NAMESPACE else found

    @memoised(NOTHING)
    def declared(self, owner: str, member: str) -> Value:
        """The definitions of a member, in all the openings of one class."""
        found = [self._resolver.published(namespace_key(space, member)) for space in self._namespaces(owner)]
        return Value(tuple(atom for value in found for atom in value.options))

    @memoised(())
    def bases(self, name: str, role: str) -> tuple[str, ...]:
        """The bases in one role: `superclass`, `include`, `prepend` or `extend`. The last one added comes first."""
        found = []
        for opening in self.openings(name):
            for base in opening.symbol.bases:
                if opening.unit.expressions[base][1] == role:
                    found += self.classes_in(self._resolver.evaluate(opening.unit, base))[:1]
        return tuple(dict.fromkeys(reversed(found)))

    def classes_in(self, value: Value) -> list[str]:
        return [name for atom in value.options if type(atom) in (Type, External) and (name := self.class_name_of(atom))]

    def superclass(self, name: str) -> str | None:
        """If the openings disagree, the one that represents the class decides."""
        return next(reversed(self.bases(name, "superclass")), None)

    @memoised(())
    def with_its_mixins(self, name: str) -> tuple[str, ...]:
        before, after = (
            [found for mixin in self.bases(name, role) for found in self.with_its_mixins(mixin)]
            for role in ("prepend", "include")
        )
        return _without_repeats([*before, name, *after])

    @memoised(())
    def ancestors(self, name: str) -> tuple[str, ...]:
        """In method lookup order, including the class itself."""
        parent = self.superclass(name)
        return _without_repeats([*(self.with_its_mixins(name) or [name]), *(self.ancestors(parent) if parent else ())])

    # Looking a constant up

    @memoised(None)
    def _own_constant(self, owner: str, name: str) -> Value | None:
        variables = self.declared(owner, name)
        return self.class_named(qualify(owner, name)) or (variables if variables.options else None)

    def qualified_constant(self, owner: str, name: str) -> Value | None:
        """`Owner::Name`."""
        return self._own_constant(owner, name) or self._first_constant([*self.ancestors(owner)] if owner else [], name)

    def lexical_constant(self, nesting: list[str], name: str) -> Value | None:
        """A bare `Name`: in the enclosing classes, then in the innermost one's ancestors, then at the top level."""
        found = self._first_constant(nesting, name)
        if found is None and nesting:
            found = self._first_constant([*self.ancestors(nesting[0])], name)
        return found or self._own_constant(ROOT_NAMESPACE, name)

    def _first_constant(self, owners: list[str], name: str) -> Value | None:
        return next((found for owner in owners if (found := self._own_constant(owner, name))), None)


def _written_name(opening: Declaration) -> str:
    """The opening's name after those of the enclosing openings. Its members are published in this namespace."""
    outer = opening.owner
    return qualify(_written_name(outer) if outer else ROOT_NAMESPACE, opening.name)


def _opening_rank(opening: Declaration) -> tuple[bool, bool, bool, int]:
    """Prefer source to tests, a file named for the class, an opening with bases, and a file near the root."""
    path = opening.unit.path
    is_named_for_it = paths.without_suffix(paths.base_name(path)).replace("_", "") == opening.name.lower()
    return paths.is_test(path), not is_named_for_it, not opening.symbol.bases, path.count("/")


def _without_repeats(ancestors: list[str]) -> tuple[str, ...]:
    """Ruby does not include a module again if an ancestor already includes it."""
    return tuple(reversed(dict.fromkeys(reversed(ancestors))))
