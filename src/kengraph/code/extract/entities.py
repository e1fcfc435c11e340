"""Collect a file's facts about routes and settings, and keep the values that other files need to trace them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial

from tree_sitter import Node

from kengraph.code.extract.binding import Bindings
from kengraph.code.extract.fact_kinds import FactKind, Facts
from kengraph.code.extract.lowering import Lowering
from kengraph.code.extract.outline import Definition, Outline, Scope
from kengraph.code.extract.references import References
from kengraph.code.extract.terms import Operand, children, spliced, text_of
from kengraph.code.extract.tracing import MAX_TEXT_BYTES, Tracing
from kengraph.code.facts import MOUNTS, PASSED, TRACED, Interface, Op, ReferenceKind, in_space
from kengraph.code.flags import Flag, MountFlag
from kengraph.code.language import Language
from kengraph.tsg import Graph, GraphNode


class EntityFacts:
    def __init__(self, language: Language, outline: Outline, bindings: Bindings, graph: Graph, plain: Lowering) -> None:
        self._language = language
        self._outline = outline
        self._terms = graph.scoped["expr"]
        self._plain = plain
        self._start_tracing = partial(Tracing, language, outline, bindings, graph, plain)
        self._traced: dict[str, int] = {}
        self._published: dict[str, list[int]] = {MOUNTS: [], PASSED: []}

    @cached_property
    def _tracing(self) -> Tracing:
        """Created on first use, since many files need no tracing."""
        return self._start_tracing()

    def collect(self, facts: Facts, references: References) -> None:
        """Call this before building the interface, which must include the anonymous types referred to here."""
        is_routing = bool(facts[FactKind.ROUTE] or facts[FactKind.MOUNT] or facts[FactKind.ROUTER])
        if is_routing:
            self._tracing.follow_parameters()
        for fact in facts[FactKind.ROUTE]:
            route = self._parts(fact, "", "route", "on", "by", "methods", "handler")
            references.add(ReferenceKind.ROUTE, references.source_at(fact["at"]), route, fact["at"])
        for fact in facts[FactKind.MOUNT]:
            flags = " ".join(flag for flag in MountFlag if fact.get(flag))
            self._published[MOUNTS].append(self._parts(fact, flags, "mount", "on", "prefix"))
        for fact in facts[FactKind.SETTING]:
            kind = ReferenceKind.SETS if fact.get(Flag.SETS) else ReferenceKind.READS
            setting = self._parts(fact, fact.get("named", ""), "setting", "by")
            references.add(kind, references.source_at(fact["at"]), setting, fact["at"])
        targets = [fact["router"] for fact in facts[FactKind.ROUTER] if fact["router"]]
        self._publish_passed({text_of(name) for target in targets for name in (target, *children(target))})
        for definition in self._outline.definitions:
            self._trace(definition, is_routing)
        if "_tracing" in vars(self):
            self._tracing.release()

    def add_to(self, interface: Interface) -> None:
        if self._traced:
            interface.scopes[TRACED] = self._traced
        interface.published |= {key: self._plain.union(entries) for key, entries in self._published.items() if entries}

    def _parts(self, fact: GraphNode, text: str, *attributes: str) -> int:
        lower, position = self._tracing.lower, fact["at"].start_byte
        parts = [self._plain.nothing if fact.get(name) is None else lower(fact[name], position) for name in attributes]
        return self._plain.add(Op.TUPLE, text, tuple(parts))

    def _publish_passed(self, routers: set[str]) -> None:
        """Publish the calls that pass one of the file's routers to a function."""
        if not routers:
            return
        names = self._language.name_nodes
        calls = [term for term in self._terms.values() if type(term) is tuple and term[0] == Op.CALL]
        for callee, *arguments in (spliced(call[2]) for call in calls):
            for position, argument in enumerate(arguments):
                if type(argument) is Node and argument.type in names and text_of(argument) in routers:
                    parts = tuple(self._tracing.lower(part, argument.start_byte) for part in (callee, argument))
                    self._published[PASSED].append(self._plain.add(Op.TUPLE, str(position), parts))

    def _trace(self, definition: Definition, is_routing: bool) -> None:
        if definition.kind == "variable":
            slot, fact = definition.slot, definition.fact
            bindings = [*(binding for binding, _ in slot.placed), *slot.hoisted] if slot else []
            values = [binding.written for binding in bindings] or [fact.get("written") or fact.get("value")]
            self._keep(definition.key, values, definition, is_routing or definition.home.kind == "module")
        elif definition.kind == "object" and definition.scope and _is_outside_functions(definition.home):
            for name, values in _members(definition.scope):
                self._keep(in_space(definition.key, name), values, definition, is_routing)
        elif is_routing and definition.returned and definition.has_node:
            self._keep(definition.key, definition.returned, definition, True)

    def _keep(self, key: str, values: list[Operand], holder: Definition, may_be_router: bool) -> None:
        """Keep only strings and values that may be routers, so that interfaces stay small."""
        if any(self._is_text(value) or (may_be_router and self._is_call_or_name(value)) for value in values):
            lowered = [self._tracing.lower(value, holder.at.start_byte) for value in values if value is not None]
            self._traced[key] = self._plain.union(lowered)

    def _is_text(self, value: Operand, may_be_list: bool = True) -> bool:
        value = self._unwrapped(value)
        if type(value) is not Node or value.end_byte - value.start_byte > MAX_TEXT_BYTES:
            return False
        if value.type in self._language.string_nodes:
            return True
        term = self._terms.get(value.id)
        is_list = may_be_list and type(term) is tuple and term[0] in (Op.TUPLE, Op.BUILTIN)
        return is_list and any(self._is_text(item, False) for item in children(value)[:1])

    def _is_call_or_name(self, value: Operand) -> bool:
        value = self._unwrapped(value)
        if type(value) is not Node:
            return value is not None and value[0] in (Op.SPREAD, Op.PICK)  # a loop variable, or an unpacked item
        term = self._terms.get(value.id)
        return term[0] in (Op.CALL, Op.MEMBER) if type(term) is tuple else value.type in self._language.name_nodes

    def _unwrapped(self, value: Operand) -> Operand:
        """Skip syntax that only wraps another expression, such as parentheses."""
        while type(value) is Node:
            if type(inner := self._terms.get(value.id)) is Node:
                value = inner
            elif value.type in self._language.wrapper_nodes:
                value = next(iter(children(value)), None)
            else:
                break
        return value


def _is_outside_functions(scope: Scope) -> bool:
    return all(outer.kind != "function" for outer in scope.outwards())


def _members(scope: Scope) -> Iterator[tuple[str, list[Operand]]]:
    for name, slot in scope.slots.items():
        yield name, [binding.value for binding in slot.hoisted]
