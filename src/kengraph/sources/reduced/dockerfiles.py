"""Reduce a Dockerfile to the names after ENV, since any other instruction can hold a secret too."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from io import StringIO

_ESCAPE_DIRECTIVE = re.compile(r"(?i)(?:#.*\n)*?#[ \t]*escape[ \t]*=[ \t]*`")
_ENV = re.compile(r"(?i)\s*(?:ONBUILD\s+)?ENV(?=\s)")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?["']?([A-Za-z_]\w*)""")
_WORD = r"""(?s)(?:"(?:ESCAPE.|[^"ESCAPE])*+"?|'[^']*+'?|\$\{[^}]*+\}?|ESCAPE.|\S)++"""
_NAME = re.compile(r"([A-Za-z_][\w.-]*)(=|$)", re.ASCII)
_KEYWORD = "ENV"


def reduced(text: str) -> str:
    lines = defaultdict[int, StringIO](StringIO)
    for first_line, names in _settings(text):
        lines[first_line].write(_KEYWORD)
        for line, column, name in names:
            written = lines[line].tell()
            lines[line].write(" " * max(1 if written else 0, column - 1 - written) + f"{name}=")
        for line in range(first_line, names[-1][0]):
            lines[line].write(" \\")
    return "\n".join(lines[line].getvalue() if line in lines else "" for line in range(1, text.count("\n") + 2))


def names_in(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the line, column and name of each variable that is set."""
    return (name for _, names in _settings(text) for name in names)


def _settings(text: str) -> Iterator[tuple[int, list[tuple[int, int, str]]]]:
    escape = "`" if _ESCAPE_DIRECTIVE.match(text) else "\\"
    words = re.compile(_WORD.replace("ESCAPE", re.escape(escape)))
    for first_line, instruction in _instructions(text, escape):
        if keyword := _ENV.match(instruction):
            names, line, line_start, counted = [], first_line, 0, 0
            for number, word in enumerate(words.finditer(instruction, keyword.end())):
                name = _NAME.match(word[0])
                if name and (name[2] or not number):
                    line += instruction.count("\n", counted, word.start())
                    line_start = instruction.rfind("\n", counted, word.start()) + 1 or line_start
                    counted = word.start()
                    names.append((line, counted - line_start + 1, name[1]))
                if not (name and name[2]):  # after `ENV NAME`, all the rest is its value
                    break
            if names:
                yield first_line, names


def _instructions(text: str, escape: str) -> Iterator[tuple[int, str]]:
    """Yield each instruction's first line number and its text, without comments and line continuations."""
    parts: list[str] = []
    document_ends: deque[str] = deque()
    for number, line in enumerate([*text.split("\n"), "."], 1):  # the last one ends an instruction that was left open
        content = line.strip()
        if document_ends:
            if content == document_ends[0]:
                document_ends.popleft()
        elif not content or content[0] == "#":
            if parts:
                parts.append("")
        elif content.endswith(escape):
            parts.append(line.rstrip()[:-1])
        else:
            instruction = "\n".join([*parts, line])
            yield number - len(parts), instruction
            parts, document_ends = [], deque(() if _ENV.match(instruction) else _HERE_DOCUMENT.findall(instruction))
