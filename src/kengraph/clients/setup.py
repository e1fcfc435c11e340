"""Choose a client's files and edit them. Every edit is worked out before any is saved, so a refusal changes nothing."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from kengraph.clients import advice, marked
from kengraph.clients.known import CLIENTS, NAME, Client
from kengraph.clients.server_entry import edited_json, edited_toml, entry_for
from kengraph.clients.user_file import UserFile, explained
from kengraph.model.errors import UsageError
from kengraph.model.jsonc import parse_jsonc
from kengraph.model.setup import Setup, action_taken

_LONGEST_LINK = 255


class _Change(NamedTuple):
    file: UserFile
    text: str | None
    action: str
    lines: str


def set_up(root: Path, target: str, remove: bool, dry_run: bool, instructions: bool) -> Setup:
    client = CLIENTS[target]
    # Plain `kg` where that works, since these files are usually shared through git.
    command = ["kg"] if shutil.which("kg") else [sys.executable, "-P", "-m", "kengraph"]
    changes = [_server_change(root, client, command, remove)]
    names, skill = _instruction_names(client, changes[0].file), f"{client.skills}/{NAME}/SKILL.md"
    if remove:
        for file in _marked_files(root, [client.override, *names, *client.instructions], target):
            changes.append(_Change(file, *marked.edited(file.text, target, None, is_whole_file=False)))
        for file in _marked_files(root, [skill], target):
            changes.append(_Change(file, *marked.edited(file.text, target, None, is_whole_file=True)))
    elif instructions:
        file = _markdown(root, _first_existing(root, [client.override, *names]) or names[0])
        changes.append(_Change(file, *marked.edited(file.text, target, advice.instructions(command), False)))
        file = _markdown(root, skill)
        changes.append(_Change(file, *marked.edited(file.text, target, advice.skill(command), True)))
    for change in changes[1:]:
        marked.check_version(change.file.text, change.file.path)
    for change in changes:
        if change.text != change.file.text and not dry_run:
            change.file.save(change.text)
    server, *others = (Setup(target, str(change.file.path), change.action, change.lines, dry_run) for change in changes)
    return replace(server, instructions=tuple(others))


def _server_change(root: Path, client: Client, command: list[str], remove: bool) -> _Change:
    """The change to the file that has the entry already, or else to the first that exists."""
    names = [name for name in client.configs if os.path.lexists(root / name)] or [client.configs[0]]
    changes = [_server_change_in(root, root / name, client, entry_for(client, command), remove) for name in names]
    return next((change for change in changes if change.lines and change.action != "installed"), changes[0])


def _server_change_in(root: Path, path: Path, client: Client, entry: dict[str, Any], remove: bool) -> _Change:
    if Path(os.path.realpath(path)) != path or (path.exists() and not path.is_file()):
        raise UsageError(f"{path} is a link or not a regular file, so kg leaves it as it is. Add the entry by hand.")
    file, edited = UserFile(root, path), edited_toml if path.suffix == ".toml" else edited_json
    with explained(path):
        text, was_there = edited(file.text, client.table, None if remove else entry)
    lines = edited(None, client.table, entry).text if was_there or not remove else ""
    return _Change(file, text, action_taken(text != file.text, remove, was_there), lines or "")


def _instruction_names(client: Client, config: UserFile) -> list[str]:
    if not client.instructions_setting or not (config.text or "").strip():
        return list(client.instructions)
    value = parse_jsonc(config.text or "").value
    for key in client.instructions_setting:
        value = value.get(key) if isinstance(value, dict) else None
    named = [name for name in (value if isinstance(value, list) else [value]) if name and isinstance(name, str)]
    return named or list(client.instructions)


def _first_existing(root: Path, names: list[str]) -> str | None:
    return next((name for name in names if name and os.path.lexists(root / name)), None)


def _marked_files(root: Path, names: list[str], target: str) -> Iterator[UserFile]:
    files = {}
    for name in filter(None, names):
        with suppress(UsageError):  # kg has not written to a file that it refuses
            file = _markdown(root, name)
            files[file.path] = file
    for file in files.values():
        marked.check_version(file.text, file.path)
    return (file for file in files.values() if target in marked.clients_of(file.text))


def _markdown(root: Path, name: str) -> UserFile:
    """Open the file that `name` leads to. Projects often link one agent's file to another's."""
    file = _inside(root, root / name)
    # Where git cannot make links, it checks one out as a file that holds only its target.
    target = file.text or ""
    is_link = len(target) <= _LONGEST_LINK and target.endswith(".md") and os.path.isfile(file.path.parent / target)
    return _inside(root, file.path.parent / target) if is_link else file


def _inside(root: Path, named: Path) -> UserFile:
    """A cloned repository chooses its links and settings, so they must not lead kg to a script or out of it."""
    with explained(named):
        path = Path(os.path.realpath(named))
    is_markdown = path.is_relative_to(root) and path.suffix.lower() in (".md", ".mdc", ".markdown")
    if not is_markdown or (os.path.lexists(path) and not path.is_file()):
        raise UsageError(
            f"{named} does not lead to a Markdown file in the project, so kg changed nothing. "
            "Leave out `--instructions`, and tell the agent of kg by hand."
        )
    return UserFile(root, path)
