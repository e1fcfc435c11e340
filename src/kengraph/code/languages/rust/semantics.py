"""Where Rust differs from the resolver's defaults. Paths are in names.py, and the choice of an impl in dispatch.py."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from kengraph.code.facts import in_space, spelling
from kengraph.code.flags import Flag
from kengraph.code.languages.rust.dispatch import Dispatch
from kengraph.code.languages.rust.expansion import Expansion
from kengraph.code.languages.rust.flags import RustFlag
from kengraph.code.languages.rust.inference import Inference
from kengraph.code.languages.rust.names import Names
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.overloads import MAYBE_COST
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
    Type,
    Value,
    Variable,
    bounded,
    class_of,
    is_builtin,
    one,
    union,
)
from kengraph.code.resolve.workspace import Declaration, Unit

_NOT_FOUND_BY_NAME = ("Error", "Write", "Everything", "Reference")  # std has several of each, or none
_ITERATORS = ("Iter", "IterMut", "IntoIter", "Drain")
_ITERATOR_MODULES = ("slice", "vec", "vec_deque", "option", "hash_set", "btree_set")
_STANDARD_ASSOCIATED_TYPES = ("Item", "Output", "Target")  # the prelude has each as its trait's one parameter
_STANDARD_TRAIT = re.compile(r"\w*Iterator|Into|AsRef|AsMut|Borrow|To\w+")  # the prelude writes types as traits too
_DEREF_COST = 50


class RustSemantics(Semantics):
    main_prelude = "std"
    tuple_class = "tuple"
    index_method = "index"
    element_methods = ("into_iter", "next", "unwrap")
    has_overloads = True  # one type can implement `From<A>` and `From<B>`
    has_extensions = True

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._names = Names(resolver)
        self._dispatch = Dispatch(resolver)
        self._expansion = Expansion(resolver)
        self._inference = Inference(resolver)

    # Names

    def module_name(self, unit: Unit) -> str:
        crates, module = self._names.crates, Module(unit.path, unit)
        return ".".join([crates.name_of(crates.root(module)), *(p.name for p in reversed(crates.lineage(module)))])

    def global_name(self, unit: Unit, name: str) -> Value:
        return self._names.global_name(unit, name)

    def opened_member(self, unit: Unit, container: Value, name: str) -> Value | None:
        if name == in_space("impl", "around") or "\0compiled" in name:
            return None
        return next((self._names.through_glob(glob, name) for glob in container.of_kind(Row)), None)

    def namespace_member(self, namespace: Namespace, name: str) -> Value | None:
        """`::name`. The namespace carries the path of the file that asks."""
        unit = self.workspace.unit(namespace.name)
        if unit is None:
            return None
        if name == in_space(spelling(name), "module"):
            return self._names.crate(unit, spelling(name))
        return self._names.in_root(unit, name) or NOTHING

    def external(self, name: str) -> Value:
        """Each prelude is flat, so `std::collections::HashMap` is found by its last name."""
        *outer, last = name.split(".")
        if last == "Result" and outer:  # by convention an alias of the standard one
            return self.resolver.in_prelude("std", last) or UNKNOWN
        if outer and outer[0] != "std" and (listed := self.resolver.in_prelude(outer[0], last)):
            return listed
        if (
            outer[:1] != ["std"]
            or last in _NOT_FOUND_BY_NAME
            or not (last[:1].isupper() or outer[-1] in ("mem", "thread"))
        ):
            return one(External(name))
        last = "Iterator" if last in _ITERATORS and outer[-1] in _ITERATOR_MODULES else last
        return self.resolver.in_prelude("std", last) or one(External(name))

    def external_result(self, callee: External, arguments: list[Argument]) -> Value:
        """`Enum::Variant(...)` is of the enum's type."""
        owner = callee.name.rpartition(".")[0]
        if self.is_type_name(callee.name) and self.is_type_name(owner):
            return one(Instance(External(owner)))
        return super().external_result(callee, arguments)

    def merged(self, declarations: Value) -> Value:
        return self._names.compiled(declarations)

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        match what:
            case "method":
                return self._dispatch.method(detail, operands)
            case "dispatch" | "forwarded":
                return self._dispatch.path(detail, operands, is_forwarded=what == "forwarded")
            case "expansion":
                return self._expansion.of(detail, operands)
            case "qualified":
                return self._dispatch.qualified(detail, operands)
            case "use":
                return self._names.used(operands[0].value(), detail)
            case "if":
                return operands[0].value() if self._names.holds(detail, Module(unit.path, unit)) else NOTHING
            case "where":  # a `let` that is not compiled leaves the variable as it was
                own, earlier = operands
                keeps_earlier = not self._names.holds(detail, Module(unit.path, unit)) and earlier.value().is_known
                return earlier.value() if keeps_earlier else own.value()
            case "conditional-import":
                return self._names.conditional_import(detail, *operands)
            case "crate" | "super" | "mod" | "outside" | "macro":
                modules = operands[0].value().of_kind(Module)
                return union([self._from_module(what, detail, module, operands) for module in modules] or [UNKNOWN])
        infer: Callable[..., Value] = getattr(self._inference, what)
        return infer(detail, *operands)

    def _from_module(self, what: str, detail: str, module: Module, operands: list[Argument]) -> Value:
        crates = self._names.crates
        match what:
            case "crate":
                return one(crates.root(module))
            case "super":
                return one(parent.module) if (parent := crates.parent(module)) else UNKNOWN
            case "mod":
                return one(child) if (child := crates.declared(module, detail)) else UNKNOWN
            case "outside":
                return one(Namespace(module.path))
        return self._names.macro(module, detail, operands[1].value())

    # Types and members

    def visible_on(self, receiver: Atom, members: Value) -> Value | None:
        return self._dispatch.applicable(receiver, members)

    def delegates(self, atom: Atom) -> Iterable[Atom]:
        """Through `Deref`."""
        hierarchy, deref = self.resolver.hierarchy, self.resolver.builtin_class("Deref")
        for instance in () if type(atom) is Type else self.resolver.members.instances_behind(atom):
            if deref and (view := hierarchy.view(instance, deref)) and view.arguments:
                return view.arguments[0].options
        return ()

    def linearize(self, lines: list[list[Instance]]) -> list[Instance]:
        """`impl DerefMut` does not name the target, so the arguments of a trait come from its own impl."""
        direct = {line[0].of: line[0] for line in reversed(lines)}
        return [direct.get(ancestor.of, ancestor) for ancestor in super().linearize(lines)]

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        if name == in_space(spelling(name), "field"):
            return UNKNOWN  # and not some name outside the project
        if name != spelling(name) or not (type(atom) is Closure or self.resolver.members.instances_behind(atom)):
            return None
        dispatch = self._dispatch
        return (
            dispatch.through_alias(atom, name) or dispatch.through_blanket(atom, name) or dispatch.standard(atom, name)
        )

    def held(self, variable: Variable, value: Value) -> Value:
        return self.resolver.builtin("LocalKey", value) if variable.declaration.has(RustFlag.THREAD_LOCAL) else value

    def returned(self, function: Function, value: Value) -> Value:
        return self.resolver.builtin("Future", value) if function.declaration.has(Flag.ASYNC) else value

    def index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value | None:
        if not subscripts or (type(atom) is External and not self.is_type_name(atom.name)):
            return one(atom)
        if type(atom) is Type and any(subscript.keyword for subscript in subscripts) and (trait := class_of(atom)):
            return self._with_associated_types(trait, subscripts)
        if type(atom) is Function and is_builtin(atom.declaration, "collect"):
            item = self.resolver.element(one(atom.receiver)) if atom.receiver else UNKNOWN
            return one(Closure(self._inference.collected(self.resolver.types.instances(subscripts[0].value()), item)))
        return None

    def _with_associated_types(self, trait: Declaration, subscripts: list[Argument]) -> Value:
        instances = self.resolver.types.instances
        positional = [instances(subscript.value()) for subscript in subscripts if not subscript.keyword]
        named = {subscript.keyword: instances(subscript.value()) for subscript in subscripts}
        if trait.is_external:
            arguments = positional + [named[name] for name in _STANDARD_ASSOCIATED_TYPES if name in named]
        else:
            rest = self.resolver.hierarchy.type_parameters(trait)[len(positional) :]
            arguments = positional + [named.get(spelling(p.name), Value(p.bounds or UNKNOWN.options)) for p in rest]
        return bounded(one(Type(Instance(trait, tuple(arguments)))))

    def conversion(self, atom: Atom, wanted: Atom) -> int | None:
        own = class_of(wanted)
        if own and any(class_of(inner) is own for inner in self.delegates(atom)):
            return _DEREF_COST
        is_trait = own and own.kind == "trait" and (not own.is_external or _STANDARD_TRAIT.fullmatch(own.name))
        return MAYBE_COST if is_trait else None


SEMANTICS = RustSemantics
