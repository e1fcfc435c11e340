"""Implicit conversions: whether a value converts to a type without a cast."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.facts import SELF_TYPE, spelling
from kengraph.code.languages.csharp.flags import CSharpFlag, CSharpTag
from kengraph.code.resolve.hierarchy import UNKNOWN_BASE
from kengraph.code.resolve.overloads import Fit
from kengraph.code.resolve.values import (
    NOTHING,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Text,
    TypeParameter,
    Value,
    class_of,
    one,
    only,
)
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

FREE = "?"  # the prefix of a free type parameter: one that the call has yet to infer
TUPLE = External("System.ValueTuple")  # its last argument is a text with its items' names; anonymous types use it too
_FRACTIONAL_TYPES = ("Single", "Double", "Decimal")
WIDENING_CONVERSIONS = {
    "SByte": ("Int16", "Int32", "Int64", *_FRACTIONAL_TYPES),
    "Byte": ("Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", *_FRACTIONAL_TYPES),
    "Int16": ("Int32", "Int64", *_FRACTIONAL_TYPES),
    "UInt16": ("Int32", "UInt32", "Int64", "UInt64", *_FRACTIONAL_TYPES),
    "Char": ("UInt16", "Int32", "UInt32", "Int64", "UInt64", *_FRACTIONAL_TYPES),
    "Int32": ("Int64", *_FRACTIONAL_TYPES),
    "UInt32": ("Int64", "UInt64", *_FRACTIONAL_TYPES),
    "Int64": _FRACTIONAL_TYPES,
    "UInt64": _FRACTIONAL_TYPES,
    "Single": ("Double",),
    "Double": (),
    "Decimal": (),
}
_OTHER_IMPLICIT_CONVERSIONS = {("DateTime", "DateTimeOffset"), ("Int32", "Index")}
_MAX_DEPTH = 8


def prelude_class_name(atom: Atom | None) -> str:
    """The class's name for an instance of a prelude class, and otherwise empty."""
    if type(atom) is Instance and type(atom.of) is Declaration and atom.of.is_external:
        return spelling(atom.of.name)
    return ""


def known_type(value: Value) -> Atom | None:
    """The one type that a value has, if that is known."""
    atom = only(value)
    if type(atom) is TypeParameter and atom.name == SELF_TYPE:
        return atom.bounds[0] if atom.bounds else None
    return atom if type(atom) in (Instance, TypeParameter, Closure, Function) else None


def is_value_type(atom: Atom | None) -> bool:
    if type(atom) is TypeParameter:
        return "ValueType" in map(prelude_class_name, atom.bounds)
    return type(atom) is Instance and (atom.of == TUPLE or atom.of.kind in ("struct", "enum"))


def is_external_class(of: Declaration | External) -> bool:
    """Object does not count. An interface that no prelude declares is recognised by its name, as `IFormattable` is."""
    if isinstance(of, Declaration):
        return of.is_external and of.kind != "interface" and of.key != "Object"
    name = of.name.rpartition(".")[2]
    return not (name[:1] == "I" and name[1:2].isupper())


def non_nullable(value: Value) -> Value:
    """`int` for `int?`."""
    atom = known_type(value)
    is_nullable = type(atom) is Instance and prelude_class_name(atom) == "Nullable" and atom.arguments
    return atom.arguments[0].marked(value.inferred) if type(atom) is Instance and is_nullable else value


def _is_free(atom: Atom | None) -> bool:
    return type(atom) is TypeParameter and atom.name.startswith(FREE)


