"""Signs that a definition which has left the graph may still exist, made in a way that the graph cannot see."""

from __future__ import annotations

import re

from kengraph.model.graph import STAR_IMPORT, TYPE_KINDS
from kengraph.query import names
from kengraph.query.comparison import Comparison

_CATCH_ALLS = ("__getattr__", "method_missing", "__call", "__callStatic", "__get")


def may_survive(both: Comparison, old_key: int) -> bool:
    old = both.old.node(old_key)
    if _may_be_unread(both, old_key):
        return True
    if old.path is None or old.kind == "module":
        return False
    if old.name.startswith("__") and old.name.endswith("__"):
        return True  # the language supplies a default
    holders = [both.old.node(outer).id for outer in both.old.containers(old_key)]
    if any(_is_caught(both, name) for name in (old.name, *(h.rpartition("::")[2] for h in holders if "::" in h))):
        return True
    if old.id in both.renamed or old.id in both.moved:
        return False
    outers = [key for outer in both.old.containers(old_key) if (key := both.now(outer))]
    return _is_made_anew(both, old.path, old.name) or any(_may_generate(both, old.path, outer) for outer in outers)


def _may_be_unread(both: Comparison, old_key: int) -> bool:
    """A file that could not be read in full may hold it, a re-export of it, or a base that has its like."""
    old, unread = both.old.node(old_key), both.new_unread
    if old.id in both.undecided or (old.path and both.is_skipped(old.path)):
        return True
    if old.path is None or not (unread.skipped or unread.partial):
        return False
    owners = [key for outer in both.old.containers(old_key) if (key := both.now(outer))]
    types = [key for key in owners if both.new.node(key).kind in TYPE_KINDS]
    if (now := both.now(old_key)) is not None:
        # A name lost its way to it. An edit to an unread file that names it, or its class, may be the sole cause.
        return any(unread.hiding_uses([key]).intersection(both.unread_changes) for key in (now, *types))
    suppliers = set().union(*map(unread.hiding_bases, types)) if types else unread.imported_by(old.path, [old.name])
    return not suppliers.isdisjoint(unread.defining(old.name, old.path))


def _is_caught(both: Comparison, name: str) -> bool:
    """As when a module keeps a deprecated name alive."""
    catchers = (both.new.node(key) for catcher in _CATCH_ALLS for key in both.new.definitions_named(catcher))
    bodies = (both.new.lines(node.path or "")[(node.line or 1) - 1 : node.end_line] for node in catchers)
    return any(re.search(rf"""["':]{re.escape(name)}\b""", line) for body in bodies for line in body)


def _is_made_anew(both: Comparison, path: str, name: str) -> bool:
    """A new line of its file imports the name, hands it to a macro, or has it in a string of bare names."""
    word = rf"\b{re.escape(name)}\b"
    making = re.compile(
        rf"""(?:import|use)\s.*{word}|\w!\s*[({{\[]\s*{word}|\(.*["'][\w\s,]*{word}[\w\s,]*["']\s*[)\]]"""
    )
    return any(making.search(line[:1000]) for line in both.new_lines(path).values())


def _may_generate(both: Comparison, path: str, outer: int) -> bool:
    """A type with a new annotation, such as Lombok's; or a module that takes in all of a library."""
    new, node = both.new, both.new.node(outer)
    if node.kind == "variable":  # it was a type, and is now made by a call
        return both.old_node(node.id).kind in TYPE_KINDS if node.id in both.before else False
    if node.kind in TYPE_KINDS:
        header = range(new.first_line(outer), (node.line or 0) + 1)
        return any(number in header and "@" in line for number, line in both.new_lines(path).items())
    stars = new.members_named(outer, STAR_IMPORT)
    return any(new.node(module).path is None for star in stars for module in names.imported(new, star))
