"""Fill the scopes of an outline: every definition, parameter, assignment and type test becomes a binding."""

from __future__ import annotations

from typing import Any

from tree_sitter import Node

from kengraph.code.extract.branches import Branches
from kengraph.code.extract.fact_kinds import FactKind, Facts
from kengraph.code.extract.flow import Binding, Block
from kengraph.code.extract.outline import Definition, Outline, Scope
from kengraph.code.extract.signatures import complete_signatures
from kengraph.code.extract.terms import UNKNOWN, Form, Operand, Term, children, instance, node_of, text_of
from kengraph.code.facts import Op
from kengraph.code.flags import Flag
from kengraph.code.language import Language
from kengraph.tsg import Graph, GraphNode

_MAX_PATH_BYTES = 100  # longer member paths (such as `self.a.b`) are not narrowed


def defined(definition: Definition) -> Term:
    """Return a term that refers to a definition. Its key is filled in later."""
    return Op.DEFINITION, definition, ()


class Bindings:
    def __init__(self, language: Language, outline: Outline, facts: Facts, graph: Graph) -> None:
        self._language = language
        self._outline = outline
        self._terms = graph.scoped["expr"]
        self._variables: dict[tuple[Scope, str], Definition] = {}
        self.bound_at: set[int] = set()  # byte offsets where a name is bound, and so is not a reference
        self.local_names: list[int] = []  # the offsets at which a parameter or a local variable is bound
        self.matched: dict[int, Operand] = {}  # what each pattern is matched against
        self.tracked_members: set[str] = set()  # the last names of paths such as `self.x` that have bindings

        self.branches = Branches(language, outline, facts, graph)
        for fact in facts[FactKind.REDIRECT]:
            self._redirect(fact)
        for fact in facts[FactKind.NAMESPACE]:
            self._join_namespace(fact)
        for fact in reversed(facts[FactKind.OPEN]) if language.later_opens_win else facts[FactKind.OPEN]:
            scope = outline.binding_scope(fact, fact["at"].start_byte)
            scope.opened.append(fact["open"])
            if language.later_opens_win:
                scope.opened_at.append(fact["at"].start_byte)
        for definition in outline.definitions:
            self._bind_definition(definition)
        complete_signatures(outline, facts)
        names = (node_of(fact["type-parameter"]) for fact in facts[FactKind.TYPE_PARAMETER])
        self.bound_at.update(name.start_byte for name in names if name)
        for fact in facts[FactKind.ALIAS]:
            self._bind_alias(fact)
        self._bind_patterns(facts)
        for narrowing in self.branches.narrowings:
            self._bind_test(*narrowing)

    def _redirect(self, fact: GraphNode) -> None:
        name, scope = fact["redirect"], self._outline.at(fact["redirect"].start_byte)
        matching = [outer for outer in scope.outwards()[1:] if outer.kind == fact["to"]]
        if matching:
            scope.redirects = {**(scope.redirects or {}), text_of(name): matching[0]}

    def _join_namespace(self, fact: GraphNode) -> None:
        scope = self._outline.binding_scope(fact, 0)
        outer = next((outer.namespace for outer in scope.outwards()[1:] if outer.namespace is not None), None)
        scope.namespace = f"{outer}.{fact['namespace']}" if outer else fact["namespace"]
        scope.opened.insert(0, (Op.NAMESPACE, scope.namespace, ()))
        if fact.get(Flag.SEES_OUTER):  # in `namespace a.b`, the members of `a` need no prefix either
            parts = scope.namespace.split(".")
            scope.opened[1:1] = [(Op.NAMESPACE, ".".join(parts[:length]), ()) for length in reversed(range(len(parts)))]

    def _bind_definition(self, definition: Definition) -> None:
        if written := node_of(definition.fact.get("name")):
            self.bound_at.add(written.start_byte)
        if expression := definition.fact.get("expression"):
            self._terms[expression.id] = defined(definition)
        if definition.name and not (
            definition.has(Flag.UNBOUND) or definition.merged_into or definition.kind == "extension"
        ):
            binding = Binding(definition.span.end_byte, defined(definition), is_declared=True)
            name = definition.fact.get("as") or definition.name
            self._place(definition.home, name, binding, definition.at, self._language.hoists)

    def _bind_alias(self, fact: GraphNode) -> None:
        at = fact.get("at") or node_of(fact["alias"])
        assert at is not None
        self.bound_at.add(at.start_byte)
        scope, binding = self._outline.binding_scope(fact, at.start_byte), Binding(at.end_byte, fact["value"])
        binding.is_declared = True
        self._place(scope, text_of(fact["alias"]), binding, at, self._language.hoists)

    def _bind_patterns(self, facts: Facts) -> None:
        parts: dict[int, list[tuple[Node, Operand]]] = {}
        for fact in facts[FactKind.PART]:
            parts.setdefault(fact["of"].id, []).append((fact["part"], fact["value"]))
        for fact in facts[FactKind.UNPACK]:
            pattern = fact["unpack"]
            whole = fact.get("value") or (Form.MATCHED, pattern, ())
            items = fact["items"] if "items" in fact else children(pattern)
            parts[pattern.id] = [(item, (Op.PICK, str(i), (whole,))) for i, item in enumerate(items)]
        bindings = [fact["binding"] for fact in facts[FactKind.PARAMETER] if "binding" in fact]
        bindings += sorted(facts[FactKind.BIND], key=lambda fact: (node_of(fact["bind"]) or fact["at"]).start_byte)
        for stated in bindings:
            pending = [(stated["bind"], stated.get("value"), stated.get("type"))]
            while pending:
                target, value, declared = pending.pop()
                if type(target) is Node and target.id in parts:
                    self.matched[target.id] = instance(declared) if declared else value
                    pending += [(part, part_value, None) for part, part_value in parts[target.id]]
                elif type(target) is not Node or target.type in self._language.name_nodes:
                    self._bind_name(stated, target, value, declared)
                elif (term := self._term_of(target))[0] == Op.MEMBER:
                    self._bind_member(stated, target, term, value, declared)
                elif term[0] == Form.NAME:
                    self._bind_name(stated, term[1], value, declared)

    def _bind_name(self, fact: dict[str, Any], target: Any, value: Operand, declared: Operand) -> None:
        at, name = node_of(target) or fact["at"], text_of(target)
        if fact.get(Flag.REASSIGNS):
            self._reassign(name, at, value, fact.get("after") or at)
            return
        if not name or (at.start_byte in self.bound_at and "in" not in fact and "scope" not in fact):
            return  # a definition has taken this name
        self.bound_at.add(at.start_byte)
        after = fact.get("after") or at
        scope = fact.get("scope") or self._outline.binding_scope(fact, at.start_byte)
        if fact.get(Flag.UNLESS_BOUND) and name in scope.slots:
            return
        is_redirected = bool(scope.redirects and name in scope.redirects)
        home = scope.redirects[name] if scope.redirects and is_redirected else scope
        binding = Binding(fact.get("position", after.end_byte), value, written=fact.get("written") or value)
        if value is not None and "scope" not in fact and not fact.get(Flag.EXACT):
            binding.value = (Op.INFERRED, "", (value,))
        if home.kind in ("module", "class") and not fact.get(Flag.LOCAL):
            binding.declaration = defined(self._variable(home, name, at, fact, declared))
        else:
            self.local_names.append(at.start_byte)
        if declared:
            home.slot(name).declared_type = home.slot(name).declared_type or declared
            if not (self._language.narrows_on_assignment and value and "scope" not in fact):
                binding.value = instance(declared)
        if fact.get(Flag.HOISTED):
            binding.hidden_in = after
        is_hoisted = (
            is_redirected
            or bool(fact.get(Flag.HOISTED))
            or (self._language.hoists and home.kind in ("module", "class"))
        )
        if "scope" in fact:
            scope.slot(name).placed.append((binding, self.branches.bodies[scope]))
        else:
            self._place(home, name, binding, at, is_hoisted)

    def _reassign(self, name: str, at: Node, value: Operand, after: Node) -> None:
        """Assign to a variable declared in this scope or an outer one, unless it has a declared type."""
        is_same_body = True
        for scope in self._outline.at(at.start_byte).outwards():
            if scope.kind != "class" and (slot := scope.slots.get(name)):
                if not slot.declared_type and not slot.has_declared:
                    variable = self._variables.get((scope, name))
                    binding = Binding(after.end_byte, (Op.INFERRED, "", (value,)), written=value)
                    binding.declaration = defined(variable) if variable else None
                    self._place(scope, name, binding, at, not is_same_body or variable is not None)
                return
            if scope.is_sealed:
                return
            is_same_body = is_same_body and scope.kind == "block"

    def _bind_member(self, fact: dict[str, Any], target: Node, term: Term, value: Operand, declared: Operand) -> None:
        """`self.x = ...` declares a field. Any `a.x = ...` also narrows `a.x` from that point on."""
        _, name_node, (owner,) = term
        name, position = text_of(name_node), (fact.get("after") or target).end_byte
        assigned = (Op.INFERRED, "", (value,)) if value else None
        if (holder := self._class_of_receiver(owner)) and self._may_be_field(holder, name):
            at = node_of(name_node) or target
            variable = self._variable(holder, name, at, {**fact, Flag.FIELD: True}, declared)
            if variable.at is at:
                self.bound_at.add(at.start_byte)
            slot = holder.slot(name)
            slot.declared_type = slot.declared_type or declared
            slot.hoisted.append(
                Binding(0, assigned, defined(variable), hidden_in=self._class_body(holder), written=value)
            )
        if assigned and self._language.narrows_on_assignment and self._track(target, name):
            scope = self._outline.binding_scope({Flag.PAST_BLOCKS: True}, target.start_byte)
            self._place(scope, text_of(target), Binding(position, assigned), target, False)

    def _class_body(self, scope: Scope) -> Node | None:
        return scope.definition.fact["body"] if scope.definition else None

    def _class_of_receiver(self, owner: Operand) -> Scope | None:
        if type(owner) is not Node:
            return None
        name, is_self = text_of(owner), self._term_of(owner)[0] == Form.SELF
        for scope in self._outline.at(owner.start_byte).outwards():
            function = scope.definition
            if scope.kind == "function" and function and function.owner and function.owner.kind != "object":
                receivers = [text_of(p["parameter"]) for p in function.parameters[:1] if p.get("kind") == "receiver"]
                return function.home if is_self or name in receivers else None
        return None

    def _may_be_field(self, holder: Scope, name: str) -> bool:
        """A name cannot be a field if the class has a method or a property of that name."""
        return name not in holder.slots or (holder, name) in self._variables

    def _variable(self, home: Scope, name: str, at: Node, fact: dict[str, Any], declared: Operand) -> Definition:
        """Return the variable of that name. Its first binding creates it."""
        variable = self._variables.get((home, name))
        if variable is None:
            variable = self._variables[home, name] = Definition("variable", name, at, fact.get("span") or at, {}, home)
            variable.slot = home.slot(name)
            variable.fact.update({key: value for key, value in fact.items() if value is True or key in ("doc", "tags")})
            self._outline.definitions.append(variable)
        elif not fact.get(Flag.FIELD):
            variable.fact.pop(Flag.FIELD, None)
        if declared and "type" not in variable.fact:
            variable.fact["type"] = declared
        return variable

    def _bind_test(self, block: Block, position: int, subject: Node, narrowed: Term) -> None:
        term = self._term_of(subject)
        if term[0] == Op.MEMBER and not self._track(subject, text_of(term[1])):
            return
        if term[0] == Op.MEMBER or subject.type in self._language.name_nodes:
            slot = self._outline.binding_scope({}, subject.start_byte).slot(text_of(subject))
            slot.placed.append((Binding(position, narrowed, is_test=True), block))

    def _term_of(self, node: Node) -> Term:
        term = self._terms.get(node.id)
        return term if type(term) is tuple else UNKNOWN

    def _track(self, path: Node, last_name: str) -> bool:
        if path.end_byte - path.start_byte > _MAX_PATH_BYTES:
            return False
        self.tracked_members.add(last_name)
        return True

    def _place(self, scope: Scope, name: str, binding: Binding, at: Node, is_hoisted: bool) -> None:
        scope.slot(name).has_declared |= binding.is_declared
        if is_hoisted:
            scope.slot(name).hoisted.append(binding)
        else:
            scope.slot(name).placed.append((binding, self.branches.block_at(at.start_byte)))
