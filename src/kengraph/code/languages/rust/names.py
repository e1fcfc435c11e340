"""Resolve paths: crates, `use`, glob imports and macros.

Items with the same name under different `cfg` conditions are called variants here. Those that are compiled win.
"""

from __future__ import annotations

import re

from kengraph.code.facts import in_space, spelling
from kengraph.code.languages.rust.conditions import holds
from kengraph.code.languages.rust.crates import Crates
from kengraph.code.languages.rust.flags import RustTag
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    External,
    Function,
    Module,
    Row,
    Text,
    Type,
    Value,
    Variable,
    class_of,
    one,
    types_of,
    union,
)
from kengraph.code.resolve.workspace import Unit
from kengraph.model import paths

ALWAYS_IN_SCOPE = re.compile(
    r"Option|Some|None|Result|Ok|Err|Box|Vec|String|drop|Copy|Clone|Send|Sync|Sized|Unpin|Drop|Fn(Mut|Once)?|Default"
    r"|(Partial)?(Eq|Ord)|(Try)?(From|Into)|As(Ref|Mut)|To(String|Owned)|Extend|Future"
    r"|(Into|From|DoubleEnded|ExactSize)?Iterator"
)
_DERIVABLE = {"Debug": "std.fmt.Debug", "Hash": "std.hash.Hash"}  # in scope only inside `derive`
_STANDARD_CRATES = ("std", "core", "alloc")
_PRIMITIVE = re.compile(r"[iu](8|16|32|64|128|size)|f32|f64|bool|char|str")
_STANDARD_MACRO = re.compile(
    r"(debug_)?assert(_eq|_ne)?|e?print(ln)?|write(ln)?|format(_args)?|vec|matches|dbg|cfg|concat|(option_)?env"
    r"|include\w*|stringify|thread_local|file|line|column|(r#)?try|TRY|panic|todo|unimplemented|unreachable|compile_error"
)


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self.crates = Crates(resolver)
        self._resolver = resolver

    def global_name(self, unit: Unit, name: str) -> Value:
        plain = spelling(name)
        if name == in_space(plain, "module"):
            return self.crate(unit, plain)
        if ALWAYS_IN_SCOPE.fullmatch(name):
            return self._resolver.in_prelude("std", name) or one(External(f"std.{name}"))
        return one(External(_DERIVABLE[name])) if name in _DERIVABLE else UNKNOWN

    def crate(self, unit: Unit, name: str) -> Value:
        """The first segment of a path that is not in scope: a crate or, in the 2015 edition, a module of the root."""
        if _PRIMITIVE.fullmatch(name):
            return types_of(self._resolver.builtin(name))
        if name in _STANDARD_CRATES:
            return one(External("std"))
        if library := self.crates.library(paths.parent(unit.path), name):
            return one(library)
        return self.in_root(unit, in_space(name, "module")) or one(External(name))

    def in_root(self, unit: Unit, name: str) -> Value | None:
        found = self._resolver.members.find(self.crates.root(Module(unit.path, unit)), name)
        return found if found and found.is_known else None

    def used(self, container: Value, name: str) -> Value:
        """`use` imports a name from every namespace that has it, so it is no error if this one does not."""
        found = self._resolver.members.find_in(container, name)
        if found and found.options:
            return found
        plain, modules = spelling(name), container.of_kind(Module)
        if name == in_space(plain, "macro"):
            exported = [self._macros_of(module, plain) for module in modules if not self.crates.parent(module)]
            return union([*exported, *(one(External(f"{e.name}.{plain}!")) for e in container.of_kind(External))])
        is_known = found or any(module.unit for module in modules) or not container.options
        return NOTHING if is_known else self._resolver.members.of(container, name)

    # Glob imports. The rules make each a Row of its source, the importing module, its conditions and its visibility.

    def through_glob(self, glob: Row, name: str) -> Value | None:
        source, (importer,), conditions = glob.items[0], glob.items[1].of_kind(Module), _text(glob.items[2])
        found = self._imported_by_glob(source, importer, name)
        if not found or self.holds(conditions, importer):
            return found
        compiled = [other for other in self._globs(importer) if self.holds(_text(other.items[2]), importer)]
        return None if any(self._imported_by_glob(other.items[0], importer, name) for other in compiled) else found

    def _imported_by_glob(self, source: Value, importer: Module, name: str) -> Value | None:
        for atom in source.options:
            if type(atom) is External:
                listed = self._resolver.semantics.external(f"{atom.name}.{name}")
                found = None if listed.of_kind(External) else listed
            elif type(atom) is Module and all(atom != outer.module for outer in self.crates.lineage(importer)):
                found = self._public(atom, name)
            else:  # an enum; or an ancestor of the importer, whose private items are visible
                found = self._resolver.members.find(atom, name)
                if found and type(atom) is Type and not name[:1].isupper():
                    found = None
            if found and found.options:
                return found
        return None

    @memoised(None)
    def _public(self, module: Module, name: str) -> Value | None:
        if module.unit is None:
            return None
        if name == in_space(spelling(name), "macro") and not self.crates.parent(module):
            return self._macros_of(module, spelling(name))
        if own := self._resolver.bound(module.unit, module.scope, name):
            return None if module.unit.bound(module.scope, in_space(spelling(name), "public")) is None else own
        public = [glob for glob in self._globs(module) if _text(glob.items[3]) == "public"]
        return next(filter(None, (self.through_glob(glob, name) for glob in public)), None)

    @memoised(())
    def _globs(self, module: Module) -> tuple[Row, ...]:
        unit = module.unit
        if unit is None:
            return ()
        return tuple(
            glob for at in unit.opened(module.scope) for glob in self._resolver.evaluate(unit, at).of_kind(Row)
        )

    # Macros

    def macro(self, module: Module, name: str, in_scope: Value) -> Value:
        """Search the whole crate: a macro's scope depends on the order of `mod` lines, which is not modelled."""
        if in_scope.is_known:
            return _if_unambiguous(in_scope)
        root = self.crates.root(module)
        crates = [root, *self._resolver.published(f"macro_use {root.path}").of_kind(Module)]
        if _STANDARD_MACRO.fullmatch(name):
            return one(External(f"std.{name.removeprefix('r#').lower()}!"))
        return next((found for crate in crates if (found := self._macros_of(crate, name)).options), UNKNOWN)

    @memoised(NOTHING)
    def _macros_of(self, root: Module, name: str) -> Value:
        defined = self._resolver.published(f"macro {name}").of_kind(Function)
        own = [macro for macro in defined if self.crates.root(_file_of(macro.declaration.unit)) == root]
        return _if_unambiguous(self.compiled(Value(tuple(own), True)))

    # Conditions

    def holds(self, conditions: str, module: Module) -> bool:
        if "#[cfg(" not in conditions:
            return True
        features = self.crates.default_features(paths.parent(module.path))
        return holds(conditions, self._resolver.workspace.settings.platform, features)

    def conditional_import(self, name: str, compiled: Argument, own: Argument, module: Argument) -> Value:
        """An import under `cfg` is used only if no compiled variant or glob import provides its name."""
        if compiled.value().is_known:  # a text stands for a definition, which the scope has already
            return Value(tuple(atom for atom in compiled.value().options if type(atom) is not Text))
        importer = module.value().of_kind(Module)[0]
        globs = [glob for glob in self._globs(importer) if self.holds(_text(glob.items[2]), importer)]
        return next(filter(None, (self.through_glob(glob, name) for glob in globs)), None) or own.value()

    def compiled(self, declarations: Value) -> Value:
        """Keep the variants whose conditions hold best. Methods in the impls of different traits are not variants."""
        if len(declarations.options) < 2:
            return declarations
        ranked: dict[str, list[tuple[tuple[bool, bool], Atom]]] = {}
        for atom in declarations.options:
            ranked.setdefault(_variant_key(atom), []).append((self._rank(atom), atom))
        kept: list[Atom] = []
        for variants in ranked.values():
            best = max(rank for rank, _ in variants)
            chosen = [atom for rank, atom in variants if rank == best]
            kept += (
                UNKNOWN.options if _are_variants_of_one_function(chosen) else chosen
            )  # a build script or a macro decides
        return Value(tuple(kept), declarations.inferred)

    def _rank(self, atom: Atom) -> tuple[bool, bool]:
        """Whether its own conditions hold, and whether those of the enclosing modules do."""
        if type(atom) is Module:
            parent = self.crates.parent(atom)
            return not parent or self.holds(parent.conditions, parent.module), self._is_module_compiled(atom)
        own = atom.declaration if type(atom) is Function or type(atom) is Variable else None
        own = class_of(atom) if type(atom) is Type else own
        if own is None or own.is_external:
            return True, True
        file = _file_of(own.unit)
        conditions = own.tag_values(RustTag.CFG) + (own.owner.tag_values(RustTag.CFG) if own.owner else [])
        outermost = own.unit.declaration(own.key.partition(".")[0])
        module = Module(file.path, own.unit, outermost.key) if outermost and outermost.kind == "module" else file
        return self.holds("".join(conditions), file), self._is_module_compiled(module)

    def _is_module_compiled(self, module: Module) -> bool:
        return all(self.holds(parent.conditions, parent.module) for parent in self.crates.lineage(module))


def _variant_key(atom: Atom) -> str:
    """The `<Type as Trait>` of a member; nothing for anything else."""
    key = atom.declaration.key if type(atom) is Function or type(atom) is Variable else ""
    return key[key.find("<") : key.rfind(">") + 1]


def _are_variants_of_one_function(atoms: list[Atom]) -> bool:
    functions = [atom.declaration for atom in atoms if type(atom) is Function]
    places = {(function.unit, function.name, function.symbol.owner) for function in functions}
    return len(set(functions)) == len(atoms) > 1 and len(places) == 1


def _if_unambiguous(macros: Value) -> Value:
    return macros if len(macros.options) < 2 else UNKNOWN


def _file_of(unit: Unit) -> Module:
    return Module(unit.path, unit)


def _text(value: Value) -> str:
    return "".join(value.texts)
