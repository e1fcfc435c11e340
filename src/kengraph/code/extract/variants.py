"""Add to a file's facts those of a variant, which is the same file with other branches of its `#if` directives.

Invariant: nothing that is already known changes its id or its place. A definition that several branches give has one
node, which has the uses of them all.
"""

from __future__ import annotations

from msgspec.structs import replace

from kengraph.code.extract.outline import Outline
from kengraph.code.extract.table import Table
from kengraph.code.facts import OPENED, Interface, Op, Reference, ReferenceKind
from kengraph.model.fingerprints import fingerprint
from kengraph.model.rows import NodeRow

_PLACING = (ReferenceKind.DEFINES, ReferenceKind.CONTAINS)


class SharedKeys:
    """Assigns the keys of a file's definitions, and then those of each of its variants."""

    def __init__(self) -> None:
        self._by_end: dict[tuple[str, int], tuple[str, str]] = {}
        self._variant = 0

    def assign(self, outline: Outline) -> None:
        """Headers that share a name and a body are one function, whatever their parameters."""
        functions = [(d, (d.name, d.span.end_byte)) for d in outline.definitions if d.kind == "function" and d.name]
        for function, end in functions if self._variant else ():
            function.key, function.qualified_name = self._by_end.get(end, ("", ""))
        outline.assign_keys()
        for function, end in functions:
            self._by_end[end] = function.key, function.qualified_name
        # Anonymous definitions are only numbered, so the same key in another variant may be another definition.
        for definition in outline.definitions if self._variant else ():
            if not definition.name:
                definition.key += f"\0{self._variant}"
        self._variant += 1


def add_references(known: list[Reference], added: list[Reference], new_ids: set[str], table: Table) -> None:
    places = {(reference.kind, reference.source, reference.line, reference.column) for reference in known}
    for reference in added:
        if reference.kind in _PLACING:
            if table.expressions[reference.target][1] in new_ids:
                known.append(reference)
        elif (reference.kind, reference.source, reference.line, reference.column) not in places:
            known.append(reference)


def add_nodes(known: list[NodeRow], added: list[NodeRow]) -> list[tuple[int, int]]:
    """Return the places where a definition that already had a node is named."""
    index, repeated = {node.local_id: number for number, node in enumerate(known)}, []
    for node in added:
        if (number := index.get(node.local_id)) is None:
            known.append(node)
            continue
        first = known[number]
        if node.line and node.column and node.line != first.line:
            repeated.append((node.line, node.column))
        if node.fingerprint != first.fingerprint:
            # An edit in any branch is a change. Version 1 knew only the first branch.
            both = fingerprint(f"{first.fingerprint} {node.fingerprint}".encode())
            known[number] = first._replace(fingerprint=both, fingerprint_1=first.fingerprint_1 or first.fingerprint)
    return repeated


def add_interface(known: Interface, added: Interface, table: Table) -> None:
    """Both must have been built on that table."""
    for key, symbol in added.symbols.items():
        first = known.symbols.setdefault(key, symbol)
        accepted = [signature.parameters for signature in first.signatures]
        if others := [signature for signature in symbol.signatures if signature.parameters not in accepted]:
            known.symbols[key] = replace(first, signatures=(*first.signatures, *others))
    for key, names in added.scopes.items():
        _add_names(known.scopes.setdefault(key, {}), names, table)
    _add_names(known.published, added.published, table)


def _add_names(known: dict[str, int], added: dict[str, int], table: Table) -> None:
    for name, number in added.items():
        if known.setdefault(name, number) != number:
            op = Op.TUPLE if name == OPENED else Op.UNION
            parts = tuple(dict.fromkeys(part for each in (known[name], number) for part in _parts(each, op, table)))
            known[name] = table.add(op, "", parts) if name == OPENED else table.union(parts)


def _parts(number: int, op: int, table: Table) -> tuple[int, ...]:
    own_op, _, operands = table.expressions[number]
    return operands if own_op == op else (number,)
