"""The phrases that all results share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import groupby
from typing import TypeVar

from kengraph.model.graph import CODE_KINDS, NOTE_KINDS, Node

T = TypeVar("T")
_is_for_tools = ContextVar("is_for_tools", default=False)


@contextmanager
def hints_for_tools() -> Iterator[None]:
    """Inside the block, a hint names a tool's argument and not a command's option."""
    token = _is_for_tools.set(True)
    try:
        yield
    finally:
        _is_for_tools.reset(token)


def option(name: str, value: object) -> str:
    return f"{name}={value}" if _is_for_tools.get() else f"--{name} {value}"


def command(name: str) -> str:
    return f"`{name}`" if _is_for_tools.get() else f"`kg {name}`"


def shows_all() -> str:
    return f"{option('limit', 0)} shows all"


def section(title: str, total: int, items: Sequence[T], line: Callable[[T], str]) -> Iterator[str]:
    if total:
        yield ""
        yield f"{title} ({out_of(len(items), total)}):"
    depth = 1
    for level, group in groupby(items, lambda item: getattr(item, "depth", 1)):
        if level != depth:
            yield f"At depth {level}:"
        depth = level
        yield from dict.fromkeys(map(line, group))  # two calls on one line would read the same


def place(node: Node) -> str:
    if node.path:
        return f"{node.path}:{node.line}" if node.line else node.path
    return "(external)" if node.attrs.get("is_external") else "(no file)"


def short(node_id: str) -> str:
    """A node's name within its file."""
    if record := re.fullmatch(r"record:[0-9a-f]{12}-(.+)", node_id):
        return record[1]
    path, separator, local_id = node_id.partition("::")
    return local_id if separator else path.partition(":")[2] or f"<{path.rpartition('/')[2]}>"


def titled(node: Node) -> str:
    """What to call a node after its place."""
    if node.kind in NOTE_KINDS:
        return str(node.attrs.get("title") or node.attrs.get("text") or node.name)
    return short(node.id) if node.path and node.kind in CODE_KINDS and not node.attrs.get("recorded") else node.fqn


def out_of(shown: int, total: int) -> str:
    return f"{total:,}" if shown == total else f"{shown:,} of {total:,}; {shows_all()}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cut(lines: list[str], limit: int, cure: str) -> Iterable[str]:
    return (
        lines if not limit or len(lines) <= limit else [*lines[:limit], f"  and {len(lines) - limit:,} more ({cure})"]
    )


def heading(node: Node, namesakes: int) -> Iterator[str]:
    parameters = re.search(rf"::.*{re.escape(node.name)}(\([^()]*\))$", node.id)
    name = node.name if node.kind in NOTE_KINDS else node.fqn
    yield f"{place(node)}  {node.kind} {name}{parameters[1] if parameters else ''}"
    if namesakes:
        yield f"(The name also fits {counted(namesakes, 'other definition')}; a longer name or path:line picks one.)"
