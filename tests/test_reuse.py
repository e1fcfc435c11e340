"""A first index starts from that of another work tree, or from a cache that was made at another path."""

import os
import shutil
import subprocess
import sys
from contextlib import closing

import apsw
import pytest
from history_support import commit, functions, git

from kengraph import Project
from kengraph.indexing import own_code
from kengraph.store.database import Database
from kengraph.store.local import local_folder

SHOP = """
    --- prices.py
    def add_tax(net): ...
    --- shop.py
    from prices import add_tax
    def checkout(): add_tax(1)
    --- README.md
    Prices go through `add_tax`. See [the guide](guide.md).
    --- guide.md
    # Guide
    --- logo.png
    PNG
"""
READ_BY_A_COLD_INDEX = 4


@pytest.fixture
def main(folder):
    folder.fill(SHOP).index()
    commit(folder.root)
    folder.reopen().index()
    return folder


def worktree(main, name="new"):
    git(main.root, "worktree", "add", "--detach", root := main.root.with_name(name))
    return root


def first_index(root):
    """Returns how many files it read, after checking that it equals a cold index."""
    with Project.open(root) as project:
        report = project.index()
        reused = project.export(), project.search("tax", signals="fts").results
        assert (report.removed, project.index().extracted) == (0, 0)
        project.index(rebuild=True)
        assert reused == (project.export(), project.search("tax", signals="fts").results)
    assert not {"draft.db", "compact.db"} & set(os.listdir(local_folder(root)))
    return report.extracted


def sql(file, statements):
    with closing(apsw.Connection(str(file))) as connection:
        return list(connection.execute(statements))


def test_a_new_worktree_reads_only_what_differs(main):
    main.project.add("decision", "Only in the sibling", about=["add_tax"])
    main.write("draft.py", "from shop import checkout\ncheckout()").index()
    (root := worktree(main)).joinpath("prices.py").write_text("def add_vat(net): ...")
    assert first_index(root) == 1


def test_the_closest_sibling_is_taken_and_the_main_tree_can_start_from_one_too(main):
    first_index(worktree(main, "clean"))
    main.write("guide.md", "# Edited").index()
    assert first_index(worktree(main)) == 0
    main.project.close()
    shutil.rmtree(local_folder(main.root))
    assert first_index(main.root) == 1


def test_a_watching_process_starts_from_a_sibling_too(main):
    stages = []
    with Project.open(worktree(main), progress=lambda *report: stages.append(report)) as project, project.watch():
        assert functions(project) == {"add_tax", "checkout"}
    assert not stages


def test_a_siblings_stamp_is_not_trusted(main, monkeypatch):
    monkeypatch.setattr("kengraph.sources.worktree.WorkTree.stamps", lambda _, files, __: same_stamps(files))

    def same_stamps(files):
        return {path: "1 2 3" for path in files if not path.startswith(".kg")}

    main.project.index()
    (root := worktree(main)).joinpath("guide.md").write_text("# Other")
    assert first_index(root) == 1


def test_nothing_of_the_siblings_own_files_survives(main):
    secret = "import qzxwalrus\ndef qzxwalrus(): return 'qzxwalrus'\n"
    main.write("qzxwalrus.py", secret * 300).search("tax", signals="fts")
    main.write(".git/info/exclude", "qzxwalrus.py")  # it is ignored from now on, but lies in free pages
    main.write("qzxwalrus.md", "# qzxwalrus\n#qzxwalrus [a](qzxwalrus.png)")
    main.write("shop.py", secret).add("decision", "qzxwalrus", text="qzxwalrus")
    main.project.search("qzxwalrus", signals="fts")
    database = main.project._session.database
    database.execute("INSERT INTO vectors SELECT key, CAST('qzxwalrus' AS BLOB) FROM files WHERE path = 'shop.py'")
    database.execute("UPDATE passages SET is_embedded = 1")
    database.execute("INSERT INTO dependency_groups VALUES (7, CAST('qzxwalrus123' AS BLOB))")
    with Project.open(root := worktree(main)) as project:
        assert project.index().extracted == 1
        for file in local_folder(root).iterdir():
            assert b"zxwalru" not in file.read_bytes(), file.name
        (root / "prices.py").write_text("def add_vat(net): ...")
        updated = project.export()
        project.index(rebuild=True)
        assert updated == project.export()


