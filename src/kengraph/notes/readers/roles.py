"""Sphinx's roles, which reStructuredText and MyST Markdown share."""

from __future__ import annotations

import re

from kengraph.notes.parsed import Form, Link
from kengraph.notes.readers.addresses import link_to

_CODE = frozenset(
    {"any", "attr", "class", "const", "data", "deco", "exc", "func", "meth", "mod", "obj", "type"}
    | {"enum", "macro", "member", "struct", "var"}
)
_LITERAL = frozenset({"code", "file", "literal", "samp"})
_NO_REFERENCE = frozenset({"abbr", "command", "emphasis", "guilabel", "kbd", "math", "pep", "rfc", "strong"})
_BUILT_IN_PAGES = frozenset({"genindex", "modindex", "search"})
_TITLED = re.compile(r"(.*?) ?<([^<>]+)>")


def split_title(content: str) -> tuple[str, str]:
    """Split `title <target>` into its two parts. A target alone has an empty title."""
    content = " ".join(content.split())
    titled = _TITLED.fullmatch(content) if content.endswith(">") else None
    return (titled[1], titled[2]) if titled else ("", content)


def page_link(entry: str, at: int) -> Link | None:
    """Return the link for an entry of a `toctree`."""
    title, target = split_title(entry)
    return None if target in {*_BUILT_IN_PAGES, "self"} else link_to(target, at, title)


def code_name(written: str) -> str:
    return written.partition("(")[0].replace("::", ".").strip("~. @")


def custom_label(role: str, name: str) -> str:
    """Projects define pairs such as `.. setting:: DEBUG` and :setting:`DEBUG`."""
    return f"{role}:{name}"


def role_link(role: str, content: str, at: int, scopes: tuple[str, ...] = ()) -> Link | None:
    name, (title, target) = role.rpartition(":")[2], split_title(content)
    if role.startswith("external") or target.startswith("!") or name in _NO_REFERENCE:
        return None
    if name in _CODE:
        return Link(at, Form.CODE, code_name(target), scopes=scopes)
    if name in _LITERAL:
        return Link(at, Form.SPAN, target)
    if name in ("doc", "download"):
        return link_to(target, at, title)
    if name in ("ref", "numref"):
        is_elsewhere = ":" in target or target in _BUILT_IN_PAGES
        return Link(at, Form.LABEL, target, label=title, is_optional=is_elsewhere)
    return Link(at, Form.LABEL, custom_label(name, target), label=title, is_optional=True)
