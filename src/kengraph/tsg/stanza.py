"""Run the Python that a stanza was compiled to, and trace a fault back to its statement."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from traceback import walk_tb
from typing import Any, cast

from kengraph.tsg.runtime import Graph, RuleFault
from kengraph.tsg.syntax import Location, Matches, TsgError


class CompiledStanza:
    def __init__(self, code: str, objects: dict[str, Any], places: list[Location]) -> None:
        """`places` has one for each line of the code."""
        self.at = places[0]
        self._globals = {"__builtins__": {}, **objects}
        self._code = code
        self._places = places

    @cached_property
    def _function(self) -> Callable[[Matches, Graph, Mapping[str, Any]], None]:
        """After one edit, half of the stanzas are never run."""
        try:
            exec(compile(self._code, "<stanza>", "exec"), self._globals)
        except (SyntaxError, RecursionError, MemoryError):  # each stands for one of Python's own limits on nesting
            raise TsgError(self.at, "this stanza has too many `elif`s, or nests too deeply. Split it.") from None
        return cast("Callable[..., None]", self._globals["stanza"])

    def run(self, matches: Matches, graph: Graph, variables: Mapping[str, Any]) -> None:
        try:
            self._function(matches, graph, variables)
        except RuleFault as fault:
            lines = [line for frame, line in walk_tb(fault.__traceback__) if frame.f_globals is self._globals]
            raise TsgError(self._places[lines[-1] - 1] if lines and lines[-1] else self.at, str(fault)) from None
