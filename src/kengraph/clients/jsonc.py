"""Change one member of a JSON text that may have comments and trailing commas. Every other character stays."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|(?s:/\*.*?\*/))")
_STRING_OR_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_SEPARATOR = re.compile(r"[\s,:]*")
_decoder = json.JSONDecoder()


class Member(NamedTuple):
    start: int  # of its name
    value_start: int
    end: int
    value: Any


class Document:
    """Raises json.JSONDecodeError. An object is given by the offset of its opening brace."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._bare = _blanked(_STRING_OR_COMMENT, text)
        self._strict = _blanked(_STRING_OR_LAST_COMMA, self._bare)
        self.value = json.loads(self._strict)
        self.top = len(self._strict) - len(self._strict.lstrip())

    def members(self, start: int) -> dict[str, Member]:
        found, at = {}, self._after_separators(start + 1)
        while self._strict[at] != "}":
            name, name_end = _decoder.raw_decode(self._strict, at)
            value_start = self._after_separators(name_end)
            value, end = _decoder.raw_decode(self._strict, value_start)
            found[name] = Member(at, value_start, end, value)
            at = self._after_separators(end)
        return found

    def with_member(self, start: int, name: str, value: Any) -> str:
        """A new one goes first, so that no other line changes."""
        members, outer = self.members(start), self._indent_at(start)
        unit = next(iter(re.findall(r'(?m)^([ \t]+)"', self._bare)), "  ")
        written = json.dumps(value, indent=unit).replace("\n", f"\n{outer}{unit}")
        if name in members:
            return self.text[: members[name].value_start] + written + self.text[members[name].end :]
        after = "," if members else "" if "\n" in self.text[start : self._after_separators(start + 1)] else f"\n{outer}"
        return f"{self.text[: start + 1]}\n{outer}{unit}{json.dumps(name)}: {written}{after}{self.text[start + 1 :]}"

    def without_member(self, start: int, name: str) -> str:
        member = self.members(start)[name]
        before, after = self.text[: member.start].rstrip(" \t").removesuffix("\n"), self.text[member.end :]
        if "//" in before.rpartition("\n")[2]:
            before += "\n" if not after.lstrip(", \t").startswith("\n") else ""
        if comma := re.match(r"\s*,", self._bare[member.end :]):
            return before + after[: comma.end() - 1].strip(" ") + after[comma.end() :]
        last = len(self._bare[: member.start].rstrip()) - 1
        if self._bare[last] == ",":
            return before[:last] + before[last + 1 :] + after
        return before + (after.lstrip() if before.endswith("{") and after.lstrip().startswith("}") else after)

    def _after_separators(self, at: int) -> int:
        found = _SEPARATOR.match(self._strict, at)
        return found.end() if found else at

    def _indent_at(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Offsets and lines stay as they are."""
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0], text)
