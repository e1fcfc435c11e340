"""Go's names, platforms, embedding, defined types and `range`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from kengraph.code.facts import EXPORTS, TOP_LEVEL, extension_key, namespace_key
from kengraph.code.languages.go.constraints import is_built, platform_for
from kengraph.code.languages.go.flags import GoFlag
from kengraph.code.languages.go.interfaces import ANY, Interfaces
from kengraph.code.languages.go.packages import Packages
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.semantics import Semantics
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    External,
    Function,
    Instance,
    Module,
    Namespace,
    Row,
    Super,
    Type,
    Value,
    Variable,
    class_of,
    first_class,
    methods_on,
    one,
    types_of,
    union,
)
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.model import paths

_BUILTIN_TYPES = re.compile(r"bool|byte|comparable|complex\d+|float\d+|rune|string|u?int\d*|uintptr")
_BUILTIN_FUNCTIONS = re.compile(r"cap|clear|close|complex|copy|delete|imag|len|make|new|panic|print(ln)?|real|recover")
_TYPE_ALIASES = {"byte": "uint8", "rune": "int32"}
_MAX_UNDERLYING_DEPTH = 8


class GoSemantics(Semantics):
    main_prelude = "builtin"
    calling_a_type_constructs = False
    index_method = "item_"
    element_methods = ("item_",)
    has_extensions = True
    namespaces_are_open = False
    exports_may_be_objects = True

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._packages = Packages(resolver)

    @cached_property
    def _interfaces(self) -> Interfaces:
        return Interfaces(self.resolver)

    def module_name(self, unit: Unit) -> str:
        package = self._packages.of(unit)
        return package.name.rpartition(":")[2] if package else super().module_name(unit)

    @memoised(True)
    def is_active(self, unit: Unit) -> bool:
        return is_built(unit.path, self._constraints(unit), self.workspace.settings.platform)

    def _constraints(self, unit: Unit) -> list[str]:
        lines = self.resolver.bound(unit, EXPORTS, "build")
        return lines.texts if lines else []

    def import_module(self, unit: Unit, module: str) -> Value:
        package = None if unit.is_external else self._packages.imported(unit, module)
        return one(package) if package else self.external(module)

    @memoised(())
    def files_of(self, namespace: Namespace) -> Iterable[Unit]:
        """One file stands for the package: the one named for it, or doc.go, or else the first."""
        folder, _, name = namespace.name.rpartition(":")
        files = [file for file in self._packages.files_in(folder) if self._packages.of(file) == namespace]
        return sorted(files, key=lambda file: [paths.base_name(file.path) != f"{n}.go" for n in (name, "doc")])[:1]

    def opened_member(self, unit: Unit, container: Value, name: str) -> Value | None:
        package = self._packages.of(unit)
        if package is None or package not in container.options:  # a dot import
            return super().opened_member(unit, container, name) if name[:1].isupper() else None
        found = None if self.is_active(unit) else self._on_its_own_platform(unit, package, name)
        return found or super().opened_member(unit, container, name)

    @memoised(None)
    def _on_its_own_platform(self, unit: Unit, package: Namespace, name: str) -> Value | None:
        """A file that is not built here uses the definitions that are built with it, not this platform's."""
        if own := self.resolver.bound(unit, TOP_LEVEL, name):
            return own
        variants = self.resolver.publishers(namespace_key(package.name, name))
        if len(variants) > 1 and (platform := self._platform_for(unit)):
            for file, _ in variants:
                if is_built(file.path, self._constraints(file), platform):
                    return self.resolver.bound(file, TOP_LEVEL, name)
        return None

    @memoised(None)
    def _platform_for(self, unit: Unit) -> str | None:
        return platform_for(unit.path, self._constraints(unit), self.workspace.settings.platform)

    def global_name(self, unit: Unit, name: str) -> Value:
        if found := self.resolver.in_prelude(self.main_prelude, name):
            return found
        if name == ANY.name or _BUILTIN_TYPES.fullmatch(name):
            return one(Type(Instance(External(_TYPE_ALIASES.get(name, name)))))
        if _BUILTIN_FUNCTIONS.fullmatch(name):
            return one(External(f"builtin.{name}"))
        for imported in unit.opened(EXPORTS):
            for package in self.resolver.evaluate(unit, imported).of_kind(Namespace):
                if package.name.endswith(f":{name}"):
                    return one(package)
        return UNKNOWN

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        subject = operands[0].value()
        if what == "named":  # the name that an import was expected to have
            is_misnamed = any(not package.name.endswith(f":{detail}") for package in subject.of_kind(Namespace))
            return self._in_own_package(unit, detail) if is_misnamed else subject
        if what == "key":  # in a literal it is a struct's field, but for a map or an array an expression
            is_expression = self.resolver.members.find_in(subject, self.index_method)
            return operands[1].meaning() if is_expression else self.resolver.members.of(subject, detail)
        if what == "bound":  # a method's receiver names the type's parameters again, without their bounds
            generic = first_class(subject)
            parameters = self.resolver.hierarchy.type_parameters(generic)[int(detail) :] if generic else ()
            return types_of(Value(parameters[0].bounds)) if parameters else UNKNOWN
        return union([self._range_values(atom) for atom in subject.options], subject.inferred)

    def _in_own_package(self, unit: Unit, name: str) -> Value:
        package = self._packages.of(unit)
        return (package and self.opened_member(unit, one(package), name)) or UNKNOWN

    def _range_values(self, atom: Atom) -> Value:
        iterator = self.resolver.calls.as_closure(atom)
        if iterator and iterator.parameters and iterator.parameters[0].options:
            yielder = self.resolver.calls.as_closure(iterator.parameters[0].options[0])
            return one(Row(yielder.parameters)) if yielder else UNKNOWN
        return self.resolver.invoke(one(atom), "range_", [])

    def external(self, name: str) -> Value:
        prelude = self.resolver.prelude(name)
        return one(Module(prelude.path, prelude, name=name) if prelude else External(name))

    def is_type_name(self, name: str) -> bool:
        return False  # a capital only means that it is exported

    def is_marker(self, name: str) -> bool:
        return name == ANY.name

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        if type(atom) is Namespace:
            return UNKNOWN
        return self._method_on_other_platform(atom, name) or self._member_of_underlying_struct(atom, name)

    def _method_on_other_platform(self, atom: Atom, name: str) -> Value | None:
        """A method of a type for another platform, which this platform's method of the same name would hide."""
        own = class_of(atom)
        if own is None or self.is_active(own.unit):
            return None
        for block in self.resolver.published(extension_key(own.name, name), True).of_kind(Variable):
            extension = block.declaration
            if own in map(class_of, self.resolver.hierarchy.extended_by(extension).options):
                return Value(tuple(methods_on(atom, self.resolver.bound(extension.unit, extension.key, name))))
        return None

    def _member_of_underlying_struct(self, atom: Atom, name: str) -> Value | None:
        """After `type B A`, a B has the fields of A and what they promote, but none of its methods."""
        underlying = self._underlying(atom)
        struct = class_of(underlying)
        if underlying is None or struct is None or struct.kind != "struct":
            return None
        is_field = self.resolver.bound(struct.unit, struct.key, name)
        return self.resolver.members.find(underlying if is_field else Super(underlying, struct), name)

    def linearize(self, lines: list[list[Instance]]) -> list[Instance]:
        """The shallowest embedding wins."""
        depths: dict[Declaration | External, int] = {}
        level, depth = [line[0].of for line in lines], 0
        while level := [of for of in dict.fromkeys(level) if of not in depths]:
            depths |= dict.fromkeys(level, depth)
            level, depth = [base.of for of in level for base in self.resolver.hierarchy.bases(of)], depth + 1
        return sorted(super().linearize(lines), key=lambda ancestor: depths.get(ancestor.of, depth))

    def delegates(self, atom: Atom) -> Iterable[Atom]:
        underlying = self._underlying(atom)
        own = class_of(underlying)
        return () if underlying is None or (own and own.kind == "struct") else (underlying,)

    def _underlying(self, atom: Atom) -> Atom | None:
        """The underlying type of a defined type, following a chain of definitions."""
        found = None
        for _ in range(_MAX_UNDERLYING_DEPTH):
            instances = self.resolver.members.instances_behind(found or atom)
            own = class_of(instances[0]) if instances else None
            if own is None or not own.has(GoFlag.HAS_UNDERLYING):
                return found
            underlying = self.resolver.types.instances(self.resolver.result(own, 0))
            found = (self.resolver.types.filled_in(underlying, instances[0]).options or UNKNOWN.options)[0]
        return None

    def index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value | None:
        return None if type(atom) is not External or subscripts[0].value().of_kind(Type) else UNKNOWN

    def pick(self, atom: Atom, position: int) -> Value:
        """`value, ok := ...`"""
        return UNKNOWN if position else one(atom)

    def can_override(self, method: Declaration, inherited: Function) -> bool:
        return False  # a method only hides that of an embedded type: calls on the embedded value never reach it

    def implied_edges(self, declaration: Declaration) -> Iterable[tuple[Declaration, str, Declaration]]:
        if declaration.kind == "function":
            return self._interfaces.edges_of_method(declaration)
        return self._interfaces.edges_of_type(declaration) if declaration.kind == "struct" else ()


SEMANTICS = GoSemantics
