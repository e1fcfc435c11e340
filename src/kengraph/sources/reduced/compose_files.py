"""Compose files. Keys stay, with the names of services and of variables; every other value goes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

_BRACED = r"\$\{([A-Za-z_]\w*)(?=[}?+-]|:[?+-])"
# A password such as `pa$SWORD` or `$2y$10$Salt` must not pass for a variable. So a name without braces counts only if
# it is in capitals and starts a word, alone or after the `v` of a version.
_UNBRACED = r"(?<![\w$])v?((?:\$[A-Z_][A-Z0-9_]*+)+)(?!\w)"
_INTERPOLATION = re.compile(rf"\$\$|{_BRACED}|{_UNBRACED}", re.ASCII)
_NAME = re.compile(r"[\w.-]+|<<", re.ASCII)
_KNOWN_TAG = re.compile(r"!(reset|override)")
MAX_CHARACTERS = 250_000  # the parser is slow, and no timer watches over it
MAX_DEPTH = 60
MAX_STEPS = 200_000  # aliases let a small file stand for a huge one
_CHARACTERS_PER_STEP = 20
_DAMAGED = "@ kg could not read this file"  # no YAML either, so whoever parses the reduced file stops at the same line


class DamagedError(Exception):
    """The message holds nothing of the file."""

    def __init__(self, line: int) -> None:
        super().__init__(
            f"it is not valid YAML, or it has over {MAX_CHARACTERS:,} characters, is nested over {MAX_DEPTH} deep, "
            "or has aliases that multiply"
        )
        self.line = line


class Name(NamedTuple):
    text: str
    node: Node


class Service(NamedTuple):
    name: Name
    needs: list[Name]  # other services
    sets: list[Name]  # variables
    values: list[Node]  # all its scalars, where variables may be read


def reduced(text: str) -> str:
    try:
        document = Document(text)
        names = [name for service in document.services() for name in (*service.needs, *service.sets)]
        kept = {name.node.end_mark.index: name.text for name in names} | document.keys()
    except DamagedError as error:
        return "\n" * (error.line - 1) + _DAMAGED + "\n"
    tokens = list(yaml.scan(text, yaml.BaseLoader))
    aliased = {token.value for token in tokens if isinstance(token, yaml.AliasToken)}
    parts, end = [], 0
    for token in tokens:
        start, written = token.start_mark.index, text[token.start_mark.index : token.end_mark.index]
        if written:
            shown = _shown(token, written, kept, aliased)
            parts += [_blank(text[end:start]), _over(written, shown)]
            end = token.end_mark.index
    return "\n".join(line.rstrip() for line in "".join([*parts, _blank(text[end:])]).split("\n"))


def variables_in(value: str) -> list[str]:
    found = _INTERPOLATION.findall(value)
    return [name for braced, unbraced in found for name in (braced or unbraced).split("$") if name]


def _shown(token: Any, written: str, kept: dict[int, str], aliased: set[str]) -> str:
    if isinstance(token, yaml.ScalarToken):
        name = kept.get(token.end_mark.index, "")
        lines = ["".join(f"${{{read}}}" for read in variables_in(line)) for line in written.split("\n")]
        if reads := "\n".join(lines).rstrip():
            return f'"{name}={reads}"' if name else f'"{reads}"'
        return name if name not in ("", "-", "---", "...") else "~"
    if isinstance(token, yaml.AnchorToken):  # a password that starts with `&` or `!` reads as an anchor or a tag
        return written if token.value in aliased else ""
    if isinstance(token, yaml.TagToken | yaml.DirectiveToken):
        return written if _KNOWN_TAG.fullmatch(written) else ""
    return written


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _over(written: str, shown: str) -> str:
    """What is shown, filled up so that whatever follows keeps its place."""
    lines, blanks = shown.split("\n"), _blank(written).split("\n")
    return "\n".join([*lines[:-1], lines[-1].ljust(len(blanks[len(lines) - 1])), *blanks[len(lines) :]])


class _Loader(yaml.BaseLoader):
    """The one written in Python: the one in C would overflow its stack before it could be told to stop."""

    depth = 0

    def compose_node(self, parent: Node | None, index: Node | int | None) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise DamagedError(self.line + 1)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


class Document:
    """Aliases are followed, never copied. Raises DamagedError."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise DamagedError(1)
        self._steps = 0
        try:
            self._roots: list[Node] = list(yaml.compose_all(text, _Loader))
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            mark = getattr(error, "problem_mark", None)
            raise DamagedError(text.count("\n", 0, mark.index if mark else getattr(error, "position", 0)) + 1) from None

    def keys(self) -> dict[int, str]:
        """By where each ends."""
        keys = (key for node in self._below(self._roots) if isinstance(node, MappingNode) for key, _ in node.value)
        return {key.end_mark.index: key.value for key in keys if _is_name(key)}

    def services(self) -> list[Service]:
        found = []
        for root in self._roots:
            top = self._entries(root)
            # The first version of the format had its services at the top.
            bare = {name: entry for name, entry in top.items() if not name.startswith("x-") and self._runs(entry[1])}
            for name, (key, body) in (self._entries(top["services"][1]) if "services" in top else bare).items():
                needs = [*self._names(body, "depends_on", ":"), *self._names(body, "links", ":")]
                values: list[Node] = [node for node in self._below([body]) if isinstance(node, ScalarNode)]
                found.append(Service(Name(name, key), needs, list(self._names(body, "environment", "=")), values))
        return found

    def _runs(self, node: Node) -> bool:
        return not {"image", "build"}.isdisjoint(self._entries(node))

    def _names(self, service: Node, part: str, separator: str) -> Iterator[Name]:
        """The keys of a map, or how the items of a list start."""
        _, listed = self._entries(service).get(part, (None, None))
        if listed is None or listed.tag == "!reset":
            return
        yield from (Name(name, key) for name, (key, _) in self._entries(listed).items())
        for item in listed.value if isinstance(listed, SequenceNode) else ():
            self._step(item)
            name = item.value.partition(separator)[0].partition("=")[0] if isinstance(item, ScalarNode) else ""
            if _NAME.fullmatch(name):
                yield Name(name, item)

    def _entries(self, node: Node) -> dict[str, tuple[Node, Node]]:
        """Of a map, with those that `<<` merges in. The nearest of a name wins."""
        entries: dict[str, tuple[Node, Node]] = {}
        pending, seen = [node], set()
        while pending:
            if isinstance(current := pending.pop(), MappingNode) and current not in seen:
                seen.add(current)
                for key, value in current.value:
                    self._step(key)
                    if key.value == "<<":
                        self._step(value)
                        pending += reversed(value.value) if isinstance(value, SequenceNode) else [value]
                    elif _is_name(key):
                        entries.setdefault(key.value, (key, value))
            self._step(current)
        return entries

    def _below(self, roots: list[Node]) -> Iterator[Node]:
        pending, seen = list(roots), set()
        while pending:
            self._step(node := pending.pop())
            if node not in seen:
                seen.add(node)
                yield node
                if isinstance(node, MappingNode):
                    pending += [value for _, value in node.value]
                elif isinstance(node, SequenceNode):
                    pending += node.value

    def _step(self, node: Node) -> None:
        """Pay for a visit, by the length of a scalar as it is written and by the items of a list."""
        if isinstance(node, ScalarNode):
            self._steps += (node.end_mark.index - node.start_mark.index) // _CHARACTERS_PER_STEP
        self._steps += 1 + len(node.value) * isinstance(node, SequenceNode)
        if self._steps > MAX_STEPS:
            raise DamagedError(node.start_mark.line + 1)


def _is_name(node: Node) -> bool:
    return isinstance(node, ScalarNode) and _NAME.fullmatch(node.value) is not None
