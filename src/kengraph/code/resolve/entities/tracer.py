"""Trace a value to its source, across files: a string to its text, and a router to the call that made it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import TYPE_CHECKING, NamedTuple

from kengraph.code.facts import PASSED, TRACED, Op, in_space, spelling
from kengraph.code.resolve.evaluation import Evaluation
from kengraph.code.resolve.members import external_name
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import (
    MAX_ALTERNATIVES,
    UNKNOWN,
    Atom,
    External,
    Function,
    Module,
    Value,
    Variable,
    class_of,
    one,
)
from kengraph.code.resolve.workspace import Declaration, Unit

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

UNKNOWN_TEXT = "{?}"  # stands for a part of a string that only the running program knows
_MAX_TEXT = 500
_WRAPS_FIRST_OPERAND = frozenset({Op.INFERRED, Op.KEYWORD, Op.FIRST, Op.NARROW})
_NAMING = frozenset({Op.DEFINITION, Op.LOOKUP, Op.SHADOWED, Op.MEMBER, Op.SPECIAL})


class Spot(NamedTuple):
    """An expression in its file."""

    unit: Unit
    expression: int

    @property
    def op(self) -> int:
        return self.unit.expressions[self.expression][0]

    @property
    def text(self) -> str:
        return self.unit.expressions[self.expression][1]

    @property
    def operands(self) -> list[Spot]:
        return [Spot(self.unit, operand) for operand in self.unit.expressions[self.expression][2]]

    @property
    def method_called(self) -> tuple[Spot, str] | None:
        """For `a.b(...)`, return `a` and `b`."""
        callee = self.operands[0] if self.op == Op.CALL else None
        return (callee.operands[0], callee.text) if callee and callee.op == Op.MEMBER else None


class Tracer:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    @memoised(UNKNOWN)
    def meaning(self, spot: Spot) -> Value:
        return Evaluation(self._resolver, spot.unit).meaning(spot.expression)

    @memoised(UNKNOWN)
    def value(self, spot: Spot) -> Value:
        return self._resolver.evaluate(spot.unit, spot.expression)

    def published(self, key: str) -> Iterator[Spot]:
        for unit, at in self._resolver.publishers(key):
            entries = (Spot(unit, entry) for entry in unit.alternatives(at))
            yield from (entry for entry in entries if entry.op == Op.TUPLE)

    @memoised(())
    def sources(self, spot: Spot) -> tuple[Spot, ...]:
        """The expressions that a value may come from, each followed as far as it can be."""
        if spot.op == Op.NOTHING:
            return ()
        earlier = self._one_step_back(spot)
        return tuple({source: None for step in earlier for source in self.sources(step)}) if earlier else (spot,)

    def _one_step_back(self, spot: Spot) -> list[Spot]:
        op, operands = spot.op, spot.operands
        if op in _WRAPS_FIRST_OPERAND:
            return operands[:1]
        if op == Op.UNION:
            return operands
        if op == Op.NARROWED:
            return operands[1:]
        if op == Op.SPREAD:
            return [item for source in self.sources(operands[0]) for item in _items(source)]
        if op == Op.PICK:
            rows = [source.operands for source in self.sources(operands[0]) if source.op == Op.TUPLE]
            return [row[int(spot.text)] for row in rows if int(spot.text) < len(row)]
        if op == Op.PASSED:
            functions = self.meaning(operands[1]).of_kind(Function)
            return [passed for f in functions for passed in self._passed().get((f.declaration, spot.text), ())]
        if op not in _NAMING:
            return []
        owners = self.value(operands[0]).options if op == Op.MEMBER else ()
        found = [member for owner in owners for member in self._of_object(owner, spot.text)]
        return found or self._assigned(self.meaning(spot))

    def _of_object(self, owner: Atom, name: str) -> list[Spot]:
        own = class_of(owner)
        return _traced(own.unit, in_space(own.key, name)) if own and own.kind == "object" else []

    def _assigned(self, meaning: Value) -> list[Spot]:
        return [spot for v in meaning.of_kind(Variable) for spot in _traced(v.declaration.unit, v.declaration.key)]

    def member(self, owner: Atom, name: str) -> list[Spot]:
        """What was assigned to one value's member."""
        return self._of_object(owner, name) or self._assigned(self._resolver.members.of(one(owner), name))

    def results(self, call: Spot) -> list[Spot]:
        """Return what the called function returns. That is recorded only if its file has routes."""
        functions = self.value(call.operands[0]).of_kind(Function)
        return [spot for f in functions for spot in _traced(f.declaration.unit, f.declaration.key)]

    @memoised({})
    def _passed(self) -> dict[tuple[Declaration, str], list[Spot]]:
        passed: dict[tuple[Declaration, str], list[Spot]] = {}
        for entry in self.published(PASSED):
            callee, argument = entry.operands
            for function in self.value(callee).of_kind(Function):
                passed.setdefault((function.declaration, entry.text), []).append(argument)
        return passed

    @memoised((UNKNOWN_TEXT,))
    def texts(self, spot: Spot) -> tuple[str, ...]:
        """Return the possible texts of a string, or of the strings in a list. Fully known texts are preferred."""
        found = list({text: None for source in self.sources(spot) for text in self._texts_of(source)})
        return tuple([text for text in found if UNKNOWN_TEXT not in text] or found)[:MAX_ALTERNATIVES]

    def _texts_of(self, source: Spot) -> list[str]:
        if source.op == Op.TEXT:
            return [source.text]
        if source.op == Op.JOINED:
            choices = product(*[self.texts(part) or (UNKNOWN_TEXT,) for part in source.operands])
            joined = map("".join, islice(choices, MAX_ALTERNATIVES))
            return [text if len(text) <= _MAX_TEXT else UNKNOWN_TEXT for text in joined]
        if items := _items(source):
            return [text for item in items for text in self.texts(item)]
        known = self._resolver.string_constants
        return [known[name] for name in self.names(source) if name in known] or [UNKNOWN_TEXT]

    def is_named(self, spot: Spot, pattern: str) -> bool:
        return any(re.fullmatch(pattern, name) for name in self.names(spot))

    @memoised(())
    def names(self, spot: Spot) -> tuple[str, ...]:
        """The full names of what an expression names, of its value's type, and of that type's ancestors."""
        atoms = dict.fromkeys((*self.meaning(spot).options, *self.value(spot).options))
        names = [name for atom in atoms for name in self.names_of(atom)]
        if spot.op == Op.LOOKUP and not any(map(class_of, atoms)):  # it may come from an external star import
            opened = [atom for container in spot.operands for atom in self.value(container).of_kind(External)]
            names += [f"{module.name}.{spelling(spot.text)}" for module in opened]
        return tuple(names)

    def names_of(self, atom: Atom) -> list[str]:
        if type(atom) is External or type(atom) is Module:
            return [atom.name]
        if type(atom) is Function or type(atom) is Variable:
            return [self.full_name(atom.declaration)]
        types = [instance.of for instance in self._resolver.members.instances_behind(atom)]
        types += [ancestor.of for of in types for ancestor in self._resolver.hierarchy.ancestors(of)]
        return list(map(self.full_name, types))

    def full_name(self, of: Declaration | External) -> str:
        if isinstance(of, External) or of.is_external:
            return external_name(of)
        return f"{self._resolver.semantics.module_name(of.unit)}.{of.key}"


def _traced(unit: Unit, key: str) -> list[Spot]:
    expression = unit.bound(TRACED, key)
    return [] if expression is None else [Spot(unit, expression)]


def _items(collection: Spot) -> list[Spot]:
    return collection.operands if collection.op in (Op.TUPLE, Op.BUILTIN) else []
