"""Spell out what `format!` makes, where that may be a URL."""

from __future__ import annotations

import re
from itertools import count

from tree_sitter import Node

from kengraph.code.extract.terms import FUNCTIONS as TERMS
from kengraph.code.extract.terms import Operand, Term, children, text_of

_MAY_BE_URL = re.compile(r'"(?:[^\s"]{0,200}/[^\s"]{0,200}|\{\w*\}\{\w*\})"')
_FIELD = re.compile(r"(?<!\{)\{(\w*)(?::[^{}]*)?\}")


def formatted(arguments: Node) -> Term | None:
    template, *given = children(arguments) or [arguments]
    if not _MAY_BE_URL.fullmatch(text_of(template)):
        return None
    by_name: dict[str, Operand] = {str(position): argument for position, argument in enumerate(given)}
    named = (each for each in given if each.type == "assignment_expression" and not each.has_error)
    by_name |= {text_of(name): value for name, value in map(children, named)}
    positions, parts = map(str, count()), []
    for at, piece in enumerate(_FIELD.split(text_of(template)[1:-1])):
        if at % 2:
            parts.append(by_name.get(piece or next(positions)) or TERMS["name"](piece))
        elif piece:
            parts.append(TERMS["text"](piece.replace("{{", "{").replace("}}", "}")))
    joined: Term = TERMS["joined"](parts)
    return joined