class Conversions:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def fit(self, value: Value, wanted: Value, depth: int = 0) -> Fit:
        offered, needed = known_type(value), known_type(wanted)
        if needed is None or depth > _MAX_DEPTH:
            return Fit.MAYBE
        if not value.options:
            return self._null_fit(needed)
        if offered is None:
            return Fit.MAYBE
        if type(offered) is Closure or type(offered) is Function:
            return self._callback_fit(offered, needed, depth)
        if prelude_class_name(offered) == "CollectionExpression":
            return self._collection_fit(needed)
        found = self._standard_conversion(offered, needed, depth)
        return found if found >= Fit.YES or depth else max(found, self._user_defined_conversion(value, wanted))

    def identical(self, one: Value, other: Value) -> Fit:
        """EXACT, NO or MAYBE. A free type parameter in `other` is the same as anything within its bounds."""
        mine, theirs = known_type(one), known_type(other)
        if type(theirs) is TypeParameter and _is_free(theirs):
            is_ruled_out = mine and not _is_free(mine) and self._within_bounds(mine, theirs) == Fit.NO
            return Fit.NO if is_ruled_out else Fit.EXACT
        if one.of_kind(Text):
            return Fit.EXACT
        if type(mine) is Instance and type(theirs) is Instance:
            if mine.of != theirs.of:
                names = {found.of.name.rpartition(".")[2] for found in (mine, theirs) if type(found.of) is External}
                return Fit.MAYBE if len(names) == 1 and type(mine.of) is type(theirs.of) else Fit.NO
            if len(mine.arguments) != len(theirs.arguments):
                return Fit.MAYBE if type(mine.of) is Declaration else Fit.NO
            return min(map(self.identical, mine.arguments, theirs.arguments), default=Fit.EXACT)
        if type(mine) is TypeParameter and type(theirs) is TypeParameter and mine.name == theirs.name:
            return Fit.EXACT
        return Fit.MAYBE if mine is None or theirs is None or _is_free(mine) else Fit.NO

    def _null_fit(self, needed: Atom) -> Fit:
        if type(needed) is not Instance or type(needed.of) is External:
            return Fit.MAYBE
        return Fit.NO if is_value_type(needed) and prelude_class_name(needed) != "Nullable" else Fit.YES

    def _collection_fit(self, needed: Atom) -> Fit:
        if type(needed) is not Instance or prelude_class_name(needed) == "String":
            return Fit.NO
        enumerable = self._resolver.builtin("System.Collections.IEnumerable")
        return min(self.fit(one(needed), enumerable, 1), Fit.MAYBE)

    def _callback_fit(self, offered: Closure | Function, needed: Atom, depth: int) -> Fit:
        delegate = self._resolver.calls.as_closure(needed)
        if delegate is None:
            if type(needed) is TypeParameter:
                return Fit.MAYBE if all(prelude_class_name(bound) == "Delegate" for bound in needed.bounds) else Fit.NO
            is_open = type(needed) is not Instance or type(needed.of) is External
            return (
                Fit.MAYBE if is_open or prelude_class_name(needed) in ("Object", "Delegate", "Expression") else Fit.NO
            )
        closure = self._resolver.calls.as_closure(offered)
        assert closure is not None
        if len(closure.parameters) != len(delegate.parameters):
            return Fit.NO
        if type(offered) is Function:
            if Fit.NO in [
                self.fit(*pair, depth + 1) for pair in zip(delegate.parameters, closure.parameters, strict=True)
            ]:
                return Fit.MAYBE if offered.declaration.symbol.type_parameters else Fit.NO
        elif Fit.NO in map(self.identical, closure.parameters, delegate.parameters):
            return Fit.NO
        if prelude_class_name(known_type(delegate.result)) == "Void":
            return Fit.YES
        if prelude_class_name(known_type(closure.result)) == "Void":
            return Fit.NO
        return self.fit(closure.result, delegate.result, depth) if closure.result.options else Fit.MAYBE

    def _standard_conversion(self, offered: Atom, needed: Atom, depth: int) -> Fit:
        if type(needed) is TypeParameter:
            if _is_free(needed):
                return self._within_bounds(offered, needed)
            if type(offered) is not TypeParameter:
                return Fit.NO
            return Fit.EXACT if offered.name == needed.name else Fit.MAYBE if offered.bounds else Fit.NO
        if type(needed) is not Instance:
            return Fit.MAYBE
        have, want = prelude_class_name(offered), prelude_class_name(needed)
        if want == "Nullable":
            inner = self.fit(non_nullable(one(offered)), non_nullable(one(needed)), depth + 1)
            return inner if have == want else min(inner, Fit.YES)
        if want == "ValueType" and is_value_type(offered):
            return Fit.YES
        if have != want and (
            want == "Object"
            or want in WIDENING_CONVERSIONS.get(have, ())
            or (have, want) in _OTHER_IMPLICIT_CONVERSIONS
        ):
            return Fit.YES
        is_integral = want in WIDENING_CONVERSIONS and want not in ("Char", *_FRACTIONAL_TYPES, have)
        if have == "Int32" and (is_integral or needed.of.kind == "enum"):
            return Fit.MAYBE  # a constant converts if it is in range
        return self._by_inheritance(offered, needed, depth)

    def _within_bounds(self, offered: Atom, free: TypeParameter) -> Fit:
        bounds = [Instance(bound.of) for bound in free.bounds if type(bound) is Instance]
        if bounds and prelude_class_name(offered) == "Nullable":
            return Fit.NO
        fits = [self._by_inheritance(offered, b, 1) for b in bounds if prelude_class_name(b) != "ValueType"]
        if is_value_type(free) and not is_value_type(offered):
            fits.append(Fit.NO if type(offered) is TypeParameter or class_of(offered) else Fit.MAYBE)
        return min((Fit.EXACT if fit >= Fit.YES else fit for fit in fits), default=Fit.EXACT)

    def _by_inheritance(self, offered: Atom, needed: Instance, depth: int) -> Fit:
        instances = self._resolver.members.instances_behind(offered)
        ancestors = [found for own in instances for found in self._resolver.hierarchy.views(own)]
        if (view := next((found for found in ancestors if found.of == needed.of), None)) is not None:
            fit = self._type_arguments_fit(view, needed, depth)
            if view is offered:
                return fit
            # It may implement that interface more than once, with different type arguments.
            may_repeat = needed.of.kind == "interface" and not prelude_class_name(offered)
            return (
                Fit.MAYBE
                if fit == Fit.NO and may_repeat and self._is_implemented_twice(ancestors, needed)
                else min(fit, Fit.YES)
            )
        if any(found.of == UNKNOWN_BASE for found in ancestors):
            return Fit.MAYBE
        if not needed.of.is_external:
            return Fit.NO  # nothing outside the project inherits from what is inside
        if type(needed.of) is Declaration:
            external = [found for found in ancestors if type(found.of) is External and found.of != TUPLE]
            if (
                is_value_type(needed)
                or prelude_class_name(needed) in ("String", "Array")
                or needed.of.has(CSharpFlag.DELEGATE)
            ):
                external = [found for found in external if found is offered]  # it may have a conversion operator
            elif needed.of.kind == "class":
                external = [found for found in external if is_external_class(found.of)]
            return Fit.MAYBE if external else Fit.NO
        is_closed = all(prelude_class_name(found) == "Object" or not found.of.is_external for found in ancestors)
        return Fit.NO if is_closed else Fit.MAYBE

    def _is_implemented_twice(self, ancestors: list[Instance], interface: Instance) -> bool:
        bases = [base for found in ancestors for base in self._resolver.hierarchy.bases(found.of)]
        return sum(base.of == interface.of for base in bases) > 1

    def _type_arguments_fit(self, view: Instance, needed: Instance, depth: int) -> Fit:
        if not needed.arguments:
            return Fit.EXACT
        if len(view.arguments) != len(needed.arguments):
            return Fit.MAYBE
        generic, fits = class_of(needed), []
        for position, (mine, theirs) in enumerate(zip(view.arguments, needed.arguments, strict=True)):
            fit = self.identical(mine, theirs)
            if fit == Fit.NO and generic is None:
                fit = Fit.MAYBE
            elif (
                fit == Fit.NO
                and generic
                and not is_value_type(known_type(mine))
                and not is_value_type(known_type(theirs))
            ):
                if str(position) in generic.tag_values(CSharpTag.COVARIANT):
                    fit = self.fit(mine, theirs, depth + 1)
                elif str(position) in generic.tag_values(CSharpTag.CONTRAVARIANT):
                    fit = self.fit(theirs, mine, depth + 1)
                fit = min(fit, Fit.YES)
            fits.append(fit)
        return min(fits)

    def _user_defined_conversion(self, value: Value, wanted: Value) -> Fit:
        best = Fit.NO
        for own in filter(None, (class_of(known_type(non_nullable(side))) for side in (value, wanted))):
            for operator in (self._resolver.hierarchy.member(own, "<implicit>", None) or NOTHING).of_kind(Function):
                closure = self._resolver.calls.as_closure(operator)
                if closure and closure.parameters:
                    steps = self.fit(value, closure.parameters[0], 1), self.fit(closure.result, wanted, 1)
                    best = max(best, min(*steps, Fit.YES))
        return best
