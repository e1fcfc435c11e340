"""Find the functions that a framework runs because of the names of their file and their export."""

from __future__ import annotations

from kengraph.code.resolve.addresses import declaration_named, project_address
from kengraph.code.resolve.entities.routing import Handler
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Module
from kengraph.model import paths

_SUFFIXES = ("ts", "js", "tsx", "jsx")


def exported_by(resolver: Resolver, folder: str, name: str, *stems: str) -> list[Handler]:
    files = (paths.join(folder, f"{stem}.{suffix}") for stem in stems for suffix in _SUFFIXES)
    units = filter(None, map(resolver.workspace.unit, files))
    values = filter(None, (resolver.members.find(Module(unit.path, unit), name) for unit in units))
    addresses = (project_address(declaration_named(atom)) for value in values for atom in value.options)
    return [Handler(address) for address in addresses if address]
