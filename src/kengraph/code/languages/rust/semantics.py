"""Rust's paths, `cfg`, smart pointers and macros."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kengraph.code.facts import in_space, spelling
from kengraph.code.languages.rust.conditions import holds
from kengraph.code.languages.rust.crates import Crates
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.overloads import DOUBTFUL
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.semantics import Semantics
from kengraph.code.resolve.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Module,
    Namespace,
    Row,
    Value,
    Variable,
    class_of,
    one,
    union,
)
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.model import paths

_STANDARD_CRATES = ("std.", "core.", "alloc.")
_PRIMITIVE = re.compile(r"[iu](8|16|32|64|128|size)|f32|f64|bool|char")
_ALWAYS_IN_SCOPE = re.compile(
    r"Copy|Send|Sync|Sized|Unpin|Drop|drop|(Partial)?(Eq|Ord)|Default|(Try)?From|FromIterator|Extend|ToString|ToOwned"
    r"|Fn(Mut|Once)?|TryInto"
)
_STANDARD_MACRO = re.compile(
    r"(debug_)?assert(_eq|_ne)?|e?print(ln)?|write(ln)?|format(_args)?|vec|matches|dbg|cfg|concat|env|include\w*"
    r"|stringify|thread_local|file|line|column|try"
)
_DIVERGING_MACROS = ("panic", "todo", "unimplemented", "unreachable", "bail")
_NOT_FOUND_BY_NAME = ("Error", "Write", "Iter", "IntoIter")  # std has several of each


class RustSemantics(Semantics):
    main_prelude = "std"
    tuple_class = "tuple"
    index_method = "index"
    element_methods = ("into_iter", "next", "unwrap")
    has_overloads = True  # one type can implement `From<A>` and `From<B>`
    has_extensions = True

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._crates = Crates(resolver)

    def module_name(self, unit: Unit) -> str:
        root, names = self._crates.lineage(Module(unit.path, unit))
        return ".".join([self._crates.name_of(root), *names])

    def global_name(self, unit: Unit, name: str) -> Value:
        plain = spelling(name)
        if name == in_space(plain, "module"):
            return self.resolver.in_prelude("std", plain) or self._crate(unit, plain)
        if name == plain and (found := self.resolver.in_prelude("std", name)):
            return found
        return one(External(f"std.{name}")) if _ALWAYS_IN_SCOPE.fullmatch(name) else UNKNOWN

    def _crate(self, unit: Unit, name: str) -> Value:
        """The first segment of a path that no scope knows: a crate or, in the 2015 edition, a module of the root."""
        if unit.is_prelude or _PRIMITIVE.fullmatch(name):
            return one(External(name))
        if library := self._crates.library(paths.parent(unit.path), name):
            return one(library)
        root, _ = self._crates.lineage(Module(unit.path, unit))
        return self.resolver.members.find(root, in_space(name, "module")) or one(External(name))

    def external(self, name: str) -> Value:
        """The prelude is flat, so `std::collections::HashMap` is found by its last name."""
        last = name.rpartition(".")[2]
        if name.endswith(("io.Result", "fmt.Result", "anyhow.Result", "eyre.Result")):
            return self.resolver.in_prelude("std", "Result") or UNKNOWN
        is_standard = name.startswith(_STANDARD_CRATES) and last not in _NOT_FOUND_BY_NAME
        is_listed = is_standard and (last[:1].isupper() or ".mem." in name)
        return (is_listed and self.resolver.in_prelude("std", last)) or one(External(name))

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        if what == "if":
            return operands[0].value() if holds(detail, self.workspace.settings.platform) else NOTHING
        if what == "expansion":
            return self._expansion(detail, operands[0])
        subject = operands[0].value()
        if what in ("crate", "super", "mod", "outside", "macro"):
            return union([self._from_module(what, detail, m, operands) for m in subject.of_kind(Module)] or [UNKNOWN])
        if what == "use":
            return self._used(subject, detail)
        if what == "position":
            rows = [
                row.items[int(detail)]
                for row in subject.of_kind(Row)
                if detail.isdecimal() and int(detail) < len(row.items)
            ]
            return union(rows, subject.inferred) if rows else self._read(subject, in_space(detail, "field"))
        if what == "unwrapped":
            return self.resolver.invoke(subject, "unwrap", [])
        return self._payload(subject, detail, operands[1])

    def _from_module(self, what: str, detail: str, module: Module, operands: list[Argument]) -> Value:
        if what == "crate":
            return one(self._crates.lineage(module)[0])
        if what == "outside":
            return one(Namespace(module.path))
        if what == "macro":
            return self._macro(module, detail, operands[1].value())
        found = self._crates.declared(module, detail) if what == "mod" else (self._crates.parent(module) or [None])[0]
        return one(found) if isinstance(found, Module) else UNKNOWN

    def _used(self, container: Value, name: str) -> Value:
        """`use` brings in a name from whichever name spaces have it, so one that lacks it is no fault."""
        if found := self.resolver.members.find_in(container, name):
            return found
        is_known = any(type(atom) is Module and atom.unit for atom in container.options)
        return NOTHING if is_known or not container.options else self.resolver.members.of(container, name)

    def _macro(self, module: Module, name: str, in_scope: Value) -> Value:
        """Macros reach across a crate's files by the order of its `mod` lines, which is not modelled."""
        if in_scope.of_kind(Function):
            return in_scope
        if _STANDARD_MACRO.fullmatch(name) or name in _DIVERGING_MACROS[:-1]:
            return one(External(f"std.{name}!"))
        root = self._crates.lineage(module)[0]
        defined = self.resolver.published(f"macro {name}").of_kind(Function)
        own = [
            f for f in defined if self._crates.lineage(Module(f.declaration.unit.path, f.declaration.unit))[0] == root
        ]
        return self.merged(Value(tuple(own), True)) if own else UNKNOWN

    def _expansion(self, macro: str, first_argument: Argument) -> Value:
        if macro == "vec":
            return self.resolver.builtin("Vec", first_argument.value())
        if macro == "format":
            return self.resolver.builtin("String")
        return NOTHING if macro in _DIVERGING_MACROS else UNKNOWN

    def _payload(self, matched: Value, variant: str, named: Argument) -> Value:
        """Where nothing is known of what is matched, the pattern itself still says which type it is."""
        if not matched.is_known:
            matched = self.resolver.calls.result(named.value(), [])
            functions = [function.declaration.owner for function in named.value().of_kind(Function)]
            matched = Value(tuple(Instance(owner) for owner in functions if owner)) if functions else matched
        own = next(filter(None, map(class_of, matched.options)), None)
        return self._read(matched, in_space(own.name if own and variant == "Self" else variant, "payload"))

    def _read(self, owner: Value, name: str) -> Value:
        found = self.resolver.members.find_in(owner, name)
        return self.resolver.read(found) if found else UNKNOWN

    def namespace_member(self, namespace: Namespace, name: str) -> Value | None:
        """`::name`. The namespace carries the path of the file that asks."""
        unit = self.workspace.unit(namespace.name)
        if unit is None:
            return None
        if name != spelling(name):
            return self._crate(unit, spelling(name))
        return self.resolver.members.find(self._crates.lineage(Module(unit.path, unit))[0], name) or NOTHING

    def merged(self, declarations: Value) -> Value:
        """Of twins under different `cfg` conditions, those that hold."""
        if len(declarations.options) < 2:
            return declarations
        active = tuple(filter(self._is_compiled, declarations.options))
        return Value(active, declarations.inferred) if active else declarations

    def _is_compiled(self, atom: Atom) -> bool:
        if type(atom) is Function or type(atom) is Variable:
            own: Declaration | None = atom.declaration
        elif type(atom) is Module:
            own = atom.unit.declaration(atom.scope) if atom.unit and atom.scope else None
        else:
            own = class_of(atom)
        flags = (*own.flags, *(own.owner.flags if own.owner else ())) if own else ()
        return holds("".join(flags), self.workspace.settings.platform)

    def delegates(self, atom: Atom) -> Iterable[Atom]:
        """Through `Deref`. A unit struct's name is also its value."""
        target = self.resolver.hierarchy.member(atom.of, "Target", None) if type(atom) is Instance else None
        aliases = [Variable(alias.declaration, atom) for alias in target.of_kind(Variable)] if target else []
        return self.resolver.types.instances(self.resolver.read(one(aliases[0]))).options if aliases else ()

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        """What is usually derived, or given to every type by the standard library."""
        everything = class_of(self.resolver.builtin("Everything").options[0])
        is_typed = type(atom) is Row or type(atom) is Closure or bool(self.resolver.members.instances_behind(atom))
        found = self.resolver.hierarchy.own_member(everything, name) if everything and is_typed else None
        return (
            Value(tuple(Function(function.declaration, atom) for function in found.of_kind(Function)))
            if found
            else None
        )

    def returned(self, function: Function, value: Value) -> Value:
        return self.resolver.builtin("Future", value) if "async" in function.declaration.flags else value

    def index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value | None:
        if not subscripts or (type(atom) is External and not self.is_type_name(atom.name)):
            return one(atom)
        if type(atom) is Function and atom.declaration.name == "collect" and atom.declaration.unit.is_prelude:
            collections = self.resolver.types.instances(subscripts[0].value()).of_kind(Instance)
            if (
                collections
                and len(collections[0].arguments) == 1
                and not collections[0].arguments[0].is_known
                and atom.receiver
            ):
                return one(Closure(one(Instance(collections[0].of, (self.resolver.element(one(atom.receiver)),)))))
        return None

    def conversion(self, atom: Atom, wanted: Atom) -> int | None:
        own = class_of(wanted)
        if own and own.kind == "trait":
            return DOUBTFUL
        return 50 if any(class_of(inner) is own for inner in self.delegates(atom)) and own else None


SEMANTICS = RustSemantics
