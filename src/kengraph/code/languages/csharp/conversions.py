"""Whether a value converts to a type without a cast."""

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

FREE = "?"  # starts the name of a type parameter that the call has yet to settle
TUPLE = External("System.ValueTuple")  # its last argument is a text with its items' names; anonymous types use it too
_REALS = ("Single", "Double", "Decimal")
WIDER = {
    "SByte": ("Int16", "Int32", "Int64", *_REALS),
    "Byte": ("Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", *_REALS),
    "Int16": ("Int32", "Int64", *_REALS),
    "UInt16": ("Int32", "UInt32", "Int64", "UInt64", *_REALS),
    "Char": ("UInt16", "Int32", "UInt32", "Int64", "UInt64", *_REALS),
    "Int32": ("Int64", *_REALS),
    "UInt32": ("Int64", "UInt64", *_REALS),
    "Int64": _REALS,
    "UInt64": _REALS,
    "Single": ("Double",),
    "Double": (),
    "Decimal": (),
}
_OTHER_STANDARD = {("DateTime", "DateTimeOffset"), ("Int32", "Index")}
_MAX_DEPTH = 8


def standard_name(atom: Atom | None) -> str:
    """Of an instance of a prelude class."""
    if type(atom) is Instance and type(atom.of) is Declaration and atom.of.unit.is_prelude:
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
        return "ValueType" in map(standard_name, atom.bounds)
    return type(atom) is Instance and (atom.of == TUPLE or atom.of.kind in ("struct", "enum"))


def is_outside_class(of: Declaration | External) -> bool:
    """Other than Object. An interface that no prelude declares is told by its name, such as `IFormattable`."""
    if isinstance(of, Declaration):
        return of.unit.is_prelude and of.kind != "interface" and of.key != "Object"
    name = of.name.rpartition(".")[2]
    return not (name[:1] == "I" and name[1:2].isupper())


