"""Lower syntax to the file's table of expressions, replacing each name by what its scopes bind it to.

Equal expressions share one entry, so the resolver evaluates `self.assertEqual` once for a class, not once for a call.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.binding import Bindings, instance
from kengraph.code.extract.flow import UNBOUND, Binding, Slot
from kengraph.code.extract.outline import Definition, Outline, Scope
from kengraph.code.extract.terms import UNKNOWN, Form, Operand, Term, children, node_of, spliced, text_of
from kengraph.code.facts import TOP_LEVEL, UNKNOWN_EXPR, Expr, Op
from kengraph.code.language import Language
from kengraph.model.graph import CONTRACT_KINDS
from kengraph.tsg import Graph, GraphNode

MAX_DEPTH = 120  # of one expression, through the locals in it; what lies deeper is unknown
_MAX_ALTERNATIVES = 12  # items of a literal that are looked at for its element type
_HOLDS_TYPES = frozenset({Op.INDEX, Op.UNION, Op.TUPLE, Op.BUILTIN})  # in a type, their operands are types too
# Unknown if their first operand is.
_NEEDS_FIRST = frozenset({Op.MEMBER, Op.CALL, Op.INFERRED, Op.INDEX, Op.PICK, Op.INSTANCE, Op.PARAMETER})
_IN_PROGRESS = -1


class Lowering:
    def __init__(self, language: Language, outline: Outline, bindings: Bindings, graph: Graph) -> None:
        self._language = language
        self._outline = outline
        self._bindings = bindings
        self._terms: dict[int, Any] = graph.scoped["expr"]
        self._wanted: dict[int, Any] = graph.scoped["wanted"]
        self._closures = {d.fact["expression"].id: d for d in outline.definitions if "expression" in d.fact}
        self.expressions: list[Expr] = []
        self._numbers: dict[Expr, int] = {}
        self._depths: list[int] = []
        self._lowered: dict[int, int] = {}
        self._bound: dict[Binding, int] = {}
        self._opened: dict[Scope, list[int]] = {}
        self._depth = 0
        self._unfinished = 0  # bindings and opened scopes that are being lowered
        # Once one of those is met again, results lack it. They are kept only until the outermost is finished.
        self._provisional: list[tuple[dict[Any, int], object]] | None = None
        self.anonymous_types: dict[Definition, None] = {}  # those that an expression refers to
        self.add(Op.UNKNOWN)
        self.nothing = self.add(Op.NOTHING)

    def add(self, op: int, text: str = "", operands: tuple[int, ...] = ()) -> int:
        expression = op, text, operands
        number = self._numbers.get(expression)
        if number is None:
            depth = 1 + max(map(self._depths.__getitem__, operands)) if operands else 0
            if depth > MAX_DEPTH:
                return UNKNOWN_EXPR
            number = self._numbers[expression] = len(self.expressions)
            self.expressions.append(expression)
            self._depths.append(depth)
        return number

    def union(self, options: Iterable[int]) -> int:
        distinct = [option for option in dict.fromkeys(options) if option != self.nothing]
        if len(distinct) == 1:
            return distinct[0]
        return self.add(Op.UNION, "", tuple(distinct)) if distinct else self.nothing

    def lower(self, operand: Operand, position: int = 0, as_type: bool = False) -> int:
        """`position` places the names of a term that no syntax node does."""
        if type(operand) is not Node:
            return UNKNOWN_EXPR if operand is None else self._term(operand, position, as_type)
        key = operand.id
        term = self._terms.get(key)
        if term is None:
            return self._leaf(operand, as_type)
        if not as_type and key in self._lowered:
            return self._lowered[key]
        if type(term) is not tuple:
            return self.lower(term, 0, as_type)
        number = self._term(term, operand.start_byte, as_type)
        if term[0] == Op.MEMBER and (self.expressions[number][1] or text_of(term[1])) in self._bindings.tracked_members:
            number = self._as_last_seen(operand, number)
        if not as_type:
            self._lowered[key] = number
            if self._provisional is not None:
                self._provisional.append((self._lowered, key))
        return number

    def _leaf(self, node: Node, as_type: bool) -> int:
        kind, language = node.type, self._language
        if kind in language.name_nodes:
            position = node.start_byte
            scope, name = self._outline.at(position), text_of(node)
            return scope.settled.get(name) or self._name(name, position, scope)
        if kind in language.wrapper_nodes:
            return self._term((Op.UNION, "", tuple(children(node)[:1]) or (None,)), 0, as_type)
        if kind not in language.literal_nodes:
            return UNKNOWN_EXPR
        if as_type and language.quoted_type and (quoted := language.quoted_type(text_of(node))):
            return self.lower(quoted, node.start_byte, True)
        builtin = language.literal_nodes[kind]
        return self.nothing if builtin is None else self.add(Op.BUILTIN, builtin)

    def _term(self, term: Term, position: int, as_type: bool) -> int:
        op, text, operands = term
        if op < 0:
            return self._form(term, position)
        if op == Op.DEFINITION:
            return self.definition(text)
        if self._depth > MAX_DEPTH:
            return UNKNOWN_EXPR
        self._depth += 1
        as_type = as_type and op in _HOLDS_TYPES
        first = self.lower(operands[0], position, as_type) if operands and op in _NEEDS_FIRST else None
        if first is not None and first <= self.nothing:
            number = first if op in (Op.INFERRED, Op.INSTANCE) else UNKNOWN_EXPR
        elif op == Op.UNION:
            number = self.union([self.lower(o, position, as_type) for o in spliced(operands)[:_MAX_ALTERNATIVES]])
        else:
            lowered: tuple[int, ...] = () if first is None else (first,)
            if len(operands) > len(lowered):
                lowered += tuple([self.lower(o, position, as_type) for o in spliced(operands[len(lowered) :])])
            number = self.add(op, text if type(text) is str else text_of(text), lowered)
        self._depth -= 1
        return number

    def _form(self, term: Term, position: int) -> int:
        form, subject, operands = term
        match form:
            case Form.NAME:
                written = node_of(subject)
                position = written.start_byte if written else position
                return self._name(text_of(subject), position, self._outline.at(position))
            case Form.NAME_OR:
                named = self._form((Form.NAME, subject, ()), position)
                return self.lower(operands[0], position) if self.expressions[named][0] == Op.LOOKUP else named
            case Form.QUOTED if self._language.quoted_type:
                return self.lower(self._language.quoted_type(subject), position, True)
            case Form.AS_TYPE:
                return self.lower(operands[0], position, True)
            case Form.MATCHED:
                return self.lower(self._bindings.matched.get(subject.id), subject.start_byte)
            case Form.SELF:
                return self._self(subject or self._outline.at(position))
            case Form.SUPER:
                scope = self._outline.at(position)
                holder = _class_around(scope)
                return self.add(Op.SUPER, "", (self._self(scope), self._own_type(holder))) if holder else UNKNOWN_EXPR
            case Form.ARGUMENT:
                return self._expected(operands[0], subject)
            case Form.RETURNED:
                function = self._outline.function_at(subject.start_byte)
                declared, context = (function and function.fact.get(part) for part in ("returns", "context"))
                return self.lower(instance(declared) if declared else (Op.CALL, "", (context,)), subject.start_byte)
            case Form.WANTED:
                return self.lower(self._wanted.get(subject.id), subject.start_byte)
            case Form.STATED:
                stated = self._outline.stated_by(subject)
                return self.definition(stated) if stated else UNKNOWN_EXPR
            case Form.OWN_TYPE:
                holder = _class_around(scope := self._outline.at(position))
                if holder and holder.kind not in CONTRACT_KINDS:
                    return self._own_type(holder)
                return self.add(Op.TYPE_OF, "", (self._self(scope),))
            case Form.OWN_MODULE:
                module = next(s.definition for s in self._outline.at(position).outwards() if s.kind == "module")
                return self.definition(module) if module else self.add(Op.DEFINITION, TOP_LEVEL)
        return UNKNOWN_EXPR

    def definition(self, definition: Definition) -> int:
        definition = definition.merged_into or definition
        if definition.kind == "function" and not definition.name:
            return self._callable(definition, self.result(definition))
        if not definition.has_node:
            self.anonymous_types[definition] = None
        return self.add(Op.DEFINITION, definition.key)

    def result(self, function: Definition) -> int:
        """What a function returns: as declared, or else by its `return` and `yield`."""
        position = function.at.start_byte
        if declared := function.fact.get("returns"):
            return self.lower(instance(declared), position)
        if function.scope is None:
            return UNKNOWN_EXPR
        position = function.scope.end - 1
        found = self.union([self.lower(value, position) for value in function.yielded or function.returned])
        if function.yielded and self._language.generator_class:
            found = self.add(Op.BUILTIN, self._language.generator_class, (found,))
        return found if found <= self.nothing else self.add(Op.INFERRED, "", (found,))

    def _callable(self, function: Definition, result: int) -> int:
        return self.add(Op.CALLABLE, "", (result, *[self.parameter_type(fact) for fact in function.parameters]))

    def parameter_type(self, parameter: GraphNode) -> int:
        declared = parameter.get("type")
        return self.lower(instance(declared), parameter["parameter"].start_byte) if declared else UNKNOWN_EXPR

    def _expected(self, call: Node, argument: Node) -> int:
        """Closures from this argument on get their parameters from the call, so only their shape can help."""
        term = self._terms.get(call.id)
        operands = spliced(term[2]) if type(term) is tuple and term[0] == Op.CALL else []
        if argument not in operands:
            return UNKNOWN_EXPR
        place, lowered = operands.index(argument), []
        for number, operand in enumerate(operands):
            closure = self._closures.get(operand.id) if number >= place and type(operand) is Node else None
            is_waiting = closure is not None and closure.kind == "function"
            lowered.append(
                self._callable(closure, UNKNOWN_EXPR)
                if closure and is_waiting
                else self.lower(operand, call.start_byte)
            )
        return self.add(Op.EXPECTED, str(place - 1), (self.add(Op.CALL, "", tuple(lowered)),))

    def _self(self, scope: Scope) -> int:
        for inner in scope.outwards():
            if (function := inner.definition) and (inner.kind == "class" or function.flag("own-self")):
                if function.kind == "object":  # `{a: self.b}` has the `self` of the code around it
                    continue
                if "self" in function.fact:
                    return self.lower(function.fact["self"], function.at.start_byte)
                break
        holder = _class_around(scope)
        if holder is None:
            return UNKNOWN_EXPR
        value = self.add(Op.SELF, "", (self._own_type(holder),))
        method = next(
            (inner.definition for inner in scope.outwards() if inner.definition and inner.definition.owner is holder),
            None,
        )
        return self.add(Op.TYPE_OF, "", (value,)) if method and method.flag("type-as-self") else value

    def _own_type(self, holder: Definition) -> int:
        if holder.kind == "extension":
            return self.lower(holder.fact["type"], holder.at.start_byte, True)
        own = self.definition(holder)
        return self.add(Op.TYPE_OF, "", (own,)) if holder.kind == "object" else own

    def _name(self, name: str, position: int, start: Scope, sees_class: bool = True) -> int:
        scope: Scope | None = start
        searched: list[int] = []
        inner: Scope | None = None  # the last body left on the way out
        found, is_settled = None, sees_class
        while scope is not None and found is None:
            slot = scope.slots.get(name)
            if slot and (scope.kind != "class" or (self._language.class_bodies_run and sees_class and inner is None)):
                found = self._in_slot(name, slot, scope, position, inner)
                is_settled = is_settled and slot.is_the_same_throughout(start.start, inner is not None)
                if found is not None and self._language.locals_hide_members and _is_local(slot, scope):
                    searched = []
            if found is None and scope.opened:
                searched += self.opened(scope)
            if scope.kind not in ("block", "generic"):
                inner = scope
            scope = None if scope.definition and scope.definition.flag("sealed") else scope.parent
        if found is None or searched:
            operands = tuple(searched) if found is None else (*searched, found)
            found = self.add(Op.LOOKUP if found is None else Op.SHADOWED, name, operands)
        if is_settled and self._provisional is None:
            start.settled[name] = found
        return found

    def is_local(self, name: str, position: int) -> bool:
        """Whether a name is a parameter or a local variable there, and so leads to no definition."""
        scope: Scope | None = self._outline.at(position)
        while scope and scope.kind in ("function", "block"):
            if (slot := scope.slots.get(name)) and slot.placed and not slot.placed[0][0].is_test:
                first = slot.placed[0][0]
                return first.position <= position and not slot.hoisted and not slot.has_declared
            scope = scope.parent
        return False

    def is_assigned(self, name: str, position: int) -> bool:
        """Whether a variable of that name is bound above that position, in a scope that is visible from it."""
        for scope in self._outline.at(position).outwards():
            slot = scope.slots.get(name)
            if slot and any(binding.position <= position and not binding.is_test for binding, _ in slot.placed):
                return True
            if scope.definition and scope.definition.flag("sealed"):
                break
        return False

    def opened(self, scope: Scope) -> list[int]:
        """What a scope takes its other names from. One of these may need the ones before it, but never itself."""
        if scope not in self._opened:
            lowered = self._opened[scope] = []
            self._unfinished += 1
            for operand in scope.opened:
                lowered.append(self.lower(operand, scope.end - 1))
            self._finish()
        elif len(self._opened[scope]) < len(scope.opened) and self._provisional is None:
            self._provisional = []
        return self._opened[scope]

    def _in_slot(self, name: str, slot: Slot, scope: Scope, position: int, inner: Scope | None) -> int | None:
        found = self._reaching(slot, scope, position, inner) if slot.placed else []
        bindings = [binding for binding in found if binding is not UNBOUND]
        is_only_tested = all(binding.is_test for binding in bindings)
        if slot.hoisted and (not bindings or not is_only_tested or UNBOUND in found):
            bindings += [binding for binding in slot.hoisted if _is_visible(binding, scope, position)]
        if not bindings:
            return None
        value = self.value_of(slot, bindings)
        if UNBOUND in found and is_only_tested and not slot.hoisted and scope.parent:
            return self.union([value, self._name(name, position, scope.parent, sees_class=False)])
        variable = next((binding.declaration for binding in bindings if binding.declaration), None)
        if variable is None:
            return value
        declaration = self.lower(variable)
        if len(slot.placed) + len(slot.hoisted) == 1:
            return declaration
        return self.add(Op.NARROWED, "", (declaration, value))

    def _reaching(self, slot: Slot, scope: Scope, position: int, inner: Scope | None) -> list[Binding]:
        if inner is None:
            found = slot.reaching(self._bindings.block_at(position), position)
            if found == [UNBOUND] and scope.kind == "module":  # as in an annotation, which is not run where it stands
                return [binding for binding in self.at_end(slot, scope) if not _is_made_at(binding, position)]
            return found
        if scope.kind == "module" and any(outer.kind == "function" for outer in self._outline.at(position).outwards()):
            return self.at_end(slot, scope)
        around = self._bindings.bodies[inner].parent
        found = slot.reaching(around, inner.start) if around else []
        if scope.kind == "module":
            return found if found != [UNBOUND] else self.at_end(slot, scope)
        # A closure runs later, so it also sees what is assigned after it. In a language that hoists, such a binding
        # is a new variable, which counts only if there is no earlier one.
        if (self._language.hoists and found != [UNBOUND]) or not self._language.closures_see_later_locals:
            return found
        return found + [binding for binding, _ in slot.placed if binding.position > inner.start and not binding.is_test]

    def at_end(self, slot: Slot, scope: Scope) -> list[Binding]:
        found = slot.reaching(self._bindings.bodies[scope], scope.end)
        return found if found and found != [UNBOUND] else [binding for binding, _ in slot.placed if not binding.is_test]

    def value_of(self, slot: Slot, bindings: list[Binding]) -> int:
        """What a name holds after one of these bindings."""
        if len(bindings) == 1 and not slot.declared_type:
            return self._bound_value(bindings[0])
        declared = self.lower(instance(slot.declared_type)) if slot.declared_type else None
        values = []
        for binding in bindings:
            value = self._bound_value(binding)
            if declared is not None and value != declared and not binding.is_test and not binding.is_declared:
                value = self.add(Op.FIRST, "assigned", (value, declared)) if value > self.nothing else declared
            values.append(value)
        return self.union(values)

    def _bound_value(self, binding: Binding) -> int:
        number = self._bound.get(binding)
        if number == _IN_PROGRESS:
            self._provisional = self._provisional or []
            return self.nothing
        if number is None:
            self._bound[binding] = _IN_PROGRESS
            self._unfinished += 1
            number = self._bound[binding] = self.lower(binding.value or UNKNOWN, max(binding.position - 1, 0))
            if self._provisional is not None and self._unfinished > 1:
                self._provisional.append((self._bound, binding))
            self._finish()
        return number

    def _finish(self) -> None:
        self._unfinished -= 1
        if self._provisional is not None and not self._unfinished:
            for cache, key in self._provisional:
                cache.pop(key, None)
            self._provisional = None

    def _as_last_seen(self, path: Node, member: int) -> int:
        """Narrow a member such as `self.x` by the assignments and tests that this function made of it."""
        name, position = text_of(path), path.start_byte
        for scope in self._outline.at(position).outwards():
            if slot := scope.slots.get(name):
                found = slot.reaching(self._bindings.block_at(position), position)
                if found and found != [UNBOUND]:
                    values = [member if binding is UNBOUND else self._bound_value(binding) for binding in found]
                    return self.add(Op.NARROWED, "", (member, self.union(values)))
            if scope.kind != "block":
                break
        return member


def _class_around(scope: Scope) -> Definition | None:
    """The type whose instance `self` is. An anonymous object counts only for the functions that take it as theirs."""
    for inner in scope.outwards():
        definition = inner.definition
        if definition and inner.kind == "class" and definition.kind != "object":
            return definition
        if definition and definition.flag("own-self"):
            return definition.owner
    return None


def _is_local(slot: Slot, scope: Scope) -> bool:
    is_bound = bool(slot.hoisted) or any(not binding.is_test for binding, _ in slot.placed)
    return is_bound and scope.kind in ("function", "block")


def _is_made_at(binding: Binding, position: int) -> bool:
    definition = _definition_of(binding)
    return definition is not None and definition.span.start_byte <= position < binding.position


def _definition_of(binding: Binding) -> Definition | None:
    term = binding.declaration or binding.value
    return term[1] if type(term) is tuple and term[0] == Op.DEFINITION else None


def _is_visible(binding: Binding, scope: Scope, position: int) -> bool:
    if binding.hidden_in is not None:
        return not binding.hidden_in.start_byte <= position < binding.hidden_in.end_byte
    return not is_published(binding, scope)


def is_published(binding: Binding, scope: Scope) -> bool:
    """A definition in a shared namespace is found there, even from its own file: other files may overload it."""
    definition = _definition_of(binding) if scope.namespace is not None else None
    return definition is not None and not definition.flag("file-private")
