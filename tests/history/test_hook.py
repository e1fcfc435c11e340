"""`kg setup git`, in scratch repositories."""

import os
import shutil
import sys
import time
from contextlib import closing

import pytest
from history_support import commit, git

from kengraph import Project, UsageError
from kengraph.history.archive import Archive
from kengraph.history.location import snapshot_folder


@pytest.fixture
def repo(folder):
    folder.write("a.py", "def f(): ...")
    commit(folder.root)
    folder.hook = folder.root / ".git/hooks/post-commit"
    return folder


def script(path, text, mode=0o755):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(mode)


def eventually(look):
    deadline = time.monotonic() + 60
    while not (found := look()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def test_a_commit_gets_its_snapshot_even_in_an_oddly_named_root_below_the_top(repo):
    root = repo.root / "it's $(touch ran) -x"
    repo.write(f"{root.name}/b.py", "def g(): ...")
    repo.write("kengraph.py", "open('ran', 'w')")
    with Project.create(root) as project:
        project.setup("git")
    revision = commit(repo.root)
    with closing(Archive(snapshot_folder(root))) as archive:
        assert [(row.git_commit, row.dirty) for row in eventually(archive.rows)] == [(revision, False)]
    assert not (repo.root / "ran").exists()


def test_a_commit_neither_waits_for_kg_nor_fails_with_it(repo, tmp_path, monkeypatch):
    os.mkfifo(gate := tmp_path / "gate")
    script(tmp_path / "python", f"#!/bin/sh\nread line < {gate}; touch {tmp_path}/ended; exit 1\n")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    script(repo.hook, f"#!/bin/sh -e\ntouch {tmp_path}/theirs\nexit 0\n")
    repo.project.setup("git")
    commit(repo.root)
    assert ((tmp_path / "theirs").exists(), (tmp_path / "ended").exists()) == (True, False)
    gate.write_text("go\n")
    assert eventually((tmp_path / "ended").exists)


@pytest.mark.parametrize(
    "old", [None, "#!/usr/bin/env bash\nexec other é\n", "echo no shebang", "#!/bin/sh -e\r\nx\r\n"]
)
def test_removing_it_gives_the_old_hook_back(repo, old):
    if old is not None:
        script(repo.hook, old, 0o750)
    setup = repo.project.setup
    actions = [setup("git", dry_run=True), setup("git"), setup("git"), setup("git", remove=True, dry_run=True)]
    actions += [setup("git", remove=True), setup("git", remove=True)]
    assert " ".join(done.action for done in actions) == "installed installed unchanged removed removed unchanged"
    if old is None:
        assert not repo.hook.exists()
    else:
        assert (repo.hook.read_bytes(), repo.hook.stat().st_mode & 0o777) == (old.encode(), 0o750)


def test_each_project_of_a_repository_has_its_own_block_where_git_looks_for_hooks(repo, monkeypatch):
    git(repo.root, "config", "core.hooksPath", "tools/hooks")
    repo.write("sub/b.py", "")
    with Project.create(repo.root / "sub") as inner:
        theirs = inner.setup("git")
    assert theirs.path == repo.project.setup("git").path == str(repo.root / "tools/hooks/post-commit")
    monkeypatch.setattr(sys, "executable", "/moved/python")
    assert repo.project.setup("git").action == "updated"
    repo.project.setup("git", remove=True)
    assert (repo.root / "tools/hooks/post-commit").read_text() == "#!/bin/sh\n" + theirs.text


@pytest.mark.parametrize(
    ("text", "mode", "message"),
    [
        ("#!/usr/bin/env python3\nprint()\n", 0o755, "not a shell script"),
        ("#!/usr/bin/fish\n", 0o755, "not a shell script"),
        ("#!/bin/sh\nold\n", 0o644, "disabled"),
        ("#!/bin/sh\n# >>> kengraph '.' >>>\ntheirs\n", 0o755, "block is missing"),
        ("#!/bin/sh\n", None, "a link"),
    ],
)
def test_a_hook_that_cannot_take_our_lines_is_left_alone(repo, text, mode, message):
    script(repo.hook if mode else repo.root / "shared.sh", text, mode or 0o755)
    if mode is None:
        repo.hook.symlink_to(repo.root / "shared.sh")
    with pytest.raises(UsageError, match=message):
        repo.project.setup("git")
    assert repo.hook.read_text() == text


def test_the_command(folder):
    refused = folder.kg("setup", "git")
    assert (refused.returncode, "git init" in refused.stderr) == (2, True)
    git(folder.root, "init")
    assert "snapshot create --if-changed" in folder.kg("setup", "git", "--dry-run").stdout
    assert folder.kg("setup", "git").stdout.startswith("Installed")
    assert folder.kg("setup", "git", "--remove").stdout.startswith("Removed")
    with pytest.raises(UsageError, match="Use one of: git"):
        folder.project.setup("svn")


@pytest.mark.parametrize("old", [None, "true\n"])
def test_with_husky_the_hook_outlasts_the_next_install(repo, old, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)

    def install_husky():
        shutil.rmtree(repo.root / ".husky/_", ignore_errors=True)
        (repo.root / ".husky").mkdir(exist_ok=True)
        script(repo.root / ".husky/_/post-commit", '#!/bin/sh\nsh -e "$(dirname "$0")/../post-commit"\n')
        git(repo.root, "config", "core.hooksPath", ".husky/_")

    install_husky()
    if old:
        script(repo.root / ".husky/post-commit", old, 0o644)
    assert repo.project.setup("git").path == str(repo.root / ".husky/post-commit")
    install_husky()
    revision = commit(repo.root)
    with closing(Archive(snapshot_folder(repo.root))) as archive:
        assert [row.git_commit for row in eventually(archive.rows)] == [revision]
    repo.project.setup("git", remove=True)
    assert (repo.root / ".husky/post-commit").exists() == bool(old)
