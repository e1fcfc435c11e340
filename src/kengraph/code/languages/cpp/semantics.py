"""Connect includes, namespaces, linkage and overloads to the resolver, and evaluate pointers and operators."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from kengraph.code.facts import TOP_LEVEL, namespace_key, spelling
from kengraph.code.flags import Flag
from kengraph.code.languages.cpp.flags import CppFlag, CppTag
from kengraph.code.languages.cpp.includes import Includes
from kengraph.code.languages.cpp.keys import CONSTRUCTOR, specialised_key
from kengraph.code.languages.cpp.linkage import Linkage
from kengraph.code.languages.cpp.names import NAMESPACE_SCOPE, Names, namespace_seen_from
from kengraph.code.languages.cpp.overloads import CppOverloads, arithmetic_type_name, pointee
from kengraph.code.languages.cpp.standard_library import STANDARD_FUNCTIONS, is_number
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.semantics import Semantics
from kengraph.code.resolve.types import substitute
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
    Type,
    TypeParameter,
    Value,
    Variable,
    class_of,
    mapped,
    one,
    union,
)
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.model.graph import TYPE_KINDS

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

_MAX_ARROWS = 4  # classes whose `operator->` returns another such class


class CppSemantics(Semantics):
    main_prelude = "std"
    constructor_names = (CONSTRUCTOR,)
    inherits_constructors = False
    call_method = "operator()"
    index_method = "operator[]"
    has_overloads = True

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._includes = Includes(resolver)
        self._names = Names(resolver, self._includes)
        self._linkage = Linkage(resolver, self._includes, self._names)

    def overloads(self) -> CppOverloads:
        return CppOverloads(self.resolver)

    # Files and names

    def module_name(self, unit: Unit) -> str:
        return ""

    def import_module(self, unit: Unit, module: str) -> Value:
        spelled = module[1:-1].replace("\\", "/")
        path = self._includes.find(unit.path, spelled, module.startswith('"'))
        return one(Module(path, self.workspace.unit(path)) if path else External(spelled))

    def global_name(self, unit: Unit, name: str) -> Value:
        return one(External(name)) if STANDARD_FUNCTIONS.fullmatch(name) else UNKNOWN

    def opened_member(self, unit: Unit, container: Value, name: str) -> Value | None:
        match container.options:
            case [Namespace()] if unit.is_external:
                return self.resolver.bound(unit, TOP_LEVEL, name)
            case [Namespace(namespace)] | [Module(name=namespace)]:
                return self._names.member(unit, namespace, name)
        return super().opened_member(unit, container, name)

    def module_member(self, module: Module, name: str) -> Value | None:
        if module.unit is None or module.scope != NAMESPACE_SCOPE:
            return None
        if found := self._names.member(module.unit, module.name, name):
            return found
        if module.name.partition(".")[0] == "std":
            return one(External(name if is_number(name) else f"{module.name}.{name}"))
        return None if module.name else self.global_name(module.unit, name)

    def implementation_of(self, declaration: Declaration) -> Declaration:
        """A forward-declared type's definition. `completed` links functions later, as prototypes hold the defaults."""
        if declaration.kind not in TYPE_KINDS or not declaration.has(CppFlag.DECLARATION):
            return declaration
        found = self._linkage.definitions(declaration.unit, declaration)[0]
        return found[0] if len(found) == 1 else declaration

    def completed(self, unit: Unit, meaning: Value) -> Value:
        found = union([self._completed(unit, atom) for atom in meaning.options], meaning.inferred)
        return found.marked(len(found.of_kind(Function)) > 1)

    def _completed(self, unit: Unit, atom: Atom) -> Value:
        if (type(atom) is Function or type(atom) is Variable) and atom.declaration.has(CppFlag.DECLARATION):
            definitions, inferred = self._linkage.definitions(unit, atom.declaration)
            return Value(tuple(type(atom)(definition, atom.receiver) for definition in definitions), inferred)
        return one(atom)

    def merged(self, declarations: Value) -> Value:
        """A class that declares `struct Impl;` and later defines it has one such member."""
        types = [atom for atom in declarations.options if (own := class_of(atom)) and not own.has(CppFlag.DECLARATION)]
        if types and all(type(atom) is Type for atom in declarations.options):
            return Value(tuple(types), declarations.inferred)
        return declarations

    # Expressions

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        if what == "root":
            return one(namespace_seen_from(unit, ""))
        if what == "outside":  # a qualifier that no visible file declares
            is_ours = self.workspace.is_published(self.resolver.language.family, namespace_key("", detail))
            return UNKNOWN if is_ours else one(External(detail))
        subject = operands[0].value()
        match what:
            case "arrow":
                return mapped(subject, self._arrow_target)
            case "dereference":
                return mapped(subject, self._dereferenced)
            case "item":
                return mapped(subject, self._item)
            case "operator":
                return mapped(subject, lambda atom: self._operator_result(atom, detail, operands[1]))
            case "by-arguments":
                return self._argument_dependent_lookup(unit, detail, subject, *operands[1:])
            case "initialised":  # a member or a base. A reference member runs no constructor.
                found = self.resolver.members.find_in(subject, detail)
                is_bound = found and any(v.declaration.has(CppFlag.REFERENCE) for v in found.of_kind(Variable))
                return UNKNOWN if is_bound else self.resolver.read(found) if found else operands[1].value()
            case "constructors":
                types = subject.of_kind(Type)
                return Value(tuple(f for type_ in types for f in self.resolver.calls.constructors(type_)))
        return mapped(subject, lambda atom: self._constructed(atom, is_written=bool(detail)))

    def _argument_dependent_lookup(
        self, unit: Unit, name: str, ordinary: Value, own: Argument, arguments: Argument
    ) -> Value:
        """The functions in the namespaces of the arguments' classes, which can be called unqualified."""
        is_free = all(type(atom) is Function and atom.receiver is None for atom in ordinary.options)
        if not is_free and (ordinary.is_known or self.resolver.members.find_in(own.value(), name)):
            return NOTHING
        atoms = [inner for atom in arguments.value().options for inner in (pointee(atom) or one(atom)).options]
        spaces = [of.tag(CppTag.NAMESPACE) for of in map(class_of, atoms) if of and not of.is_external]
        found = [self._names.member(unit, space, name) for space in spaces if space]
        return Value(tuple(function for value in found if value for function in value.of_kind(Function)))

    def _arrow_target(self, atom: Atom, depth: int = 0) -> Value:
        if (target := pointee(atom)) is not None:
            return target
        if depth == _MAX_ARROWS or not self.resolver.members.instances_behind(atom):
            return UNKNOWN
        inner = self.resolver.invoke(one(atom), "operator->", [])
        return mapped(inner, lambda option: self._arrow_target(option, depth + 1))

    def _dereferenced(self, atom: Atom) -> Value:
        return pointee(atom) or self.resolver.invoke(one(atom), "operator*", [])

    def _item(self, atom: Atom) -> Value:
        return pointee(atom) or mapped(self.resolver.invoke(one(atom), "begin", []), self._dereferenced)

    def _operator_result(self, left: Atom, operator: str, right: Argument) -> Value:
        if not arithmetic_type_name(left) and pointee(left) is None:
            found = self.resolver.members.find(left, f"operator{operator}")
            return self.resolver.calls.result(found, [right]) if found else UNKNOWN
        others = right.value().options
        if len(others) != 1 or not arithmetic_type_name(others[0]):
            return UNKNOWN
        keeps_left_type = pointee(left) is not None or (
            others[0] == left and arithmetic_type_name(left) in ("int", "float", "double")
        )
        return one(left) if keeps_left_type else self.resolver.builtin("number")

    def _constructed(self, atom: Atom, is_written: bool) -> Value:
        """The class whose constructor a declaration, an initialiser or a `new` runs; nothing if there is none."""
        type_ = atom if type(atom) is Type else Type(atom)
        own = class_of(type_)
        if own is None or own.is_external or own.kind == "enum":
            return UNKNOWN if is_written and own is None and not arithmetic_type_name(type_.of) else NOTHING
        return one(type_) if is_written or self.resolver.calls.constructors(type_) else NOTHING

    def is_no_call(self, callee: Value) -> bool:
        return not callee.options

    def index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value | None:
        if constant != "template":
            return UNKNOWN if type(atom) is Type else pointee(atom)
        own = class_of(atom) if type(atom) is Type else None
        if own and not own.is_external and self._names.publishers(specialised_key(own.name)):
            # Which specialisation it means is not worked out.
            arguments = [option for subscript in subscripts for option in subscript.value().options]
            if not all(type(option) is Type and type(option.of) is TypeParameter for option in arguments):
                return UNKNOWN
        return one(atom) if type(atom) is External else None

    def pick(self, atom: Atom, position: int) -> Value:
        """A structured binding takes the fields in order."""
        own = class_of(atom)
        members = [self.resolver.members.find(atom, name) for name in (own.unit.names(own.key) if own else ())]
        variables = [variable for found in members if found for variable in found.of_kind(Variable)]
        fields = [v for v in variables if v.declaration.kind == "variable" and not v.declaration.has(Flag.STATIC)]
        return self.resolver.read(one(fields[position])) if position < len(fields) else UNKNOWN

    def delegates(self, atom: Atom) -> Iterable[Atom]:
        """A pointer to a function can be called."""
        return (pointee(atom) or NOTHING).of_kind(Closure)

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        """The injected class name: inside a class, it and its bases can be named without a qualifier."""
        for instance in self.resolver.members.instances_behind(atom):
            for ancestor in self.resolver.hierarchy.views(instance):
                own = class_of(ancestor)
                if own and own.name == spelling(name) and not own.is_external and not own.has(Flag.NODELESS):
                    return one(Type(ancestor))
        return None

    # What lies outside the project

    def is_type_name(self, name: str) -> bool:
        return False  # capitals say nothing: many libraries give them to functions

    # Overrides

    def implied_edges(self, declaration: Declaration) -> Iterable[tuple[Declaration, str, Declaration]]:
        owner = self.resolver.hierarchy.owner_of(declaration) if declaration.kind == "function" else None
        if owner is None or declaration.has(Flag.CONSTRUCTOR):
            return
        for overridden in self._overridden(declaration, Instance(owner)):
            for function in self._completed(declaration.unit, Function(overridden)).of_kind(Function):
                yield declaration, "overrides", function.declaration

    def _overridden(self, method: Declaration, owner: Instance) -> Iterator[Declaration]:
        """For each base, the nearest method with the same signature, if it or one further up is virtual."""
        hierarchy = self.resolver.hierarchy
        for base in hierarchy.bases(owner.of):
            matching = [
                function.declaration
                for ancestor in hierarchy.views(base)
                for function in (hierarchy.own_member(ancestor.of, method.name) or NOTHING).of_kind(Function)
                if self._has_same_signature(method, Function(function.declaration, ancestor))
            ]
            if any(inherited.has(CppFlag.VIRTUAL) for inherited in matching):
                yield matching[0]

    def _has_same_signature(self, method: Declaration, inherited: Function) -> bool:
        own, other = (function.tag(CppTag.SIGNATURE) or "" for function in (method, inherited.declaration))
        if own == other:
            return True
        known = self.resolver.types.known_from_receiver(inherited)
        theirs = tuple(substitute(value, known) for value in self.resolver.calls.parameters(inherited.declaration, 0))
        is_same = theirs == self.resolver.calls.parameters(method, 0) and all(value.is_known for value in theirs)
        return is_same and own.rpartition(")")[2] == other.rpartition(")")[2]


SEMANTICS = CppSemantics
