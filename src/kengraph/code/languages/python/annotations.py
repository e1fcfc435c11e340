"""Read a forward reference such as `"Cache | None"`, which the grammar sees only as a string."""

from __future__ import annotations

import ast
import re
import warnings
from functools import lru_cache

from kengraph.code.extract.terms import NOTHING, UNKNOWN, Form, Term
from kengraph.code.facts import Op

_QUOTED = re.compile(r"""(?s)[rRuU]?(\"\"\"|'''|"|')(.{1,500})\1""")


@lru_cache(maxsize=4096)
def quoted_type(literal: str) -> Term | None:
    if not (quoted := _QUOTED.fullmatch(literal)):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return _term(ast.parse(f"({quoted[2]})", mode="eval").body)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return UNKNOWN


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Name(name):
            return Form.NAME, name, ()
        case ast.Attribute(owner, name):
            return Op.MEMBER, name, (_term(owner),)
        case ast.Subscript(generic, subscript):
            arguments = subscript.elts if isinstance(subscript, ast.Tuple) else [subscript]
            if ast.unparse(generic).endswith("Literal"):
                return NOTHING
            return Op.INDEX, "", (_term(generic), *map(_term, arguments))
        case ast.BinOp(left, ast.BitOr(), right):
            return Op.UNION, "", (_term(left), _term(right))
        case ast.List(items):
            return Op.TUPLE, "", tuple(map(_term, items))
        case ast.Constant(str(text)):
            return quoted_type(f'"{text}"') or UNKNOWN
        case ast.Constant():
            return NOTHING
    return UNKNOWN
