"""A file's definitions and scopes: how they nest, and what each definition's id is."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.fact_kinds import FactKind, Facts
from kengraph.code.extract.flow import Slot
from kengraph.code.extract.ranges import Nesting
from kengraph.code.extract.terms import Operand, Term, node_of, text_of
from kengraph.code.facts import TOP_LEVEL, spelling
from kengraph.code.flags import Flag
from kengraph.model.graph import TYPE_KINDS, numbered
from kengraph.tsg import GraphNode

MEMBER_HOLDERS = TYPE_KINDS | {"extension", "object"}
_SCOPE_KINDS = {"function": "function", "module": "module", **dict.fromkeys(MEMBER_HOLDERS, "class")}
# Used for every reference or definition. Reading a member from its enum is slow in Python 3.11.
_NODELESS = Flag.NODELESS
_TITLED = Flag.TITLED


@dataclass(eq=False, slots=True)
class Scope:
    start: int
    end: int
    kind: str  # module, class, function, block or generic (which holds only type parameters)
    definition: Definition | None = None
    is_sealed: bool = False  # names inside it do not see the scopes around it
    parent: Scope | None = None
    slots: dict[str, Slot] = field(default_factory=dict)
    opened: list[Operand] = field(default_factory=list)
    opened_at: list[int] = field(default_factory=list)  # the byte offset of each, if the order matters
    cached_names: dict[str, int] = field(default_factory=dict)  # names that mean one expression throughout
    namespace: str | None = None  # shared with other files
    redirects: dict[str, Scope] | None = None  # names that are assigned here but belong further out

    def enter(self, parent: Scope) -> None:
        self.parent = parent

    def outwards(self) -> list[Scope]:
        scopes = [self]
        while scopes[-1].parent:
            scopes.append(scopes[-1].parent)
        return scopes

    def slot(self, name: str) -> Slot:
        return self.slots.get(name) or self.slots.setdefault(name, Slot())


@dataclass(eq=False, slots=True)
class Definition:
    kind: str
    name: str  # as it is looked up; empty if it has none
    at: Node
    span: Node
    fact: dict[str, Any]  # as the rule stated it
    home: Scope  # where it is written
    scope: Scope | None = None  # its body
    generics: Scope | None = None
    key: str = ""
    qualified_name: str = ""
    parameters: list[GraphNode] = field(default_factory=list)
    type_parameters: list[Term] = field(default_factory=list)
    returned: list[Operand] = field(default_factory=list)
    yielded: list[Operand] = field(default_factory=list)
    prototypes: list[Definition] = field(default_factory=list)  # bodiless signatures that belong to it
    merged_into: Definition | None = None
    slot: Slot | None = None  # of a variable

    @property
    def has_node(self) -> bool:
        is_shown = self.kind not in ("extension", "object") and self.fact.get(_NODELESS) is not True
        return is_shown and self.name != "" and self.merged_into is None

    @property
    def owner(self) -> Definition | None:
        """The type that it is a member of."""
        return self.home.definition if self.home.kind == "class" else None

    @property
    def container(self) -> Definition | None:
        """The nearest named definition around it."""
        scope: Scope | None = self.home
        while scope and not (scope.definition and scope.definition.name):
            scope = scope.parent
        definition = scope.definition if scope else None
        return definition and (definition.merged_into or definition)

    def has(self, flag: Flag) -> bool:
        return self.fact.get(flag) is True


class Outline:
    def __init__(self, root: Node, facts: Facts) -> None:
        self.root = Scope(0, root.end_byte + 1, "module")
        for fact in facts[FactKind.UNLESS_NAMED]:
            if "name" not in fact["unless-named"]:
                fact["unless-named"].update({name: value for name, value in fact.items() if name != "unless-named"})
        for fact in facts[FactKind.FLAG]:
            fact["of"][fact["flag"]] = True
        for fact in facts[FactKind.TAG]:
            fact["of"].setdefault("tags", []).append((fact["tag"], fact["value"]))
        self._by_fact = {fact: self._definition(fact) for fact in facts[FactKind.DEFINE] if _is_real(fact)}
        self.definitions = list(self._by_fact.values())
        bodies = {d.fact["body"].id: d.scope for d in self.definitions if d.scope} | {root.id: self.root}
        self._by_node = {f["scope"].id: _plain_scope(f) for f in facts[FactKind.SCOPE] if f["scope"].id not in bodies}
        for fact in facts[FactKind.TYPE_PARAMETER]:
            if (generic := self._by_fact.get(fact["of"])) and generic.generics is None:
                generic.generics = Scope(generic.span.start_byte, generic.span.end_byte, "generic")
        own = [scope for definition in self.definitions for scope in (definition.generics, definition.scope) if scope]
        self._nesting = Nesting(self.root, [*own, *self._by_node.values()])
        self.at = self._nesting.at
        self.scopes = [self.root, *self._nesting.in_order]
        self._by_node |= bodies
        for definition in self.definitions:
            definition.home = self._home(definition)
        self._merge_prototypes()

    def stated_by(self, fact: GraphNode) -> Definition | None:
        return self._by_fact.get(fact)

    def binding_scope(self, fact: dict[str, Any], position: int) -> Scope:
        """Return the scope that a fact names with `in`, or else the one around the position."""
        if (node := fact.get("in")) is not None:
            if node.id in self._by_node:
                return self._by_node[node.id]
            position = node.start_byte
        scope = self.at(position)
        while scope.parent and (scope.kind == "generic" or (scope.kind == "block" and fact.get(Flag.PAST_BLOCKS))):
            scope = scope.parent
        return scope

    def function_at(self, position: int) -> Definition | None:
        return next((scope.definition for scope in self.at(position).outwards() if scope.kind == "function"), None)

    def assign_keys(self) -> None:
        """Build ids from names. Only exact duplicates are numbered, so adding a sibling changes no other id."""
        taken: Counter[str] = Counter({TOP_LEVEL: 1})
        # A key that is set already comes from another variant of the file.
        taken.update(definition.key for definition in self.definitions if definition.key)
        self.definitions.sort(key=lambda definition: (definition.span.start_byte, -definition.span.end_byte))
        for definition in sorted(self.definitions, key=lambda definition: _TITLED in definition.fact):
            if definition.merged_into is None:
                _assign_key(definition, taken)

    def break_cycles(self) -> None:
        for scope in self.scopes:
            scope.slots.clear()
            scope.definition = None
        for definition in self.definitions:
            definition.fact.clear()
            definition.slot = None
            for parameter in definition.parameters:
                parameter.clear()

    def _definition(self, fact: GraphNode) -> Definition:
        kind, name = fact["define"], fact.get("name")
        span: Any = fact.get("span") or fact.get("header") or fact.get("expression")
        at = fact.get("at") or node_of(name) or span
        definition = Definition(kind, text_of(name) if name else "", at, span or at, fact, self.root)
        if (body := fact.get("body")) and body.end_byte > body.start_byte:
            start = fact.get("from") or body
            definition.scope = Scope(
                start.start_byte,
                (fact.get("until") or body).end_byte,
                _SCOPE_KINDS[kind],
                definition,
                definition.has(Flag.SEALED),
            )
        return definition

    def _home(self, definition: Definition) -> Scope:
        if "in" in definition.fact:
            return self.binding_scope(definition.fact, 0)
        scope = (definition.scope and definition.scope.parent) or self.at(definition.at.start_byte)
        while scope.parent and scope.kind == "generic":
            scope = scope.parent
        return scope

    def _merge_prototypes(self) -> None:
        """Merge bodiless signatures into the next definition with a body, or else into the first of them."""
        waiting: dict[tuple[Scope, str, str, bool], list[Definition]] = {}
        for definition in sorted(self.definitions, key=lambda found: found.span.start_byte):
            group = definition.home, definition.name, definition.fact.get("suffix", ""), definition.has(Flag.STATIC)
            if definition.has(Flag.PROTOTYPE):
                waiting.setdefault(group, []).append(definition)
            elif waiting and definition.kind == "function" and group in waiting:
                _merge(waiting.pop(group), definition)
        for prototypes in waiting.values():
            _merge(prototypes, prototypes[0])


def _is_real(fact: GraphNode) -> bool:
    """False for a definition with an empty name, which the parser invents when it recovers from a syntax error."""
    name = node_of(fact.get("name"))
    return name is None or name.end_byte > name.start_byte


def _plain_scope(fact: GraphNode) -> Scope:
    return Scope(fact["scope"].start_byte, (fact.get("until") or fact["scope"]).end_byte, fact.get("kind", "block"))


def _merge(prototypes: list[Definition], into: Definition) -> None:
    into.prototypes = prototypes
    for prototype in prototypes:
        if prototype is not into:
            prototype.merged_into = into


def _assign_key(definition: Definition, taken: Counter[str]) -> None:
    if definition.key:
        return
    container, fact = definition.container, definition.fact
    while container and _TITLED in container.fact and _TITLED not in fact:
        container = container.container
    if container:
        _assign_key(container, taken)
    name = fact.get("label") or spelling(definition.name)
    key = f"{container.key.partition(chr(0))[0]}.{name}" if container else name
    outer_name = container.qualified_name + "." if container else ""
    definition.qualified_name = outer_name + spelling(definition.name)
    # A definition with no node must not use up an id, so its key gets a marker. Its members' keys drop the marker.
    key += fact.get("suffix", "") if definition.has_node else "\0" + definition.kind
    definition.key = numbered(key, taken)
