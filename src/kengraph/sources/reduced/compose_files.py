"""Reduce a Compose file to its keys, the names of its services and variables, and the paths that it uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

_BRACED = r"\$\{([A-Za-z_]\w*)(?=[}?+-]|:[?+-])"
# A password such as `pa$SWORD` or `$2y$10$Salt` is not a variable. So a name without braces counts only if
# it is in capitals and starts a word, alone or after the `v` of a version.
_UNBRACED = r"(?<![\w$])v?((?:\$[A-Z_][A-Z0-9_]*+)+)(?!\w)"
_INTERPOLATION = re.compile(rf"\$\$|{_BRACED}|{_UNBRACED}", re.ASCII)
_NAME = re.compile(r"[\w.-]+|<<", re.ASCII)
_PATH = re.compile(r"[\w.][\w./-]*", re.ASCII)  # never a URL, which may hold a password
_KNOWN_TAG = re.compile(r"!(reset|override)")
MAX_CHARACTERS = 250_000  # the parser is slow, and runs with no time limit
MAX_DEPTH = 60
MAX_STEPS = 200_000  # aliases let a small file stand for a huge one
_CHARACTERS_PER_STEP = 20
# It is invalid YAML too, so parsing the reduced file fails at the same line.
_INVALID_MARKER = "@ kg could not read this file"


class InvalidComposeError(Exception):
    """A Compose file cannot be read. The message never quotes the file, which may hold secrets."""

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
    env_files: list[Name]
    extends: Name | None
    extends_file: Name | None
    context: Name | None  # of its build
    dockerfile: Name | None
    has_dockerfile: bool  # even one whose path is unknown

    @property
    def pointers(self) -> list[Name]:
        """The values that lead to other services and files."""
        return list(filter(None, (*self.env_files, self.extends, self.extends_file, self.context, self.dockerfile)))


def reduced(text: str, as_version_1: bool = False) -> str:
    """Fingerprints of version 1 were made without paths, and without the variables that have no braces."""
    try:
        document = Document(text)
        services = document.services()
        names = [name for service in services for name in (*service.needs, *service.sets)]
        if not as_version_1:
            names += [*document.includes(), *(name for service in services for name in service.pointers)]
        kept = {name.node.end_mark.index: name.text for name in names} | document.keys()
    except InvalidComposeError as error:
        return "\n" * (error.line - 1) + _INVALID_MARKER + "\n"
    tokens = list(yaml.scan(text, yaml.BaseLoader))
    aliased = {token.value for token in tokens if isinstance(token, yaml.AliasToken)}
    parts, end = [], 0
    for token in tokens:
        start, written = token.start_mark.index, text[token.start_mark.index : token.end_mark.index]
        if written:
            shown = _shown(token, written, kept, aliased, as_version_1)
            parts += [_blank(text[end:start]), _padded(written, shown)]
            end = token.end_mark.index
    return "\n".join(line.rstrip() for line in "".join([*parts, _blank(text[end:])]).split("\n"))


def sets_variables(text: str) -> bool:
    """Whether a file of any name is one that a Compose file may include or extend, and has values to remove."""
    try:
        return any(service.sets for service in Document(text).services())
    except InvalidComposeError:
        return False


def variables_in(value: str) -> list[str]:
    found = _INTERPOLATION.findall(value)
    return [name for braced, unbraced in found for name in (braced or unbraced).split("$") if name]


def _variables_as_written(line: str, only_braced: bool) -> str:
    found = _INTERPOLATION.findall(line)
    return "".join(f"${{{braced}}}" if braced else "" if only_braced else unbraced for braced, unbraced in found)


def _shown(token: Any, written: str, kept: dict[int, str], aliased: set[str], only_braced: bool) -> str:
    if isinstance(token, yaml.ScalarToken):
        name = kept.get(token.end_mark.index, "")
        lines = [_variables_as_written(line, only_braced) for line in written.split("\n")]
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


def _padded(written: str, shown: str) -> str:
    """Pad `shown` with spaces to the shape of `written`, so that whatever follows keeps its line and column."""
    lines, blanks = shown.split("\n"), _blank(written).split("\n")
    return "\n".join([*lines[:-1], lines[-1].ljust(len(blanks[len(lines) - 1])), *blanks[len(lines) :]])


class _Loader(yaml.BaseLoader):
    """Limits the depth. It extends the Python loader, since the C one would overflow its stack before any check."""

    depth = 0

    def compose_node(self, parent: Node | None, index: Node | int | None) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InvalidComposeError(self.line + 1)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


class Document:
    """A parsed Compose file. Aliases are followed, never copied. Raises InvalidComposeError."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise InvalidComposeError(1)
        self._steps = 0
        try:
            self.roots: list[Node] = list(yaml.compose_all(text, _Loader))
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            mark = getattr(error, "problem_mark", None)
            raise InvalidComposeError(
                text.count("\n", 0, mark.index if mark else getattr(error, "position", 0)) + 1
            ) from None

    def keys(self) -> dict[int, str]:
        """Return the keys of all mappings, by the offset at which each ends."""
        keys = (key for node in self._descendants(self.roots) if isinstance(node, MappingNode) for key, _ in node.value)
        return {key.end_mark.index: key.value for key in keys if _is_name(key)}

    def services(self) -> list[Service]:
        found = []
        for root in self.roots:
            top = self._entries(root)
            # The first version of the format had its services at the top.
            bare = {
                name: entry for name, entry in top.items() if not name.startswith("x-") and self._is_service(entry[1])
            }
            for name, (key, body) in (self._entries(top["services"][1]) if "services" in top else bare).items():
                needs = [*self._names(body, "depends_on", ":"), *self._names(body, "links", ":")]
                values: list[Node] = [node for node in self._descendants([body]) if isinstance(node, ScalarNode)]
                sets = list(self._names(body, "environment", "="))
                env_files = self._paths(body, "env_file", "path")
                pointers = env_files, *self._base(body), *self._build(body)
                found.append(Service(Name(name, key), needs, sets, values, *pointers))
        return found

    def includes(self) -> list[Name]:
        return [name for root in self.roots for name in self._paths(root, "include", "path")]

    def nodes(self) -> list[Node]:
        return list(self._descendants(self.roots))

    def _base(self, service: Node) -> tuple[Name | None, Name | None]:
        """The service that it extends, and that one's file. Neither, if the file's path is unknown."""
        _, extends = self._entries(service).get("extends", (None, None))
        name = next(iter(self._paths(service, "extends", "service")), None)
        if extends is None or "file" not in self._entries(extends):
            return name, None
        file = next(iter(self._paths(extends, "file")), None)
        return (name, file) if file else (None, None)

    def _build(self, service: Node) -> tuple[Name | None, Name | None, bool]:
        _, build = self._entries(service).get("build", (None, None))
        context = next(iter(self._paths(service, "build", "context")), None)
        if build is None or "dockerfile" not in self._entries(build):
            return context, None, False
        return context, next(iter(self._paths(build, "dockerfile")), None), True

    def _paths(self, holder: Node, part: str, in_long_form: str = "") -> list[Name]:
        """The plain paths in one part: its value, its items, or what each of those has under `in_long_form`."""
        _, value = self._entries(holder).get(part, (None, None))
        if value is None or value.tag == "!reset":
            return []
        found = []
        for item in value.value if isinstance(value, SequenceNode) else [value]:
            self._step(item)
            if isinstance(item, ScalarNode) and _PATH.fullmatch(item.value):
                found.append(Name(item.value, item))
            elif in_long_form:
                found += self._paths(item, in_long_form)
        return found

    def _is_service(self, node: Node) -> bool:
        return not {"image", "build"}.isdisjoint(self._entries(node))

    def _names(self, service: Node, part: str, separator: str) -> Iterator[Name]:
        """Yield the names in one part of a service: a mapping's keys, or each list item up to `separator`."""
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
        """Return a mapping's entries, with those that `<<` merges in. The nearest entry for a name wins."""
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

    def _descendants(self, roots: list[Node]) -> Iterator[Node]:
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
        """Count a visit against MAX_STEPS. Long scalars and long lists cost more."""
        if isinstance(node, ScalarNode):
            self._steps += (node.end_mark.index - node.start_mark.index) // _CHARACTERS_PER_STEP
        self._steps += 1 + (len(node.value) if isinstance(node, SequenceNode) else 0)
        if self._steps > MAX_STEPS:
            raise InvalidComposeError(node.start_mark.line + 1)


def _is_name(node: Node) -> bool:
    return isinstance(node, ScalarNode) and _NAME.fullmatch(node.value) is not None
