"""go.mod."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.packages.statements import InvalidManifestError, Named, Place, Statement, about_packages

_WORD = re.compile(r"""[()]|[^\s()"`]+""")
_INDIRECT = re.compile(r"\s*indirect\s*(;|$)")


def read_module(text: str) -> Iterator[Statement]:
    own, needed = None, []
    for directive, path, comment in _directives(text):
        if directive == "module":
            own = path
        elif directive == "require" and not _INDIRECT.match(comment):
            needed.append(path)
    return about_packages(own, needed)


def _directives(text: str) -> Iterator[tuple[str, Named, str]]:
    """Yield each directive with its first argument and its comment. In a block, every line is a directive."""
    block: tuple[str, int] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        code, _, comment = line.partition("//")
        words = [Named(word[0], Place(number, word.start() + 1)) for word in _WORD.finditer(code)]
        if block and words:
            if words[0].name == ")":
                block = None
            else:
                yield block[0], words[0], comment
        elif len(words) > 1 and words[1].name != "(":
            yield words[0].name, words[1], comment
        elif len(words) == 2:
            block = words[0].name, number
        elif words and words[-1].name != ")":
            raise InvalidManifestError("this line is not a go.mod directive", number)
    if block:
        raise InvalidManifestError("this block has no closing bracket", block[1])
