"""Map what the resolver found to the address of its node."""

from __future__ import annotations

from kengraph.code.flags import Flag
from kengraph.code.resolve.members import external_name
from kengraph.code.resolve.values import Atom, External, Function, Instance, Module, Type, Variable, class_of
from kengraph.code.resolve.workspace import Declaration
from kengraph.model.graph import TYPE_KINDS, fileless_id
from kengraph.model.rows import Address


def declaration_named(atom: Atom) -> Declaration | None:
    """Return the definition that an atom names. An instance names none."""
    if type(atom) is Function or type(atom) is Variable:
        return None if atom.declaration.has(Flag.NODELESS) else atom.declaration
    own = class_of(atom) if type(atom) is Type and type(atom.of) is Instance else None
    return own if own and not own.has(Flag.NODELESS) else None


def address_of(declaration: Declaration) -> Address:
    if declaration.is_external:
        kind = "class" if declaration.kind in TYPE_KINDS else "function"
        return None, fileless_id(kind, external_name(declaration))
    return declaration.unit.path, declaration.key


def project_address(declaration: Declaration | None) -> Address | None:
    """Return the address of a declaration, or None if it has no node in the project."""
    if declaration is None or declaration.is_external or declaration.has(Flag.NODELESS):
        return None
    return declaration.unit.path, declaration.key


def module_address(atom: Atom) -> Address | None:
    if type(atom) is External or (type(atom) is Module and atom.unit and atom.unit.is_external):
        return None, fileless_id("module", atom.name)
    return (atom.path, atom.scope) if type(atom) is Module and atom.unit else None
