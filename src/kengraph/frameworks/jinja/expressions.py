"""Read the expressions in one tag. Operators and anything malformed are passed over, so every name is reached."""

from __future__ import annotations

from typing import NamedTuple

from kengraph.code.facts import UNKNOWN_EXPR, Op
from kengraph.frameworks.jinja.state import Template
from kengraph.frameworks.jinja.tokens import Token

_OPERATORS = frozenset({"and", "or", "not", "in", "is", "if", "else"})
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
# Built-in filters that give the same kind of value as they take, and those that give one of its items.
_SAME = frozenset(
    {"default", "default_if_none", "dictsort", "dictsortreversed", "list", "reject", "rejectattr", "reverse"}
    | {"select", "selectattr", "sort", "unique"}
)
_ITEM = frozenset({"first", "last", "max", "min", "random"})
_END = Token("end", "", -1)


class Operand(NamedTuple):
    keyword: str | None  # the `name` of `name=value`
    value: int


class Expressions:
    def __init__(self, template: Template, tokens: list[Token]) -> None:
        self._template = template
        self._tokens = tokens
        self._position = 0

    def operands(self, closing: str = "") -> list[Operand]:
        found = []
        while (token := self._peek()) is not _END:
            if token.text == closing:
                self._position += 1
                break
            if token.kind == "name" and self._peek(1).text == "=":
                self._position += 2
                found.append(Operand(token.text, self._filtered()))
            elif token.text in _OPERATORS or (token.kind == "mark" and token.text not in _BRACKETS):
                self._position += 1
            else:
                found.append(Operand(None, self._filtered()))
        return found

    def value(self) -> int:
        """Unknown unless the tokens are a single operand."""
        found = self.operands()
        return found[0].value if len(found) == 1 else UNKNOWN_EXPR

    def _peek(self, ahead: int = 0) -> Token:
        position = self._position + ahead
        return self._tokens[position] if position < len(self._tokens) else _END

    def _take(self) -> Token:
        self._position += 1
        return self._peek(-1)

    def _filtered(self) -> int:
        template, value = self._template, self._chain()
        while self._peek().text == "|" and self._peek(1).kind == "name":
            self._take()
            name = self._take()
            function = template.call_registered("filter", name.text, name.offset)
            is_django = self._peek().text == ":" and self._peek().offset == name.end
            if is_django:
                self._take()
                self._chain()
            elif self._peek().text == "(":
                self._take()
                self.operands(")")
            if name.text in _ITEM:
                value = template.add(Op.SPREAD, "", (value,))
            elif name.text not in _SAME and not (name.text == "slice" and is_django):
                value = template.add(Op.CALL, "", (function, value))
        return value

    def _chain(self) -> int:
        template, name = self._template, self._peek()
        value = self._primary()
        if name.kind == "name" and self._peek().text == "(":
            template.call(template.special("template-called", "", value), name.text, name.offset)
        while True:
            mark = self._peek().text
            if mark == "." and self._peek(1).kind in ("name", "number"):
                self._take()
                value = self._member(value, self._take())
            elif mark in ("(", "["):
                self._take()
                operands = [operand.value for operand in self.operands(_BRACKETS[mark])]
                value = template.add(Op.CALL if mark == "(" else Op.INDEX, "", (value, *operands))
            else:
                return value

    def _member(self, owner: int, name: Token) -> int:
        template = self._template
        if name.kind == "number":
            return template.add(Op.PICK, name.text[:9], (owner,))
        member = template.special("template-member", name.text, owner)
        called, has_arguments = template.special("template-called", "", member), self._peek().text == "("
        if has_arguments:
            template.call(called, name.text, name.offset)
        else:
            template.edge("calls", called, name.offset)
        template.edge("references", template.special("template-read", "", member), name.offset)
        return member if has_arguments else template.special("template-value", "", member)

    def _primary(self) -> int:
        template, token = self._template, self._take()
        if token.kind == "name":
            return template.variable(token.text)
        if token.kind in ("string", "number"):
            return template.add(Op.BUILTIN, "str" if token.kind == "string" else "int")
        if token.text not in _BRACKETS:
            return UNKNOWN_EXPR
        items = [operand.value for operand in self.operands(_BRACKETS[token.text])]
        if token.text == "[":
            return template.add(Op.BUILTIN, "list", (template.union(items),))
        return items[0] if token.text == "(" and len(items) == 1 else UNKNOWN_EXPR
