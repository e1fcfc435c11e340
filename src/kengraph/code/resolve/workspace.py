"""The project as the resolver sees it. Every look-up made here is recorded as a dependency."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Protocol

from kengraph.code.facts import OPENED, UNKNOWN_EXPR, Interface, Op, Parameter, Symbol
from kengraph.code.flags import BaseFlag, BaseTag
from kengraph.code.language import Language
from kengraph.code.origin import PROJECT, Origin, OriginKind
from kengraph.code.resolve import dependencies
from kengraph.code.resolve.memo import Memo
from kengraph.model import paths
from kengraph.model.dependencies import on_text
from kengraph.model.settings import Settings
from kengraph.packages.services import services_around


class FactSource(Protocol):
    @property
    def paths(self) -> Collection[str]: ...

    def interface(self, path: str) -> Interface | None: ...

    def prelude(self, path: str) -> Interface | None: ...

    def text(self, path: str) -> str | None: ...

    def publishers(self, name: str) -> list[str]:
        """In the order of their paths."""

    def is_published(self, name: str) -> bool: ...


class Unit:
    """One file's interface."""

    __slots__ = (
        "_declarations",
        "_interface",
        "_memo",
        "expressions",
        "is_external",
        "origin",
        "path",
        "prelude_module",
    )

    def __init__(self, path: str, interface: Interface, memo: Memo, origin: Origin, prelude_module: str = "") -> None:
        self.path = path
        self.origin = origin
        self.is_external = origin.kind is not OriginKind.PROJECT
        self.prelude_module = prelude_module  # the module that it declares, if it is a prelude
        self.expressions = interface.expressions
        self._interface = interface
        self._memo = memo
        self._declarations: dict[str, Declaration] = {}

    def declaration(self, key: str) -> Declaration | None:
        found = self._declarations.get(key)
        if found is None and (symbol := self._interface.symbols.get(key)):
            found = self._declarations[key] = Declaration(self, key, symbol)
        self._memo.depend(found.dependency if found else dependencies.on_symbol(self.path, key))
        return found

    def results(self, declaration: Declaration) -> list[int]:
        """What each of its signatures returns, if it has any, and then its value."""
        self._memo.depend(dependencies.on_result(self.path, declaration.key))
        return [*(signature.result for signature in declaration.symbol.signatures), declaration.symbol.value]

    def bound(self, scope: str, name: str) -> int | None:
        self._memo.depend(dependencies.on_name(self.path, scope, name))
        names = self._interface.scopes.get(scope)
        return names.get(name) if names else None

    def names(self, scope: str) -> Collection[str]:
        self._memo.depend(dependencies.on_scope(self.path, scope))
        return self._interface.scopes.get(scope, ())

    def opened(self, scope: str) -> tuple[int, ...]:
        """The expressions that a scope lists under `*`, such as its star imports."""
        return self.expressions[self.bound(scope, OPENED) or UNKNOWN_EXPR][2]

    def alternatives(self, expression: int) -> tuple[int, ...]:
        """Split a union into its alternatives. Everything published or exported under one key is one union."""
        op, _, operands = self.expressions[expression]
        return operands if op == Op.UNION else (expression,)

    def definitions(self, expression: int) -> list[Declaration]:
        """Return the definitions among an expression's alternatives, unevaluated, since that could lead to others."""
        listed = (self.expressions[at] for at in self.alternatives(expression))
        return [found for op, key, _ in listed if op == Op.DEFINITION and (found := self.declaration(key))]

    def publishes(self, key: str) -> bool:
        """Only for a prelude. It never changes, so no dependency is recorded."""
        return key in self._interface.published

    def published(self, key: str) -> int:
        """Only for a key that the workspace said this file publishes."""
        return self._interface.published[key]


