"""Recognise generated files, by the marker in their opening comment or by `linguist-generated` in .gitattributes."""

from __future__ import annotations

import re
from collections.abc import Mapping

from kengraph.model import paths
from kengraph.sources.patterns import matcher

ATTRIBUTES_FILE = ".gitattributes"
_ATTRIBUTE = "linguist-generated"
_OPENING = 4000  # bytes, which leaves room for a licence
# Only comments before the first statement count, since a generator's own code has the marker in a string.
_HEADER = re.compile(
    rb"(?s)(?:\xef\xbb\xbf|\s+|<\?(?:php|xml[^>]*>)|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)"
    rb'|""".*?(?:"""|\Z)|(?://|#|--|;)[^\n]*)*+'
)
_MARKER = re.compile(
    rb"(?im)^[\W_]{0,200}(?:(?:this|the) )?(?:(?:file|code|class) )?(?:is |was |has been )?"
    rb"(?:(?:automatically )?@generated\b|(?:auto-?|automatically )generated\b(?! \w+s\b)"
    rb"|generated\b(?s:.{0,200})do not (?:edit|modify)|do not (?:edit|modify).{0,80}generated\b)"
)
_RULE = re.compile(rf'(?m)^[ \t]*("[^"\n]+"|[^\s#!]\S*)[ \t].*?(?<!\S)([-!]?){_ATTRIBUTE}(?:=(\S*))?(?!\S)')


def has_marker(content: bytes) -> bool:
    opening = content[:_OPENING]
    header = _HEADER.match(opening) if b"generated" in opening.lower() else None
    return bool(header and _MARKER.search(header[0]))


class Attributes:
    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` maps the path of each .gitattributes to its text."""
        self._rules = [  # highest precedence first
            (path.removesuffix(ATTRIBUTES_FILE), compiled.regex, None if sign == "!" else not sign and value != "false")
            for path in sorted(texts, key=lambda path: -len(paths.parent(path)))
            for pattern, sign, value in reversed(_RULE.findall(texts[path]))
            for compiled in matcher([pattern.strip('"')]).patterns
        ]

    def is_generated(self, path: str) -> bool | None:
        """Return None if no rule says."""
        for folder, regex, verdict in self._rules:
            found = regex.search(path[len(folder) :]) if regex and path.startswith(folder) else None
            # Unlike in .gitignore, a pattern that matches a folder does not apply to the files in it.
            if found and not found.lastgroup:
                return verdict
        return None
