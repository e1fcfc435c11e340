"""The past equals a fresh index of its files, whatever happened since."""

import os
import shutil

import pytest
from history_support import commit, dump, dump_at, dump_of_checkout, git
from hypothesis import strategies as st
from property_support import pick, scenarios
from test_update import PROJECTS, Editor, write_changes

from kengraph import Project
from kengraph.store.local import local_folder

FILES = {
    **PROJECTS["python"],
    **{f"web/{path}": text for path, text in PROJECTS["typescript"].items()},
    "README.md": "# Shop\n\nSee [the guide](docs/guide.txt), [[plan]], ![logo](logo.png) and `open_till`.\n",
    "notes/plan.md": "# Plan\n\n[Back](../README.md#shop) #todo\n",
    "docs/conf.py": "project = 'shop'\nsource_suffix = '.txt'\n",
    "docs/guide.txt": "Guide\n=====\n\n:func:`shop.till.open_till`\n",
    "logo.png": "picture",
    "web/node_modules/left/index.js": "export function pad() {}\n",
}
OWN_FILES = [
    {},
    {".kg/config.toml": 'exclude = ["tests/"]\n'},
    {".kg/config.toml": "max_file_size = 300\n"},
    {".kg/config.toml": 'include = ["node_modules/"]\n'},
]


def states(folder, draw, count):
    """Puts one random state of the project after another on disk."""
    editor, on_disk = Editor(FILES, draw), {}
    for _ in range(count):
        files = editor.files | pick(draw, OWN_FILES + [{}] * 3)
        write_changes(folder.root, on_disk, files)
        on_disk = files
        yield
        for _ in range(3):
            editor.step()


def test_the_export_at_a_commit_equals_that_of_a_checkout(new_folder):
    seen = set()

    @scenarios(1)
    def _(draw):
        folder, commits = new_folder(), []
        for _ in states(folder, draw, 5):
            commits.append(commit(folder.root))
            if draw(st.booleans()):
                folder.project.index()
        folder.write("uncommitted.py", "from shop import till\ntill.open_till()")
        present = dump(folder.project)
        for revision in commits:
            expected = dump_of_checkout(folder.root, revision)
            assert dump_at(folder.project, revision) == expected
            assert dump_at(folder.project, revision) == expected, "from the cache"
            seen.add(tuple(expected))
        assert dump(folder.project) == present

    assert len(seen) > 2


@pytest.mark.parametrize("in_git", [True, False])
def test_a_snapshots_export_outlasts_edits_rebuilds_and_rewritten_history(new_folder, in_git):
    seen = set()

    @scenarios(1)
    def _(draw):
        folder, taken = new_folder(), {}
        for _ in states(folder, draw, 4):
            if in_git and draw(st.booleans()):
                commit(folder.root)
            taken[folder.project.create_snapshot().id] = dump(folder.project)
            folder.project.index(rebuild=pick(draw, [False, False, True]))
        folder.project.delete_snapshot(list(taken)[1])
        del taken[list(taken)[1]]
        seen.update(map(tuple, taken.values()))
        for snapshot, expected in taken.items():
            assert dump_at(folder.project, snapshot) == expected

        folder.project.close()
        shutil.rmtree(folder.root / "lib")
        shutil.rmtree(local_folder(folder.root) / "past")
        (local_folder(folder.root) / "index.db").unlink(missing_ok=True)
        for name in ("objects", "refs", "logs"):
            shutil.rmtree(folder.root / ".git" / name, ignore_errors=True)
        (folder.root / ".git/index").unlink(missing_ok=True)
        git(folder.root, "init")
        commit(folder.root, "Another history")
        with Project.open(folder.root) as project:
            for snapshot, expected in taken.items():
                assert dump_at(project, snapshot) == expected

    assert len(seen) > 1


def test_odd_files_come_back_as_they_were_and_skipped_for_the_same_reasons(folder):
    folder.write(".kg/config.toml", "max_file_size = 5000")
    folder.write("a large.py", "x = 1\n" * 100_000)  # more than a pipe holds
    folder.write("binary.py", b"\0")
    folder.write("empty.py", "")
    folder.write("min.js", "f();" * 1000)
    folder.write("tab\tand\nline/é.py", "def odd(): ...")
    folder.write(os.fsdecode(b"caf\xe9.py"), "def latin(): ...")
    folder.write("wide.py", "def wide(): ...\r\n".encode("utf-16"))
    (folder.root / "link.py").symlink_to("wide.py")
    revision, snapshot, expected = commit(folder.root), folder.project.create_snapshot(), dump(folder.project)
    assert len(folder.project.status().skipped) == 5
    assert not snapshot.vcs_state.dirty
    git(folder.root, "rm", "-r", ".")
    assert dump_at(folder.project, revision) == dump_at(folder.project, snapshot.id) == expected


def test_the_past_has_its_own_rules(folder):
    rule = '(identifier) @n { node e attr (e) entity = "service", name = (source-text @n), at = @n }'
    folder.write("a.py", "class Mailer: ...")
    folder.write(".kg/rules/python/services.tsg", rule)
    revision, snapshot, expected = commit(folder.root), folder.project.create_snapshot(), dump(folder.project)
    shutil.rmtree(folder.root / ".kg/rules")
    assert dump(folder.project) != expected
    assert dump_at(folder.project, revision) == dump_at(folder.project, snapshot.id) == expected
