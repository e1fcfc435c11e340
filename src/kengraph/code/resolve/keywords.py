"""Resolve the name of a keyword argument: to a field that the call fills, or else to a parameter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.flags import BaseFlag
from kengraph.code.resolve.values import Atom, Function, Instance, Type, Value, Variable, union

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver


def fields_named(resolver: Resolver, callee: Value, keyword: str) -> Value:
    """Return the fields that a keyword fills. The value is empty if there are none."""
    found = [field for atom in callee.options if (field := resolver.semantics.keyword_field(atom, keyword))]
    return union(found, callee.inferred or len(callee.options) > 1)


def is_parameter(resolver: Resolver, callee: Value, keyword: str) -> bool:
    """Whether everything that may be called has a parameter of this name. Of overloads, one is enough."""
    functions = callee.of_kind(Function)
    groups = [_functions_of(resolver, atom) for atom in callee.options if type(atom) is not Function]
    if functions:
        groups += [functions] if resolver.semantics.has_overloads else [[function] for function in functions]
    return bool(groups) and all(any(_takes(function, keyword) for function in group) for group in groups)


def promoted_field(resolver: Resolver, callee: Atom, keyword: str, flag: BaseFlag) -> Value | None:
    """Return the field that a constructor's parameter of this name declares. Such a field has the flag."""
    for function in _functions_of(resolver, callee):
        owner = function.declaration.owner
        members = resolver.hierarchy.own_member(owner, keyword) if owner and _takes(function, keyword) else None
        fields = tuple(v for v in members.of_kind(Variable) if v.declaration.has(flag)) if members else ()
        if owner and fields:
            constructors = [
                f.declaration for f in resolver.calls.constructors(Type(Instance(owner))) if _takes(f, keyword)
            ]
            if function.declaration in constructors:
                return Value(fields, len(constructors) > 1)  # another one may have a plain parameter of that name
    return None


def _functions_of(resolver: Resolver, callee: Atom) -> list[Function]:
    if type(callee) is Function:
        return [callee]
    return resolver.calls.constructors(callee) if type(callee) is Type else resolver.calls.call_operators(callee)


def _takes(function: Function, keyword: str) -> bool:
    return any(
        parameter.name == keyword and parameter.kind not in ("rest", "keywords")
        for signature in function.declaration.symbol.signatures
        for parameter in signature.parameters
    )
