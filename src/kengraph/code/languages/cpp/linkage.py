"""Find a declaration's definition in another file, as the linker does, but without knowing which files it links."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kengraph.code.facts import namespace_key
from kengraph.code.languages.cpp.flags import CppFlag, CppTag
from kengraph.code.languages.cpp.includes import Includes
from kengraph.code.languages.cpp.keys import outside_key
from kengraph.code.languages.cpp.names import Names
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Module
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.model import paths
from kengraph.model.graph import TYPE_KINDS

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++")
# What a typedef can hide. The rest of a signature, such as `const` and `&`, is not in the resolved types.
_TYPE_NAMES = re.compile(r"\([^()]*\)|\b(?!const\b)\w+|[\s*]")


class Linkage:
    def __init__(self, resolver: Resolver, includes: Includes, names: Names) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._includes = includes
        self._names = names

    @memoised(((), False))
    def definitions(self, unit: Unit, declared: Declaration) -> tuple[tuple[Declaration, ...], bool]:
        """The definitions that a use in `unit` reaches, and whether that is a guess. Several mean `#if` branches."""
        found = self._candidates(declared)
        seen = self._includes.visible_files(unit)
        chosen = [d for d in found if d.unit is unit] or [d for d in found if d.unit in seen]
        if chosen or declared.has(CppFlag.INTERNAL):
            return tuple(chosen), len(chosen) > 1
        found = tuple(definition for definition in found if not definition.has(CppFlag.INTERNAL))
        chosen = [d for d in found if declared.unit in self._includes.visible_files(d.unit)]
        if not chosen:  # a type in a source file that does not include the declaration is local to that file
            chosen = [d for d in found if d.kind not in TYPE_KINDS or not d.unit.path.endswith(_SOURCE_SUFFIXES)]
        if len({definition.unit for definition in chosen}) <= 1:
            return tuple(chosen), len(chosen) > 1
        return self._built_with(unit, chosen), True

    def _built_with(self, unit: Unit, rivals: list[Declaration]) -> tuple[Declaration, ...]:
        """The one definition in the folder of `unit`, if the two files share a header that no rival includes.

        That is how the files for one platform are usually laid out.
        """
        beside = [d for d in rivals if paths.parent(d.unit.path) == paths.parent(unit.path)]
        if len({definition.unit for definition in beside}) != 1:
            return ()
        shared = self._includes.visible_files(unit).keys() & self._includes.visible_files(beside[0].unit).keys()
        shared = shared.difference(*[self._includes.visible_files(d.unit) for d in rivals if d not in beside])
        return tuple(beside) if shared else ()

    @memoised(())
    def _candidates(self, declared: Declaration) -> tuple[Declaration, ...]:
        named = [
            d for d in self._with_same_name(declared) if not d.has(CppFlag.DECLARATION) and not d.has(CppFlag.MACRO)
        ]
        named = [d for d in named if d.kind == declared.kind or {d.kind, declared.kind} <= TYPE_KINDS]
        signature = declared.tag(CppTag.SIGNATURE)
        if signature is None:
            return tuple(named)
        same = [d for d in named if d.tag(CppTag.SIGNATURE) in (signature, None)]
        return tuple(same or [d for d in named if self._has_same_parameters(d, declared)])

    def _with_same_name(self, declared: Declaration) -> Iterator[Declaration]:
        if owner := declared.owner:
            for definition in self._published(outside_key(owner.name, declared.name)):
                if self._resolver.hierarchy.owner_of(definition) is owner:
                    yield definition
            return
        namespace = declared.tag(CppTag.NAMESPACE) or ""
        yield from self._published(namespace_key(namespace, declared.name))
        for definition in self._published(outside_key(namespace.rpartition(".")[2], declared.name)):
            qualifier = self._resolver.result(definition.owner, 0).of_kind(Module) if definition.owner else []
            if any(module.name == namespace for module in qualifier):
                yield definition

    def _published(self, key: str) -> Iterator[Declaration]:
        for unit, at in self._names.publishers(key):
            yield from unit.definitions(at)

    def _has_same_parameters(self, one: Declaration, other: Declaration) -> bool:
        """Compare the resolved types, since a typedef lets one type be written in two ways."""
        marks = [_TYPE_NAMES.sub("", (function.tag(CppTag.SIGNATURE) or "")[1:]) for function in (one, other)]
        types = [self._resolver.calls.parameters(function, 0) for function in (one, other)]
        return marks[0] == marks[1] and types[0] == types[1] and all(value.is_known for value in types[0])