class Declaration:
    """A symbol in its file. There is one object for each, so identity is equality."""

    __slots__ = ("dependency", "is_external", "key", "kind", "name", "symbol", "unit")

    def __init__(self, unit: Unit, key: str, symbol: Symbol) -> None:
        self.unit = unit
        self.key = key
        self.symbol = symbol
        self.kind = symbol.kind
        self.name = symbol.name
        self.is_external = unit.is_external
        self.dependency = dependencies.on_symbol(unit.path, key)

    def has(self, flag: BaseFlag) -> bool:
        return flag in self.symbol.flags

    def has_any(self, *flags: BaseFlag) -> bool:
        return any(map(self.symbol.flags.__contains__, flags))

    def tag_values(self, tag: BaseTag) -> list[str]:
        return [value for name, value in self.symbol.tags if name == tag]

    def tag(self, tag: BaseTag) -> str | None:
        """The tag's first value, if it has any."""
        for name, value in self.symbol.tags:
            if name == tag:
                return value
        return None

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The parameters of a function's first signature."""
        return self.symbol.signatures[0].parameters

    @property
    def is_variadic(self) -> bool:
        return any(parameter.kind == "rest" for parameter in self.parameters)

    @property
    def owner(self) -> Declaration | None:
        return None if self.symbol.owner is None else self.unit.declaration(self.symbol.owner)

    def __repr__(self) -> str:
        return f"{self.unit.path}::{self.key}"


class Workspace:
    def __init__(self, source: FactSource, settings: Settings, services: Collection[str] = ()) -> None:
        self._services = set(services)
        self.memo = Memo()
        self.settings = settings  # a change to these relinks everything
        self._source = source
        self._paths = source.paths
        self._units: dict[str, Unit | None] = {}
        self._preludes: dict[str, Unit | None] = {}

    def unit(self, path: str) -> Unit | None:
        """None if there is no such file, or if it was skipped."""
        self.memo.depend(dependencies.on_path(path))
        if path not in self._units:
            interface = self._source.interface(path)
            self._units[path] = Unit(path, interface, self.memo, PROJECT) if interface else None
        return self._units[path]

    def prelude(self, language: Language, module: str) -> Unit | None:
        """None if the language has no prelude for that module."""
        path = language.prelude_path(module)
        self.memo.depend(dependencies.on_path(path))
        if path not in self._preludes:
            interface = self._source.prelude(path)
            origin = language.ecosystem.origin_of(module)
            self._preludes[path] = Unit(path, interface, self.memo, origin, module) if interface else None
        return self._preludes[path]

    def has_file(self, path: str) -> bool:
        self.memo.spend(1)  # a manifest can list any number of places to try
        self.memo.depend(dependencies.on_path(path))
        return path in self._paths

    def has_folder(self, path: str) -> bool:
        """Whether any file that we index lies below it."""
        self.memo.depend(dependencies.on_path(path))
        return path in self._folders

    def files_named(self, name: str) -> list[str]:
        """Return the paths with this base name. `*.suffix` matches every name with that suffix."""
        self.memo.depend(dependencies.on_base_name(name))
        return self._by_base_name.get(name, [])

    def service_of(self, path: str) -> str:
        self.memo.depend(dependencies.on_services())
        return next(services_around(path, self._services))

    def text(self, path: str) -> str | None:
        """Return the text of a manifest."""
        self.memo.depend(on_text(path))
        return self._source.text(path) if path in self._paths else None

    def published(self, family: str, key: str) -> list[tuple[Unit, int]]:
        self.memo.depend(dependencies.on_published(f"{family} {key}"))
        units = map(self.unit, self._source.publishers(f"{family} {key}"))
        return [(unit, unit.published(key)) for unit in units if unit]

    def few_publishers(self, family: str, key: str, limit: int) -> list[Unit] | None:
        """The files that publish a key. None if there are more than `limit`, and then none is read."""
        self.memo.depend(dependencies.on_published(f"{family} {key}"))
        found = self._source.publishers(f"{family} {key}")
        return None if len(found) > limit else [unit for unit in map(self.unit, found) if unit]

    def is_published(self, family: str, key: str) -> bool:
        self.memo.depend(dependencies.on_any_published(f"{family} {key}"))
        return self._source.is_published(f"{family} {key}")

    @cached_property
    def _folders(self) -> set[str]:
        return paths.folders_of(self._paths)

    @cached_property
    def _by_base_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in sorted(self._paths):
            found[paths.base_name(path)].append(path)
            found[dependencies.any_name_like(path)].append(path)
        return found
