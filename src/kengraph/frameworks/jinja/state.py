"""What is known so far while one template is read."""

from __future__ import annotations

import re
from bisect import bisect_right

from kengraph.code.extract.table import Table
from kengraph.code.facts import TOP_LEVEL, Op, Reference, ReferenceKind


class Template(Table):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.module = self.add(Op.DEFINITION, TOP_LEVEL)
        self.source = TOP_LEVEL  # the key of the macro that is being read
        self.references: list[Reference] = []
        self.scopes: list[tuple[str, dict[str, int]]] = [("", {})]  # each with the name of the tag that opened it
        self.libraries: list[str] = []  # those loaded so far

    def special(self, what: str, detail: str, *operands: int) -> int:
        return self.add(Op.SPECIAL, f"{what} {detail}", operands)

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def edge(self, kind: str, target: int, offset: int) -> None:
        self.references.append(Reference(ReferenceKind.IMPLIED, self.source, target, *self.place(offset), kind))

    def bind(self, name: str, value: int) -> None:
        self.scopes[-1][1][name] = value

    def variables(self) -> dict[str, int]:
        return {name: value for _, scope in self.scopes for name, value in scope.items()}

    def variable(self, name: str) -> int:
        bound = next((scope[name] for _, scope in reversed(self.scopes) if name in scope), None)
        return self.special("template-variable", name, self.module) if bound is None else bound

    def registered(self, kind: str, name: str) -> int:
        """A filter or a tag."""
        libraries = [self.add(Op.TEXT, library) for library in self.libraries]
        return self.special("template-registered", f"{kind} {name}", self.module, *libraries)
