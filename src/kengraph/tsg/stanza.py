"""Run the Python that a stanza was compiled to, and trace an error back to its statement."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from traceback import walk_tb
from typing import Any, cast

from kengraph.tsg.runtime import Graph, RuleError
from kengraph.tsg.syntax import Location, Matches, TsgError


class CompiledStanza:
    def __init__(self, code: str, objects: dict[str, Any], locations: list[Location]) -> None:
        """`locations` has the place in the rule file of each line of the code."""
        self.at = locations[0]
        self._globals = {"__builtins__": {}, **objects}
        self._code = code
        self._locations = locations

    @cached_property
    def _function(self) -> Callable[[Matches, Graph, Mapping[str, Any]], None]:
        """Compiled on first use: an update of one file never runs half of the stanzas."""
        try:
            exec(compile(self._code, "<stanza>", "exec"), self._globals)
        except (SyntaxError, RecursionError, MemoryError):  # each stands for one of Python's own limits on nesting
            raise TsgError(self.at, "this stanza has too many `elif`s, or nests too deeply. Split it.") from None
        return cast("Callable[..., None]", self._globals["stanza"])

    def run(self, matches: Matches, graph: Graph, variables: Mapping[str, Any]) -> None:
        try:
            self._function(matches, graph, variables)
        except RuleError as error:
            lines = [line for frame, line in walk_tb(error.__traceback__) if frame.f_globals is self._globals]
            raise TsgError(self._locations[lines[-1] - 1] if lines and lines[-1] else self.at, str(error)) from None
