"""Read constructors, and the endpoints of RTK Query."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import field, field_text
from kengraph.code.extract.terms import UNKNOWN, Operand, arguments_of, children, text_of
from kengraph.code.facts import Op
from kengraph.code.languages.typescript.web.syntax import members_of, unwrapped
from kengraph.model.urls import has_scheme


def _assigned_in_constructor(body: Node, name: Node) -> Node | None:
    constructors = (member for member in children(body) if field_text(member, "name") == "constructor")
    statements = (statement for each in constructors for statement in children(field(each, "body")))
    expressions = (each for statement in statements for each in children(statement))
    own = f"this.{text_of(name)}"
    return next((field(each, "right") for each in expressions if field_text(each, "left") == own), None)


def _endpoints_of(api: Node) -> list[list[Any]]:
    """The name in lower case, and the definition, of each endpoint that has a `query`."""
    listed = (
        each for endpoints in _returned(members_of(api).get("endpoints")) for each in members_of(endpoints).items()
    )
    return [
        [name.lower(), given] for name, built in listed for given in arguments_of(built) if "query" in members_of(given)
    ]


def _queries_of(api: Node) -> list[list[Any]]:
    """The URL, method and place of each request."""
    base, found = _base_in(members_of(api).get("baseQuery")), []
    for _, definition in _endpoints_of(api):
        for returned in _returned(members_of(definition)["query"]):
            described = members_of(returned)
            url, method = described.get("url", returned), described.get("method") or (Op.TEXT, "GET", ())
            start = () if has_scheme(text_of(url)) else (base, (Op.TEXT, "/", ()))
            found.append([(Op.JOINED, "", (*start, url)), method, url])
    return found


def _base_in(base_query: Node | None) -> Operand:
    given = arguments_of(base_query) if base_query else []
    return (members_of(given[0]).get("baseUrl") if given else None) or UNKNOWN


def _returned(function: Node | None) -> Iterator[Node]:
    body = function and function.child_by_field_name("body")
    if body and body.type != "statement_block":
        yield unwrapped(body)
        return
    pending = children(body)[::-1]
    while pending:
        statement = pending.pop()
        if statement.type == "return_statement":
            yield from map(unwrapped, children(statement))
        elif statement.type in ("if_statement", "else_clause", "statement_block"):
            pending += children(statement)[::-1]


FUNCTIONS = {
    "assigned-in-constructor": _assigned_in_constructor,
    "endpoints-of": _endpoints_of,
    "queries-of": _queries_of,
}
