"""A template's macros, which are its functions. A macro inside another is only a variable."""

from __future__ import annotations

from collections import Counter

from kengraph.code.extract.describe import encoded
from kengraph.code.facts import TOP_LEVEL, UNKNOWN_EXPR, Op, Parameter, Reference, ReferenceKind, Signature, Symbol
from kengraph.frameworks.jinja.state import Template
from kengraph.frameworks.jinja.tokens import Token
from kengraph.model.fingerprints import of_words
from kengraph.model.graph import numbered
from kengraph.model.rows import NodeRow


class Macros:
    def __init__(self, template: Template, text: str) -> None:
        self._template = template
        self._text = text
        self._keys: Counter[str] = Counter()
        self._header: list[Token] = []  # of the macro that is being read
        self.nodes: list[NodeRow] = []
        self.symbols: dict[str, Symbol] = {}
        self.bound: dict[str, int] = {}

    def start(self, header: list[Token], parameters: list[str]) -> int:
        """Return what the macro's name means."""
        template, name = self._template, header[0]
        if self._header or name.kind != "name":
            return UNKNOWN_EXPR
        self._header, template.source = header, numbered(name.text, self._keys)
        signature = Signature(tuple(Parameter(each, "optional", UNKNOWN_EXPR) for each in parameters), UNKNOWN_EXPR)
        self.symbols[template.source] = Symbol("function", name.text, None, signatures=(signature,))
        definition = self.bound[name.text] = template.add(Op.DEFINITION, template.source)
        template.references.append(
            Reference(ReferenceKind.DEFINES, TOP_LEVEL, definition, *template.place(name.offset))
        )
        return definition

    def finish(self, offset: int) -> None:
        if not self._header:
            return
        template, name, header_end = self._template, self._header[0], self._header[-1].end
        (line, column), (end_line, _) = template.place(name.offset), template.place(offset)
        attrs = encoded({"signature": " ".join(self._text[name.offset : header_end].split()), "is_async": False})
        content = of_words(self._text[name.end : offset])
        self.nodes.append(
            NodeRow(template.source, "function", name.text, name.text, line, line, column, end_line, attrs, content)
        )
        self._header, template.source = [], TOP_LEVEL
