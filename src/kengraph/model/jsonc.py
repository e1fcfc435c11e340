"""Read JSON with comments and trailing commas, in linear time and with a limit on nesting.

Comments and trailing commas are replaced by spaces, and `json` parses the rest. So every offset stays valid, for
error messages and for editing a file in place.

No library does this job. pyjson5 and jsonc-parser give no offsets, json-five keeps comments but is about a thousand
times slower than `json`, and tree-sitter-json takes a trailing comma for an error.
"""

from __future__ import annotations

import json
import re
from itertools import accumulate
from typing import Any, NamedTuple

MAX_NESTING = 100  # of brackets; the JSON parser recurses in C, where running out of stack ends the process
# An unclosed string or comment matches to the end of the text. Otherwise each later opening would scan that far again.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_STRING_OR_COMMENT = re.compile(rf"(?s){_STRING}|(//[^\n]*|/\*.*?\*/)|/\*.*")
_STRING_OR_COMMENT_EVEN_UNCLOSED = re.compile(rf"(?s){_STRING}|(//[^\n]*|/\*.*?(?:\*/|\Z))")
_STRING_OR_TRAILING_COMMA = re.compile(rf"(?s){_STRING}|(,)(?=\s*[\]}}])")
_STRING_OR_BRACKET = re.compile(rf"(?s){_STRING}|([\[\]{{}}])")


class Jsonc(NamedTuple):
    """Both texts have the length and the lines of the original."""

    value: Any
    without_comments: str
    plain_json: str  # without trailing commas too


def parse_jsonc(text: str, *, allow_unclosed_comment: bool = False) -> Jsonc:
    """Raises ValueError."""
    comments = _STRING_OR_COMMENT_EVEN_UNCLOSED if allow_unclosed_comment else _STRING_OR_COMMENT
    without_comments = comments.sub(_blank_group, text)
    plain_json = _STRING_OR_TRAILING_COMMA.sub(_blank_group, without_comments)
    brackets = filter(None, _STRING_OR_BRACKET.findall(plain_json))
    if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > MAX_NESTING:
        raise ValueError(f"it is nested more than {MAX_NESTING} deep")
    return Jsonc(json.loads(plain_json), without_comments, plain_json)


def _blank_group(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[1]) if match[1] else match[0]
