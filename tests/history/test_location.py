"""The index and the snapshots lie outside the work tree, are private, and are not lost when a project moves."""

import os
import shutil
from pathlib import Path

import pytest
from history_support import commit, functions, git

from kengraph import Project, StorageError
from kengraph.history import location
from kengraph.store.local import local_folder

RELEASED = Path(__file__).parent.parent / "formats/stored/version-1/snapshots.db"


@pytest.fixture(params=["a repository", "a folder in a repository", "a plain folder"])
def root(folder, request):
    inner = folder.root / ("app" if request.param == "a folder in a repository" else "")
    folder.write(str(inner / "a.py"), "def first(): ...")
    if request.param != "a plain folder":
        (folder.root / ".kg").rmdir()
        commit(folder.root)
    Project.create(inner).close()
    return inner


def take(root, label):
    with Project.open(root) as project:
        project.create_snapshot(label=label)


def labels(root):
    with Project.open(root) as project:
        return [snapshot.label for snapshot in project.snapshots().snapshots]


def in_work_tree(root):
    return {file.name for file in root.rglob("*") if file.is_file() and ".git" not in file.parts}


def as_released(root):
    (old := root / ".kg/local").mkdir(parents=True, exist_ok=True)
    (old / "past").mkdir(exist_ok=True)
    for name in (".gitignore", "seal", "index.db", "index.db-wal", "head.json", "past/a.db"):
        (old / name).write_text("*\n")
    return Path(shutil.copy(RELEASED, old))


def test_nothing_private_is_in_the_work_tree_and_only_the_owner_can_read_it(root, tmp_path):
    take(root, "kept")
    subject = local_folder(root)
    subject.chmod(0o755)  # as unpacking an archive may leave it
    with Project.open(root) as project:
        assert functions(project, "kept") == {"first"}
    assert in_work_tree(root) <= {"a.py", "id", ".gitignore"}
    databases = list(tmp_path.rglob("*.db"))
    assert len(databases) == 3
    assert {place.stat().st_mode & 0o077 for place in (*databases, subject, location.snapshot_folder(root))} == {0}


@pytest.mark.parametrize("below", ["", "app"])
def test_git_clean_keeps_the_snapshots(folder, below):
    folder.write("app/a.py", "")
    folder.write(f"{below}/.kg/config.toml".lstrip("/"), "")
    commit(folder.root)
    take(folder.root / below, "kept")
    git(folder.root, "clean", "-fdx")
    assert labels(folder.root / below) == ["kept"]


def test_a_moved_project_finds_its_own_and_a_newcomer_in_its_place_finds_none(root):
    take(root, "kept")
    moved = root.rename(root.with_name("moved"))
    root.mkdir()
    Project.create(root).close()
    assert (labels(moved), labels(root)) == (["kept"], [])


def test_a_copy_has_the_snapshots_and_then_goes_its_own_way(root):
    take(root, "kept")
    copy = shutil.copytree(root, root.with_name("copy"))
    take(copy, "of the copy")
    with Project.open(root) as project:
        project.delete_snapshot("kept")
    assert (labels(root), labels(copy)) == ([], ["of the copy", "kept"])


def test_snapshots_follow_a_folder_into_git(folder):
    folder.write("a.py", "def first(): ...")
    take(folder.root, "kept")
    commit(folder.root)
    assert labels(folder.root) == ["kept"]
    assert list(folder.root.parent.rglob("snapshots.db")) == [folder.root / ".git/kengraph/snapshots.db"]


def test_the_index_of_a_deleted_project_does_not_stay(folder, tmp_path):
    folder.write("a.py", "").index()
    index = local_folder(folder.root)
    shutil.rmtree(folder.root)
    (tmp_path / "next").mkdir()
    with Project.create(tmp_path / "next") as project:
        project.index()
    assert not index.exists()


def test_any_question_moves_the_releases_files_out_of_the_work_tree(root):
    as_released(root)
    with Project.open(root) as project:
        project.status()
    assert in_work_tree(root) <= {"a.py", "id", ".gitignore"}
    assert (location.snapshot_folder(root) / "snapshots.db").read_bytes() == RELEASED.read_bytes()


@pytest.mark.parametrize("step", ["fsync", "replace", "unlink"])
def test_a_move_that_is_cut_short_is_finished_by_the_next_command(root, monkeypatch, step):
    location.snapshot_folder(root)
    old = as_released(root)

    def killed(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, step, killed)
        location.snapshot_folder(root)
    assert old.exists()
    assert labels(root) == [None, "first"]
    assert not old.exists()


def test_snapshots_in_both_places_are_joined(root):
    take(root, "first")
    as_released(root)
    later, released, own = labels(root)
    assert (later, own) == (None, "first")
    with Project.open(root) as project:
        assert functions(project, own) == {"first"}
        assert "close_day" in functions(project, released)


def test_damaged_snapshots_that_cannot_be_joined_stay_and_are_named(root):
    take(root, "kept")
    (old := as_released(root)).write_bytes(b"damaged" * 100)
    warnings = []
    with Project.open(root, warn=warnings.append) as project:
        assert functions(project) == {"first"}
        with pytest.raises(StorageError, match="corrupt"):
            project.snapshots()
    assert str(old) in warnings[0]
    assert old.read_bytes() == b"damaged" * 100


@pytest.mark.parametrize("with_git", [False, True])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_file_that_is_ignored_later_cannot_be_read_in_a_snapshot(folder, with_git, is_deleted):
    folder.write("tracked.py", "def tracked(): ...")
    if with_git:
        commit(folder.root)
    folder.write("keys/creds.py", "def secret(): ...")
    folder.project.create_snapshot(label="early")
    assert functions(folder.project, "early") == {"tracked", "secret"}
    folder.write(".gitignore", "keys/\ntracked.py" if with_git else "keys/")
    if is_deleted:
        shutil.rmtree(folder.root / "keys")
    assert functions(folder.project, "early") == {"tracked"}
    assert folder.project.diff("early").removed == ()
