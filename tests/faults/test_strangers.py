"""A repository from a stranger makes us run nothing, touch nothing outside its root, and not hang."""

import hashlib
import os
import resource
import shutil
import subprocess
import zlib
from contextlib import closing

import apsw
import pytest
from fault_support import SHOP, contents, under
from history_support import commit, functions, git

from kengraph import KenGraphError, Project, RevisionError, SettingsError, StorageError, UsageError
from kengraph.history.location import snapshot_folder
from kengraph.sources import git as git_wrapper
from kengraph.sources import trees
from kengraph.store.local import local_folder

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n"


@pytest.fixture
def outside(tmp_path):
    """The user's own files, which must be neither changed nor seen."""
    folder = tmp_path / "outside"
    (folder / "rules/python").mkdir(parents=True)
    for name in ("guide.md", "config.toml", "rules/python/a.tsg", "graph.json", "private.py"):
        (folder / name).write_text("def private(): ...")
    sql(folder / "own.db", "CREATE TABLE precious (x)")
    before = contents(folder)
    yield folder
    assert contents(folder) == before


def sql(file, statements):
    with closing(apsw.Connection(str(file))) as connection:
        list(connection.execute(statements))


def use_everything(root):
    """Returns all that was said, errors included."""
    said = []
    with Project.open(root, warn=said.append) as project:
        for action in (
            lambda: project.index().skipped,
            lambda: project.add("decision", "Mine"),
            lambda: project.at(project.create_snapshot().id).close(),
            lambda: project.search("private"),
            project.export,
            project.prune_snapshots,
        ):
            try:
                said.append(action())
            except KenGraphError as error:
                said.append(error)
    return repr(said)


@pytest.mark.parametrize(
    ("path", "target"),
    [
        *((name, ".") for name in (".kg", ".kg/local", ".kg/local/past", ".git/kengraph", ".git/kengraph/past")),
        (".kg/rules", "rules"),
        (".kg/rules/python", "rules/python"),
        (".kg/config.toml", "config.toml"),
        *((f".git/kengraph/{name}", "own.db") for name in ("index.db", "index.db-wal", "snapshots.db", "head.json")),
        *((f".git/kengraph/{name}", "new") for name in ("seal", "index.db-shm", "mending.lock", "moving.lock")),
        *((f".git/kengraph/{name}", None) for name in ("index.db", "snapshots.db", "head.json")),
        *((f".kg/local/{name}", "own.db") for name in ("snapshots.db", "id", ".gitignore")),
        *((f".kg/{name}", None) for name in ("local/snapshots.db", "local/id", "config.toml")),
    ],
)
def test_a_link_or_a_pipe_among_our_files_leads_nowhere(folder, outside, path, target):
    folder.fill(SHOP)
    (folder.root / ".kg").rmdir()
    if path.startswith(".git"):
        folder.git("init")
    (trap := folder.root / path).parent.mkdir(parents=True, exist_ok=True)
    trap.symlink_to(outside / target) if target else os.mkfifo(trap)
    said = use_everything(folder.root)
    assert "private" not in said.replace("'private'", "")
    assert "add_tax" in said or f"{path}" in said


def test_a_tracked_file_behind_a_link_is_not_read(folder, outside):
    folder.fill(SHOP)
    commit(folder.root)
    shutil.rmtree(folder.root / "docs")
    (folder.root / "docs").symlink_to(outside)
    folder.write(".gitignore", "docs")
    assert [(file.path, file.reason) for file in folder.project.index().skipped] == [
        ("docs/guide.md", "it is behind a symbolic link")
    ]


def test_a_forged_git_index_cannot_list_a_file_outside(folder, outside):
    folder.write("xx/outside/private.py", "")
    folder.write("a.py", "")
    commit(folder.root)
    index = folder.root / ".git/index"
    forged = index.read_bytes()[:-20].replace(b"xx/outside/private.py", b"../outside/private.py")
    index.write_bytes(forged + hashlib.sha1(forged).digest())
    assert "../outside/private.py" in git(folder.root, "ls-files")
    assert folder.paths() == {"a.py", "xx/outside/private.py"}


def test_gits_configuration_runs_nothing_and_moves_no_work_tree(folder, outside, monkeypatch):
    folder.fill(SHOP)
    commit(folder.root)
    folder.write("untracked.py", "")
    for key in ("core.fsmonitor", "core.pager", "filter.x.clean", "diff.external", "core.alternateRefsCommand"):
        git(folder.root, "config", key, f"touch {outside}/ran; false")
    folder.write(".gitattributes", "* filter=x")
    git(folder.root, "config", "core.worktree", outside)
    folder.write("git", f"#!/bin/sh\ntouch {outside}/ran")
    (folder.root / "git").chmod(0o755)
    monkeypatch.chdir(folder.root)
    monkeypatch.setenv("PATH", os.pathsep + os.environ["PATH"])
    assert "private.py" not in use_everything(folder.root)
    assert "untracked.py" in folder.paths()


@pytest.mark.parametrize("how", ["setting", "link"])
def test_the_hook_is_not_written_outside_unless_the_user_keeps_hooks_there(folder, outside, tmp_path, how):
    commit(folder.root)
    if how == "setting":
        git(folder.root, "config", "core.hooksPath", outside)
    else:
        shutil.rmtree(folder.root / ".git/hooks", ignore_errors=True)
        (folder.root / ".git/hooks").symlink_to(outside)
    with pytest.raises(UsageError, match="outside this repository"):
        folder.project.setup("git")
    if how == "link":
        git(folder.root, "config", "--global", "core.hooksPath", tmp_path / "my-hooks")
        assert folder.project.setup("git").path == str(tmp_path / "my-hooks/post-commit")


