"""Find the calls that may send a request and that the shared search misses: those in tables, and of Go's helpers."""

from __future__ import annotations

import re
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import descendants, field
from kengraph.code.extract.terms import Operand, arguments_of, text_of
from kengraph.code.facts import Op
from kengraph.code.languages.go.web.syntax import called_name, last_name
from kengraph.code.languages.go.web.tables import in_row, rows_around

_URL = re.compile(r"""(?:fmt\.Sprintf\(\s*|[\w.]+ ?\+ ?)?["`](?:(?:%[sv])?/|https?://)""")
_SENDS_NOTHING = re.compile(r"(?:fmt|strings|filepath|path|os|log|assert|require)\.|t\.(?:Run|Error|Fatal|Log)")


def request_calls(file: Node) -> list[list[Any]]:
    """Return each call with the place of its name. A helper takes its URL late, as in `send(t, app, "GET", "/")`."""
    found = []
    for call in descendants(file, "call_expression"):
        callee, arguments = field(call, "function"), arguments_of(call)
        if not (arguments and called_name(call)) or _SENDS_NOTHING.match(text_of(callee or "")):
            continue
        by_row = [[in_row(row, each) for each in arguments] for row in rows_around(call)]
        if any(_has_url(each) for given in by_row for each in given):
            found += [
                [(Op.CALL, "", (callee, *given)), last_name(callee)] for given in dict.fromkeys(map(tuple, by_row))
            ]
    return found


def _has_url(argument: Operand) -> bool:
    if type(argument) is tuple:
        return any(map(_has_url, argument[2]))
    return type(argument) is Node and bool(_URL.match(text_of(argument)))
