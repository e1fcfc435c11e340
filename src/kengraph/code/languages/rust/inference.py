"""The types of patterns and operators, and types written with the `_` placeholder."""

from __future__ import annotations

from kengraph.code.facts import in_space
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    UNKNOWN,
    Function,
    Instance,
    Row,
    Type,
    Value,
    class_of,
    one,
    union,
)

_OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem", "<<": "shl", ">>": "shr"}
_OPERATORS |= {"&": "bitand", "|": "bitor", "^": "bitxor"}


class Inference:
    """Each public method is the `(special ...)` term of its name, and takes that term's detail and operands."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def fragment(self, _: str) -> Value:
        """A macro's `$name` has a value only in an invocation."""
        return UNKNOWN

    def unit(self, _: str, named: Argument) -> Value:
        value = named.value()
        return self._resolver.types.instances(value) if value.of_kind(Type) else value

    def position(self, position: str, owner: Argument) -> Value:
        """`owner.0`"""
        value = owner.value()
        if value.of_kind(Row) and position.isdecimal():
            return self._resolver.pick(value, int(position))
        return self._read(value, in_space(position, "field"))

    def last(self, place: str, whole: Argument) -> Value:
        """An item after the `..` of a pattern. `place` is its position and the pattern's length."""
        position, length = map(int, place.split())
        items = [row.items[position - length] for row in whole.value().of_kind(Row) if len(row.items) >= length - 1]
        return union(items, whole.value().inferred) if items else UNKNOWN

    def payload(self, variant: str, matched: Argument, named: Argument) -> Value:
        """What `Name(...)` unpacks. If the matched value's type is unknown, the pattern itself names it."""
        value = matched.value()
        constructors = [function.declaration for function in named.value().of_kind(Function)]
        owners = [c.owner for c in constructors] or [class_of(atom) for atom in named.value().of_kind(Type)]
        own = next(filter(None, owners), None)
        if own is None:
            return self._read(value, in_space(variant, "payload"))
        same = [atom for atom in value.options if class_of(atom) is own]
        value = Value(tuple(same), value.inferred) if same else one(Instance(own))
        return self._read(value, in_space(constructors[0].name if constructors else own.name, "payload"))

    def item(self, _: str, iterable: Argument) -> Value:
        """The `Item` that a type's `IntoIterator` declares, for when its iterator is written by a macro."""
        trait, value = self._resolver.builtin_class("IntoIterator"), iterable.value()
        views = [self._resolver.hierarchy.view(instance, trait) for instance in value.of_kind(Instance) if trait]
        return union([view.arguments[0] for view in views if view and view.arguments] or [UNKNOWN], value.inferred)

    def unwrapped(self, _: str, wrapped: Argument) -> Value:
        """`wrapped?`"""
        return self._resolver.invoke(wrapped.value(), "unwrap", [])

    def deref(self, _: str, pointer: Argument) -> Value:
        """References are transparent, so `*x` is what `x` points to only if its type implements `Deref`."""
        value = pointer.value()
        targets = [tuple(self._resolver.semantics.delegates(atom)) or (atom,) for atom in value.options]
        return union(map(Value, targets), value.inferred)

    def operator(self, operator: str, left: Argument, right: Argument) -> Value:
        found = self._resolver.members.find_in(left.value(), _OPERATORS[operator])
        functions = found.of_kind(Function) if found else []
        overloads = tuple(f for f in functions if f.declaration.owner and f.declaration.owner.symbol.bases)
        result = self._resolver.calls.result(Value(overloads, left.value().inferred), [right])
        return result if result.is_known else left.value()

    def filled(self, _: str, empty: Argument, *inserted: Argument) -> Value:
        """The type of an empty collection, inferred from the arguments of the first `push` or `insert`."""
        for collection in empty.value().of_kind(Instance):
            count = 2 if collection.of.name.endswith("Map") else 1
            return self._resolver.builtin(collection.of.name, *(item.value() for item in inserted[-count:]))
        return UNKNOWN

    def completed(self, _: str, declared: Argument, value: Argument) -> Value:
        """A type such as `Vec<_>`, with its placeholders inferred from a value."""
        return _with_placeholders_filled(declared.value(), value.value())

    def collected(self, collection: Value, item: Value) -> Value:
        """The result of `collect`, given the requested collection type and the iterator's item type."""
        for wanted in collection.of_kind(Instance):
            if wanted.of.name in ("Result", "Option") and wanted.arguments:
                inner = self.collected(wanted.arguments[0], self._resolver.invoke(item, "unwrap", []))
                return one(Instance(wanted.of, (inner, *wanted.arguments[1:])))
            pairs = item.of_kind(Row) if wanted.of.name.endswith("Map") else []
            return _with_placeholders_filled(collection, one(Instance(wanted.of, pairs[0].items if pairs else (item,))))
        return collection

    def _read(self, owner: Value, name: str) -> Value:
        found = self._resolver.members.find_in(owner, name)
        return self._resolver.read(found) if found else UNKNOWN


def _with_placeholders_filled(declared: Value, value: Value) -> Value:
    if not declared.is_known:
        return value
    for mine in declared.of_kind(Instance):
        for theirs in value.of_kind(Instance):
            if mine.of == theirs.of and len(theirs.arguments) >= len(mine.arguments):
                return one(Instance(mine.of, tuple(map(_with_placeholders_filled, mine.arguments, theirs.arguments))))
    return declared
