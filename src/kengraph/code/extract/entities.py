"""Collect a file's facts about routes, requests and settings, and the values that other files need to trace them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, partial

from tree_sitter import Node

from kengraph.code.extract.binding import Bindings
from kengraph.code.extract.fact_kinds import FactKind, Facts
from kengraph.code.extract.lowering import Lowering
from kengraph.code.extract.outline import Definition, Outline, Scope
from kengraph.code.extract.references import References
from kengraph.code.extract.request_calls import (
    URL_HOLDER,
    appends_a_query,
    has_path_text,
    is_short,
    names_a_base,
    possible_requests,
)
from kengraph.code.extract.terms import Operand, children, spliced, text_of
from kengraph.code.extract.tracing import MAX_TEXT_BYTES, Tracing
from kengraph.code.facts import (
    MIDDLEWARE,
    MOUNTS,
    PASSED,
    ROUTED,
    SENT,
    SPREAD_INTO,
    TRACED,
    TURNS,
    Interface,
    Op,
    ReferenceKind,
    in_space,
    own_value_key,
    scope_word,
)
from kengraph.code.flags import Flag, MountFlag
from kengraph.code.language import Language
from kengraph.model.endpoints import Manner
from kengraph.tsg import Graph, GraphNode

_ROUTING_FACTS = (FactKind.ROUTE, FactKind.MOUNT, FactKind.MIDDLEWARE, FactKind.TURN)
_OWN_VALUE = own_value_key("")
_REQUEST_OPTION = re.compile(r"(?i)ur[li]|path|method|endpoint|type|(base|prefix)_?(ur[li]|path)|prefix")


class EntityFacts:
    def __init__(self, language: Language, outline: Outline, bindings: Bindings, graph: Graph, plain: Lowering) -> None:
        self._language = language
        self._outline = outline
        self._terms = graph.scoped["expr"]
        self._plain = plain
        self._start_tracing = partial(Tracing, language, outline, bindings, graph, plain)
        self._follows_parameters = False
        self._traced: dict[str, int] = {}
        self._published: dict[str, list[int]] = {MOUNTS: [], MIDDLEWARE: [], PASSED: [], TURNS: []}
        self._sent: dict[str, list[int]] = {}
        self._routed: dict[str, list[int]] = {}

    @cached_property
    def _tracing(self) -> Tracing:
        """Created on first use, since many files need no tracing."""
        return self._start_tracing()

    def collect(self, facts: Facts, references: References, source: bytes) -> None:
        """Call this before building the interface, which must include the anonymous types referred to here."""
        traced = [fact for fact in facts[FactKind.PUBLISH] if fact.get(Flag.TRACED)]
        is_routing = bool(traced) or any(facts[kind] for kind in (*_ROUTING_FACTS, FactKind.ROUTER))
        members = (each.name for each in self._outline.definitions if each.kind == "variable" and each.owner)
        has_own_url = any(name.lower().endswith("url") for name in members)
        calls = list(possible_requests(self._terms.values(), references, source, has_own_url))
        if stated := [(fact["request"], fact["at"]) for fact in facts[FactKind.REQUEST] if fact.get(Flag.WHOLE_CALL)]:
            replaced = {at.start_byte for _, at in stated}
            calls = [(call, at) for call, at in calls if at.start_byte not in replaced] + stated
        if is_routing or calls or facts[FactKind.REQUEST]:
            self._follow_parameters()
        self._add_routing(facts, references)
        for fact in traced:
            entry = self._tracing.lower(fact["value"], fact["at"].start_byte)
            self._published.setdefault(fact["publish"], []).append(entry)
        for fact in facts[FactKind.SETTING]:
            kind = ReferenceKind.SETS if fact.get(Flag.SETS) else ReferenceKind.READS
            setting = self._parts(fact, fact.get("named", ""), "setting", "by")
            references.add(kind, references.source_at(fact["at"]), setting, fact["at"])
        for fact in facts[FactKind.SERVES]:
            server = self._parts(fact, fact.get("named", ""), "serves", "of")
            references.add(ReferenceKind.SERVES, references.source_at(fact["at"]), server, fact["at"])
        targets = [fact["router"] for fact in facts[FactKind.ROUTER] if fact["router"]]
        self._publish_passed({text_of(name) for target in targets for name in (target, *children(target))}, references)
        for definition in self._outline.definitions:
            self._trace(definition, is_routing)
        # Requests come last, so that a new one does not renumber the calls that make routers.
        for fact in (fact for fact in facts[FactKind.REQUEST] if not fact.get(Flag.WHOLE_CALL)):
            manner = Manner(fact.get("manner", Manner.LINK))
            self._add_request(self._parts(fact, manner, "request", "methods", "by"), fact["at"], references)
        for call, at in calls:
            self._add_request(self._tracing.lower(call, at.start_byte), at, references)
        settings = sorted(fact["at"].start_byte for fact in facts[FactKind.SETTING])
        for definition in self._outline.definitions:
            self._trace_urls(definition, bool(calls), settings)
        self._add_subclasses(traced, references)
        if "_tracing" in vars(self):
            self._tracing.release()

    def _follow_parameters(self) -> None:
        if not self._follows_parameters:
            self._follows_parameters = True
            self._tracing.follow_parameters()

    def add_to(self, interface: Interface) -> None:
        if self._traced:
            interface.scopes[TRACED] = self._traced
        for scope, by_function in ((SENT, self._sent), (ROUTED, self._routed)):
            if by_function:
                interface.scopes[scope] = {key: self._plain.union(listed) for key, listed in by_function.items()}
        interface.published |= {key: self._plain.union(entries) for key, entries in self._published.items() if entries}

    def _add_routing(self, facts: Facts, references: References) -> None:
        """Each fact's text is its rank in the file, its flags and its function. These tell what comes before it."""
        stated = sorted(((fact, kind) for kind in _ROUTING_FACTS for fact in facts[kind]), key=_position)
        is_ranked = any(fact.get(MountFlag.IN_ORDER) or fact.get(MountFlag.COVERS_EARLIER) for fact, _ in stated)
        is_ranked |= bool(facts[FactKind.TURN])
        for rank, (fact, kind) in enumerate(stated):
            flags = [flag for flag in MountFlag if fact.get(flag)]
            text = " ".join([str(rank if is_ranked else 0), *flags, scope_word(references.source_at(fact["at"]))])
            if kind is FactKind.ROUTE:
                route = self._parts(fact, text, "route", "on", "by", "methods", "handler", "name", "through")
                references.add(ReferenceKind.ROUTE, source := references.source_at(fact["at"]), route, fact["at"])
                if source and not (type(fact["route"]) is Node and has_path_text(fact["route"])):
                    self._routed.setdefault(source, []).append(route)
            elif kind is FactKind.MOUNT:
                self._published[MOUNTS].append(self._parts(fact, text, "mount", "on", "prefix", "name", "through"))
            elif kind is FactKind.TURN:
                self._published[TURNS].append(self._parts(fact, text, "turn"))
            else:
                self._published[MIDDLEWARE].append(self._parts(fact, text, "middleware", "on", "prefix"))

    def _add_request(self, request: int, at: Node, references: References) -> None:
        if request > self._plain.nothing:
            references.add(ReferenceKind.REQUEST, source := references.source_at(at), request, at)
            if source:
                self._sent.setdefault(source, []).append(request)

    def _add_subclasses(self, published: list[GraphNode], references: References) -> None:
        """A subclass that sets a text may complete the URL of a request in its base."""
        setting = {references.source_at(fact["at"]) for fact in published if fact["publish"].startswith(_OWN_VALUE)}
        members = (each for each in self._outline.definitions if each.key in setting or self._holds_text(each))
        for subclass in dict.fromkeys(each.owner for each in members):
            if subclass and subclass.has_node and subclass.fact.get("bases"):
                references.add(ReferenceKind.REQUEST, subclass.key, self._plain.definition(subclass), subclass.at)

    def _holds_text(self, member: Definition) -> bool:
        is_traced = member.key in self._traced and member.owner is not None
        return is_traced and any(self._is_text(each, False) for each in member.returned or _assigned(member))

    def _parts(self, fact: GraphNode, text: str, *attributes: str) -> int:
        lower, position = self._tracing.lower, fact["at"].start_byte
        values = [(Op.TUPLE, "", tuple(v)) if type(v) is list else v for v in map(fact.get, attributes)]
        parts = [self._plain.nothing if value is None else lower(value, position) for value in values]
        return self._plain.add(Op.TUPLE, str(text), tuple(parts))

    def _publish_passed(self, routers: set[str], references: References) -> None:
        """Publish the calls that pass one of the file's routers to a function. Given a path too, it may add a route."""
        if not routers:
            return
        names = self._language.name_nodes
        calls = [term for term in self._terms.values() if type(term) is tuple and term[0] == Op.CALL]
        for call in calls:
            callee, *arguments = spliced(call[2])
            for position, argument in enumerate(arguments):
                if type(argument) is Node and argument.type in names and text_of(argument) in routers:
                    parts = tuple(self._tracing.lower(part, argument.start_byte) for part in (callee, argument))
                    self._published[PASSED].append(self._plain.add(Op.TUPLE, str(position), parts))
                    is_given_path = any(type(each) is Node and has_path_text(each) for each in arguments)
                    if is_given_path and (at := references.name_in(callee)):
                        wrapper = self._tracing.lower(call, at.start_byte)
                        references.add(ReferenceKind.ROUTE, references.source_at(at), wrapper, at)

    def _trace(self, definition: Definition, is_routing: bool) -> None:
        if definition.kind == "variable":
            may_be_router = is_routing or definition.home.kind == "module"
            self._keep(definition.key, _assigned(definition), definition, may_be_router)
        elif definition.kind == "object" and definition.scope and _is_outside_functions(definition.home):
            for name, values in _members(definition.scope):
                self._keep(in_space(definition.key, name), values, definition, is_routing)
        elif is_routing and definition.returned and definition.has_node:
            self._keep(definition.key, definition.returned, definition, True)

    def _trace_urls(self, definition: Definition, has_requests: bool, settings: list[int]) -> None:
        """Keep the URLs, clients and options of requests that `_trace` has left out. `settings` are positions."""
        if definition.kind == "object" and definition.scope and has_requests and "expression" in definition.fact:
            spread = [base[2][0] for base in definition.fact.get("bases", ()) if type(base) is tuple and base[2]]
            for name, values in _members(definition.scope):
                if _REQUEST_OPTION.fullmatch(name):
                    self._store(in_space(definition.key, name), values, definition)
                    self._store(in_space(definition.key, SPREAD_INTO + name), _after(values, spread), definition)
            self._store(in_space(definition.key, SPREAD_INTO), spread, definition)
        elif definition.has_node and definition.key not in self._traced:
            values = _assigned(definition) if definition.kind == "variable" else definition.returned
            is_url = URL_HOLDER.search(definition.name) or (has_requests and self._has_path(values))
            if not is_url and (has_requests or settings) and definition.kind == "variable":
                is_url = any(_may_be_base(value, has_requests, settings) for value in values)
            if values and (is_url or (definition.parameters and _appends_a_query(values))):
                if definition.parameters:  # it may build a URL from them
                    self._follow_parameters()
                self._store(definition.key, values, definition)

    def _has_path(self, values: list[Operand]) -> bool:
        return any(type(value) is Node and has_path_text(value) for value in values)

    def _keep(self, key: str, values: list[Operand], holder: Definition, may_be_router: bool) -> None:
        """Keep only strings and values that may be routers, so that interfaces stay small."""
        if any(self._is_text(value) or (may_be_router and self._is_call_or_name(value)) for value in values):
            self._store(key, values, holder)

    def _store(self, key: str, values: list[Operand], holder: Definition) -> None:
        if lowered := [self._tracing.lower(value, holder.at.start_byte) for value in values if value is not None]:
            self._traced[key] = self._plain.union(lowered)

    def _is_text(self, value: Operand, may_be_list: bool = True) -> bool:
        value = self._unwrapped(value)
        if type(value) is not Node or value.end_byte - value.start_byte > MAX_TEXT_BYTES:
            return False
        if role := self._language.string_nodes.get(value.type):
            return role != "constant"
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


