"""Read the chain of calls that builds a route."""

from __future__ import annotations

from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import field
from kengraph.code.extract.terms import Operand, arguments_of
from kengraph.code.facts import Op
from kengraph.code.languages.go.web.syntax import called_name, next_in_chain
from kengraph.code.languages.go.web.tables import Row, in_row, rows_around

_BUILDERS = frozenset(
    {"Path", "PathPrefix", "Methods", "Name", "Host", "Schemes", "Headers", "HeadersRegexp", "Queries"}
    | {"MatcherFunc", "BuildVarsFunc", "NewRoute", "Handle", "HandleFunc", "Handler", "HandlerFunc"}
)


def _chains(call: Node) -> list[list[Any]]:
    """For each row of a table around it: the router, path, methods, handler, name, and the path as it is written."""
    links, router = [call], field(field(call, "function"), "operand")
    while router and called_name(router) in _BUILDERS:
        links.insert(0, router)
        router = field(field(router, "function"), "operand")
    while called_name(call) != "Subrouter" and (outer := next_in_chain(links[-1])):
        links.append(outer)
    return [[router, *_parts(links, row)] for row in rows_around(call)] if links[1:] else []


def _parts(links: list[Node], row: Row | None) -> list[Any]:
    given = {called_name(link): [in_row(row, each) for each in arguments_of(link)] for link in links}

    def first(*names: str) -> list[Operand]:
        return [argument for name in names for argument in given.get(name, [])[:1]]

    pieces = first("PathPrefix", "Path", "Handle", "HandleFunc")
    handlers = [argument for name in given if name.startswith("Handle") for argument in given[name][-1:]]
    rest = [(Op.TEXT, "/*", ())] if handlers and pieces == first("PathPrefix") and pieces else []
    path = (Op.JOINED, "", (*pieces, *rest)) if pieces else None
    return [path, given.get("Methods", []), *(next(iter(each), None) for each in (handlers, first("Name"), pieces))]


FUNCTIONS = {"gorilla-chains": _chains}
