"""Dockerfiles. Only the names after ENV stay, since any other instruction can hold a secret too."""

from __future__ import annotations

import re
from collections.abc import Iterator

_ESCAPE_DIRECTIVE = re.compile(r"(?i)(?:#.*\n)*?#[ \t]*escape[ \t]*=[ \t]*`")
_ENV = re.compile(r"(?i)\s*(?:ONBUILD\s+)?ENV(?=\s)")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?["']?([A-Za-z_]\w*)""")
_WORD = re.compile(r"""(?s)(?:"(?:\\.|[^"\\])*+"?|'[^']*+'?|\$\{[^}]*+\}?|\\.|\S)++""")
_NAME = re.compile(r"([A-Za-z_][\w.-]*)(=|$)", re.ASCII)
_KEYWORD = "ENV"


def reduced(text: str) -> str:
    lines = [""] * (text.count("\n") + 1)
    for first_line, names in _settings(text):
        lines[first_line - 1] = _KEYWORD
        for line, column, name in names:
            before = lines[line - 1] + " " * bool(lines[line - 1])
            lines[line - 1] = f"{before.ljust(column - 1)}{name}="
        for line in range(first_line, names[-1][0] if names else 0):
            lines[line - 1] += " \\"
    return "\n".join(lines)


def names_in(text: str) -> Iterator[tuple[int, int, str]]:
    """Each name that is set, after its line and column."""
    return (name for _, names in _settings(text) for name in names)


def _settings(text: str) -> Iterator[tuple[int, list[tuple[int, int, str]]]]:
    for first_line, instruction in _instructions(text):
        if keyword := _ENV.match(instruction):
            names, line, counted = [], first_line, 0
            for number, word in enumerate(_WORD.finditer(instruction, keyword.end())):
                name = _NAME.match(word[0])
                if name and (name[2] or not number):
                    line += instruction.count("\n", counted, word.start())
                    counted = word.start()
                    names.append((line, counted - instruction.rfind("\n", 0, counted), name[1]))
                if not (name and name[2]):  # after `ENV NAME`, all the rest is its value
                    break
            if names:
                yield first_line, names


def _instructions(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line, and without its comments and the marks that continue it."""
    escape = "`" if _ESCAPE_DIRECTIVE.match(text) else "\\"
    parts: list[str] = []
    document_ends: list[str] = []
    for number, line in enumerate([*text.split("\n"), "."], 1):  # the last one ends an instruction that was left open
        content = line.strip()
        if document_ends:
            del document_ends[: content == document_ends[0]]
        elif not content or content[0] == "#":
            parts += [""] * bool(parts)
        elif content.endswith(escape):
            parts.append(line.rstrip()[:-1])
        else:
            instruction = "\n".join([*parts, line])
            yield number - len(parts), instruction
            parts, document_ends = [], [] if _ENV.match(instruction) else _HERE_DOCUMENT.findall(instruction)