def _may_be_base(value: Operand, has_requests: bool, settings: list[int]) -> bool:
    """It takes two of three signs, so that interfaces stay small: requests in the file, a setting and a base's name."""
    if type(value) is not Node or not is_short(value):
        return False
    reads_a_setting = bisect_left(settings, value.start_byte) < bisect_left(settings, value.end_byte)
    return has_requests + reads_a_setting + names_a_base(value) >= 2


def _appends_a_query(values: list[Operand]) -> bool:
    return any(type(value) is Node and appends_a_query(value) for value in values)


def _position(stated: tuple[GraphNode, FactKind]) -> int:
    return int(stated[0]["at"].start_byte)


def _assigned(variable: Definition) -> list[Operand]:
    slot, fact = variable.slot, variable.fact
    bindings = [*(binding for binding, _ in slot.placed), *slot.hoisted] if slot else []
    return [binding.written for binding in bindings] or [fact.get("written") or fact.get("value")]


def _after(values: list[Operand], spread: list[Operand]) -> list[Operand]:
    """The objects that are spread after a member, and so may replace it."""
    starts = [value.start_byte for value in values if type(value) is Node]
    return [each for each in spread if starts and type(each) is Node and each.start_byte > max(starts)]


def _is_outside_functions(scope: Scope) -> bool:
    return all(outer.kind != "function" for outer in scope.outwards())


def _members(scope: Scope) -> Iterator[tuple[str, list[Operand]]]:
    for name, slot in scope.slots.items():
        yield name, [binding.value for binding in slot.hoisted]
