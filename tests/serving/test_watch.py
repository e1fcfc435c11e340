"""With a watcher, every answer is still that of the files as they are."""

import gc
import json
import shutil
import signal
import subprocess
import sys
from queue import SimpleQueue

import pytest
from property_support import pick, scenarios
from support import Folder

from kengraph import Project
from kengraph.api.notes import FileContentChangedEvent
from kengraph.code.resolve.workspace import Workspace
from kengraph.indexing import live
from kengraph.sources import watcher, worktree


def functions(project):
    return sorted(node.id for node in project.export().nodes if node.kind == "function")


@pytest.mark.parametrize("with_git", [False, True])
def test_any_change_just_before_a_question_is_in_its_answer(tmp_path_factory, with_git):
    @scenarios(1)
    def _(draw):
        folder = Folder(tmp_path_factory.mktemp("watched") / "project")
        root = folder.root
        if with_git:
            folder.git("init")

        def path():
            return pick(draw, ["", "a/", "a/b/", "c/"]) + pick(draw, ["x.py", "y.py"])

        def replace(text):
            folder.write("draft.tmp", text)
            (root / "draft.tmp").replace(root / "x.py")

        changes = [
            *[lambda text: folder.write(path(), text)] * 5,
            replace,
            lambda _: (root / path()).unlink(missing_ok=True),
            lambda _: shutil.rmtree(root / pick(draw, ["a", "a/b", "c"]), ignore_errors=True),
            lambda _: (root / "a").exists() and not (root / "c").exists() and (root / "a").rename(root / "c"),
            lambda _: folder.write(".gitignore", pick(draw, ["a/", "y.py", ""])),
            lambda _: folder.project.set_config("exclude", [pick(draw, ["c/", "x.py"])]),
        ]
        with folder.project, folder.project.watch():
            for step in range(60):
                pick(draw, changes)(f"def f{step}(): ...")
                watched = functions(folder.project)
                listed = worktree.WorkTree(root).listing(folder.project._session.settings(), bool).stamps
                names = {file: (root / file).read_text()[4:-7] for file in listed if file.endswith(".py")}
                assert watched == sorted(f"{file}::{name}" for file, name in names.items()), f"after step {step}"


def test_linked_new_and_included_folders_are_watched_but_no_link_is_followed(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(live.LiveIndex, "is_due", lambda _: False)
    folder.write(".kg/config.toml", 'include = ["node_modules/mine/"]')
    files = ["m/a.py", "new/deep/a.py", "node_modules/mine/a.py"]
    for path in ("m/a.py", "node_modules/mine/a.py", "node_modules/other/a.py"):
        folder.write(path, "")
    for name, target in {"a": "m", "z": "m", "loop": ".", "out": tmp_path}.items():
        (folder.root / name).symlink_to(target)
    with folder.project.watch():
        (folder.root / "new/deep").mkdir(parents=True)
        folder.project.status()
        for step, path in enumerate(files * 3):
            assert f"{path}::f{step}" in functions(folder.write(path, f"def f{step}(): ..."))
        watched = folder.project._session.live._watcher._watched
    if sys.platform == "linux":
        assert {"m", "new/deep"} <= watched
        assert watched.isdisjoint({"a", "z", "loop", "out"})


def count_workspaces():
    return sum(isinstance(thing, Workspace) for thing in gc.get_objects())


def test_the_garbage_of_each_update_is_collected(folder):
    project, updates = folder.write("a.py", ""), SimpleQueue()
    gc.collect()
    before = count_workspaces()
    gc.disable()  # as good as what a command's high threshold does
    try:
        with project.watch(updates.put):
            folder.write("a.py", "def f(): f()")
            updates.get(timeout=30)
        assert count_workspaces() == before
    finally:
        gc.enable()


def test_the_files_are_listed_only_when_the_watcher_cannot_vouch_for_them(folder, monkeypatch):
    listings, listing = [], worktree.WorkTree.listing
    monkeypatch.setattr(worktree.WorkTree, "listing", lambda *call: listings.append(1) or listing(*call))
    monkeypatch.setattr(live.LiveIndex, "is_due", lambda _: False)
    monkeypatch.setattr(watcher, "_CATCH_UP_SECONDS", 20)
    project = folder.write("a.py", "def one(): ...")
    with project.watch():
        folder.write("a.py", "def two(): ...")
        assert (functions(project), functions(project), len(listings)) == (["a.py::two"], ["a.py::two"], 1)

        folder.write(".gitignore", "*.log").status()
        for line in "abc":
            folder.write("build.log", line).status()
        assert len(listings) == 3

        monkeypatch.setattr(watcher.Watcher, "catch_up", lambda _: set())  # it misses an event
        folder.write("a.py", "def three(): ...")
        monkeypatch.setattr(live, "FULL_SCAN_SECONDS", 0)
        assert functions(project) == ["a.py::three"]


def test_a_watcher_that_has_failed_or_cannot_start_costs_only_time(folder, monkeypatch):
    project = folder.write("a.py", "def one(): ...")
    with project.watch():
        project._session.live._watcher.close()
        assert functions(folder.write("a.py", "def two(): ...")) == ["a.py::two"]

    def refuse(*_):
        raise OSError("too many watches")

    monkeypatch.setattr(watcher, "RustNotify", refuse)
    warnings = []
    with Project.open(folder.root, warn=warnings.append) as other, other.watch():
        folder.write("a.py", "def three(): ...")
        assert functions(other) == ["a.py::three"]
    assert "too many watches" in warnings[0]


def test_where_no_event_can_be_trusted_the_files_are_polled(folder, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "true")
    monkeypatch.setattr(watcher.Watcher, "catch_up", lambda _: set())  # as on a drive that Windows writes to
    monkeypatch.setattr(watcher.Watcher, "has_changes", lambda _: False)
    project, updates = folder.write("a.py", "def one(): ..."), SimpleQueue()
    with project.watch(updates.put):
        assert functions(folder.write("a.py", "def two(): ...")) == ["a.py::two"]
        assert updates.get(timeout=30) == ["a.py"]


def test_it_feeds_the_event_bus_and_outlives_broken_settings(folder):
    project, events = folder.write("a.md", ""), SimpleQueue()
    project.notes.event_bus.subscribe(FileContentChangedEvent, events.put)
    with project.watch():
        assert project.notes.get_global_graph().node_count == 1
        folder.write(".kg/config.toml", "oops")
        with pytest.raises(Exception, match="TOML"):
            project.status()
        folder.write("b.md", "[[a]]")
        folder.write(".kg/config.toml", "")
        assert events.get(timeout=60) == FileContentChangedEvent("b.md")
        assert project.notes.get_global_graph().link_count == 1


def test_the_command(real_folder):
    command, pipe = [sys.executable, "-m", "kengraph", "watch", "--format", "json"], subprocess.PIPE
    # A suite that runs in the background ignores Ctrl-C, and its children would too.
    options = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), "stdout": pipe, "stderr": pipe}
    with subprocess.Popen(command, cwd=real_folder.root, text=True, **options) as process:
        assert "Watching" in process.stderr.readline()
        real_folder.write("a.py", "def one(): ...")
        assert json.loads(process.stdout.readline()) == {"paths": ["a.py"]}
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert "def one" in real_folder.kg("show", "one", "--no-sync").stdout
