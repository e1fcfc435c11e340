"""Inheritance: a type's parameters, its ancestors in look-up order, and the members that it has through them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.facts import ANY_TYPE, extension_key, spelling
from kengraph.code.flags import Flag
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.types import Known, substitute, type_parameters_in
from kengraph.code.resolve.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Type,
    TypeParameter,
    Value,
    Variable,
    class_of,
    one,
    union,
)
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

MAX_ANCESTORS = 1_000  # of one type; those that come later in its order are dropped
UNKNOWN_BASE = External("")  # stands for a base that could not be resolved, and may have any member


class Hierarchy:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._semantics = resolver.semantics

    @memoised(())
    def type_parameters(self, generic: Declaration) -> tuple[TypeParameter, ...]:
        """Return the declared type parameters or, if there are none, those that appear in the bases."""
        if declared := generic.symbol.type_parameters:
            types = [atom for at in declared for atom in self._resolver.evaluate(generic.unit, at).of_kind(Type)]
            return tuple(atom.of for atom in types if type(atom.of) is TypeParameter)
        bases = sorted(self.written_bases(generic), key=lambda base: not self._semantics.lists_type_parameters(base))
        return type_parameters_in(Value(tuple(bases)))

    def own_instance(self, generic: Declaration) -> Instance:
        """An instance as the type's own code sees it, with each type parameter standing for itself."""
        return Instance(generic, tuple(map(one, self.type_parameters(generic))))

    def type_arguments(self, generic: Declaration, known: Known) -> tuple[Value, ...]:
        return tuple(known.get(parameter.name, UNKNOWN) for parameter in self.type_parameters(generic))

    @memoised(())
    def written_bases(self, declaration: Declaration) -> tuple[Instance, ...]:
        bases = []
        for expression in declaration.symbol.bases:
            options = self._resolver.types.instances(self._resolver.evaluate(declaration.unit, expression)).options
            instances = filter(None, map(self._resolver.types.as_instance, options))
            bases.append(next(instances, Instance(UNKNOWN_BASE)))
        return tuple(bases)

    @memoised(())
    def bases(self, of: Declaration | External) -> tuple[Instance, ...]:
        """Return the direct bases, including those that extensions add."""
        parts = (of, *self._semantics.other_parts(of)) if type(of) is Declaration else ()
        bases = [base for part in parts for base in self.written_bases(part)]
        bases += self._semantics.further_bases(of) if type(of) is Declaration else ()
        own = self.own_instance(of) if type(of) is Declaration else Instance(of)
        for extension in self.extensions(of, ""):
            known = self._resolver.types.known_from_extension(extension, own)
            for base in self.written_bases(extension):
                bases += substitute(one(base), known).of_kind(Instance)
        return tuple(bases[:MAX_ANCESTORS] or self._semantics.implicit_bases(of))

    @memoised(())
    def ancestors(self, of: Declaration | External) -> tuple[Instance, ...]:
        """Return the ancestors in member look-up order, with arguments in terms of the type's own parameters."""
        chains = []
        for base in self.bases(of):
            chains.append(self.views(base))
            self.memo.spend(len(chains[-1]))
        return tuple(ancestor for ancestor in self._semantics.linearize(chains) if ancestor.of != of)[:MAX_ANCESTORS]

    def lineage(self, of: Declaration | External) -> list[Declaration | External]:
        """The type, then its ancestors."""
        return [of, *[ancestor.of for ancestor in self.ancestors(of)]]

    def ancestors_of(self, instance: Instance) -> list[Instance]:
        ancestors = self.ancestors(instance.of)
        if not any(ancestor.arguments for ancestor in ancestors):
            return list(ancestors)
        known = self.arguments_of(instance)
        return [Instance(a.of, tuple(substitute(value, known) for value in a.arguments)) for a in ancestors]

    def views(self, instance: Instance) -> list[Instance]:
        """An instance as itself, then as each of its ancestors."""
        return [instance, *self.ancestors_of(instance)]

    def arguments_of(self, instance: Instance) -> dict[str, Value]:
        if not instance.arguments or type(instance.of) is not Declaration:
            return {}
        names = self.type_parameters(instance.of)
        return {name.name: value for name, value in zip(names, instance.arguments, strict=False)}

    def view(self, instance: Instance, ancestor: Declaration | External) -> Instance | None:
        """An instance seen as one of its ancestors."""
        if instance.of == ancestor:
            return instance
        return next((found for found in self.ancestors_of(instance) if found.of == ancestor), None)

    def distance(self, of: Declaration | External, ancestor: Declaration | External) -> int | None:
        """Return the index in the look-up order: 0 for the type itself, and None if it is not an ancestor."""
        order = self.lineage(of)
        return order.index(ancestor) if ancestor in order else None

    @memoised(())
    def extensions(self, of: Declaration | External, member: str) -> tuple[Declaration, ...]:
        """Return the extensions that add this member to the type. With no member, return those that add bases."""
        if not self._semantics.has_extensions:
            return ()
        published = self._resolver.published(extension_key(spelling(of.name).rpartition(".")[2], member))
        found = [
            block.declaration
            for block in published.of_kind(Variable)
            if any(atom.of == of for atom in self.extended_by(block.declaration).of_kind(Instance))
        ]
        return tuple(sorted(found, key=lambda block: bool(block.symbol.bases)))

    def extended_by(self, extension: Declaration) -> Value:
        extended = self._resolver.types.instances(self._resolver.result(extension, 0))
        return Value(tuple(self._resolver.types.as_instance(atom) or atom for atom in extended.options))

    def blanket_extensions(self, member: str) -> list[Declaration]:
        """Return the extensions that add this member to every type within some bounds."""
        if not self._semantics.has_extensions:
            return []
        published = self._resolver.published(extension_key(ANY_TYPE, member))
        return [block.declaration for block in published.of_kind(Variable)]

    def own_member(self, of: Declaration | External, name: str) -> Value | None:
        own = None
        for part in (of, *self._semantics.other_parts(of)) if type(of) is Declaration else ():
            if more := self._resolver.bound(part.unit, part.key, name):
                own = union([own, more]) if own else more
        blocks = self.extensions(of, name) if self._semantics.has_extensions else ()
        if not blocks:
            return own
        # A member from a plain extension hides one from an extension that implements a base.
        blocks = tuple(block for block in blocks if bool(block.symbol.bases) == bool(blocks[0].symbol.bases))
        added = [self._resolver.bound(block.unit, block.key, name) for block in blocks]
        return self._semantics.merged(union(filter(None, [own, *added])))

    @memoised(None)
    def member(self, of: Declaration | External, name: str, after: Declaration | None) -> Value | None:
        """The declarations of a member, without a receiver. With `after`, only in the ancestors that follow it."""
        order = self.lineage(of)
        found: Value | None = None
        may_be_hidden = False  # by an earlier base whose members are not known
        for owner in order[order.index(after) + 1 if after in order else 0 :]:
            if (here := self.own_member(owner, name)) is None:
                may_be_hidden |= type(owner) is External and not self._semantics.is_marker(owner.name)
                continue
            if found is None:
                found = here.marked(may_be_hidden)
            elif found.of_kind(Function):
                found = union([found, Value(tuple(here.of_kind(Function)))])
            elif _inherited_wins(here, found):
                return here
            if not (_is_undeclared(found) or (self._semantics.inherits_overloads and found.of_kind(Function))):
                break
        return found

    def owner_of(self, member: Declaration) -> Declaration | None:
        """The type that has this member, even if an extension gave it."""
        owner = member.owner
        if owner and owner.kind == "extension":
            return class_of((self.extended_by(owner).options or UNKNOWN.options)[0])
        return owner


def _is_undeclared(member: Value) -> bool:
    return all(type(atom) is Variable and not atom.declaration.has(Flag.DECLARED) for atom in member.options)


def _inherited_wins(inherited: Value, own: Value) -> bool:
    """Whether the inherited member wins: assigning to `self.x` makes no new member if an ancestor declares one."""
    is_field = all(variable.declaration.has(Flag.FIELD) for variable in own.of_kind(Variable))
    return is_field and not _is_undeclared(inherited)