def present(value: Value) -> Value:
    """`int` for `int?`."""
    atom = known_type(value)
    is_nullable = type(atom) is Instance and standard_name(atom) == "Nullable" and atom.arguments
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
            return self._of_null(needed)
        if offered is None:
            return Fit.MAYBE
        if type(offered) is Closure or type(offered) is Function:
            return self._of_callback(offered, needed, depth)
        if standard_name(offered) == "CollectionExpression":
            return self._of_collection(needed)
        found = self._standard(offered, needed, depth)
        return found if found >= Fit.YES or depth else max(found, self._user_defined(value, wanted))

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

    def _of_null(self, needed: Atom) -> Fit:
        if type(needed) is not Instance or type(needed.of) is External:
            return Fit.MAYBE
        return Fit.NO if is_value_type(needed) and standard_name(needed) != "Nullable" else Fit.YES

    def _of_collection(self, needed: Atom) -> Fit:
        if type(needed) is not Instance or standard_name(needed) == "String":
            return Fit.NO
        enumerable = self._resolver.builtin("System.Collections.IEnumerable")
        return min(self.fit(one(needed), enumerable, 1), Fit.MAYBE)

    def _of_callback(self, offered: Closure | Function, needed: Atom, depth: int) -> Fit:
        delegate = self._resolver.calls.as_closure(needed)
        if delegate is None:
            if type(needed) is TypeParameter:
                return Fit.MAYBE if all(standard_name(bound) == "Delegate" for bound in needed.bounds) else Fit.NO
            is_open = type(needed) is not Instance or type(needed.of) is External
            return Fit.MAYBE if is_open or standard_name(needed) in ("Object", "Delegate", "Expression") else Fit.NO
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
        if standard_name(known_type(delegate.result)) == "Void":
            return Fit.YES
        if standard_name(known_type(closure.result)) == "Void":
            return Fit.NO
        return self.fit(closure.result, delegate.result, depth) if closure.result.options else Fit.MAYBE

    def _standard(self, offered: Atom, needed: Atom, depth: int) -> Fit:
        if type(needed) is TypeParameter:
            if _is_free(needed):
                return self._within_bounds(offered, needed)
            if type(offered) is not TypeParameter:
                return Fit.NO
            return Fit.EXACT if offered.name == needed.name else Fit.MAYBE if offered.bounds else Fit.NO
        if type(needed) is not Instance:
            return Fit.MAYBE
        have, want = standard_name(offered), standard_name(needed)
        if want == "Nullable":
            inner = self.fit(present(one(offered)), present(one(needed)), depth + 1)
            return inner if have == want else min(inner, Fit.YES)
        if want == "ValueType" and is_value_type(offered):
            return Fit.YES
        if have != want and (want == "Object" or want in WIDER.get(have, ()) or (have, want) in _OTHER_STANDARD):
            return Fit.YES
        is_integral = want in WIDER and want not in ("Char", *_REALS, have)
        if have == "Int32" and (is_integral or needed.of.kind == "enum"):
            return Fit.MAYBE  # a constant does, if it is in range
        return self._by_inheritance(offered, needed, depth)

    def _within_bounds(self, offered: Atom, free: TypeParameter) -> Fit:
        bounds = [Instance(bound.of) for bound in free.bounds if type(bound) is Instance]
        if bounds and standard_name(offered) == "Nullable":
            return Fit.NO
        fits = [self._by_inheritance(offered, b, 1) for b in bounds if standard_name(b) != "ValueType"]
        if is_value_type(free) and not is_value_type(offered):
            fits.append(Fit.NO if type(offered) is TypeParameter or class_of(offered) else Fit.MAYBE)
        return min((Fit.EXACT if fit >= Fit.YES else fit for fit in fits), default=Fit.EXACT)

    def _by_inheritance(self, offered: Atom, needed: Instance, depth: int) -> Fit:
        instances = self._resolver.members.instances_behind(offered)
        line = [found for own in instances for found in self._resolver.hierarchy.views(own)]
        if (view := next((found for found in line if found.of == needed.of), None)) is not None:
            fit = self._of_arguments(view, needed, depth)
            if view is offered:
                return fit
            # It may have that interface more than once, with other arguments.
            may_repeat = needed.of.kind == "interface" and not standard_name(offered)
            return Fit.MAYBE if fit == Fit.NO and may_repeat and self._repeats(line, needed) else min(fit, Fit.YES)
        if any(found.of == UNKNOWN_BASE for found in line):
            return Fit.MAYBE
        if not needed.of.is_outside:
            return Fit.NO  # nothing outside the project inherits from what is inside
        if type(needed.of) is Declaration:
            foreign = [found for found in line if type(found.of) is External and found.of != TUPLE]
            if (
                is_value_type(needed)
                or standard_name(needed) in ("String", "Array")
                or needed.of.has(CSharpFlag.DELEGATE)
            ):
                foreign = [found for found in foreign if found is offered]  # it may have a conversion operator
            elif needed.of.kind == "class":
                foreign = [found for found in foreign if is_outside_class(found.of)]
            return Fit.MAYBE if foreign else Fit.NO
        is_closed = all(standard_name(found) == "Object" or not found.of.is_outside for found in line)
        return Fit.NO if is_closed else Fit.MAYBE

    def _repeats(self, line: list[Instance], interface: Instance) -> bool:
        bases = [base for found in line for base in self._resolver.hierarchy.bases(found.of)]
        return sum(base.of == interface.of for base in bases) > 1

    def _of_arguments(self, view: Instance, needed: Instance, depth: int) -> Fit:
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

    def _user_defined(self, value: Value, wanted: Value) -> Fit:
        best = Fit.NO
        for own in filter(None, (class_of(known_type(present(side))) for side in (value, wanted))):
            for operator in (self._resolver.hierarchy.member(own, "<implicit>", None) or NOTHING).of_kind(Function):
                closure = self._resolver.calls.as_closure(operator)
                if closure and closure.parameters:
                    steps = self.fit(value, closure.parameters[0], 1), self.fit(closure.result, wanted, 1)
                    best = max(best, min(*steps, Fit.YES))
        return best
