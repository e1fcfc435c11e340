"""Disks that are full or read-only, files that will not keep still, odd names and odd locales."""

import errno
import json
import os
import resource
import shutil
import subprocess
import sys

import pytest
from fault_support import SHOP, bound_by_permissions, contents, equals_a_rebuild, under
from history_support import commit, dump, dump_at
from support import Folder

from kengraph import NoProjectError, Project
from kengraph.sources import disk, worktree

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")


@pytest.mark.parametrize("room", [0, 40_000])
@pytest.mark.parametrize("command", ["index", "snapshot create", "callers add_tax --at kept", "add decision Big"])
def test_a_full_disk_is_named_and_nothing_is_lost(folder, command, room):
    project = folder.fill(SHOP)
    project.add("decision", "Old", text=os.urandom(30_000).hex())
    kept, _ = dump(project), project.create_snapshot(label="kept")
    folder.write("big.md", "\n\n".join(os.urandom(30).hex() for _ in range(2000)))
    if command != "index":
        project.index()
    project.close()
    full = folder.kg_process(*command.split(), preexec_fn=under(resource.RLIMIT_FSIZE, room))
    assert (full.returncode, "space" in full.stderr, full.stderr.count("\n")) == (2, True, 1), full.stderr
    with Project.open(folder.root) as after:
        assert equals_a_rebuild(after)
        assert dump_at(after, "kept") == kept
        assert (after.snapshots().total, len(after.list(recorded=True).nodes)) == (1, 1)


