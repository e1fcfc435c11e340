"""Look a name up in the scopes around a position, and return the expression that it is bound to there."""

from __future__ import annotations

from typing import Any, Protocol

from tree_sitter import Node

from kengraph.code.extract.branches import Branches
from kengraph.code.extract.flow import UNBOUND, Binding, Slot
from kengraph.code.extract.outline import Definition, Outline, Scope
from kengraph.code.extract.table import Table
from kengraph.code.extract.terms import UNKNOWN, Operand, instance, text_of
from kengraph.code.facts import Op
from kengraph.code.flags import Flag
from kengraph.code.language import Language

_IN_PROGRESS = -1


class Lower(Protocol):
    def __call__(self, operand: Operand, position: int = 0) -> int: ...


class Names:
    caches_in_scopes = True  # the scopes are shared by all lowerings of a file, so only one kind may cache there

    def __init__(self, language: Language, outline: Outline, branches: Branches, table: Table, lower: Lower) -> None:
        self._language = language
        self._outline = outline
        self._branches = branches
        self._table = table
        self._lower = lower
        self._bound: dict[Binding, int] = {}
        self._opened: dict[Scope, list[int]] = {}
        self._unfinished = 0  # bindings and opened scopes that are being lowered
        # If one of those refers back to itself, the results computed meanwhile are incomplete. These are their cache
        # entries, which are dropped when the outermost one is finished.
        self.provisional: list[tuple[dict[Any, int], object]] | None = None

    def meaning(self, name: str, position: int, start: Scope, sees_class: bool = True) -> int:
        scope: Scope | None = start
        searched: list[int] = []
        inner: Scope | None = None  # the last function or class scope that the search has left
        found, is_cacheable = None, sees_class and self.caches_in_scopes
        while scope is not None and found is None:
            slot = scope.slots.get(name)
            if slot and (scope.kind != "class" or (self._language.class_bodies_run and sees_class and inner is None)):
                found = self._in_slot(name, slot, scope, position, inner)
                if found is not None and scope.opened_at:
                    found = self.unless_replaced(name, found, scope, scope.end if inner else position)
                is_cacheable = is_cacheable and slot.is_the_same_throughout(start.start, inner is not None)
                if found is not None and self._language.locals_hide_members and _is_local(slot, scope):
                    searched = []
            if found is None and scope.opened:
                searched += self.opened(scope)
            if scope.kind not in ("block", "generic"):
                inner = scope
            scope = None if scope.is_sealed else scope.parent
        if found is None or searched:
            operands = tuple(searched) if found is None else (*searched, found)
            found = self._table.add(Op.LOOKUP if found is None else Op.SHADOWED, name, operands)
        if is_cacheable and self.provisional is None:
            start.cached_names[name] = found
        return found

    def unless_replaced(self, name: str, bound: int, scope: Scope, position: int) -> int:
        """Return a bound name's expression, allowing for star imports between its last binding and the position."""
        last = max((b.position for b, _ in scope.slots[name].placed if b.position <= position), default=position)
        for at, container in reversed(list(zip(scope.opened_at, self.opened(scope), strict=False))):
            if last < at < position:
                replaced = self._table.add(Op.SHADOWED, name, (container, bound))
                bound = self._table.union([replaced, bound]) if self._branches.block_at(at).choice else replaced
        return bound

    def is_local(self, name: str, position: int) -> bool:
        """Whether a name is a parameter or a local variable there, and so leads to no definition."""
        scope: Scope | None = self._outline.at(position)
        while scope and (scope.kind in ("function", "block") or _is_plain_object(scope, name)):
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
            if scope.is_sealed:
                break
        return False

    def opened(self, scope: Scope) -> list[int]:
        """Lower the containers that a scope opens, such as star imports. Each may depend only on earlier ones."""
        if scope not in self._opened:
            lowered = self._opened[scope] = []
            self._unfinished += 1
            for operand in scope.opened:
                lowered.append(self._lower(operand, scope.end - 1))
            self._finish()
        elif len(self._opened[scope]) < len(scope.opened) and self.provisional is None:
            self.provisional = []
        return self._opened[scope]

    def _in_slot(self, name: str, slot: Slot, scope: Scope, position: int, inner: Scope | None) -> int | None:
        if len(slot.placed) == 1 and not slot.hoisted:  # most names are bound once, above all their uses
            only, block = slot.placed[0]
            if block.choice is None and only.position <= position and not only.is_test and not slot.declared_type:
                return self._lower(only.declaration) if only.declaration else self._bound_value(only)
        found = self._reaching(slot, scope, position, inner) if slot.placed else []
        bindings = [binding for binding in found if binding is not UNBOUND]
        is_only_tested = all(binding.is_test for binding in bindings)
        if slot.hoisted and (not bindings or not is_only_tested or UNBOUND in found):
            bindings += [binding for binding in slot.hoisted if _is_visible(binding, scope, position)]
        if not bindings:
            return None
        value = self.value_of(slot, bindings)
        if UNBOUND in found and is_only_tested and not slot.hoisted and scope.parent:
            return self._table.union([value, self.meaning(name, position, scope.parent, sees_class=False)])
        variable = next((binding.declaration for binding in bindings if binding.declaration), None)
        if variable is None:
            return value
        declaration = self._lower(variable)
        if len(slot.placed) + len(slot.hoisted) == 1:
            return declaration
        return self._table.add(Op.NARROWED, "", (declaration, value))

    def _reaching(self, slot: Slot, scope: Scope, position: int, inner: Scope | None) -> list[Binding]:
        if inner is None:
            found = slot.reaching(self._branches.block_at(position), position)
            if found == [UNBOUND] and scope.kind == "module":  # a forward reference, as in an annotation
                return [binding for binding in self.at_end(slot, scope) if not _is_being_defined(binding, position)]
            return found
        if scope.kind == "module" and any(outer.kind == "function" for outer in self._outline.at(position).outwards()):
            return self.at_end(slot, scope)
        around = self._branches.bodies[inner].parent
        found = slot.reaching(around, inner.start) if around else []
        if scope.kind == "module":
            return found if found != [UNBOUND] else self.at_end(slot, scope)
        # A closure runs later, so it also sees what is assigned after it. In a language that hoists, such a binding
        # is a new variable, which counts only if there is no earlier one.
        if (self._language.hoists and found != [UNBOUND]) or not self._language.closures_see_later_locals:
            return found
        return found + [binding for binding, _ in slot.placed if binding.position > inner.start and not binding.is_test]

    def at_end(self, slot: Slot, scope: Scope) -> list[Binding]:
        found = slot.reaching(self._branches.bodies[scope], scope.end)
        return found if found and found != [UNBOUND] else [binding for binding, _ in slot.placed if not binding.is_test]

    def value_of(self, slot: Slot, bindings: list[Binding]) -> int:
        """What a name holds after one of these bindings."""
        if len(bindings) == 1 and not slot.declared_type:
            return self._bound_value(bindings[0])
        declared = self._lower(instance(slot.declared_type)) if slot.declared_type else None
        values = []
        for binding in bindings:
            value = self._bound_value(binding)
            if declared is not None and value != declared and not binding.is_test and not binding.is_declared:
                value = (
                    self._table.add(Op.FIRST, "assigned", (value, declared))
                    if value > self._table.nothing
                    else declared
                )
            values.append(value)
        return self._table.union(values)

    def value_term(self, binding: Binding) -> Operand:
        return binding.value

    def _bound_value(self, binding: Binding) -> int:
        number = self._bound.get(binding)
        if number == _IN_PROGRESS:
            self.provisional = self.provisional or []
            return self._table.nothing
        if number is None:
            self._bound[binding] = _IN_PROGRESS
            self._unfinished += 1
            number = self._bound[binding] = self._lower(
                self.value_term(binding) or UNKNOWN, max(binding.position - 1, 0)
            )
            if self.provisional is not None and self._unfinished > 1:
                self.provisional.append((self._bound, binding))
            self._finish()
        return number

    def _finish(self) -> None:
        self._unfinished -= 1
        if self.provisional is not None and not self._unfinished:
            for cache, key in self.provisional:
                cache.pop(key, None)
            self.provisional = None

    def narrowed_member(self, path: Node, member: int) -> int:
        """Narrow a member such as `self.x` by the assignments and type tests in the current function."""
        name, position = text_of(path), path.start_byte
        for scope in self._outline.at(position).outwards():
            if slot := scope.slots.get(name):
                found = slot.reaching(self._branches.block_at(position), position)
                if found and found != [UNBOUND]:
                    values = [member if binding is UNBOUND else self._bound_value(binding) for binding in found]
                    return self._table.add(Op.NARROWED, "", (member, self._table.union(values)))
            if scope.kind != "block":
                break
        return member


def _is_plain_object(scope: Scope, name: str) -> bool:
    """Whether it is an object's literal that cannot hide that name."""
    is_object = scope.definition is not None and scope.definition.kind == "object"
    return is_object and not scope.opened and name not in scope.slots


def _is_local(slot: Slot, scope: Scope) -> bool:
    is_bound = bool(slot.hoisted) or any(not binding.is_test for binding, _ in slot.placed)
    return is_bound and scope.kind in ("function", "block")


def _is_being_defined(binding: Binding, position: int) -> bool:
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
    """A definition in a shared namespace is looked up there even by its own file, since others may overload it."""
    definition = _definition_of(binding) if scope.namespace is not None else None
    return definition is not None and not definition.has(Flag.FILE_PRIVATE)
