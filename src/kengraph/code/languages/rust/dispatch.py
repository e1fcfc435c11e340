"""Which impl a call reaches, where a type has several methods of one name or the call names only the trait."""

from __future__ import annotations

import re
from itertools import product

from kengraph.code.facts import extension_key, in_space, spelling
from kengraph.code.languages.rust.flags import RustTag
from kengraph.code.languages.rust.names import ALWAYS_IN_SCOPE
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.hierarchy import UNKNOWN_BASE
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    External,
    Function,
    Instance,
    Module,
    Row,
    Type,
    TypeParameter,
    Unknown,
    Value,
    Variable,
    class_of,
    methods_on,
    one,
    parts,
    union,
)
from kengraph.code.resolve.workspace import Declaration

TypeOrTrait = Declaration | External  # a type or a trait, inside the project or outside
_NUMBER_OR_CHAR = re.compile(r"[iu](8|16|32|64|128|size)|f32|f64|char")
_PRIMITIVE_METHODS = re.compile(  # their own methods, which a trait often has under the same names
    r"(wrapping|checked|saturating|overflowing|leading|trailing|rotate)_\w+|count_(ones|zeros)|swap_bytes|reverse_bits"
    r"|(to|from)_(bits|[bln]e(_bytes)?|str_radix|digit)|is_(sign_\w+|nan|(in)?finite|ascii\w*|whitespace|alpha\w+)"
    r"|pow[if]?|abs|signum|sqrt|floor|ceil|round|trunc|exp|ln|log(2|10)?|a?(sin|cos|tan)h?|len_utf8|(min|max)_value"
)


