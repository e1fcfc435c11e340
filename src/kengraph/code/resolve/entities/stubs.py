"""Recognise the stubs that a tool generates for remote services, whether or not their code is in the project.

An expression is *spelled out* as the dotted name of where its value comes from, such as `shop_pb2_grpc.CartsStub()`.
A definition that people wrote never appears in one: it is followed to what it holds, returns or inherits from.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kengraph.code.facts import Op, spelling
from kengraph.code.resolve.entities.routing import NO_NAME
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer, traced
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import (
    MAX_ALTERNATIVES,
    External,
    Function,
    Instance,
    Module,
    Namespace,
    Type,
    Value,
    Variable,
    class_of,
    declaration_of,
)
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.model.endpoints import qualifiers

GENERATED = "generated "  # starts the name of a class that only its base shows to be generated
_MAX_LENGTH = 300
_MAX_HOPS = 2  # from a parameter to an argument
_ALTERNATIVES = frozenset({Op.UNION, Op.FIRST, Op.NARROWED})
_WRAPPERS = frozenset({Op.INFERRED, Op.KEYWORD, Op.NARROW, Op.PASSED, Op.SPECIAL, Op.TYPE_OF})


@dataclass(frozen=True)
class Stubs:
    """Patterns for one language. The first three match spelled-out expressions, and have the group `service`."""

    client: str
    server: str  # a base of its servers
    registration: str  # the `of` of a `serves` fact
    files: str  # the ends of the paths of generated files
    client_base: str = NO_NAME  # an external base that shows a class in any file to be generated
    member_term: str = ""  # the `special` term, if any, whose detail starts with a member of its first operand
    opened: Callable[[Unit], list[str]] = lambda unit: []  # what a file imports whole, if its expressions do not say


class Stub(NamedTuple):
    service: str
    qualifiers: str


def stubs_among(spelled: Iterable[str], pattern: str) -> list[Stub]:
    before: dict[str, list[str]] = {}
    for found in filter(None, (re.search(pattern, text) for text in spelled)):
        before.setdefault(found["service"], []).append(found.string[: found.start("service")])
    return [Stub(service, qualifiers(texts)) for service, texts in before.items()]


class Speller:
    def __init__(self, tracer: Tracer, stubs: Stubs) -> None:
        self.memo = tracer.memo
        self._tracer = tracer
        self._resolver = tracer.resolver
        self._stubs = stubs
        self.is_generated = re.compile(f"(?:{stubs.files})$").search

    def of_value(self, value: Value) -> list[str]:
        behind = (each for atom in value.options for each in self._resolver.members.instances_behind(atom))
        return [f"{name}()" for instance in behind for name in self.of_type(instance.of)]

    @memoised(())
    def of_type(self, of: Declaration | External) -> tuple[str, ...]:
        """The type if it is generated or external, and otherwise its bases."""
        if isinstance(of, External) or of.is_external or self.is_generated(of.unit.path):
            return (self._tracer.full_name(of),)
        if self.is_generated_type(of):
            return (GENERATED + self._tracer.full_name(of),)
        parts = (of, *self._resolver.home_of(of.unit).semantics.other_parts(of))
        written = (Spot(part.unit, base) for part in parts for base in part.symbol.bases)
        return _limited(text.removesuffix("()") for base in written for text in self.of(base))

    def is_generated_type(self, own: Declaration) -> bool:
        bases = (base.of.name for base in self._resolver.hierarchy.bases(own) if type(base.of) is External)
        return bool(self.is_generated(own.unit.path)) or any(re.fullmatch(self._stubs.client_base, b) for b in bases)

    @memoised(())
    def of(self, spot: Spot) -> tuple[str, ...]:
        if spot.op in _ALTERNATIVES:
            return _limited(text for option in spot.operands for text in self.of(option))
        return _limited(self._resolved(spot) or self._as_written(spot))

    def of_receiver(self, spot: Spot) -> tuple[str, ...]:
        """Also what callers pass, if it is an untyped parameter. A stub that is made at run time has no type."""
        return self._passed(spot, _MAX_HOPS)

    @memoised(())
    def _passed(self, spot: Spot, hops: int) -> tuple[str, ...]:
        function = spot.unit.declaration(spot.operands[0].text) if spot.op == Op.FROM_CALLERS and hops else None
        passed = self._resolver.passing.arguments(function, spot.text) if function else []
        return _limited([*self.of(spot), *(text for each in passed for text in self._passed(Spot(*each), hops - 1))])

    def _resolved(self, spot: Spot) -> list[str]:
        found: list[str] = []
        for atom in self._tracer.meaning(spot).options:
            if type(atom) is Variable or type(atom) is Function:
                found += self._of_definition(atom.declaration)
            elif type(atom) is Module:
                found.append(atom.path)
            elif type(atom) is Namespace or (type(atom) is External and spot.op not in (Op.MEMBER, Op.LOOKUP)):
                found.append(atom.name)
            elif type(atom) is Type and type(atom.of) is Instance and class_of(atom):
                found += self.of_type(atom.of.of)
            elif (own := class_of(atom)) and own.kind != "object":
                found += self.of_value(Value((atom,)))
        return found

    def _of_definition(self, definition: Declaration) -> list[str]:
        if definition.is_external or self.is_generated(definition.unit.path):
            return [self._tracer.full_name(definition).partition("~")[0]]
        return self._held_by(definition) if definition.kind != "function" else []

    def _held_by(self, definition: Declaration) -> list[str]:
        unit = definition.unit
        held = [text for at in unit.results(definition) for text in self.of(Spot(unit, at))]
        return held or [text for spot in traced(unit, definition.key) for text in self.of(spot)]

    def _as_written(self, spot: Spot) -> list[str]:
        op, operands, name = spot.op, spot.operands, spelling(spot.text)
        if op == Op.IMPORT:
            return [name]
        if op in (Op.LOOKUP, Op.SHADOWED):
            return self._looked_up(spot)
        if member := self.member_in(spot):
            return self._member(*member)
        if op == Op.CALL or op == Op.INSTANCE:
            called = self._tracer.value(operands[0]).of_kind(Function) if op == Op.CALL else []
            returned = [text for f in called if not f.declaration.is_external for text in self._held_by(f.declaration)]
            return returned or [f"{text.removesuffix('()')}()" for text in self.of(operands[0])]
        return list(self.of(operands[0])) if op in _WRAPPERS and operands else []

    def member_in(self, spot: Spot) -> tuple[Spot, str] | None:
        """For `a.b`, return `a` and `b`."""
        if spot.op == Op.MEMBER:
            return spot.operands[0], spot.text
        words = spot.text.split() if spot.op == Op.SPECIAL else []
        return (spot.operands[0], words[1]) if words[:1] == [self._stubs.member_term] else None

    def _looked_up(self, spot: Spot) -> list[str]:
        """A name that the project does not define may be in anything that the file imports whole."""
        meaning, name = self._tracer.meaning(spot), spelling(spot.text)
        external = [each.name for each in meaning.of_kind(External)]
        if any(map(declaration_of, meaning.options)):
            return []
        if spot.op == Op.SHADOWED:
            return external or list(self.of(spot.operands[-1]))
        opened = [text for each in spot.operands if each.op != Op.SELF for text in self.of(each)]
        opened += self._stubs.opened(spot.unit)
        return [*external, *(f"{text}.{name}" for text in opened)] or [name]

    def _member(self, holder: Spot, name: str) -> list[str]:
        owners = [own for own in map(class_of, self._tracer.value(holder).options) if own and own.kind == "object"]
        held = [Spot(own.unit, at) for own in owners if (at := own.unit.bound(own.key, name))]
        if held:
            return [text for spot in held for text in self.of(spot)]
        return [f"{text}.{spelling(name)}" for text in self.of(holder)]


def _limited(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for text in texts if len(text) < _MAX_LENGTH))[: 2 * MAX_ALTERNATIVES]
