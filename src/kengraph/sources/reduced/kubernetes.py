"""Read Kubernetes manifests, also Helm's templates of them, and blank the values of their variables and settings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from kengraph.sources.reduced.compose_files import Document, InvalidComposeError
from kengraph.sources.reduced.secret_values import BLANK

HOLDERS_OF_SETTINGS = ("ConfigMap", "Secret")
_DOCUMENT = re.compile(r"(?ms).+?(?=^---|\Z)")
_API_VERSION = re.compile(r"""(?m)^["']?apiVersion["']? *:[^\S\n]+\S""")
# Parsing is slow, so the rest, such as the definitions of custom resources, is left alone.
_WORTH_PARSING = re.compile(
    r"""(?m)\bkind["']? *:\s+["']?(ConfigMap|Secret|Service)\b|\b(containers|env)["']? *:"""
    r"""|^apiVersion: +["']?skaffold/"""
)
_SCHEMA = re.compile(r"""(?m)^kind: +["']?CustomResourceDefinition\b""")
_ACTION = re.compile(r"(?s)\{\{(?:(?!\{\{).)*?\}\}")
_ONLY_ACTIONS = re.compile(r"(?m)^[ \t]*+\0[\0 \t]*+$")
_UNKNOWN = "$"  # fills the place of a template's action or a blanked value, and is in no name
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")
_COMMENTED_VALUE = re.compile(r"(?m)(#[ \t#-]*+value:[ \t]++)\S.*")
# Text that was copied from a page has these. YAML then reads a key and its value as one string.
_NO_BREAK_SPACE = re.compile(r"(?m)^[ -]*+\w++:\xa0")
_KEY = re.compile(r"[ \t-]*+[\w.-]++:(?=\s|$)")
_INVALID_MARKER = "@ kg could not read this manifest"


class Part(NamedTuple):
    """One document of a file."""

    text: str
    lines_before: int
    document: Document | None = None  # None if it is not a manifest, or cannot be read
    error_line: int = 0  # within the document


def may_hold_manifests(text: str) -> bool:
    return _INVALID_MARKER in text or _API_VERSION.search(text) is not None


def parts_of(text: str) -> Iterator[Part]:
    lines = 0
    for written in _DOCUMENT.findall(text):
        is_manifest = _API_VERSION.search(written) and _WORTH_PARSING.search(written) and not _SCHEMA.search(written)
        yield _parsed(written, lines) if is_manifest or _INVALID_MARKER in written else Part(written, lines)
        lines += written.count("\n")


def parseable(text: str) -> str:
    """A blanked value would be read as an alias."""
    return text.replace(BLANK, _UNKNOWN * len(BLANK))


def reduced(text: str) -> str:
    return "".join(map(_reduced, parts_of(text)))


def entries(node: Node | None) -> list[tuple[Node, Node]]:
    """All of a mapping's entries. A template may have a key once in each branch."""
    return node.value if isinstance(node, MappingNode) else []


def under(node: Node | None, *keys: str) -> list[Node]:
    """What lies at a path of keys. A list stands for its items."""
    found = [node] if node else []
    for key in keys:
        values = [value for holder in found for name, value in entries(holder) if name.value == key]
        found = list(dict.fromkeys(i for v in values for i in (v.value if isinstance(v, SequenceNode) else [v])))
    return found


def text_under(node: Node | None, *keys: str) -> str:
    return next((each.value for each in under(node, *keys) if isinstance(each, ScalarNode)), "")


def settings_in(resource: Node) -> list[tuple[Node, Node]]:
    """The keys and values of a ConfigMap or a Secret."""
    return [entry for data in _data_of(resource) for entry in entries(data)]


def _data_of(resource: Node) -> list[Node]:
    is_holder = text_under(resource, "kind") in HOLDERS_OF_SETTINGS
    return [data for key in ("data", "stringData", "binaryData") for data in under(resource, key)] if is_holder else []


def _parsed(text: str, lines_before: int) -> Part:
    if odd := _NO_BREAK_SPACE.search(text):
        return Part(text, lines_before, None, text.count("\n", 0, odd.end()) + 1)
    plain, line = parseable(text), 0
    for attempt in dict.fromkeys((plain, _without_actions(plain))):
        try:
            document = Document(attempt)
            document.nodes()  # which refuses aliases that multiply
            return Part(text, lines_before, document)
        except InvalidComposeError as error:
            line = error.line
    return Part(text, lines_before, None, line)


def _without_actions(template: str) -> str:
    """Every character keeps its place. An action that has a line to itself is a condition or an inclusion."""
    marked = _ACTION.sub(lambda action: re.sub(r"[^\n]", "\0", action[0]), template)
    return _ONLY_ACTIONS.sub(lambda line: " " * len(line[0]), marked).replace("\0", _UNKNOWN)


def _reduced(part: Part) -> str:
    if part.error_line:
        return _unreadable(part)
    if part.document is None:
        return part.text
    text, pieces, done = part.text, [], 0
    for start, end in sorted((node.start_mark.index, node.end_mark.index) for node in _values(part.document)):
        properties = _PROPERTIES.match(text, start, end)
        start = properties.end() if properties else start
        if start >= done and (value := text[start:end].rstrip()):
            pieces += [text[done:start], BLANK, "\n" * value.count("\n")]
            done = start + len(value)
    return _COMMENTED_VALUE.sub(rf"\1{BLANK}", "".join([*pieces, text[done:]]))


def _values(document: Document) -> Iterator[Node]:
    for node in document.nodes():
        for variable in under(node, "env"):
            yield from (value for key, value in entries(variable) if key.value == "value")
        for data in _data_of(node):
            yield from [value for _, value in entries(data)] or ([] if isinstance(data, MappingNode) else [data])


def _unreadable(part: Part) -> str:
    """Its values cannot be told from the rest. A template need not be valid YAML, so it keeps its keys."""
    lines = part.text.split("\n")
    if "{{" in part.text:
        kept = [key[0] if (key := _KEY.match(line)) else "" for line in lines]
    else:
        kept = [""] * len(lines)
        kept[min(part.error_line, len(lines) - 1 or 1) - 1] = _INVALID_MARKER
    return "\n".join([f"--- {kept[0]}".rstrip() if lines[0].startswith("---") else kept[0], *kept[1:]])
