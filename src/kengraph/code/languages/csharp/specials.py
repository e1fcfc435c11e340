"""The values of the `(special ...)` terms in the rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from kengraph.code.facts import in_space
from kengraph.code.languages.csharp.conversions import (
    TUPLE,
    WIDENING_CONVERSIONS,
    is_external_class,
    is_value_type,
    known_type,
    non_nullable,
    prelude_class_name,
)
from kengraph.code.languages.csharp.flags import CSharpFlag
from kengraph.code.resolve.evaluation import Argument, given
from kengraph.code.resolve.overloads import Fit, accepts_count
from kengraph.code.resolve.resolver import is_read
from kengraph.code.resolve.types import substitute
from kengraph.code.resolve.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Function,
    Instance,
    Namespace,
    Row,
    Text,
    Type,
    TypeParameter,
    Value,
    bounded,
    class_of,
    items_of,
    one,
    types_of,
)
from kengraph.code.resolve.workspace import Unit

if TYPE_CHECKING:
    from kengraph.code.languages.csharp.semantics import CSharpSemantics

_PREDEFINED = {
    name.lower(): name for name in ("Byte", "SByte", "Char", "Decimal", "Double", "Object", "String", "Void")
}
_PREDEFINED |= {"bool": "Boolean", "float": "Single", "short": "Int16", "int": "Int32", "long": "Int64"}
_PREDEFINED |= {"ushort": "UInt16", "uint": "UInt32", "ulong": "UInt64", "nint": "IntPtr", "nuint": "UIntPtr"}
# Arithmetic yields the first of these that both sides convert to.
_NUMERIC_PROMOTIONS = ("Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal")
_ACCESSIBLE = (CSharpFlag.PUBLIC, CSharpFlag.PROTECTED, CSharpFlag.INTERNAL)


class Specials:
    def __init__(self, semantics: CSharpSemantics) -> None:
        self._semantics = semantics
        self._resolver = semantics.resolver
        self._conversions = semantics.conversions
        self._overloads = semantics.overloads()
        self._handlers: dict[str, Callable[..., Value]] = {
            "predefined": lambda keyword: types_of(self._resolver.builtin(_PREDEFINED.get(keyword) or keyword)),
            "present": lambda _, value: non_nullable(value),
            "nullable": self._nullable,
            "tuple": self._tuple,
            "part": self._deconstructed,
            "common": self._best_common_type,
            "operator": self._operator,
            "await": self._awaited,
            "task": self._task,
            "element": self._element,
            "item": self._item,
            "result": self._delegate_result,
            "single": self._params_item,
            "added": self._initialiser_item,
            "new": self._constructed,
            "constructors": self._constructors,
            "attribute": self._attribute,
        }

    def value(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        if what == "invoked":
            return self._invoked(unit, operands[0].meaning())
        values = [operand.value() for operand in operands]
        return self._method(unit, detail, *values) if what == "method" else self._handlers[what](detail, *values)

    # Callees

    def _invoked(self, unit: Unit, meaning: Value) -> Value:
        """A type cannot be called, so a called name that resolves to one must be a method of an external base."""
        found = [atom for atom in meaning.options if is_read(atom) or self._is_accessible(atom, unit)]
        return meaning.keeping(found) or UNKNOWN

    def _is_accessible(self, atom: Atom, unit: Unit) -> bool:
        if type(atom) is not Function or is_read(atom):
            return False
        method, owner = atom.declaration, atom.declaration.owner
        if method.unit is unit or method.is_external or owner is None or owner.kind == "interface":
            return True
        is_not_private = method.has_any(*_ACCESSIBLE)
        return is_not_private or any(part.unit is unit for part in self._semantics.scopes.parts(owner))

    def _method(self, unit: Unit, detail: str, owner: Value, around: Value) -> Value:
        """`owner.Name(...)`: its own methods, and then the extension methods that are in scope."""
        if len(owner.options) != 1:
            return UNKNOWN
        name, _, count = detail.rpartition(" ")
        (receiver,) = owner.options
        members = (self._resolver.members.find(receiver, name) or NOTHING).options
        found = [atom for atom in members if self._is_accessible(atom, unit) or self._may_hold_a_delegate(atom)]
        if type(receiver) in (Instance, TypeParameter) and not any(map(is_read, found)):
            namespace = next((atom.name for atom in around.of_kind(Namespace)), "")
            found += self._extensions(unit, namespace, receiver, name, int(count))
        if found:
            return Value(tuple(found), owner.inferred)
        return (
            self._resolver.members.of(owner, name)
            if not members and self._may_have_external_members(receiver)
            else UNKNOWN
        )

    def _may_hold_a_delegate(self, atom: Atom) -> bool:
        """A property such as `Count` does not hide the extension method `Count()`."""
        if not is_read(atom):
            return False
        held = known_type(self._resolver.read(one(atom)))
        return held is None or class_of(held) is None or self._resolver.calls.as_closure(held) is not None

    def _may_have_external_members(self, receiver: Atom) -> bool:
        """An external base class may add members. An external interface adds none to a class of the project."""
        own = class_of(receiver)
        if own is None or own.is_external or own.kind == "interface":
            return True
        return any(is_external_class(found.of) for found in self._resolver.hierarchy.ancestors(own))

    def _extensions(self, unit: Unit, namespace: str, receiver: Atom, name: str, count: int) -> list[Function]:
        """The extension methods of the nearest scope that has one for this receiver and this many arguments."""
        for group in self._semantics.scopes.extension_methods(unit, namespace, name):
            found: list[Function] = []
            certain: list[Function] = []
            for method in group:
                function = Function(method, receiver)
                if not accepts_count(method, count + 1) or not self._is_accessible(function, unit):
                    continue
                wanted = next(iter(self._overloads.parameters(function)), UNKNOWN)
                fit, needed = self._conversions.fit(one(receiver), wanted, 1), known_type(wanted)
                is_copy = any(f.declaration.key == method.key and f.declaration.unit is not method.unit for f in found)
                if fit != Fit.NO and not is_copy:
                    found.append(function)
                    is_subtype = type(needed) is Instance and self._resolver.types.is_a(receiver, needed.of)
                    certain += [function] if is_subtype or fit >= Fit.YES else []
            if found:
                # A stub that only may apply would make the call ambiguous, and so lose the type of its result.
                return [f for f in found if f in certain or not f.declaration.is_external] if certain else []
        return []

    def _constructed(self, _: str, type_: Value) -> Value:
        """The class that `new` constructs. Unknown for `new T()`, since the type argument is not known here."""
        made = known_type(self._resolver.types.instances(type_))
        is_class = type(made) is Instance and made.of != TUPLE
        return Value((Type(made),), type_.inferred) if made and is_class else UNKNOWN

    def _constructors(self, keyword: str, own_type: Value) -> Value:
        """For `: this(...)` and `: base(...)`."""
        own = class_of(own_type.options[0]) if own_type.options else None
        if own is None:
            return UNKNOWN
        hierarchy = self._resolver.hierarchy
        classes = [base for base in hierarchy.bases(own) if base.of.kind != "interface"]
        made = [hierarchy.own_instance(own)] if keyword == "this" else classes[:1]
        types = [Type(instance) for instance in made if instance.of.name]
        functions = [function for type_ in types for function in self._resolver.calls.constructors(type_)]
        return Value(tuple(functions or types)) if types else UNKNOWN

    def _attribute(self, _: str, with_suffix: Value, without_suffix: Value) -> Value:
        is_declared = any(map(class_of, with_suffix.options))
        return self._constructed("", with_suffix if is_declared else without_suffix)

    # Values

    def _nullable(self, _: str, value: Value) -> Value:
        atom = known_type(value)
        if not is_value_type(atom) or prelude_class_name(atom) in ("Nullable", "Void"):
            return value
        return self._resolver.builtin(in_space("Nullable", "1"), value).marked(value.inferred)

    def _tuple(self, names: str, row: Value) -> Value:
        rows = row.of_kind(Row)
        return bounded(one(Instance(TUPLE, (*rows[0].items, one(Text(names)))))) if rows else UNKNOWN

    def _deconstructed(self, detail: str, whole: Value) -> Value:
        """One part of a deconstructed tuple, record, or type with a `Deconstruct` method."""
        position, count = map(int, detail.split())
        atom = known_type(non_nullable(whole))
        if type(atom) is not Instance:
            return UNKNOWN
        if atom.of == TUPLE:
            return atom.arguments[position] if count == len(atom.arguments) - 1 else UNKNOWN
        functions = (self._resolver.members.find(atom, "Deconstruct") or NOTHING).of_kind(Function)
        functions += [f for f in self._resolver.calls.constructors(Type(atom)) if f.declaration.has(CSharpFlag.PRIMARY)]
        signatures = map(self._overloads.parameters, functions)
        return next((types[position] for types in signatures if len(types) == count), UNKNOWN)

    def _best_common_type(self, _: str, row: Value) -> Value:
        """Of the values' types, the one to which all the others convert."""
        values = list(dict.fromkeys(items_of(row)))
        for value in filter(known_type, values):
            if all(self._conversions.fit(other, value) >= Fit.YES for other in values if other.options):
                return value.marked(any(other.inferred for other in values))
        return UNKNOWN

    def _operator(self, operator: str, left: Value, right: Value) -> Value:
        if operator == "??":
            if not right.options or right.is_known:
                return self._best_common_type("", one(Row((non_nullable(left), right))))
            return non_nullable(left).marked()
        sides = [known_type(left), known_type(right)]
        names = [prelude_class_name(side) for side in sides]
        if operator == "+" and "String" in names:
            return self._resolver.builtin("String")
        numbers = names[:1] if operator in ("<<", ">>", ">>>") else names
        for promoted in _NUMERIC_PROMOTIONS:
            if all(name == promoted or promoted in WIDENING_CONVERSIONS.get(name, ()) for name in numbers):
                return self._resolver.builtin(promoted)
        is_enum = (own := class_of(sides[0])) is not None and own.kind == "enum"
        if (operator in ("&", "|", "^") and (is_enum or names[0] == "Boolean")) or (
            is_enum and names[1] in WIDENING_CONVERSIONS
        ):
            return left
        found = [self._resolver.members.find(Type(side), f"operator{operator}") for side in sides if side]
        overloaded = next(filter(None, found), None)
        return self._resolver.calls.result(overloaded, [given(left), given(right)]) if overloaded else UNKNOWN

    def _awaited(self, _: str, task: Value) -> Value:
        return self._call(self._call(non_nullable(task), "GetAwaiter"), "GetResult")

    def _call(self, owner: Value, method: str) -> Value:
        found = self._resolver.members.find_in(owner, method)
        return self._resolver.calls.result(found, []) if found else UNKNOWN

    def _task(self, _: str, result: Value) -> Value:
        """What an async lambda returns."""
        if prelude_class_name(known_type(result)) == "Void":
            return self._resolver.builtin("System.Threading.Tasks.Task")
        return (
            self._resolver.builtin(in_space("System.Threading.Tasks.Task", "1"), result)
            if known_type(result)
            else UNKNOWN
        )

    def _element(self, _: str, collection: Value) -> Value:
        for method in ("GetEnumerator", "GetAsyncEnumerator"):
            found = self._resolver.members.find_in(self._call(collection, method), "Current")
            if found:
                return self._resolver.read(found)
        return UNKNOWN

    def _item(self, _: str, owner: Value, item: Value, subscript: Value) -> Value:
        is_slice = prelude_class_name(known_type(subscript)) == "Range"
        return (owner if prelude_class_name(known_type(owner)) else UNKNOWN) if is_slice else item

    def _params_item(self, _: str, wanted: Value) -> Value:
        """A lambda or a `new()` is never an array, so where an array is expected it is one item of `params`."""
        atom = known_type(wanted)
        is_array = type(atom) is Instance and prelude_class_name(atom) == "Array"
        return atom.arguments[0] if type(atom) is Instance and is_array and atom.arguments else non_nullable(wanted)

    def _initialiser_item(self, _: str, collection: Value) -> Value:
        """The parameter type of the `Add` method that a collection initialiser calls."""
        methods = (self._resolver.members.find_in(collection, "Add") or NOTHING).of_kind(Function)
        wanted = {types[0]: None for types in map(self._overloads.parameters, methods) if len(types) == 1}
        return substitute(next(iter(wanted)), {}) if len(wanted) == 1 else UNKNOWN

    def _delegate_result(self, _: str, delegate: Value) -> Value:
        atom = known_type(delegate)
        closure = atom and self._resolver.calls.as_closure(atom)
        return closure.result if closure else UNKNOWN
