"""Fill the scopes of an outline: every definition, parameter, assignment and type test becomes a binding."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.flow import Binding, Block, Choice, propagate_exits
from kengraph.code.extract.outline import Definition, Facts, Outline, Scope
from kengraph.code.extract.ranges import Nesting
from kengraph.code.extract.terms import UNKNOWN, Form, Operand, Term, children, node_of, text_of
from kengraph.code.facts import Op, spelling
from kengraph.code.language import Language
from kengraph.tsg import Graph, GraphNode

_MAX_CONDITION_DEPTH = 20
_MAX_PATH_BYTES = 100  # of a member path such as `self.a.b`, to be followed through assignments and tests


def defined(definition: Definition) -> Term:
    """A term for a definition, whose key is not known yet."""
    return Op.DEFINITION, definition, ()


def instance(type_: Operand) -> Term:
    return Op.INSTANCE, "", ((Form.AS_TYPE, "", (type_,)),)


class Bindings:
    def __init__(self, language: Language, outline: Outline, facts: Facts, graph: Graph) -> None:
        self._language = language
        self._outline = outline
        self._terms = graph.scoped["expr"]
        self._tests = graph.scoped["test"]
        self._receivers: dict[Scope, str] = {}
        self._variables: dict[tuple[Scope, str], Definition] = {}
        self.bound_at: set[int] = set()  # where a name is given, and so not referred to
        self.matched: dict[int, Operand] = {}  # what each pattern is matched against
        self.tracked_members: set[str] = set()  # the last names of paths such as `self.x` that have bindings

        tested = self._build_blocks(facts)
        for fact in facts["redirect"]:
            self._redirect(fact)
        for fact in facts["namespace"]:
            self._share(fact)
        for fact in facts["open"]:
            outline.binding_scope(fact, fact["at"].start_byte).opened.append(fact["open"])
        for definition in outline.definitions:
            self._bind_definition(definition)
        self._bind_signatures(facts)
        self._capture_type_parameters(facts)
        for fact in facts["alias"]:
            self._bind_alias(fact)
        self._bind_patterns(facts)
        for block, position, subject, narrowed in tested:
            self._bind_test(block, position, subject, narrowed)

    def _build_blocks(self, facts: Facts) -> list[tuple[Block, int, Node, Term]]:
        """Nest the branches, and return what the conditions show in each."""
        choices = [_choice(fact["branch"], None, None, fact.get("repeats") is True) for fact in facts["branch"]]
        tested, asserted = [], []
        for fact in facts["guard"]:
            then: Any = fact.get("then")
            otherwise = fact.get("otherwise")
            shown = [list(self._shown_by(fact["guard"], outcome)) for outcome in (True, False)]
            if then is None and otherwise is None:
                asserted += [(fact["guard"], *test) for test in shown[0]]
            elif "until" in fact or any(shown):
                if then is None:
                    then, otherwise, shown = otherwise, None, shown[::-1]
                choices.append(_choice(then, otherwise, fact.get("until"), fact.get("repeats") is True))
                for block, tests in zip(choices[-1].branches, shown, strict=True):
                    tested += [(block, block.start, *test) for test in tests]
        scopes = self._outline.scopes
        self.bodies = {
            scope: Block(scope.start, scope.end) for scope in scopes if scope.kind not in ("block", "generic")
        }
        root, *bodies = self.bodies.values()
        branches = [branch for choice in choices for branch in choice.branches if branch.end > branch.start]
        self.block_at = Nesting(root, bodies + branches).at
        for choice in choices:
            choice.branches[1].parent = choice.branches[0].parent
        for fact in facts["exit"]:
            block = self.block_at(fact["exit"].start_byte)
            block.jumps, block.returns = block.jumps or "jumps" in fact, block.returns or "jumps" not in fact
        propagate_exits(choices)
        return tested + [(self.block_at(at.start_byte), at.end_byte, *test) for at, *test in asserted]  # type: ignore[misc]

    def _shown_by(self, condition: Node | Term | None, outcome: bool, depth: int = 0) -> Iterator[tuple[Node, Term]]:
        """Each subject that a condition tests, with its value given that outcome."""
        while type(condition) is Node and condition.type in self._language.wrapper_nodes:
            condition = condition.named_child(0) if condition.named_child_count else None
        test = self._tests.get(condition.id) if type(condition) is Node else condition
        if not isinstance(test, tuple) or depth > _MAX_CONDITION_DEPTH:
            return
        form, _, operands = test
        if form == Form.IS:
            yield operands[0], (Op.NARROW, "" if outcome else "not", operands)
        elif form == Form.NOT:
            yield from self._shown_by(operands[0], not outcome, depth + 1)
        elif outcome == (form == Form.ALL):
            for operand in operands:
                yield from self._shown_by(operand, outcome, depth + 1)

    def _redirect(self, fact: GraphNode) -> None:
        name, scope = fact["redirect"], self._outline.at(fact["redirect"].start_byte)
        further = [outer for outer in scope.outwards()[1:] if outer.kind == fact["to"]]
        if further:
            scope.redirects = {**(scope.redirects or {}), text_of(name): further[0]}

    def _share(self, fact: GraphNode) -> None:
        scope = self._outline.binding_scope(fact, 0)
        outer = next((outer.namespace for outer in scope.outwards()[1:] if outer.namespace is not None), None)
        scope.namespace = f"{outer}.{fact['namespace']}" if outer else fact["namespace"]
        scope.opened.insert(0, (Op.NAMESPACE, scope.namespace, ()))
        if fact.get("sees-outer"):  # in `namespace a.b`, the members of `a` need no prefix either
            parts = scope.namespace.split(".")
            scope.opened[1:1] = [(Op.NAMESPACE, ".".join(parts[:length]), ()) for length in reversed(range(len(parts)))]

    def _bind_definition(self, definition: Definition) -> None:
        if written := node_of(definition.fact.get("name")):
            self.bound_at.add(written.start_byte)
        if expression := definition.fact.get("expression"):
            self._terms[expression.id] = defined(definition)
        if definition.name and not (
            definition.flag("unbound") or definition.merged_into or definition.kind == "extension"
        ):
            binding = Binding(definition.span.end_byte, defined(definition), is_declared=True)
            name = definition.fact.get("as") or definition.name
            self._place(definition.home, name, binding, definition.at, self._language.hoists)

    def _bind_signatures(self, facts: Facts) -> None:
        for fact in facts["type-parameter"]:
            if (generic := self._outline.stated_by(fact["of"])) and generic.generics:
                name = fact["type-parameter"]
                term = (Op.TYPE_PARAMETER, name, tuple(map(instance, fact.get("bounds", ()))))
                generic.type_parameters.append(term)
                generic.generics.slot(text_of(name)).hoisted.append(Binding(0, term, is_declared=True))
                self.bound_at.add((node_of(name) or generic.at).start_byte)
        for fact in sorted(facts["parameter"], key=lambda fact: fact["parameter"].start_byte):
            if function := self._outline.stated_by(fact["of"]):
                self._add_parameter(function, fact)
        for kind in ("return", "yield"):
            for fact in facts[kind]:
                if function := self._outline.function_at(fact["at"].start_byte):
                    (function.returned if kind == "return" else function.yielded).append(fact[kind])

    def _capture_type_parameters(self, facts: Facts) -> None:
        """In `Box<T> = {item: T}`, the anonymous type must carry what `T` stands for."""
        bounds = [bound for fact in facts["type-parameter"] for bound in fact.get("bounds", ()) if type(bound) is Node]
        for definition in self._outline.definitions if facts["type-parameter"] else ():
            if not definition.flag("captures"):
                continue
            around = [scope for scope in self._outline.at(definition.span.start_byte).outwards() if scope.slots]
            slots = {name: s.slots[name] for s in reversed(around) if s.kind == "generic" for name in s.slots}
            if slots and not any(b.start_byte <= definition.span.start_byte < b.end_byte for b in bounds):
                # A value can depend on one without naming it; a written type cannot.
                words = (
                    None if "expression" in definition.fact else set(re.findall(r"[\w$]+", text_of(definition.span)))
                )
                terms = [slot.hoisted[0].value for name, slot in slots.items() if not words or spelling(name) in words]
                definition.type_parameters = [term for term in terms if type(term) is tuple]

    def _add_parameter(self, function: Definition, fact: GraphNode) -> None:
        """Settle the parameter's kind, its type as callers see it, and the value that it has inside."""
        pattern, declared = fact["parameter"], fact.get("type")
        is_receiver = (
            fact.get("receiver") and not function.parameters and function.owner and not function.flag("static")
        )
        if is_receiver:
            own: Term = (Form.SELF, function.home, ())
            value: Operand = (Op.TYPE_OF, "", (own,)) if function.flag("class-method") else own
            fact["kind"] = "receiver"
            if function.scope:
                self._receivers[function.scope] = text_of(pattern)
        else:
            position = sum(earlier.get("kind") != "receiver" for earlier in function.parameters)
            context = function.fact.get("context")
            value = (Op.PARAMETER, str(position), (context,)) if context else UNKNOWN
            value = fact.get("value") or (instance(declared) if declared else fact.get("untyped") or value)
        function.parameters.append(fact)
        if function.scope:
            binding = {"bind": pattern, "value": value, "position": function.scope.start, "scope": function.scope}
            fact["binding"] = binding | {"type": None if is_receiver or "value" in fact else declared}

    def _bind_alias(self, fact: GraphNode) -> None:
        at = fact.get("at") or node_of(fact["alias"])
        assert at is not None
        self.bound_at.add(at.start_byte)
        scope, binding = self._outline.binding_scope(fact, at.start_byte), Binding(at.end_byte, fact["value"])
        binding.is_declared = True
        self._place(scope, text_of(fact["alias"]), binding, at, self._language.hoists)

    def _bind_patterns(self, facts: Facts) -> None:
        parts: dict[int, list[tuple[Node, Operand]]] = {}
        for fact in facts["part"]:
            parts.setdefault(fact["of"].id, []).append((fact["part"], fact["value"]))
        for fact in facts["unpack"]:
            pattern = fact["unpack"]
            whole = fact.get("value") or (Form.MATCHED, pattern, ())
            items = fact["items"] if "items" in fact else children(pattern)
            parts[pattern.id] = [(item, (Op.PICK, str(i), (whole,))) for i, item in enumerate(items)]
        bindings = [fact["binding"] for fact in facts["parameter"] if "binding" in fact]
        bindings += sorted(facts["bind"], key=lambda fact: (node_of(fact["bind"]) or fact["at"]).start_byte)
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
        if fact.get("reassigns"):
            self._reassign(name, at, (Op.INFERRED, "", (value,)), fact.get("after") or at)
            return
        if not name or (at.start_byte in self.bound_at and "in" not in fact and "scope" not in fact):
            return  # a definition has taken this name
        self.bound_at.add(at.start_byte)
        after = fact.get("after") or at
        scope = fact.get("scope") or self._outline.binding_scope(fact, at.start_byte)
        if fact.get("unless-bound") and name in scope.slots:
            return
        is_redirected = bool(scope.redirects and name in scope.redirects)
        home = scope.redirects[name] if scope.redirects and is_redirected else scope
        if value is not None and "scope" not in fact and not fact.get("exact"):
            value = (Op.INFERRED, "", (value,))
        binding = Binding(fact.get("position", after.end_byte), value)
        if home.kind in ("module", "class") and not fact.get("local"):
            binding.declaration = defined(self._variable(home, name, at, fact, declared))
        if declared:
            home.slot(name).declared_type = home.slot(name).declared_type or declared
            if not (self._language.narrows_on_assignment and value and "scope" not in fact):
                binding.value = instance(declared)
        if fact.get("hoisted"):
            binding.hidden_in = after
        is_hoisted = (
            is_redirected or bool(fact.get("hoisted")) or (self._language.hoists and home.kind in ("module", "class"))
        )
        if "scope" in fact:
            scope.slot(name).placed.append((binding, self.bodies[scope]))
        else:
            self._place(home, name, binding, at, is_hoisted)

    def _reassign(self, name: str, at: Node, value: Term, after: Node) -> None:
        """Assign to a variable that was declared before, here or further out, unless its type is settled."""
        is_same_body = True
        for scope in self._outline.at(at.start_byte).outwards():
            if scope.kind != "class" and (slot := scope.slots.get(name)):
                if not slot.declared_type and not slot.has_declared:
                    variable = self._variables.get((scope, name))
                    binding = Binding(after.end_byte, value, defined(variable) if variable else None)
                    self._place(scope, name, binding, at, not is_same_body or variable is not None)
                return
            if scope.definition and scope.definition.flag("sealed"):
                return
            is_same_body = is_same_body and scope.kind == "block"

    def _bind_member(self, fact: dict[str, Any], target: Node, term: Term, value: Operand, declared: Operand) -> None:
        """`self.x = ...` declares a field; and any `a.x = ...` says what `a.x` is from there on."""
        _, name_node, (owner,) = term
        name, position = text_of(name_node), (fact.get("after") or target).end_byte
        assigned = (Op.INFERRED, "", (value,)) if value else None
        if (holder := self._class_of_receiver(owner)) and self._may_be_field(holder, name):
            at = node_of(name_node) or target
            variable = self._variable(holder, name, at, {**fact, "field": True}, declared)
            if variable.at is at:
                self.bound_at.add(at.start_byte)
            slot = holder.slot(name)
            slot.declared_type = slot.declared_type or declared
            slot.hoisted.append(Binding(0, assigned, defined(variable), hidden_in=self._class_body(holder)))
        if assigned and self._language.narrows_on_assignment and self._track(target, name):
            scope = self._outline.binding_scope({"past-blocks": True}, target.start_byte)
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
                return function.home if is_self or self._receivers.get(scope) == name else None
        return None

    def _may_be_field(self, holder: Scope, name: str) -> bool:
        """Not if the class has a method or a property of that name."""
        return name not in holder.slots or (holder, name) in self._variables

    def _variable(self, home: Scope, name: str, at: Node, fact: dict[str, Any], declared: Operand) -> Definition:
        """The variable of that name, defined by its first binding."""
        variable = self._variables.get((home, name))
        if variable is None:
            variable = self._variables[home, name] = Definition("variable", name, at, fact.get("span") or at, {}, home)
            variable.slot = home.slot(name)
            variable.fact.update({key: value for key, value in fact.items() if value is True or key == "doc"})
            self._outline.definitions.append(variable)
        elif not fact.get("field"):
            variable.fact.pop("field", None)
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
            scope.slot(name).placed.append((binding, self.block_at(at.start_byte)))


def _choice(first: Node, second: Node | None, until: Node | None, repeats: bool) -> Choice:
    other = second.byte_range if second else (first.end_byte, (until or first).end_byte)
    choice = Choice(min(first.start_byte, other[0]), max(first.end_byte, other[1], first.start_byte + 1), repeats)
    choice.branches = [Block(*first.byte_range, choice), Block(*other, choice)]
    return choice
