"""Trace a value to its source, across files: a string to its text, and a router to the call that made it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kengraph.code.facts import (
    OR_ELSE,
    PASSED,
    SPREAD_INTO,
    TRACED,
    Op,
    assigned_key,
    in_space,
    own_value_key,
    spelling,
)
from kengraph.code.flags import Flag
from kengraph.code.resolve.entities.spots import Frame, Spot, TableRow
from kengraph.code.resolve.entities.strings import Strings
from kengraph.code.resolve.evaluation import Evaluation
from kengraph.code.resolve.framework_queries import own_functions
from kengraph.code.resolve.members import external_name
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    External,
    Function,
    Instance,
    Module,
    Value,
    Variable,
    class_of,
    one,
)
from kengraph.code.resolve.workspace import Declaration, Unit

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

_MAX_FRAMES = 4  # of wrappers inside wrappers
_WRAPS_FIRST_OPERAND = frozenset({Op.INFERRED, Op.KEYWORD, Op.FIRST, Op.NARROW})
_NAMING = frozenset({Op.DEFINITION, Op.LOOKUP, Op.SHADOWED, Op.MEMBER, Op.SPECIAL})


class Tracer:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self.resolver = resolver
        self.texts = Strings(self).texts

    def first_text(self, spot: Spot | None, default: str = "") -> str:
        return next(iter(self.texts(spot)), default) if spot else default

    def meaning(self, spot: Spot) -> Value:
        return self._meaning(spot.unit, spot.expression)

    @memoised(UNKNOWN)
    def _meaning(self, unit: Unit, expression: int) -> Value:
        return Evaluation(self.resolver.home_of(unit), unit).meaning(expression)

    def value(self, spot: Spot) -> Value:
        return self._value(spot.unit, spot.expression)

    @memoised(UNKNOWN)
    def _value(self, unit: Unit, expression: int) -> Value:
        return self.resolver.evaluate(unit, expression)

    def published(self, key: str) -> Iterator[Spot]:
        for unit, at in self.resolver.publishers(key):
            entries = (Spot(unit, entry) for entry in unit.alternatives(at))
            yield from (entry for entry in entries if entry.op == Op.TUPLE)

    def published_in(self, service: str, key: str) -> Iterator[Spot]:
        return (entry for entry in self.published(key) if self.service_of(entry.unit.path) == service)

    def service_of(self, file: str) -> str:
        return self.resolver.workspace.service_of(file)

    @memoised(())
    def sources(self, spot: Spot) -> tuple[Spot, ...]:
        """The expressions that a value may come from, each followed as far as it can be."""
        if spot.op == Op.NOTHING:
            return ()
        earlier = self._one_step_back(spot)
        return tuple({source: None for step in earlier for source in self.sources(step)}) if earlier else (spot,)

    def _one_step_back(self, spot: Spot) -> list[Spot]:
        op, operands = spot.op, spot.operands
        if op == Op.FIRST and self.is_omitted(operands[0]):
            return operands[1:]
        if op in _WRAPS_FIRST_OPERAND or (op == Op.SPECIAL and self._only_unwraps(spot)):
            return operands[:1]
        if op == Op.UNION:
            return self._unless_decided(*operands) if spot.text == OR_ELSE else operands
        if op == Op.NARROWED:
            return operands[1:]
        if op == Op.SPREAD:
            return [item for source in self.sources(operands[0]) for item in source.items]
        if op == Op.PICK:
            rows, assumed = self.rows(operands[0]), spot.assumed
            if type(assumed) is TableRow and (assumed.unit, assumed.table) == (spot.unit, operands[0].expression):
                rows = rows[assumed.number : assumed.number + 1]
            return [row[int(spot.text)] for row in rows if int(spot.text) < len(row)]
        if op == Op.PASSED:
            return self._arguments_for(spot)
        if op not in _NAMING:
            return []
        has_context = spot.frame or type(spot.assumed) is Declaration
        if op == Op.MEMBER and has_context and (found := self._member_in_frame(operands[0], spot.text)):
            return found
        owners = self.value(operands[0]).options if op == Op.MEMBER else ()
        found = [member for owner in owners for member in self._of_object(owner, spot.text)]
        if not found and op == Op.MEMBER and operands[0].op == Op.SELF:
            found = [value for owner in owners for value in self._set_by_subclass(owner, spot.text)]
        return found or self._assigned(self.meaning(spot))

    def rows(self, row: Spot) -> list[list[Spot]]:
        """The cells of each tuple that a value may be."""
        return [source.operands for source in self.sources(row) if source.op == Op.TUPLE]

    def _unless_decided(self, first: Spot, otherwise: Spot) -> list[Spot]:
        """In `method || "GET"` a text on the left rules out the right."""
        if self.is_omitted(first):
            return [otherwise]
        is_text = all(each.op == Op.TEXT or (each.op == Op.JOINED and each.operands) for each in self.sources(first))
        return [first] if is_text else [first, otherwise]

    @memoised(False)
    def is_omitted(self, spot: Spot) -> bool:
        """Whether a value is null, or is an argument or an option that the call being followed leaves out."""
        return all(map(self._is_left_out, self.sources(spot)))

    def _is_left_out(self, source: Spot) -> bool:
        if source.frame is None or source.op not in (Op.PASSED, Op.MEMBER):
            return False
        if source.op == Op.MEMBER:
            return self.lacks(source.operands[0], source.text)
        is_own = any(f.declaration is source.frame.function for f in self.meaning(source.operands[1]).of_kind(Function))
        return is_own and all(each.op != Op.SPREAD for each in source.frame.call.operands)

    @memoised(False)
    def lacks(self, holder: Spot, name: str) -> bool:
        """Whether a value is omitted, or is an object literal that surely has no such member."""
        return all(
            self._is_left_out(source)
            or (source.op != Op.PASSED and all(self._is_without(o, name, source) for o in self.value(source).options))
            for source in self.sources(holder)
        )

    def _is_without(self, owner: Atom, name: str, source: Spot) -> bool:
        own = class_of(owner)
        if not (own and own.kind == "object") or own.unit.bound(own.key, name) is not None:
            return False
        spread = [spot._replace(frame=source.frame) for spot in self._of_object(owner, SPREAD_INTO)]
        return all(self.lacks(other, name) for other in spread) if spread else not own.symbol.bases

    def _only_unwraps(self, special: Spot) -> bool:
        return special.text.partition(" ")[0] in self.resolver.language.unwrapping_specials

    def _arguments_for(self, parameter: Spot) -> list[Spot]:
        """What the call that is being followed passes. With no such call: the routers that any call passes."""
        functions, frame = self.meaning(parameter.operands[1]).of_kind(Function), parameter.frame
        if frame and any(function.declaration is frame.function for function in functions):
            given = frame.argument(int(parameter.text))
            is_omitted = not given and all(each.op != Op.SPREAD for each in frame.call.operands)
            return parameter.operands[2:] if is_omitted else list(filter(None, [given]))
        callees = [callee for function in functions for callee in self._called_as(function.declaration)]
        return [passed for callee in callees for passed in self._passed().get((callee, parameter.text), ())]

    @memoised(())
    def _called_as(self, function: Declaration) -> tuple[Declaration, ...]:
        """A function, and the methods of interfaces that it implements without naming them."""
        implied = self.resolver.home_of(function.unit).semantics.implied_edges(function)
        return function, *(target for source, kind, target in implied if source is function and kind == "overrides")

    def _member_in_frame(self, holder: Spot, name: str) -> list[Spot]:
        """A member of an argument or of `self`, which a subclass may have set differently."""
        while holder.op == Op.SELF and holder.frame and (called := holder.frame.call.method_called):
            holder = called.receiver
        if holder.op == Op.SELF and type(subclass := holder.assumed) is Declaration:
            return [spot._replace(assumed=subclass) for spot in self.member(Instance(subclass), name)]
        return self.option(holder, name) or [s for o in self.value(holder).options for s in self.member(o, name)]

    def option(self, holder: Spot, name: str) -> list[Spot]:
        """What an object literal has under a name, itself or through an object that is spread into it."""
        return list(self._option(holder, name))

    @memoised(())
    def _option(self, holder: Spot, name: str) -> tuple[Spot, ...]:
        found: list[Spot] = []
        for source in self.sources(holder):
            for owner in self.value(source).options:
                own, later, spread = (
                    [spot._replace(frame=source.frame) for spot in self._of_object(owner, key)]
                    for key in (name, SPREAD_INTO + name, SPREAD_INTO)
                )
                found += [spot for other in (later if own else spread) for spot in self._option(other, name)] or own
        return tuple(found)

    def is_written_out(self, holder: Spot) -> bool:
        """Whether a value is an object literal, all of whose members are known."""
        owners = [(source, owner) for source in self.sources(holder) for owner in self.value(source).options]
        if not all((own := class_of(owner)) and own.kind == "object" for _, owner in owners):
            return False
        spread = (
            s._replace(frame=source.frame) for source, owner in owners for s in self._of_object(owner, SPREAD_INTO)
        )
        return all(map(self._is_absent_or_written_out, spread))

    @memoised(False)
    def _is_absent_or_written_out(self, holder: Spot) -> bool:
        is_omitted = all(source.op == Op.PASSED and source.frame for source in self.sources(holder))
        return is_omitted or self.is_written_out(holder)

    def _of_object(self, owner: Atom, name: str) -> list[Spot]:
        own = class_of(owner)
        return traced(own.unit, in_space(own.key, name)) if own and own.kind == "object" else []

    def _assigned(self, meaning: Value) -> list[Spot]:
        properties = [f for f in meaning.of_kind(Function) if f.declaration.has(Flag.PROPERTY)]
        declarations = [atom.declaration for atom in meaning.of_kind(Variable)] + [f.declaration for f in properties]
        return [spot for each in declarations for spot in (*traced(each.unit, each.key), *self._assigned_later(each))]

    @memoised(())
    def _assigned_later(self, variable: Declaration) -> tuple[Spot, ...]:
        stated = (entry.operands for entry in self.published(assigned_key(variable.name)))
        return tuple(
            value
            for target, value in stated
            if any(atom.declaration is variable for atom in self.meaning(target).of_kind(Variable))
        )

    def member(self, owner: Atom, name: str) -> list[Spot]:
        """What was assigned to one value's member."""
        own = self._of_object(owner, name) or self._set_by_subclass(owner, name)
        return own or self._assigned(self.resolver.members.of(one(owner), name))

    def _set_by_subclass(self, owner: Atom, name: str) -> list[Spot]:
        """What the nearest constructor gives a field that its class inherits."""
        own = class_of(owner)
        stated = [entry.operands for entry in self.published(own_value_key(name))] if own else []
        for each in self.resolver.hierarchy.lineage(own) if own and stated else ():
            near = [entry for entry in stated if type(each) is Declaration and entry[0].unit is each.unit]
            if found := [value for holder, value in near if each in self._classes_of(holder)]:
                return found
            if self.resolver.hierarchy.own_member(each, name):
                break
        return []

    def _classes_of(self, spot: Spot) -> list[Declaration | External]:
        return list(filter(None, map(class_of, self.value(spot).options)))

    def results(self, call: Spot) -> list[Spot]:
        """Return what the called function returns. That is kept only if it may be a router or a URL."""
        functions = self.value(call.operands[0]).of_kind(Function)
        return [spot for f in functions for spot in traced(f.declaration.unit, f.declaration.key)]

    def returned(self, call: Spot) -> list[Spot]:
        """Like `results`, but a parameter in them means the argument of this call."""
        functions = ((frame, frame.function) for frame in self.frames(call))
        return [spot._replace(frame=frame) for frame, own in functions for spot in traced(own.unit, own.key)]

    @memoised({})
    def _passed(self) -> dict[tuple[Declaration, str], list[Spot]]:
        passed: dict[tuple[Declaration, str], list[Spot]] = {}
        for entry in self.published(PASSED):
            callee, argument = entry.operands
            for function in self.value(callee).of_kind(Function):
                passed.setdefault((function.declaration, entry.text), []).append(argument)
        return passed

    def frames(self, call: Spot) -> list[Frame]:
        """A frame for each of the project's functions that a call may run."""
        functions = own_functions(self.value(call.operands[0])) if call.depth < _MAX_FRAMES else []
        return [Frame(function, call) for function in functions]

    def is_named(self, spot: Spot, pattern: str) -> bool:
        return any(re.fullmatch(pattern, name) for name in self.names(spot))

    def names(self, spot: Spot) -> tuple[str, ...]:
        """The full names of what an expression names, of its value's type, and of that type's ancestors."""
        return self._names(Spot(spot.unit, spot.expression))

    @memoised(())
    def _names(self, spot: Spot) -> tuple[str, ...]:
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
        types = [instance.of for instance in self.resolver.members.instances_behind(atom)]
        types += [ancestor.of for of in types for ancestor in self.resolver.hierarchy.ancestors(of)]
        return list(map(self.full_name, types))

    def full_name(self, of: Declaration | External) -> str:
        if isinstance(of, External) or of.is_external:
            return external_name(of)
        return f"{self.resolver.home_of(of.unit).semantics.module_name(of.unit)}.{of.key}"


def traced(unit: Unit, key: str) -> list[Spot]:
    expression = unit.bound(TRACED, key)
    return [] if expression is None else [Spot(unit, expression)]


def listed_for(function: Declaration, scope: str, frame: Frame | None = None) -> list[Spot]:
    """The routes or the requests in a function's body, which extraction lists in the scopes `ROUTED` and `SENT`."""
    unit = function.unit
    listed = unit.bound(scope, function.key)
    return [] if listed is None else [Spot(unit, at, frame) for at in unit.alternatives(listed)]
