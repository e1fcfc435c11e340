"""Add kg's entry to a client's file, or remove it. Everything else is kept, including comments and line endings."""

from __future__ import annotations

import codecs
import json
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kengraph.clients.json_editing import Document
from kengraph.model.errors import UsageError
from kengraph.model.setup import Setup, action_taken
from kengraph.model.toml import load_toml
from kengraph.sources.replacing import replace_file

NAME = "kengraph"


class Client(NamedTuple):
    path: str
    table: str
    folder: str = ""  # the client's variable for the project's folder, if it may start a server elsewhere
    fields: tuple[tuple[str, str], ...] = (("type", "stdio"),)


CLIENTS = {
    "claude": Client(".mcp.json", "mcpServers"),
    "cursor": Client(".cursor/mcp.json", "mcpServers", "${workspaceFolder}"),
    "vscode": Client(".vscode/mcp.json", "servers", "${workspaceFolder}"),
    "codex": Client(".codex/config.toml", "mcp_servers", fields=()),
}


class _Edit(NamedTuple):
    text: str
    was_there: bool


def set_up(root: Path, target: str, remove: bool, dry_run: bool) -> Setup:
    client = CLIENTS[target]
    path, entry = root / client.path, _entry(client)
    if path.resolve() != path or (path.exists() and not path.is_file()):
        raise UsageError(f"{path} is a link or not a regular file, so kg leaves it as it is. Add the entry by hand.")
    edited = _edited_toml if path.suffix == ".toml" else _edited_json
    try:
        content = path.read_bytes() if path.exists() else b""
        encoding = _encoding(content)
        old = content.decode(encoding, "surrogateescape")
        plain = old.replace("\r\n", "\n")
        new, was_there = edited(plain, client.table, None if remove else entry)
        if new != plain and not dry_run:
            _write(path, new.replace("\n", "\r\n" if "\r\n" in old else "\n").encode(encoding, "surrogateescape"))
    except OSError as error:
        raise UsageError(f"Cannot change {path}: {error.strerror}. Check its permissions.") from None
    except ValueError as error:
        raise UsageError(f"{path} cannot be read, so kg leaves it as it is: {error}. Correct that.") from None
    action = action_taken(new != plain, remove, was_there)
    shown = edited("", client.table, entry).text if was_there or not remove else ""
    return Setup(target, str(path), action, shown, dry_run)


def _entry(client: Client) -> dict[str, Any]:
    """Build the server's entry. It uses plain `kg` where that works, since the file is usually shared through git."""
    command, *start = ["kg"] if shutil.which("kg") else [sys.executable, "-P", "-m", "kengraph"]
    folder_option = ["-C", client.folder] if client.folder else []
    return {**dict(client.fields), "command": command, "args": [*start, *folder_option, "mcp"]}


def _edited_json(text: str, table: str, entry: dict[str, Any] | None) -> _Edit:
    document = Document(text if text.strip() else "{}\n")
    if not isinstance(document.value, dict) or not isinstance(document.value.get(table, {}), dict):
        raise ValueError(f"it must be an object, and so must its `{table}`")
    servers = document.members(document.top).get(table)
    known = servers.value.get(NAME) if servers else None
    if entry is None:
        if servers is None or NAME not in servers.value:
            return _Edit(text, False)
        if text == json.dumps({table: {NAME: known}}, indent=2) + "\n":
            return _Edit("", True)  # the whole file is ours
        return _Edit(document.without_member(servers.value_start, NAME), True)
    if servers is None:
        return _Edit(document.with_member(document.top, table, {NAME: entry}), False)
    wanted = known | entry if isinstance(known, dict) else entry
    return _Edit(text if wanted == known else document.with_member(servers.value_start, NAME, wanted), bool(known))


def _edited_toml(text: str, table: str, entry: dict[str, Any] | None) -> _Edit:
    import tomlkit

    load_toml(text)  # only to enforce its limits on untrusted input
    try:
        document: Any = tomlkit.parse(text)
    except (tomlkit.exceptions.TOMLKitError, RecursionError) as error:
        raise ValueError(error) from None
    servers = document.get(table, {})
    if not isinstance(servers, dict) or not isinstance(servers.get(NAME, {}), dict):
        raise ValueError(f"`{table}` and its entries must be tables")
    was_there = NAME in servers
    if entry is None:
        if not was_there:
            return _Edit(text, False)
        del servers[NAME]
        left = tomlkit.dumps(document).rstrip("\n")
        return _Edit(left and left + "\n", True)
    if was_there:
        servers[NAME].update({key: value for key, value in entry.items() if servers[NAME].get(key) != value})
    else:
        document.setdefault(table, tomlkit.table(is_super_table=True))[NAME] = entry
    return _Edit(tomlkit.dumps(document), was_there)


def _encoding(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"


def _write(path: Path, content: bytes) -> None:
    if not content:
        path.unlink()
        with suppress(OSError):
            path.parent.rmdir()  # only if nothing else is in it
        return
    path.parent.mkdir(exist_ok=True)
    replace_file(path, content)
