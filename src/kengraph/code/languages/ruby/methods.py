"""Method lookup: find the method that a call on a receiver runs."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from kengraph.code.facts import in_space
from kengraph.code.languages.ruby.constants import Constants
from kengraph.code.languages.ruby.flags import RubyFlag, RubyTag
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import NOTHING, Value, union

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

INSTANCE = "#"
SINGLETON = "."
INCLUDER = "+"  # singleton methods that a module defines on the classes that include it


class MethodTable(NamedTuple):
    """The instance methods or the singleton methods of one class."""

    owner: str
    side: str


class Methods:
    def __init__(self, resolver: Resolver, constants: Constants) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._constants = constants

    @memoised(())
    def order(self, start: MethodTable) -> tuple[MethodTable, ...]:
        """The tables that are searched for a receiver whose own table is `start`."""
        constants, name = self._constants, start.owner
        if start.side == INSTANCE:
            return tuple(MethodTable(ancestor, INSTANCE) for ancestor in constants.ancestors(name))
        mixins = constants.with_its_mixins(name)
        given = [MethodTable(mixin, INCLUDER) for mixin in mixins if self._gives_singleton_methods(mixin)]
        extensions = [*constants.bases(name, "extend")]
        extensions += [found for mixin in mixins if mixin != name for found in self.extensions_from(mixin)]
        mixed_in = [
            MethodTable(found, INSTANCE) for extension in extensions for found in constants.with_its_mixins(extension)
        ]
        parent = constants.superclass(name)
        inherited = self.order(MethodTable(parent, SINGLETON)) if parent else ()
        return tuple(dict.fromkeys([start, *given, *mixed_in, *inherited]))

    def _gives_singleton_methods(self, mixin: str) -> bool:
        return any(opening.has(RubyFlag.RUNS_IN_INCLUDERS) for opening in self._constants.openings(mixin))

    @memoised(())
    def extensions_from(self, mixin: str) -> tuple[str, ...]:
        """The modules that a class is extended with when it includes `mixin`."""
        found = []
        for opening in self._constants.openings(mixin):
            extensions = self._resolver.bound(opening.unit, opening.key, "extends includer")
            found += self._constants.classes_in(self._resolver.read(extensions or NOTHING))
        return tuple(found)

    @memoised(None)
    def find(self, start: MethodTable, name: str, after: MethodTable | None) -> Value | None:
        """The definitions in the first table that has the name. With `after`, only in the tables that follow it."""
        order = self.order(start)
        if after is not None:
            order = order[order.index(after) + 1 :] if after in order else self.order(after)[1:]
        return next((found for table in order if (found := self.own(table, name))), None)

    def own(self, table: MethodTable, name: str) -> Value | None:
        found = self._constants.declared(table.owner, table.side + name)
        if not found.options and table.side == SINGLETON:
            copied = self._constants.declared(table.owner, INSTANCE + name)
            if copied.options and name in self.module_functions(table.owner):
                return copied
        return found if found.options else None

    @memoised(frozenset())
    def module_functions(self, name: str) -> frozenset[str]:
        openings = self._constants.openings(name)
        return frozenset(method for opening in openings for method in opening.tag_values(RubyTag.MODULE_FUNCTION))

    def extends_itself(self, name: str) -> bool:
        """Whether a module's instance methods can be called on it, through `module_function` or `extend self`."""
        return bool(self.module_functions(name)) or name in self._constants.bases(name, "extend")

    @memoised(NOTHING)
    def field(self, start: MethodTable, name: str) -> Value:
        """An instance or class variable, in each ancestor that assigns it."""
        if name.startswith("@@"):
            start = MethodTable(start.owner, INSTANCE)
        spaced = {INSTANCE: name, SINGLETON: in_space(name, "class"), INCLUDER: in_space(name, "class")}
        return union([NOTHING, *(self._constants.declared(owner, spaced[side]) for owner, side in self.order(start))])