@pytest.mark.parametrize("marker", [".git", ".kg", None])
def test_a_read_only_project_answers_from_the_users_cache(folder, tmp_path, marker):
    folder.fill(SHOP).index()
    folder.project.close()
    if marker != ".kg":
        shutil.rmtree(folder.root / ".kg")
    if marker == ".git":
        commit(folder.root)
    before = contents(folder.root)
    subprocess.run(["chmod", "-R", "a-w", folder.root], check=True)

    def kg(*arguments):
        return folder.kg_process(*arguments, preexec_fn=bound_by_permissions)

    try:
        if marker is None:
            assert kg("index", ".").returncode == 0
        assert "shop.py:2" in kg("-C", "docs", "callers", "add_tax").stdout
        refused = kg("add", "decision", "No room")
        assert (refused.returncode, "Permission denied" in refused.stderr) == (2, True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", folder.root], check=True)
    assert contents(folder.root) == before
    assert list(tmp_path.glob("user-cache/kengraph/*/index.db"))


def test_an_unreadable_file_is_named_and_read_once_it_can_be(folder, monkeypatch):
    folder.fill(SHOP)
    (folder.root / "prices.py").chmod(0)
    report = json.loads(folder.kg_process("index", "--format", "json", preexec_fn=bound_by_permissions).stdout)
    assert report["skipped"] == [{"path": "prices.py", "reason": "unreadable: Permission denied"}]
    (folder.root / "prices.py").chmod(0o644)
    assert [edge.path for edge in folder.project.callers("add_tax").edges] == ["shop.py"]


def test_a_read_that_fails_by_chance_is_tried_again(folder, monkeypatch):
    monkeypatch.setattr(worktree, "_CLOCK_TICK_NS", -(10**10))  # every stamp is trusted
    project = folder.fill(SHOP)

    def failing(*_, **__):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    with monkeypatch.context() as patch:
        patch.setattr(disk, "open", failing, raising=False)
        assert {file.reason for file in project.index().skipped} == {"unreadable: Input/output error"}
    assert project.index().skipped == ()


@pytest.mark.parametrize("change", ["vanishes", "grows", "is rewritten", "becomes a pipe"])
@pytest.mark.parametrize("moment", ["before it is opened", "after it was read"])
def test_a_file_may_change_during_an_update(folder, monkeypatch, change, moment):
    project, file = folder.fill(SHOP), folder.root / "prices.py"

    def meddle():
        if change in ("vanishes", "becomes a pipe"):
            file.unlink()
            if change != "vanishes":
                os.mkfifo(file)
        else:
            file.write_text(file.read_text() + "def more(): ...\n" if change == "grows" else "def add_vat(): ...")

    def opening(name, *arguments, **options):
        if name == str(file) and moment == "before it is opened":
            meddle()
        return open(name, *arguments, **options)

    def progress(stage, done, total):
        if (stage, done, moment) == ("Linking", 1, "after it was read"):
            meddle()

    with monkeypatch.context() as patch, Project.open(folder.root, progress=progress) as first:
        patch.setattr(disk, "open", opening, raising=False)
        first.index()
    expected = {"grows": {"add_tax", "more"}, "is rewritten": {"add_vat"}}.get(change, set())
    assert {node.name for node in project.list("function").nodes if node.path == "prices.py"} == expected
    assert equals_a_rebuild(project)


@pytest.mark.parametrize("move", [os.rename, shutil.move, shutil.copytree])
def test_a_moved_or_copied_project_keeps_its_records_and_snapshots(folder, tmp_path, move):
    project = folder.fill(SHOP)
    commit(folder.root)
    project.add("decision", "Tax at the till", about=["checkout"])
    before, _ = dump(project), project.create_snapshot(label="kept")
    dump_at(project, "kept")
    project.close()
    move(folder.root, tmp_path / "elsewhere")
    with Project.open(tmp_path / "elsewhere") as moved:
        assert (moved.index().extracted == 0) == (move is not shutil.copytree)
        assert dump(moved) == dump_at(moved, "kept") == before


def test_a_project_that_moves_while_it_is_open_is_not_made_again(folder, tmp_path):
    project = folder.fill(SHOP)
    project.index()
    folder.root.rename(tmp_path / "elsewhere")
    with pytest.raises(NoProjectError, match="moved or deleted"):
        project.status()
    assert not folder.root.exists()
    with Project.open(tmp_path / "elsewhere") as moved:
        assert moved.index().files == 3


def test_a_folder_that_becomes_a_link_takes_its_files_along(folder, monkeypatch):
    monkeypatch.setattr(worktree, "_CLOCK_TICK_NS", -(10**10))
    folder.fill(SHOP)
    commit(folder.root)
    assert "docs/guide.md" in folder.paths()
    (folder.root / "docs").rename(folder.root / "manual")
    (folder.root / "docs").symlink_to("manual")
    assert folder.paths() == {"prices.py", "shop.py", "manual/guide.md"}
    assert equals_a_rebuild(folder.project)


@linux_only
@pytest.mark.parametrize("name", [b"a 'b' \"c\"\n?#%41*[d]", "café".encode(), b"caf\xe9"])
def test_the_root_may_have_any_name(tmp_path, name):
    folder = Folder(tmp_path / os.fsdecode(name))
    with folder.fill(SHOP) as project:
        commit(folder.root)
        project.add("decision", "Tax at the till", about=["checkout"])
        assert dump_at(project, project.create_snapshot().id) == dump(project)
        with project.watch():
            assert folder.write("late.md", "# Late").show("late.md").node.name == "late"
    for command in ("status", "status --format json", "search tax", "diff HEAD"):
        assert folder.kg_process(*command.split()).returncode == 0
    assert set(os.listdir(tmp_path)) <= {os.fsdecode(name), "user-cache", "user-data"}


@linux_only
@pytest.mark.parametrize("with_git", [False, True])
def test_the_graph_is_the_same_in_a_locale_that_is_not_utf8(tmp_path, with_git):
    folder = Folder(tmp_path / "prosjekt-å")
    folder.write("größe/café.py", "def naïve(): ...")
    folder.write("日本.md", "# 見出し\n[x](größe/café.py)")
    folder.write(os.fsdecode(b"caf\xe9/node_modules/a.py"), "")
    folder.write(os.fsdecode(b"caf\xe9/b.py"), "")
    if with_git:
        commit(folder.root)
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert folder.kg_process("snapshot", "create", "--label", "kept", env=ascii_only).stderr == ""
    exports = {
        folder.kg_process("export", *at, env=ascii_only).stdout for at in ([], ["--at", "HEAD" if with_git else "kept"])
    }
    assert folder.kg_process("index", "--rebuild").returncode == 0
    assert exports == {folder.kg_process("export").stdout}
    assert "größe/café.py::naïve" in exports.pop()


def test_nothing_forks(folder):
    """Only `subprocess` may start a process, since it does so in every system's own way."""
    folder.fill(SHOP)
    script = "import os; del os.fork; from kengraph.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "callers", "add_tax"], cwd=folder.root, capture_output=True)
    assert b"shop.py:2" in done.stdout
