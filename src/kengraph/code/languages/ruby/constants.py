"""Which class a constant names, and a class's ancestors.

A class may be opened in many files, so it is known here by its full name, such as `Shop.Cart`.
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

TOP = ""  # the name under which what is written outside any class is declared


def joined(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer else name


class Constants:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    # Names

    @memoised(TOP)
    def full_name(self, opening: Declaration) -> str:
        outer = opening.owner
        prefix = outer.name if outer and outer.has(RubyFlag.PREFIX) else ""
        around = [] if opening.has(RubyFlag.ROOTED) else self.nesting(outer)
        if prefix:  # in `class A::B`, the A may belong to any class around
            first = prefix.partition(".")[0]
            around = [name for name in around if joined(name, first) in self._spelled_names(first)]
        return joined(around[0] if around else TOP, joined(prefix, opening.name))

    def nesting(self, innermost: Declaration | None) -> list[str]:
        """The classes that are open around some code, from the inside out."""
        found = []
        while innermost:
            if not innermost.has(RubyFlag.PREFIX):
                found.append(self.full_name(innermost))
            innermost = innermost.owner
        return found

    def name_of(self, atom: Atom) -> str | None:
        """Of the class that an atom is, or is an instance of."""
        if type(atom) is External:
            return atom.name
        for instance in self._resolver.members.instances_behind(atom):
            return instance.of.name if isinstance(instance.of, External) else self.full_name(instance.of)
        return None

    @memoised(frozenset())
    def _spelled_names(self, last: str) -> frozenset[str]:
        return frozenset(map(_spelled_name, self._ending_in(last)))

    def _ending_in(self, last: str) -> list[Declaration]:
        return [found for atom in self._resolver.published(f"opening {last}").options if (found := class_of(atom))]

    # Classes

    @memoised(())
    def openings(self, name: str) -> tuple[Declaration, ...]:
        """Every place where a class is opened. The first is the one that stands for it."""
        found = [o for o in self._ending_in(name.rpartition(".")[2]) if self.full_name(o) == name]
        return tuple(sorted(found, key=_rank))

    def is_outside(self, name: str) -> bool:
        """Whether a class has methods that the project does not show, even if the project adds some."""
        return name in CLASSES or not self.openings(name)

    def type_named(self, name: str) -> Value | None:
        openings = self.openings(name)
        return one(Type(Instance(openings[0]))) if openings else None

    @memoised(())
    def _namespaces(self, name: str) -> tuple[str, ...]:
        found = tuple({_spelled_name(opening): None for opening in self.openings(name)})
        return (*found, TOP) if name == "Object" else (TOP,) if name == TOP else found

    @memoised(NOTHING)
    def declared(self, owner: str, member: str) -> Value:
        """What the openings of one class bind a name to."""
        found = [self._resolver.published(namespace_key(space, member)) for space in self._namespaces(owner)]
        return Value(tuple(atom for value in found for atom in value.options))

    @memoised(())
    def bases(self, name: str, role: str) -> tuple[str, ...]:
        """Those given as `superclass`, or by `include`, `prepend` or `extend`. The last to be added comes first."""
        found = []
        for opening in self.openings(name):
            for base in opening.symbol.bases:
                if opening.unit.expressions[base][1] == role:
                    found += self.classes_in(self._resolver.evaluate(opening.unit, base))[:1]
        return tuple(dict.fromkeys(reversed(found)))

    def classes_in(self, value: Value) -> list[str]:
        return [name for atom in value.options if type(atom) in (Type, External) and (name := self.name_of(atom))]

    def superclass(self, name: str) -> str | None:
        """That of the opening which stands for the class, if they disagree."""
        return next(reversed(self.bases(name, "superclass")), None)

    @memoised(())
    def with_mixins(self, name: str) -> tuple[str, ...]:
        before, after = (
            [found for mixin in self.bases(name, role) for found in self.with_mixins(mixin)]
            for role in ("prepend", "include")
        )
        return _without_repeats([*before, name, *after])

    @memoised(())
    def ancestors(self, name: str) -> tuple[str, ...]:
        """In the order that methods are looked up, the class itself among them."""
        parent = self.superclass(name)
        return _without_repeats([*(self.with_mixins(name) or [name]), *(self.ancestors(parent) if parent else ())])

    # Looking a constant up

    @memoised(None)
    def _own(self, owner: str, name: str) -> Value | None:
        variables = self.declared(owner, name)
        return self.type_named(joined(owner, name)) or (variables if variables.options else None)

    def inside(self, owner: str, name: str) -> Value | None:
        """`Owner::Name`."""
        return self._own(owner, name) or self._first([*self.ancestors(owner)] if owner else [], name)

    def seen_from(self, nesting: list[str], name: str) -> Value | None:
        """A bare `Name`: in the classes around, then in the ancestors of the innermost, then at the top."""
        found = self._first(nesting, name)
        if found is None and nesting:
            found = self._first([*self.ancestors(nesting[0])], name)
        return found or self._own(TOP, name)

    def _first(self, owners: list[str], name: str) -> Value | None:
        return next((found for owner in owners if (found := self._own(owner, name))), None)


def _spelled_name(opening: Declaration) -> str:
    """The names written around an opening, which is the namespace that its members are published in."""
    outer = opening.owner
    return joined(_spelled_name(outer) if outer else TOP, opening.name)


def _rank(opening: Declaration) -> tuple[bool, bool, bool, int]:
    """Prefer source to tests, a file named for the class, an opening with bases, and a file near the root."""
    path = opening.unit.path
    is_named_for_it = paths.without_suffix(paths.base_name(path)).replace("_", "") == opening.name.lower()
    return paths.is_test(path), not is_named_for_it, not opening.symbol.bases, path.count("/")


def _without_repeats(line: list[str]) -> tuple[str, ...]:
    """A module that an ancestor has already is not added again."""
    return tuple(reversed(dict.fromkeys(reversed(line))))
