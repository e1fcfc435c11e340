"""Match paths against patterns as .gitignore reads them, in bounded time whoever wrote them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from kengraph.model.text import encodable

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_MAX_BACKTRACKING_WILDCARDS = 2  # with Python's own engine, each multiplies the time by the length of the path


def matcher(patterns: Iterable[str]) -> GitIgnoreSpec:
    """Like git, it passes over a pattern that is malformed."""
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    compiled = []
    for text in patterns:
        with suppress(ValueError, re.error):
            pattern = GitIgnoreSpecPattern(text)
            if pattern.regex and len(re.findall(r"\*+", text)) > _MAX_BACKTRACKING_WILDCARDS:
                pattern.regex = _LinearRegex(pattern.regex.pattern)  # type: ignore[assignment]
            compiled.append(pattern)
    return GitIgnoreSpec(compiled, backend="simple")


class _LinearRegex:
    """RE2 takes only Unicode, and a file's name can hold any bytes."""

    def __init__(self, pattern: str) -> None:
        import re2

        options = re2.Options()
        options.log_errors = False
        try:
            self._compiled = re2.compile(encodable(pattern), options)
        except re2.error as error:
            raise ValueError(error) from None

    def search(self, path: str) -> Any:
        return self._compiled.search(encodable(path))