@pytest.mark.parametrize("how", ["another seal", "no seal", "link", "garbage", "damaged", "other rules", "other kg"])
def test_an_unusable_sibling_is_left_alone(main, tmp_path, monkeypatch, how):
    main.project.close()
    index = (local := local_folder(main.root)) / "index.db"
    root = worktree(main)
    if how == "another seal":
        sql(index, "PRAGMA application_id = 7")
    elif how == "no seal":
        (local / "seal").unlink()
        sql(index, "PRAGMA application_id = 0")
    elif how == "link":
        local.symlink_to(local.rename(tmp_path / "elsewhere"))
    elif how == "garbage":
        index.write_bytes(b"garbage" * 1000)
    elif how == "damaged":
        sql(index, "DROP TABLE dependencies")
    elif how == "other rules":
        main.write(".kg/rules/python/a.tsg", "; nothing yet")
        main.reopen().index()
        main.project.close()
    else:
        monkeypatch.setattr(own_code, "_of_this_process", own_code.own_version()._replace(graph="later"))
    before = index.read_bytes()
    assert first_index(root) == READ_BY_A_COLD_INDEX
    assert index.read_bytes() == before


@pytest.mark.parametrize(("rebuild", "read"), [(False, 0), (True, READ_BY_A_COLD_INDEX)])
def test_what_a_crash_left_is_deleted_and_a_rebuild_takes_nothing_from_a_sibling(main, rebuild, read):
    local = local_folder(root := worktree(main))
    left = [local / name for name in ("draft.db", "draft.db-wal", "compact.db")]
    for file in left:
        file.write_text("left by a crash")
    with Project.open(root) as project:
        assert project.index(rebuild=rebuild).extracted == read
    assert not any(file.exists() for file in left)


def test_a_sibling_that_is_being_written_gives_its_last_state(main):
    root = worktree(main)
    with closing(Database(local_folder(main.root) / "index.db")) as writer:
        writer.execute("BEGIN IMMEDIATE; DELETE FROM nodes")
        assert first_index(root) == 0


def test_processes_that_start_together_agree(main):
    command, root = [sys.executable, "-m", "kengraph", "callers", "add_tax"], worktree(main, "caf\xe9")
    running = [subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert ["checkout" in process.communicate()[0] for process in running] == [True] * 3


@pytest.mark.parametrize(("cache", "read"), [("restored", 0), ("job/.cache-of-kg", READ_BY_A_COLD_INDEX)])
def test_a_restored_cache_serves_another_path_unless_the_repository_could_have_brought_it(
    main, tmp_path, monkeypatch, cache, read
):
    monkeypatch.setenv("KG_CACHE_DIR", str(tmp_path / "saved"))
    main.reopen().index()
    main.project.close()
    git(main.root, "clone", ".", tmp_path / "job")
    (tmp_path / "job/.git/info/exclude").write_text(".cache-of-kg")
    monkeypatch.setenv("KG_CACHE_DIR", str(shutil.copytree(tmp_path / "saved", tmp_path / cache)))
    assert first_index(tmp_path / "job") == read


def test_another_project_in_the_cache_is_not_taken(main, new_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("KG_CACHE_DIR", str(tmp_path / "cache"))
    main.reopen().index()
    other = new_folder()
    other.fill("--- a.py\n--- b.py\n--- c.py\n--- guide.md\n# Guide\n")
    assert other.project.index().extracted == 4


@pytest.mark.parametrize("has_searched", [False, True])
def test_what_a_sibling_once_had_is_gone_from_a_worktree_with_the_same_files(main, has_searched):
    main.write("qzxwalrus.py", "def qzxwalrus(): return 'qzxwalrus'\n" * 300).index()
    if has_searched:
        main.project.search("qzxwalrus", signals="fts")
    (main.root / "qzxwalrus.py").unlink()
    main.project.index()
    with Project.open(root := worktree(main)) as project:
        assert project.index().extracted == 0
        assert not [file.name for file in local_folder(root).iterdir() if b"zxwalru" in file.read_bytes()]
