"""Go's packages, embedding and `range`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from kengraph.code.facts import EXPORTS, OPENED, TOP_LEVEL, UNKNOWN_EXPR
from kengraph.code.languages.go.constraints import is_built
from kengraph.code.languages.go.interfaces import Interfaces
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.semantics import Semantics
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    External,
    Instance,
    Module,
    Namespace,
    Row,
    Text,
    Type,
    Value,
    class_of,
    one,
    union,
)
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.model import paths

_BUILTIN_TYPES = re.compile(r"any|bool|byte|comparable|complex\d+|float\d+|rune|string|u?int\d*|uintptr")
_BUILTIN_FUNCTIONS = re.compile(
    r"cap|clear|close|complex|copy|delete|imag|len|make|max|min|new|panic|print(ln)?|real|recover"
)
_SAME_TYPE = {"byte": "uint8", "rune": "int32"}
_MAX_UNDERLYING = 8


class GoSemantics(Semantics):
    main_prelude = "builtin"
    calling_a_type_constructs = False
    index_method = "item_"
    element_methods = ("item_",)
    has_extensions = True

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._interfaces = Interfaces(resolver)

    def module_name(self, unit: Unit) -> str:
        package = self._package_of(unit)
        return package.name.rpartition(":")[2] if package else super().module_name(unit)

    @memoised(True)
    def is_active(self, unit: Unit) -> bool:
        constraints = self.resolver.bound(unit, EXPORTS, "build")
        constraint = constraints.of_kind(Text)[0].text if constraints else ""
        return is_built(unit.path, constraint, self.workspace.settings.platform)

    def import_module(self, unit: Unit, module: str) -> Value:
        for folder in [] if unit.is_prelude else self._folders_for(unit, module):
            packages = [self._package_of(file) for file in self._files_in(folder)]
            importable = [package for package in packages if package and not package.name.endswith(":main")]
            if importable:
                return one(importable[0])
        return self.external(module)

    def _folders_for(self, unit: Unit, module: str) -> list[str]:
        if module.startswith("."):
            return [posixpath.normpath(paths.join(paths.parent(unit.path), module)).removeprefix(".")]
        modules = self._modules()
        for name in sorted((name for name in modules if f"{module}/".startswith(f"{name}/")), key=len, reverse=True):
            # Of several modules with one name, such as copies among test data, the nearest is meant.
            nearest = max(modules[name], key=lambda folder: len(posixpath.commonprefix([folder + "/", unit.path])))
            return [paths.join(nearest, module[len(name) + 1 :])]
        if any(self.workspace.has_file(paths.join(folder, "go.mod")) for folder in paths.ancestors(unit.path)):
            return []
        # With no go.mod the tree is a GOPATH or a part of one. A path of the standard library has no dot.
        parts = module.split("/")
        endings = ["/".join(parts[skipped:]) for skipped in range(len(parts) + 1 if "." in parts[0] else 1)]
        inside = [
            paths.join(folder, module) for folder in paths.ancestors(unit.path) if paths.base_name(folder) == "src"
        ]
        named = [ending for ending in endings if self._is_named_for(ending, parts[-1])]
        return inside + named

    def _is_named_for(self, folder: str, name: str) -> bool:
        packages = filter(None, map(self._package_of, self._files_in(folder)))
        return bool(folder) or any(package.name == f":{name}" for package in packages)

    @memoised({})
    def _modules(self) -> dict[str, list[str]]:
        """Every module of the tree can import the others, as in a go.work or through `replace`."""
        modules: dict[str, list[str]] = {}
        for path in self.workspace.files_named("go.mod"):
            if name := re.search(r'(?m)^\s*module\s+"?([^\s"]+)', self.workspace.text(path) or ""):
                modules.setdefault(name[1], []).append(paths.parent(path))
        return modules

    def _files_in(self, folder: str) -> list[Unit]:
        return [file.unit for file in self.resolver.published(f"package {folder}").of_kind(Module) if file.unit]

    def _package_of(self, unit: Unit) -> Namespace | None:
        package = self.resolver.bound(unit, EXPORTS, "package")
        return package.of_kind(Namespace)[0] if package else None

    @memoised(())
    def files_of(self, namespace: Namespace) -> Iterable[Unit]:
        """One file stands for the package: the one named for it, or doc.go, or else the first."""
        folder, _, name = namespace.name.rpartition(":")
        files = [file for file in self._files_in(folder) if self._package_of(file) == namespace]
        return sorted(files, key=lambda file: [paths.base_name(file.path) != f"{n}.go" for n in (name, "doc")])[:1]

    def opened_member(self, unit: Unit, container: Value, name: str) -> Value | None:
        """A file for another platform uses its own definitions, and not their twins for this one."""
        own = None if self.is_active(unit) else self.resolver.bound(unit, TOP_LEVEL, name)
        return own or super().opened_member(unit, container, name)

    def global_name(self, unit: Unit, name: str) -> Value:
        if found := self.resolver.in_prelude(self.main_prelude, name):
            return found
        if _BUILTIN_TYPES.fullmatch(name):
            return one(Type(UNKNOWN.options[0] if name == "any" else Instance(External(_SAME_TYPE.get(name, name)))))
        if _BUILTIN_FUNCTIONS.fullmatch(name):
            return one(External(f"builtin.{name}"))
        for imported in unit.expressions[unit.bound(EXPORTS, OPENED) or UNKNOWN_EXPR][2]:
            for package in self.resolver.evaluate(unit, imported).of_kind(Namespace):
                if package.name.endswith(f":{name}"):
                    return one(package)
        return UNKNOWN

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        subject = operands[0].value()
        if what == "named":  # the name that an import was expected to have
            is_misnamed = any(not package.name.endswith(f":{detail}") for package in subject.of_kind(Namespace))
            own = self._package_of(unit) if is_misnamed else None
            return self.resolver.members.of(one(own), detail) if own else subject
        return union([self._ranged(atom) for atom in subject.options], subject.inferred)

    def _ranged(self, atom: Atom) -> Value:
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

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        return UNKNOWN if type(atom) is Namespace else None

    def linearize(self, lines: list[list[Instance]]) -> list[Instance]:
        """The shallowest embedding wins."""
        by_depth = [
            line[depth] for depth in range(max(map(len, lines), default=0)) for line in lines if depth < len(line)
        ]
        return list({ancestor.of: ancestor for ancestor in reversed(by_depth)}.values())[::-1]

    def delegates(self, atom: Atom) -> Iterable[Atom]:
        """The underlying type, through however many definitions."""
        for _ in range(_MAX_UNDERLYING):
            instances = self.resolver.members.instances_behind(atom) if type(atom) is not Type else []
            own = class_of(instances[0]) if instances else None
            if own is None or "has-underlying" not in own.flags:
                return
            underlying = self.resolver.types.instances(self.resolver.result(own, 0))
            atom = (self.resolver.types.filled_in(underlying, instances[0]).options or UNKNOWN.options)[0]
            yield atom

    def index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value | None:
        return None if type(atom) is not External or subscripts[0].value().of_kind(Type) else UNKNOWN

    def pick(self, atom: Atom, position: int) -> Value:
        """`value, ok := ...`"""
        return UNKNOWN if position else one(atom)

    def implied_edges(self, declaration: Declaration) -> Iterable[tuple[Declaration, str, Declaration]]:
        return self._interfaces.edges_of(declaration) if declaration.kind == "struct" else ()


SEMANTICS = GoSemantics
