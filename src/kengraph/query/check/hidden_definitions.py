"""Detect that a definition removed from the graph may still exist, created in a way that the graph cannot see."""

from __future__ import annotations

import re

from kengraph.model.graph import STAR_IMPORT, TYPE_KINDS, is_special_name
from kengraph.query import names
from kengraph.query.comparison import Comparison

_CATCH_ALLS = ("__getattr__", "method_missing", "__call", "__callStatic", "__get")


def may_still_exist(comparison: Comparison, old_key: int) -> bool:
    old = comparison.old.node(old_key)
    if _may_be_unread(comparison, old_key):
        return True
    if old.path is None or old.kind == "module":
        return False
    if is_special_name(old.name):
        return True  # the language supplies a default
    holders = [comparison.old.node(outer).id for outer in comparison.old.containers(old_key)]
    if any(
        _is_handled_by_catch_all(comparison, name)
        for name in (old.name, *(h.rpartition("::")[2] for h in holders if "::" in h))
    ):
        return True
    if old.id in comparison.renamed or old.id in comparison.moved:
        return False
    outers = [key for outer in comparison.old.containers(old_key) if (key := comparison.key_now(outer))]
    return _may_be_redefined(comparison, old.path, old.name) or any(
        _may_generate(comparison, old.path, outer) for outer in outers
    )


def _may_be_unread(comparison: Comparison, old_key: int) -> bool:
    """Whether an unread file may contain the definition, a re-export of it, or a base class with the same member."""
    old, unread = comparison.old.node(old_key), comparison.new_unread
    if old.id in comparison.undecided or (old.path and comparison.is_skipped(old.path)):
        return True
    if old.path is None or not (unread.skipped or unread.partial):
        return False
    owners = [key for outer in comparison.old.containers(old_key) if (key := comparison.key_now(outer))]
    types = [key for key in owners if comparison.new.node(key).kind in TYPE_KINDS]
    if (now := comparison.key_now(old_key)) is not None:
        # It still exists, but a name no longer resolves to it. The only cause may be an edit to an unread file that
        # names it or its class.
        return any(unread.hiding_uses([key]).intersection(comparison.unread_changes) for key in (now, *types))
    suppliers = set().union(*map(unread.hiding_bases, types)) if types else unread.imported_by(old.path, [old.name])
    return not suppliers.isdisjoint(unread.defining(old.name, old.path))


def _is_handled_by_catch_all(comparison: Comparison, name: str) -> bool:
    """Whether a method such as `__getattr__` has the name in it, as when a module keeps a deprecated name working."""
    catchers = (
        comparison.new.node(key) for catcher in _CATCH_ALLS for key in comparison.new.definitions_named(catcher)
    )
    bodies = (comparison.new.lines(node.path or "")[(node.line or 1) - 1 : node.end_line] for node in catchers)
    return any(re.search(rf"""["':]{re.escape(name)}\b""", line) for body in bodies for line in body)


def _may_be_redefined(comparison: Comparison, path: str, name: str) -> bool:
    """Whether a new line of the file imports the name, passes it to a macro, or has it in a string of bare names."""
    word = rf"\b{re.escape(name)}\b"
    pattern = re.compile(
        rf"""(?:import|use)\s.*{word}|\w!\s*[({{\[]\s*{word}|\(.*["'][\w\s,]*{word}[\w\s,]*["']\s*[)\]]"""
    )
    return any(pattern.search(line[:1000]) for line in comparison.new_lines(path).values())


def _may_generate(comparison: Comparison, path: str, outer: int) -> bool:
    """Whether the container may supply it, by a new annotation (as Lombok does) or a star import of a library."""
    new, node = comparison.new, comparison.new.node(outer)
    if node.kind == "variable":  # it was a type, and is now made by a call
        return comparison.old_node(node.id).kind in TYPE_KINDS if node.id in comparison.before else False
    if node.kind in TYPE_KINDS:
        header = range(new.first_line(outer), (node.line or 0) + 1)
        return any(number in header and "@" in line for number, line in comparison.new_lines(path).items())
    stars = new.members_named(outer, STAR_IMPORT)
    return any(new.node(module).path is None for star in stars for module in names.imported(new, star))
