"""Git's post-commit hook, of which one marked block is ours.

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
from kengraph.sources.head import git_folders
from kengraph.sources.replacing import replace_file
from kengraph.store.local import folder_in_git

_NEW_HOOK = "#!/bin/sh\n"
_SHELL = re.compile(r"#!.*[/ ](?:a|ba|da|k|mk|z)?sh(?:\s.*)?\n")
# Linked work trees share their hooks, and `core.hooksPath` can share them among repositories: hence the first test.
# A rebase commits many times over, and the next update takes one snapshot of its result.
_BODY = """\
# Takes a snapshot in the background. `kg setup git --remove` takes these lines out.
if {is_project} && [ ! -d "$(git rev-parse --git-path rebase-merge)" ]; then
  ({command} </dev/null >/dev/null 2>&1 &)
fi
"""


def set_up(root: Path, remove: bool, dry_run: bool) -> Setup:
    top = git.top_level(root)
    hooks = top and git.line(top, "rev-parse", "--git-path", "hooks")
    if top is None or hooks is None:
        raise UsageError(f"{root} is in no repository that git can read. Run `git init`, or `git status` to see why.")
    hooks_folder, folder = Path(os.path.abspath(top / hooks)), os.path.join(".", *root.relative_to(top).parts)
    # Husky writes its folder `_` anew at every install. Each hook in there runs its namesake one folder up, with `sh`.
    is_husky = hooks_folder.name == "_" and (hooks_folder.parent.name == ".husky" or (hooks_folder / "h").exists())
    path = (hooks_folder.parent if is_husky else hooks_folder) / "post-commit"
    start, end = (f"# {arrows} kengraph {folder!a} {arrows}\n" for arrows in (">>>", "<<<"))
    _require_trusted(path, top)
    try:
        old = os.fsdecode(path.read_bytes()) if path.exists() else ""
        ours = _block_in(old, start, end, path)
        block = "" if remove else start + _body(folder, is_shared=is_husky) + end
        new = old.replace(ours, block) if ours else _with_block(old, block, path) if block else old
        if block and old and not is_husky and not os.access(path, os.X_OK):
            raise UsageError(f"{path} is switched off, as it is not executable. Run `chmod +x` on it, or delete it.")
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
    """The repository may be a stranger's, so only the user's own configuration can put its hooks outside it."""
    if os.path.exists(hook) and not os.path.isfile(hook):
        raise UsageError(f"{hook} is no regular file. Delete it.")
    target = Path(os.path.realpath(hook))
    if any(target.is_relative_to(os.path.realpath(folder)) for folder in (top, git_folders(top)[1])):
        return
    if not (git.line(top, "config", "--show-scope", "--get", "core.hooksPath") or "").startswith(("global", "system")):
        raise UsageError(
            f"This repository keeps its hook outside itself, at {target}, so kg leaves that as it is. "
            "Have it run `kg snapshot create --if-changed` in the background."
        )


def _body(folder: str, is_shared: bool) -> str:
    """A hook that is committed must work for colleagues too, so it names no path of this machine if it can."""
    # A graphical client runs hooks with a bare PATH. With -P, no module is taken from the repository.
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
        raise UsageError(f"In {path}, a line that marks our block is gone. Delete the rest of that block by hand.")
    return hook[first : last + len(end)]


def _with_block(hook: str, block: str, path: Path) -> str:
    """It goes first, because many hooks end with `exit` or `exec`."""
    shebang = _SHELL.match(hook + "\n")
    if path.is_symlink() or "\0" in hook or (hook.startswith("#!") and not shebang):
        kind = "a link, and other hooks may share its target" if path.is_symlink() else "no shell script"
        raise UsageError(
            f"{path} is {kind}, so kg leaves it as it is. "
            "Have it run `kg snapshot create --if-changed` in the background."
        )
    first_line = hook.partition("\n")[0] + "\n" if shebang else "" if hook else _NEW_HOOK
    return first_line + block + hook[len(first_line) :]


def _write(path: Path, hook: str) -> None:
    if hook == _NEW_HOOK:
        path.unlink()
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, os.fsencode(hook), None if path.exists() and path.stat().st_size else 0o755)