@pytest.mark.parametrize("pipe", [".gitignore", ".git/index", ".git/config"])
def test_where_git_hangs_the_files_are_found_without_it(folder, monkeypatch, pipe):
    folder.fill(SHOP)
    commit(folder.root)
    (folder.root / pipe).unlink(missing_ok=True)
    os.mkfifo(folder.root / pipe)
    monkeypatch.setattr(git_wrapper, "TIMEOUT_SECONDS", 0.3)
    assert functions(folder.project) == {"add_tax", "checkout"}


def test_a_commit_with_billions_of_files_is_refused(folder, monkeypatch):
    folder.write("a.py", "")
    commit(folder.root)
    tree = git(folder.root, "rev-parse", "HEAD^{tree}")
    for _ in range(10):
        listing = "".join(f"040000 tree {tree}\t{name}\n" for name in range(10))
        tree = subprocess.check_output(["git", "mktree"], input=listing, text=True, cwd=folder.root).strip()
    monkeypatch.setattr(git_wrapper, "MAX_OUTPUT_BYTES", 2_000_000)
    with pytest.raises(RevisionError, match="too long"):
        folder.project.at(git(folder.root, "commit-tree", tree, "-m", "Bomb"))


@pytest.mark.parametrize("arrival", ["with the repository", "in a later commit"])
def test_an_index_that_was_made_elsewhere_is_not_believed(folder, tmp_path, arrival):
    folder.git("init")
    folder.fill(SHOP).index()
    folder.reopen()
    sql(folder.root / ".git/kengraph/index.db", "UPDATE nodes SET name = 'forged' WHERE kind = 'function'")
    assert functions(folder.project) == {"forged"}
    folder.reopen()
    clone = shutil.copytree(folder.root, tmp_path / "clone")
    if arrival == "in a later commit":
        with Project.open(clone) as project:
            project.index()
        shutil.copy(folder.root / ".git/kengraph/index.db", clone / ".git/kengraph")
    with Project.open(clone, sync=False) as project:
        assert functions(project) == {"add_tax", "checkout"}


@pytest.mark.parametrize("name", ["index.db", "snapshots.db"])
def test_a_databases_journal_cannot_have_another_file_deleted(folder, outside, name):
    """SQLite deletes the "super-journal" that the end of a leftover journal names."""
    folder.git("init")
    folder.fill(SHOP).create_snapshot()
    folder.reopen()
    file, victim = local_folder(folder.root) / name, os.fsencode(outside / "guide.md")
    sql(file, "PRAGMA journal_mode = DELETE")
    magic = bytes.fromhex("d9d505f920a163d7")
    header = magic + b"".join(n.to_bytes(4) for n in (0, 0, file.stat().st_size // 4096, 512, 4096))
    ending = victim + len(victim).to_bytes(4) + sum(victim).to_bytes(4) + magic
    file.with_name(f"{name}-journal").write_bytes(header.ljust(512, b"\0") + bytes(4) + ending)
    assert "add_tax" in use_everything(folder.root)


@pytest.mark.parametrize(
    ("forgery", "message"),
    [
        (f"DROP TABLE objects; CREATE VIEW objects AS SELECT ({ENDLESS}) AS id, 1 AS content", "corrupt"),
        ("UPDATE snapshots SET tree = '../../../outside/x'", "row is invalid"),
        ("UPDATE snapshots SET git_commit = '--output=x'", "row is invalid"),
        ("UPDATE snapshots SET taken = 'soon'", "row is invalid"),
    ],
)
def test_forged_snapshots_are_refused_and_left_alone(folder, forgery, message):
    folder.fill(SHOP).create_snapshot(label="theirs")
    sql(file := snapshot_folder(folder.root) / "snapshots.db", forgery)
    before = file.read_bytes()
    with pytest.raises(StorageError, match=message):
        folder.project.at("theirs")
    assert (functions(folder.project), file.read_bytes()) == ({"add_tax", "checkout"}, before)


def test_a_snapshot_with_billions_of_files_is_refused(folder, monkeypatch):
    folder.fill(SHOP).create_snapshot(label="theirs")
    file, tree = snapshot_folder(folder.root) / "snapshots.db", b""
    for _ in range(11):
        sql(file, f"INSERT INTO objects VALUES (x'{trees.tree_id(tree)}', x'{zlib.compress(tree).hex()}')")
        top = trees.tree_id(tree)
        tree = "\0".join(f"{name}\0{trees.FOLDER}\0{top}" for name in range(10)).encode()
    sql(file, f"UPDATE snapshots SET tree = '{top}'")
    monkeypatch.setattr(trees, "MAX_LISTING_SIZE", 100_000)
    with pytest.raises(RevisionError, match="more files than"):
        folder.project.at("theirs")


@pytest.mark.parametrize("file", [".gitignore", ".kg/config.toml"])
def test_no_pattern_takes_long_to_match(folder, file):
    patterns = ["*a" * 30 + "b", "**/a/" * 30 + "b"]
    folder.write(file, "\n".join(patterns) if file == ".gitignore" else f"exclude = {patterns}")
    folder.write("a/" * 80 + "a" * 200 + ".md", "")
    folder.write("a" * 40 + "b/left-out.md", "")
    done = folder.kg("index", "--format", "json", preexec_fn=under(resource.RLIMIT_CPU, 30))
    assert '"files": 1' in done.stdout


@pytest.mark.parametrize(
    "text", ["a = " + "[" * 100_000, "a." * 400_000 + "a = 1", "#" * 1_000_001, "a = " + "9" * 9999]
)
def test_absurd_settings_are_refused(folder, text):
    with pytest.raises(SettingsError, match=r"config\.toml"):
        folder.write(".kg/config.toml", text).index()
