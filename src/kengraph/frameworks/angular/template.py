"""Turn an Angular template into code."""

from __future__ import annotations

import re

from kengraph.code import markup
from kengraph.code.languages.typescript.templates import TemplateWriter, closing_bracket
from kengraph.code.markup import Attribute, Span, StartTag

_BLOCK = r"@(?P<keyword>[a-z]+)(?:\s+if\b)?\s*(?P<bracket>\()?|[{}]"
_INTERPOLATION = r"(?s)\{\{(.*?)\}\}"
_LOOP = r"(?s)\s*(?:let\s+)?([\w$]+)\s+of\s+([^;]*)(?:;.*?\btrack(?:By)?\b:?([^;]*))?.*"
_CONDITION = r"(?s)([^;]*?)(?:[;\s]\s*as\s+([\w$]+)|;|\Z).*"
_LITERAL = r"""'[^']*'|"[^"]*"|\{[^{}|]*\}"""
_PIPE = rf"""{_LITERAL}|(?<!\|)\|(?P<space>\s*)(?P<name>\w+)(?P<arguments>(?:\s*:\s*(?:{_LITERAL}|[^:|)'"{{]+))*)"""


def as_code(template: str) -> str:
    return _Converter(template).convert()


def selector_name(tag: str) -> str:
    """A name for an element that no member of a component has."""
    return re.sub(r"\W", "$", tag)


class _Converter:
    def __init__(self, template: str) -> None:
        self._source = template
        self._writer = TemplateWriter(template)

    def convert(self) -> str:
        self._writer.start_template()
        for token in markup.tokens(self._source):
            match token:
                case StartTag():
                    self._element(token)
                case markup.EndTag(name):
                    self._writer.close(name)
                case markup.Interpolation(code):
                    self._expression(code)
                case markup.Text(content):
                    self._blocks(content)
        return str(self._writer)

    def _element(self, tag: StartTag) -> None:
        if "-" in tag.name and not tag.name.startswith("ng-"):
            self._writer.component(tag.start, selector_name(tag.name))
        self._writer.open(tag.name)
        for attribute in tag.attributes:
            self._attribute(attribute)
        if tag.is_empty:
            self._writer.close(tag.name)

    def _attribute(self, attribute: Attribute) -> None:
        name, value = attribute
        if value is None:
            return
        if name.startswith("*"):
            self._structure(value)
        elif name.startswith(("[", "(")):
            self._expression(value)
        else:
            for found in re.compile(_INTERPOLATION).finditer(self._source, *value):
                self._expression(Span(*found.span(1)))

    def _blocks(self, text: Span) -> None:
        """Control flow, such as `@if (open) { ... }`."""
        pattern, position, is_opened = re.compile(_BLOCK), text.start, False
        while found := pattern.search(self._source, position, text.end):
            position = found.end()
            if found["keyword"] == "let" and (end := self._source.find(";", position, text.end)) > 0:
                self._expression(Span(found.start("keyword"), end))
                position = end
            elif found["bracket"] and (closer := closing_bracket(self._source, position, ")")) and closer < text.end:
                self._writer.open("@")
                if found["keyword"] in ("if", "else", "for", "switch", "case"):
                    self._structure(Span(position, closer))
                position, is_opened = closer, True
            elif found[0] == "{":
                if not is_opened:
                    self._writer.open("@")
                is_opened = False
            elif found[0] == "}":
                self._writer.close("@")

    def _structure(self, code: Span) -> None:
        """What a structural directive or a block is given: `item of items; track item.id`, or `user; as name`."""
        if loop := re.compile(_LOOP).fullmatch(self._source, *code):
            items = Span(*loop.span(2))
            self._writer.loop(Span(*loop.span(1)), items, self._without_pipes(items))
            if loop[3]:
                self._expression(Span(*loop.span(3)))
        elif (condition := re.compile(_CONDITION).fullmatch(self._source, *code)) and condition[2]:
            value = Span(*condition.span(1))
            self._writer.alias(Span(*condition.span(2)), value, self._without_pipes(value))
        elif condition and not re.match(r"\s*let\b", condition[1]):
            self._expression(Span(*condition.span(1)))

    def _expression(self, code: Span) -> None:
        self._writer.expression(code, self._without_pipes(code))

    def _without_pipes(self, code: Span) -> str:
        """`day | date:'short'` becomes `day .#date%'short'`, which the rules read as a pipe."""
        return re.sub(_PIPE, _as_member, self._source[slice(*code)])


def _as_member(pipe: re.Match[str]) -> str:
    if not pipe["name"]:
        return pipe[0]
    arguments = re.sub(f"{_LITERAL}|(:)", lambda part: "%" if part[1] else part[0], pipe["arguments"])
    return f".{pipe['space'].removesuffix(' ')}#{pipe['name']}{arguments}"
