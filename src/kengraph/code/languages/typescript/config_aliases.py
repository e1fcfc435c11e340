"""Read the import aliases of a config file that is a program, without running it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.code.languages.typescript import CONFIG_SUFFIXES
from kengraph.code.languages.typescript.templates import closing_bracket
from kengraph.code.resolve.workspace import Workspace
from kengraph.model import paths

_QUOTED = r"""["'`]([^"'`\n]*)["'`]"""
_COMMENT = r"(?m)^\s*//.*$"
_ENTRY = rf"""(?:{_QUOTED}|([\w$]+))\s*:\s*((?:[^,(){{}}]|\$\{{\w+\}}|\((?:[^()]|\([^()]*\))*+\))++)"""


def config_text(workspace: Workspace, folder: str, tool: str) -> str | None:
    texts = (workspace.text(paths.join(folder, f"{tool}.config.{suffix}")) for suffix in CONFIG_SUFFIXES)
    return next((re.sub(_COMMENT, "", text) for text in texts if text is not None), None)


def aliases_in(config: str, folder: str) -> dict[str, str]:
    """The path that each alias stands for, from `alias: {name: path}` or `alias: [{find, replacement}]`."""
    found = {}
    for start in re.finditer(r"\balias\s*:\s*([\[{])", config):
        is_list = start[1] == "["
        table = config[start.end() : closing_bracket(config, start.end(), "]" if is_list else "}") or 0]
        for name, written in _listed(table) if is_list else _entries(table):
            if parts := re.findall(_QUOTED, written):
                path = re.sub(r"^\$\{\w+\}", "", "/".join(parts))
                found[name.rstrip("/")] = paths.within(folder, path.lstrip("/"))
    return found


def _entries(table: str) -> Iterator[tuple[str, str]]:
    return ((quoted or plain, value) for quoted, plain, value in re.findall(_ENTRY, table))


def _listed(table: str) -> Iterator[tuple[str, str]]:
    for item in table.split("},"):
        fields = dict(_entries(item))
        if name := re.fullmatch(_QUOTED, fields.get("find", "").strip()):
            yield name[1], fields.get("replacement", "")
