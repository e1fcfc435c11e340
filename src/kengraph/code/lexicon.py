"""Tell comments and strings from code without a parser, which a question must not load.

It only decides in which list a possible use is shown, so a mistake loses nothing. A string in plain quotes is taken to
end with its line, which keeps the mistake of a stray apostrophe local.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

from kengraph.model.text_files import TextKind

SLASH_COMMENTS = r"//.*|/\*(?s:.*?)\*/"
HASH_COMMENTS = r"#.*"
QUOTED = r""""(?:[^"\\\n]|\\(?s:.))*+"|'(?:[^'\\\n]|\\(?s:.))*+'"""
DOUBLE_QUOTED = r""""(?:[^"\\]|\\(?s:.))*+"|'(?:[^'\\\n]|\\.)\'"""  # beside characters; it may span lines
TRIPLE_QUOTED = r'"""(?s:.*?)"""'
BACKTICKED = r"`(?:[^`\\]|\\(?s:.))*+`"


@dataclass(frozen=True)
class Lexicon:
    """Each field is a regular expression, and `comments` has no capturing group."""

    comments: str = SLASH_COMMENTS
    strings: str = QUOTED
    # Matches from the start of a string up to a place in it, if that place is inside interpolated code.
    interpolation: str = "(?!)"


class Literals:
    """The comments and strings of one text. It is scanned only as far as it is asked about."""

    def __init__(self, lexicon: Lexicon, text: str) -> None:
        self._text = text
        self._interpolation = re.compile(lexicon.interpolation, re.DOTALL)
        self._unscanned = re.finditer(f"({lexicon.comments})|{lexicon.strings}", text)
        self._found: list[re.Match[str]] = []

    def kind_at(self, offset: int) -> TextKind | None:
        """None in code."""
        while (not self._found or self._found[-1].end() <= offset) and (found := next(self._unscanned, None)):
            self._found.append(found)
        index = bisect_right(self._found, offset, key=re.Match.start)
        if not index or (literal := self._found[index - 1]).end() <= offset:
            return None
        if literal[1] is not None:
            return TextKind.COMMENT
        return None if self._interpolation.fullmatch(self._text, literal.start(), offset) else TextKind.STRING