class Dispatch:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    # receiver.method()

    def method(self, detail: str, operands: list[Argument]) -> Value:
        """`detail` holds the name, the argument count and the receiver's form: `self`, `forwarded`, `&` or `&mut`."""
        name, count, written = detail.split(" ")
        callee, receiver, around, module, argument = operands
        found = callee.value()
        functions = found.of_kind(Function)
        if not functions:
            return self._external_method(receiver.value(), name) if found.of_kind(External) else found
        if functions[0].declaration.key.startswith("Reference.") and functions[0].declaration.is_external:
            return UNKNOWN  # its result is known, but not whose method it is
        if not any(_takes_argument_count(function, int(count)) for function in functions):
            functions = self._shadowed_trait_methods(functions[0], int(count)) or functions
        if not any(map(self._trait_of, functions)):
            return Value(tuple(functions), found.inferred or len(functions) < len(found.options))
        own_trait, own_borrow = self._enclosing_impl(around.value())
        is_foreign = not any(_is_local(class_of(function.receiver)) for function in functions)
        if written == "forwarded":
            functions = [function for function in functions if self._trait_of(function) != own_trait]
        if is_foreign or name == "fmt" or len(set(map(self._trait_of, functions))) > 1:
            place = module.value().of_kind(Module)[0]
            traits = {trait for trait in map(self._trait_of, functions) if trait and trait != own_trait}
            hidden = {trait for trait in traits if not self._is_in_scope(trait, place)}
            functions = [function for function in functions if self._trait_of(function) not in hidden]
        functions = self._without_foreign_impls(functions, [argument])
        functions = _for_borrow(functions, own_borrow if written == "self" else written)
        return self._if_unambiguous(functions, found.inferred or len(found.options) > len(found.of_kind(Function)))

    def _shadowed_trait_methods(self, inherent: Function, count: int) -> list[Function]:
        """An inherent `&mut self` method does not hide a trait's `&self` one. The argument count tells them apart."""
        own, name = class_of(inherent.receiver), inherent.declaration.name
        blocks = self._resolver.hierarchy.extensions(own, name) if own else ()
        found = [f for b in blocks for f in methods_on(inherent.receiver, self._resolver.bound(b.unit, b.key, name))]
        return [function for function in found if _takes_argument_count(function, count)]

    def _without_foreign_impls(self, functions: list[Function], arguments: list[Argument]) -> list[Function]:
        """By the orphan rule, our impl of a foreign trait for a foreign type needs an argument of a local type."""

        def is_foreign_impl(function: Function) -> bool:
            trait = self._trait_of(function)
            return (
                trait is not None
                and not _is_local(trait)
                and not _mentions_local_type(one(function.receiver or Unknown()))
            )

        if any(map(is_foreign_impl, functions)) and not any(
            _mentions_local_type(argument.value()) for argument in arguments
        ):
            return [function for function in functions if not is_foreign_impl(function)]
        return functions

    def _enclosing_impl(self, around: Value) -> tuple[TypeOrTrait | None, str]:
        """The trait of the impl that contains a call, and whether that impl is for a reference."""
        for impl in around.of_kind(Row):
            trait, borrow = impl.items
            return self._type_or_trait(trait), borrow.texts[0]
        return None, ""

    def _external_method(self, receiver: Value, name: str) -> Value:
        """A project's type does not have a method just because it implements some trait from outside."""
        found = []
        for atom in receiver.options:
            own = class_of(atom)
            if own and own.is_external and own.name != "String":
                inner = Value(tuple(self._resolver.semantics.delegates(atom)), receiver.inferred)
                found.append(
                    self._external_method(inner, name) if inner.options else self._resolver.members.of(one(atom), name)
                )
            else:
                is_own_type = _is_local(own) and own is not None and own.kind != "trait"
                found.append(UNKNOWN if is_own_type else self._resolver.members.of(one(atom), name))
        return union(found, receiver.inferred)

    @memoised(True)
    def _is_in_scope(self, trait: TypeOrTrait, module: Module) -> bool:
        name = spelling(trait.name).rpartition(".")[2]
        if not _is_local(trait) and ALWAYS_IN_SCOPE.fullmatch(name):
            return True
        if any(self._resolver.published(f"local use {module.path} {used}").options for used in (name, "*")):
            return True
        found = (self._resolver.members.find(module, key) for key in (name, in_space(name, "imported")))
        return any(self._type_or_trait(one(atom)) == trait for value in found if value for atom in value.options)

    def _if_unambiguous(self, functions: list[Function], inferred: bool) -> Value:
        """Unknown if one receiver still has several methods with the same parameters."""
        calls = self._resolver.calls
        signatures = {(f.receiver, calls.parameters(f.declaration, 0)) for f in functions}
        return Value(tuple(functions), inferred) if functions and len(signatures) == len(functions) else UNKNOWN

    # Type::method(), Trait::method() and <Type as Trait>::method()

    def path(self, name: str, operands: list[Argument], is_forwarded: bool) -> Value:
        owner, first_argument, second_argument, wanted = operands
        found, trait = self._resolver.members.of(owner.value(), name), self._type_or_trait(owner.value())
        is_trait = not isinstance(trait, Declaration) or trait.kind == "trait"
        if trait and is_trait:
            chosen = self._implementations(trait, name, first_argument.value(), with_receiver=True)
            chosen = chosen or self._impls_returning(trait, name, wanted.value())
            if chosen := self._without_foreign_impls(chosen, [first_argument, second_argument]):
                return Value(tuple(_for_borrow(chosen, "")))
        elif found.of_kind(External) and _mentions_local_type(owner.value()):
            return UNKNOWN
        functions = found.of_kind(Function)
        if not any(map(self._trait_of, functions)):
            return found
        is_inherent = is_forwarded and not _mentions_local_type(owner.value())
        kept = [] if is_inherent else self._without_foreign_impls(functions, [first_argument, second_argument])
        if name in ("from", "try_from"):
            kept = self._applicable_from_impls(kept, first_argument.value())
        if kept:
            return Value(tuple(_for_borrow(kept, "")), found.inferred)
        return self.standard(functions[0].receiver or Unknown(), name) or UNKNOWN

    def qualified(self, name: str, operands: list[Argument]) -> Value:
        trait, subject = self._type_or_trait(operands[0].value()), operands[1].value()
        chosen = self._implementations(trait, name, subject) if trait else []
        for written in self._resolver.types.instances(operands[0].value()).of_kind(Instance):
            chosen = [
                function
                for function in chosen
                if self._may_match(written, self._implemented_trait(function) or written)
            ]
        if chosen:
            return Value(tuple(_for_borrow(chosen, "")))
        declared = self._resolver.members.of(operands[0].value(), name)
        methods = [Function(f.declaration, Type(atom)) for f in declared.of_kind(Function) for atom in subject.options]
        return Value(tuple(methods)) if methods else declared

    def _implementations(
        self, trait: TypeOrTrait, name: str, subject: Value, with_receiver: bool = False
    ) -> list[Function]:
        hierarchy, found = self._resolver.hierarchy, []
        for atom in subject.options:
            for instance in self._resolver.members.instances_behind(atom):
                for block in hierarchy.extensions(instance.of, name):
                    is_meant = any(base.of == trait for base in hierarchy.written_bases(block))
                    if is_meant and self.impl_applies_to(block, atom):
                        found += methods_on(Type(atom), self._resolver.bound(block.unit, block.key, name))
        found = self._resolver.semantics.merged(Value(tuple(found))).of_kind(Function)
        return [function for function in found if not with_receiver or _has_receiver(function)]

    def _impls_returning(self, trait: TypeOrTrait, name: str, wanted: Value) -> list[Function]:
        """The impl whose function returns what is wanted, as it is or inside a `Result` or an `Option`."""
        classes = {class_of(atom) for atom in wanted.options}
        held = [i.arguments[0] for i in wanted.of_kind(Instance) if i.arguments and i.of.name in ("Result", "Option")]
        for subject in (wanted, *held):
            found = [
                function
                for function in self._implementations(trait, name, subject)
                if not _has_receiver(function)
                and classes.intersection(map(class_of, self._resolver.result(function.declaration, 0).options))
            ]
            if found:
                return found
        return []

    def _applicable_from_impls(self, functions: list[Function], argument: Value) -> list[Function]:
        """Even a lone `From` may not be the one: every type converts from itself, and others may be derived."""
        calls, atoms = self._resolver.calls, argument.of_kind(Instance)
        return [
            function
            for function in functions
            for wanted in calls.parameters(function.declaration, 0)[:1]
            if not atoms or any(calls.overloads.conversion(a, w) is not None for a in atoms for w in wanted.options)
        ]

    # The members of a type

    def applicable(self, receiver: Atom, members: Value) -> Value | None:
        """Drop the members of impls for other type arguments, and those that a standard type's own method hides."""
        if not any(type(atom) is Function and not atom.declaration.is_external for atom in members.options):
            return members
        functions, instance = members.of_kind(Function), receiver.of if type(receiver) is Type else receiver
        is_primitive = type(instance) is Instance and _NUMBER_OR_CHAR.fullmatch(instance.of.name)
        if is_primitive and _PRIMITIVE_METHODS.fullmatch(functions[0].declaration.name):
            return None
        kept = [function for function in functions if function.declaration.is_external] or [
            function
            for function in functions
            if (block := function.declaration.owner) is None
            or block.kind != "extension"
            or self.impl_applies_to(block, receiver)
        ]
        return members.keeping(kept)

    def impl_applies_to(self, block: Declaration, receiver: Atom) -> bool:
        for pattern in self._resolver.hierarchy.extended_by(block).of_kind(Instance):
            for instance in self._resolver.members.instances_behind(receiver) if pattern.arguments else ():
                if instance.of == pattern.of and not self._may_match(instance, pattern):
                    return False
        return True

    def _may_match(self, instance: Instance, pattern: Instance) -> bool:
        for given, wanted in zip(instance.arguments, pattern.arguments, strict=False):
            atom, other = (value.options[0] if len(value.options) == 1 else None for value in (given, wanted))
            if type(atom) is Instance and type(other) is Instance:
                is_comparable = type(atom.of) is Declaration or type(other.of) is Declaration or "." not in atom.of.name
                if (atom.of != other.of and is_comparable) or not self._may_match(atom, other):
                    return False
        return True

    def through_alias(self, atom: Atom, name: str) -> Value | None:
        """A member of an impl that names the type by an alias."""
        resolver, own = self._resolver, class_of(atom)
        for alias in resolver.published(f"alias {own.name}").texts if own else ():
            for variable in resolver.published(extension_key(alias, name)).of_kind(Variable):
                block = variable.declaration
                if own in map(class_of, resolver.hierarchy.extended_by(block).options) and self.impl_applies_to(
                    block, atom
                ):
                    return _bound_to(atom, resolver.bound(block.unit, block.key, name))
        return None

    def through_blanket(self, atom: Atom, name: str) -> Value | None:
        """A default method of a trait that is implemented for every type within some bounds."""
        hierarchy, owned = self._resolver.hierarchy, self._resolver.members.instances_behind(atom)
        for trait, bounds in self._blanket_impls().get(name, ()) if owned else ():
            if all(any(hierarchy.distance(own.of, bound) is not None for own in owned) for bound in bounds):
                return _bound_to(atom, hierarchy.own_member(trait, name))
        return None

    @memoised({})
    def _blanket_impls(self) -> dict[str, list[tuple[TypeOrTrait, list[TypeOrTrait]]]]:
        """Map each member's name to the traits with a blanket impl that have it, and those impls' bounds."""
        hierarchy, found = self._resolver.hierarchy, dict[str, list[tuple[TypeOrTrait, list[TypeOrTrait]]]]()
        for block in hierarchy.blanket_extensions(""):
            traits = [base.of for base in hierarchy.written_bases(block) if _is_local(base.of)]
            parameters = hierarchy.extended_by(block).of_kind(TypeParameter) if traits else []
            for trait, parameter in product(traits, parameters):
                bounds = [bound.of for bound in parameter.bounds if type(bound) is Instance]
                if type(trait) is Declaration and len(bounds) == len(parameter.bounds):
                    for name in trait.unit.names(trait.key):
                        found.setdefault(name, []).append((trait, bounds))
        return found

    def standard(self, atom: Atom, name: str) -> Value | None:
        """A method that is usually derived, or that the standard library implements for every type."""
        everything = self._resolver.builtin_class("Everything")
        return _bound_to(atom, self._resolver.hierarchy.member(everything, name, None)) if everything else None

    def _implemented_trait(self, function: Function) -> Instance | None:
        """The trait of the impl that contains a function."""
        block = function.declaration.owner
        bases = self._resolver.hierarchy.written_bases(block) if block and block.kind == "extension" else ()
        return bases[0] if bases and bases[0].of != UNKNOWN_BASE else None

    def _trait_of(self, function: Function) -> TypeOrTrait | None:
        return base.of if (base := self._implemented_trait(function)) else None

    def _type_or_trait(self, written: Value) -> TypeOrTrait | None:
        for atom in written.options:
            if type(atom) is External:
                return atom
            if type(atom) is Type and type(atom.of) is Instance:
                return atom.of.of
        return None


def _for_borrow(functions: list[Function], borrow: str) -> list[Function]:
    """One trait can be implemented for `T`, `&T` and `&mut T`. They are tried in rustc's order."""
    for tried in (borrow, "", "&", "&mut") if len(functions) > 1 else ():
        if kept := [f for f in functions if (impl := f.declaration.owner) and impl.tag(RustTag.BORROW) == tried]:
            return kept if len({function.receiver for function in functions}) == 1 else functions
    return functions


def _takes_argument_count(method: Function, count: int) -> bool:
    return len(method.declaration.parameters) == count + 1


def _mentions_local_type(value: Value) -> bool:
    return any(_is_local(class_of(atom)) for atom in parts(value))


def _has_receiver(function: Function) -> bool:
    return any(parameter.kind == "receiver" for parameter in function.declaration.parameters)


def _is_local(named: TypeOrTrait | None) -> bool:
    return named is not None and not named.is_external


def _bound_to(receiver: Atom, members: Value | None) -> Value | None:
    functions = methods_on(receiver, members)
    return Value(tuple(functions)) if functions else None
