"""Turn a `.vue` file into code: its scripts, and the expressions of its template."""

from __future__ import annotations

import re

from kengraph.code import markup
from kengraph.code.casing import pascal_case
from kengraph.code.languages.typescript.templates import TemplateWriter
from kengraph.code.markup import Attribute, Span, StartTag

_LOOP = r"(?s)\s*(?:\((.*?)\)|(\S.*?))\s+(?:in|of)\s+(.*)"


def as_code(component: str) -> str:
    writer = TemplateWriter(component)
    templates = 0  # that are open here. Outside them are custom blocks, such as `<docs>`.
    for token in markup.tokens(component):
        match token:
            case markup.RawText("script", content) if not templates:
                writer.script(content)
            case StartTag("template", is_empty=False) if not templates:
                templates = 1
                writer.start_template()
            case StartTag(name) if templates:
                if name == "template" and not token.is_empty:
                    templates += 1
                _write_element(writer, component, token)
            case markup.EndTag(name) if templates:
                if name == "template":
                    templates -= 1
                if templates:
                    writer.close(name)
                else:
                    writer.end_template()
            case markup.Interpolation(code) if templates:
                writer.expression(code)
    return str(writer)


def component_name(tag: str) -> str:
    """`<app-link>` and `<AppLink>` are one component."""
    return pascal_case(tag, "-")


def _write_element(writer: TemplateWriter, source: str, tag: StartTag) -> None:
    if (tag.name[0].isupper() or "-" in tag.name) and ":" not in tag.name:
        writer.component(tag.start, component_name(tag.name))
    writer.open(tag.name)
    for attribute in tag.attributes:
        _write_directive(writer, source, attribute)
    if tag.is_empty:
        writer.close(tag.name)


def _write_directive(writer: TemplateWriter, source: str, attribute: Attribute) -> None:
    name, value = attribute
    if value is None:
        return
    if name == "v-for":
        if loop := re.compile(_LOOP).fullmatch(source, *value):
            writer.loop(Span(*loop.span(1 if loop[1] else 2)), Span(*loop.span(3)))
    elif name.startswith(("#", "v-slot", "slot-scope")):
        writer.variables(value)
    elif name.startswith((":", "@", "v-")):
        writer.expression(value)
