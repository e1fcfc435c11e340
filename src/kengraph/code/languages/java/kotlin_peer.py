"""Kotlin as Java sees it: what its compiler makes of properties, objects, extensions and top-level declarations."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.code.casing import lower_first, upper_first
from kengraph.code.facts import TOP_LEVEL, UNKNOWN_EXPR, Op, Parameter, Signature, in_space, spelling
from kengraph.code.flags import Flag
from kengraph.code.languages.java.conversions import PRIMITIVES
from kengraph.code.languages.java.library_names import JAVA_NAMES, PRIMITIVE_NAMES
from kengraph.code.languages.kotlin.flags import KotlinFlag, KotlinTag
from kengraph.code.resolve.members import external_class_name
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.peers import Peer, seen_as
from kengraph.code.resolve.values import (
    NOTHING,
    Atom,
    Closure,
    Function,
    Instance,
    Module,
    Type,
    Value,
    Variable,
    class_of,
    declaration_of,
    first_class,
    one,
    only,
)
from kengraph.code.resolve.workspace import Declaration, Unit

_ACCESSOR = re.compile(r"(get|set)([^a-z].*)")
_IS_NAME = re.compile(r"is[^a-z]")
_ARRAYS = {f"kotlin.{name}Array": name.lower() for name in PRIMITIVE_NAMES}
_FIELDS = (KotlinFlag.JVM_FIELD, KotlinFlag.LATEINIT, Flag.STATIC)  # an enum's entry is static


class KotlinPeer(Peer):
    # Types

    def library_instance(self, name: str, arguments: tuple[Value, ...]) -> Value:
        if name in ("kotlin.Unit", "kotlin.Nothing"):
            return NOTHING
        if name in _ARRAYS:
            return self._resolver.builtin("Array", self._resolver.builtin(_ARRAYS[name]))
        return super().library_instance(JAVA_NAMES.get(name, name), tuple(map(self.boxed, arguments)))

    def boxed(self, value: Value) -> Value:
        box = PRIMITIVES.get(external_class_name(only(value)))
        return self._resolver.builtin(box) if box else value

    def parameters(self, function: Declaration) -> tuple[Value, ...]:
        """The types of the parameters of a function in either language. One that Kotlin makes nullable is boxed."""
        declared = self._resolver.calls.parameters(function, 0)
        if not function.symbol.tags:
            return declared
        nullable, pairs = function.tag_values(KotlinTag.BOXED), zip(function.parameters, declared, strict=True)
        return tuple(self.boxed(value) if parameter.name in nullable else value for parameter, value in pairs)

    def closure(self, closure: Closure) -> Closure:
        """A function type's receiver is its first parameter."""
        from kengraph.code.languages.kotlin.receivers import split_receiver

        receiver, parameters = split_receiver(closure)
        return super().closure(Closure(closure.result, (receiver, *parameters) if receiver.options else parameters))

    # Names

    def classes_in(self, package: str, name: str) -> list[Atom]:
        """The classes of that name, or the files whose top-level declarations are compiled to such a class."""
        if name != spelling(name) or not self.has_namespace(package):
            return []
        classes = [type_ for type_ in self.types_in(package, name) if _is_visible(class_of(type_))]
        key = f"facade {package} {name}"
        return [*classes, *(Module(unit.path, unit, name=key) for unit, _ in self.resolver.publishers(key))]

    def in_facade(self, facade: Module, name: str) -> Value | None:
        """Several files can share one class."""
        found = [self.bound(unit, TOP_LEVEL, name) or NOTHING for unit, _ in self.resolver.publishers(facade.name)]
        return NOTHING.keeping(atom for members in found for atom in members.options if type(atom) is not Type)

    @memoised(None)
    def bound(self, unit: Unit, scope: str, name: str) -> Value | None:
        own = unit.declaration(scope) if scope != TOP_LEVEL else None
        if own and name == "INSTANCE" and own.has(KotlinFlag.SINGLETON):
            return one(Instance(own))
        found = list(self._members(unit, scope, name))
        if own and name != "<init>":
            companion = first_class(self.resolver.bound(unit, scope, in_space("", "companion")) or NOTHING)
            shared = self._members(unit, companion.key, name) if companion else ()
            found += [atom for atom in shared if type(atom) is not Type and _is_static(declaration_of(atom))]
        return NOTHING.keeping(found)

    def _members(self, unit: Unit, scope: str, name: str) -> Iterator[Atom]:
        if name == "<init>":
            yield from (Function(self._method(found)) for found in self._declared(unit, scope, name))
        elif name == spelling(name):
            for found in self._declared(unit, scope, name):
                if found.kind == "variable" and found.has_any(*_FIELDS):
                    yield Variable(self._field(found))
                elif found.kind not in ("variable", "type_alias"):
                    yield Type(Instance(found))
        else:
            methods = (m for found in self._compiled_to(unit, scope, spelling(name)) for m in self._methods(found))
            yield from (Function(method) for method in methods if method.name == name)

    def _compiled_to(self, unit: Unit, scope: str, method: str) -> list[Declaration]:
        """The functions and properties that a method of this name may come from."""
        names = [method, *(self.resolver.bound(unit, scope, in_space(method, "jvm")) or NOTHING).texts]
        if accessor := _ACCESSOR.fullmatch(method):
            rest = accessor[2]
            names += [lower_first(rest), rest, f"is{rest}"]
        spaced = [(name, *(in_space(name, s) for s in ("call", "extension", "extension property"))) for name in names]
        return list({found: None for each in spaced for name in each for found in self._declared(unit, scope, name)})

    def _declared(self, unit: Unit, scope: str, name: str) -> list[Declaration]:
        found = self.resolver.bound(unit, scope, name) or NOTHING
        return [own for own in map(declaration_of, found.options) if own and _is_visible(own) and own.unit is unit]

    # Declarations

    @memoised(())
    def _methods(self, declaration: Declaration) -> tuple[Declaration, ...]:
        if declaration.kind == "function":
            return (self._method(declaration),)
        has_accessors = declaration.kind == "variable" and not declaration.has_any(KotlinFlag.JVM_FIELD, Flag.STATIC)
        return tuple(self._accessors(declaration)) if has_accessors else ()

    @memoised(None)
    def _method(self, function: Declaration) -> Declaration:
        """Java passes the receiver of an extension, each default value, and a continuation."""
        is_constructor, parameters = function.has(Flag.CONSTRUCTOR), function.parameters
        has_defaults = function.has(KotlinFlag.JVM_OVERLOADS) or (
            is_constructor and all(parameter.kind == "optional" for parameter in parameters)
        )
        kept = ("rest", "optional") if has_defaults else ("rest",)
        passed = [p if p.kind in kept else Parameter(p.name, "required", p.value) for p in parameters]
        if function.has(Flag.ASYNC):
            passed.append(Parameter("continuation", "required", UNKNOWN_EXPR))
        name = in_space(function.tag(KotlinTag.JVM_NAME) or spelling(function.name), "call")
        return seen_as(
            function,
            name=function.name if is_constructor else name,
            flags=_flags(function),
            signatures=(Signature(tuple(passed), function.unit.results(function)[0]),),
        )

    @memoised(None)
    def _field(self, variable: Declaration) -> Declaration:
        variable.unit.results(variable)  # the copy holds its value
        owner = variable.owner
        is_static = owner is None or owner.has(KotlinFlag.SINGLETON)
        added = (Flag.DECLARED, Flag.STATIC) if is_static else (Flag.DECLARED,)
        return seen_as(variable, flags=(*variable.symbol.flags, *added))

    def _accessors(self, variable: Declaration) -> Iterator[Declaration]:
        name, held = spelling(variable.name), variable.unit.results(variable)[-1]
        receivers: list[Parameter] = []
        op, _, operands = variable.unit.expressions[held]
        if variable.has(KotlinFlag.EXTENSION) and op == Op.CALLABLE:
            held, receivers = operands[0], [Parameter("receiver", "required", operands[1])]
        capitalised = name[2:] if _IS_NAME.match(name) else upper_first(name)
        getter = variable.tag(KotlinTag.JVM_GETTER) or (name if _IS_NAME.match(name) else f"get{capitalised}")
        signatures = {getter: Signature(tuple(receivers), held)}
        if variable.has(KotlinFlag.SETTABLE):
            setter = variable.tag(KotlinTag.JVM_SETTER) or f"set{capitalised}"
            signatures[setter] = Signature((*receivers, Parameter(name, "required", held)), UNKNOWN_EXPR)
        for method, signature in signatures.items():
            yield seen_as(variable, name=in_space(method, "call"), flags=_flags(variable), signatures=(signature,))


def _flags(member: Declaration) -> tuple[str, ...]:
    is_static = member.symbol.owner is None or member.has(KotlinFlag.JVM_STATIC)
    return (*member.symbol.flags, Flag.STATIC) if is_static else member.symbol.flags


def _is_static(member: Declaration | None) -> bool:
    return member is not None and member.has(Flag.STATIC)


def _is_visible(declaration: Declaration | None) -> bool:
    return declaration is not None and not declaration.has(Flag.PRIVATE)
