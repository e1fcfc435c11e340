"""The classes that a module is mixed into, whose methods and instance variables the module's code can use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.languages.ruby.constants import Constants
from kengraph.code.languages.ruby.methods import Methods
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Atom, Instance, Type, class_of
from kengraph.model import paths
from kengraph.model.walking import reachable

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver


class Includers:
    def __init__(self, resolver: Resolver, constants: Constants, methods: Methods) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._constants = constants
        self._methods = methods

    def of(self, receiver: Atom) -> tuple[Atom, ...]:
        """What `self` can really be in a module's code. Empty for a class."""
        own = class_of(receiver)
        if own is None or own.kind != "trait":
            return ()
        return self._receivers(self._constants.full_name(own), type(receiver) is Type)

    @memoised(())
    def _receivers(self, module: str, is_singleton: bool) -> tuple[Atom, ...]:
        including = reachable(module, self._including)
        if is_singleton:
            return tuple(map(Type, self._instances(including[1:])))
        extended = [found for name in including for found in self._mixing_in(name, ("extend",))]
        outer = module.rpartition(".")[0]
        if outer and module in self._methods.extensions_from(outer):
            extended += reachable(outer, self._including)[1:]
        return (*self._instances(including[1:]), *map(Type, self._instances(extended)))

    def _instances(self, names: list[str]) -> list[Instance]:
        """A test's stand-in counts only if nothing else uses the module."""
        classes = [opening for name in names for opening in self._constants.openings(name)[:1]]
        return list(map(Instance, [own for own in classes if not paths.is_test(own.unit.path)] or classes))

    def _including(self, module: str) -> tuple[str, ...]:
        return self._mixing_in(module, ("include", "prepend"))

    @memoised(())
    def _mixing_in(self, module: str, roles: tuple[str, ...]) -> tuple[str, ...]:
        named = self._resolver.published(f"mixes in {module.rpartition('.')[2]}")
        candidates = dict.fromkeys(self._constants.classes_in(named))
        return tuple(name for name in candidates if any(module in self._constants.bases(name, role) for role in roles))
