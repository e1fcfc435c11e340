"""Add or remove our marked block in git's post-commit hook.

Invariant: every other byte of the hook stays as it is, and removing the block gives the old file back.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from kengraph.model.errors import UsageError
from kengraph.model.setup import Setup, action_taken
from kengraph.sources import git
from kengraph.sources.disk import for_system
from kengraph.sources.head import git_folders
from kengraph.sources.replacing import replace_file
from kengraph.sources.worktree import folder_listing
from kengraph.store.local import folder_in_git

_NEW_HOOK = "#!/bin/sh\n"
_SHELL = re.compile(r"#!.*[/ ](?:a|ba|da|k|mk|z)?sh(?:\s.*)?\n")
# Linked work trees share their hooks, and `core.hooksPath` can share them among repositories: hence the first test.
# A rebase makes many commits, so it is skipped. The next update takes one snapshot of its result.
_BODY = """\
# Takes a snapshot in the background. `kg setup git --remove` takes these lines out.
if {is_project} && [ ! -d "$(git rev-parse --git-path rebase-merge)" ]; then
  ({command} </dev/null >/dev/null 2>&1 &)
fi
"""


def set_up(root: Path, remove: bool, dry_run: bool) -> Setup:
    """In a folder of repositories, each one's hook takes a snapshot of the whole folder."""
    if (folder := folder_listing(root)) is None:
        return _set_up_in(git.top_level(root), root, remove, dry_run)
    tops = [root / for_system(member) for member in folder.repositories]
    hooks = tuple(_set_up_in(top, root, remove, dry_run=True) for top in tops)  # so that a refusal changes none
    if not dry_run:
        hooks = tuple(_set_up_in(top, root, remove, dry_run) for top in tops)
    action = next((hook.action for hook in hooks if hook.action != "unchanged"), "unchanged")
    return Setup("git", str(root), action, "", dry_run, hooks)


def _set_up_in(top: Path | None, root: Path, remove: bool, dry_run: bool) -> Setup:
    hooks = top and git.line(top, "rev-parse", "--git-path", "hooks")
    if top is None or hooks is None:
        raise UsageError(
            f"{root} is not in a repository that git can read. Run `git init`, or `git status` to see why."
        )
    hooks_folder = Path(os.path.abspath(top / hooks))
    folder = os.path.join(".", *Path(os.path.relpath(root, top)).parts)
    # Husky rewrites its folder `_` at every install. Each hook there runs the hook of that name one folder up.
    is_husky = hooks_folder.name == "_" and (hooks_folder.parent.name == ".husky" or (hooks_folder / "h").exists())
    path = (hooks_folder.parent if is_husky else hooks_folder) / "post-commit"
    start, end = (f"# {arrows} kengraph {folder!a} {arrows}\n" for arrows in (">>>", "<<<"))
    _require_trusted(path, top)
    try:
        old = os.fsdecode(path.read_bytes()) if path.exists() else ""
        ours = _block_in(old, start, end, path)
        block = "" if remove else start + _body(folder, is_shared=is_husky) + end
        if ours:
            new = old.replace(ours, block)
        elif block:
            new = _with_block(old, block, path)
        else:
            new = old
        if block and old and not is_husky and not os.access(path, os.X_OK):
            raise UsageError(f"{path} is disabled, as it is not executable. Run `chmod +x` on it, or delete it.")
        if not dry_run:
            if block and not (root == top and folder_in_git(root)):
                (root / ".kg").mkdir(exist_ok=True)
            if new != old:
                _write(path, new)
    except OSError as error:
        raise UsageError(f"Cannot change {error.filename or path}: {error.strerror}. Check its permissions.") from None
    action = action_taken(new != old, remove, bool(ours))
    return Setup("git", str(path), action, block or ours, dry_run)


def _require_trusted(hook: Path, top: Path) -> None:
    """The repository may be untrusted, so a hook outside it is accepted only if the user's own settings say so."""
    if os.path.exists(hook) and not os.path.isfile(hook):
        raise UsageError(f"{hook} is not a regular file. Delete it.")
    target = Path(os.path.realpath(hook))
    if any(target.is_relative_to(os.path.realpath(folder)) for folder in (top, git_folders(top)[1])):
        return
    if not (git.line(top, "config", "--show-scope", "--get", "core.hooksPath") or "").startswith(("global", "system")):
        raise UsageError(
            f"The hook is outside this repository, at {target}, so kg will not change it. "
            "Edit it to run `kg snapshot create --if-changed` in the background."
        )


def _body(folder: str, is_shared: bool) -> str:
    """Write the block's script. A committed hook must work for colleagues too, so it avoids local paths if it can."""
    # A graphical client runs hooks with a minimal PATH. With -P, no module is imported from the repository.
    program = ["kg"] if is_shared and shutil.which("kg") else [sys.executable, "-P", "-m", "kengraph"]
    is_project = f"[ -d {shlex.quote(f'{folder}/.kg')} ]"
    if folder == ".":
        is_project = f'{{ {is_project} || [ -d "$(git rev-parse --git-path kengraph)" ]; }}'
    command = shlex.join([*program, "-C", folder, "snapshot", "create", "--if-changed"])
    return _BODY.format(is_project=is_project, command=command)


def _block_in(hook: str, start: str, end: str, path: Path) -> str:
    first, last = hook.find(start), hook.find(end)
    if first == last == -1:
        return ""
    if not 0 <= first < last:
        raise UsageError(
            f"In {path}, the first or last line of kg's block is missing. Delete the rest of that block by hand."
        )
    return hook[first : last + len(end)]


def _with_block(hook: str, block: str, path: Path) -> str:
    """Insert the block at the top of a hook, because many hooks end with `exit` or `exec`."""
    shebang = _SHELL.match(hook + "\n")
    if path.is_symlink() or "\0" in hook or (hook.startswith("#!") and not shebang):
        kind = "a link, and other hooks may share its target" if path.is_symlink() else "not a shell script"
        raise UsageError(
            f"{path} is {kind}, so kg will not change it. "
            "Edit it to run `kg snapshot create --if-changed` in the background."
        )
    if not hook:
        return _NEW_HOOK + block
    first_line = hook.partition("\n")[0] + "\n" if shebang else ""
    return first_line + block + hook[len(first_line) :]


def _write(path: Path, hook: str) -> None:
    if hook == _NEW_HOOK:
        path.unlink()
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, os.fsencode(hook), None if path.exists() and path.stat().st_size else 0o755)
