"""Write a template out as code in its host language, with each of its expressions where the template has it."""

from __future__ import annotations


class Canvas:
    """Pieces are added in the template's order. The markup between them becomes blank, or makes room for added code."""

    def __init__(self, template: str) -> None:
        self._template = template
        self._pieces: list[str] = []
        self._read = 0  # the offset in the template up to which lines are counted
        self._line_start = 0
        self._column = 0  # of the code written so far

    def keep(self, start: int, end: int, before: str = "", after: str = "") -> None:
        """Copy a part of the template, between two pieces of added code."""
        self.put(start, self._template[start:end], before, after)

    def put(self, start: int, text: str, before: str = "", after: str = "") -> None:
        """Write `text` in place of what stands at `start`. It must have the line breaks of what it replaces.

        If added code has left no room, the text moves to the right, but stays on its line.
        """
        if breaks := self._template.count("\n", self._read, start):
            self.add("\n" * breaks)
            self._line_start = self._template.rfind("\n", self._read, start) + 1
        self.add(" " * (start - self._line_start - self._column - len(before)) + before + text + after)
        self._read = max(self._read, start)
        for _ in range(text.count("\n")):
            self._read = self._line_start = self._template.index("\n", self._read) + 1

    def add(self, code: str) -> None:
        """Add code directly after the last piece."""
        self._pieces.append(code)
        _, line_break, last_line = code.rpartition("\n")
        self._column = len(last_line) + (0 if line_break else self._column)

    def __str__(self) -> str:
        return "".join(self._pieces)
