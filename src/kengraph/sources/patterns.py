"""Match paths against .gitignore patterns, in bounded time even if the patterns are untrusted."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# How pathspec spells `*`, a leading `**/` and an inner `/**`, each with the form that takes the shortest match.
_STAR, _LAZY_STAR = "[^/]*", "[^/]*?"
_LAZY_GLOBSTARS = {"(?:.+/)?": "(?:.+?/)??", "(?:/.+)?": "(?:/.+?)??"}
_TOKEN = re.compile("|".join([*map(re.escape, [_STAR, *_LAZY_GLOBSTARS]), r"\[\^?\]?[^\]]*\]", r"\\?."]), re.DOTALL)


def matcher(patterns: Iterable[str]) -> GitIgnoreSpec:
    """Compile patterns. Like git, this ignores a malformed pattern."""
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    compiled = []
    for text in patterns:
        with suppress(ValueError, re.error):
            regex, include = GitIgnoreSpecPattern.pattern_to_regex(text)
            if regex is not None:
                compiled.append(GitIgnoreSpecPattern(re.compile(_bounded(regex), re.DOTALL), include))
    return GitIgnoreSpec(compiled, backend="simple")


def _bounded(regex: str) -> str:
    """Rewrite a regular expression so that its wildcards do not multiply each other's backtracking.

    What lies between two wildcards can take its first match, since the second wildcard absorbs whatever a later match
    would have skipped. So it goes into an atomic group, which is never tried again.
    """
    parts: list[str] = []
    star = globstar = None  # where in `parts` the last `*` of this name is, and the last `**`
    for token in _TOKEN.findall(regex):
        if token == _STAR:
            if star is not None:
                parts[star:] = [f"(?>{_LAZY_STAR}{''.join(parts[star + 1 :])})"]
            star = len(parts)
        elif token in _LAZY_GLOBSTARS:
            if globstar is not None:
                parts[globstar:] = [f"(?>{_LAZY_GLOBSTARS[parts[globstar]]}{''.join(parts[globstar + 1 :])}(?=/))"]
            star, globstar = None, len(parts)
        elif token == "/":
            star = None
        elif token.startswith("["):
            parts.append("(?!/)")  # as in git, `[!a]` stays within one name
        parts.append(token)
    return "".join(parts)
