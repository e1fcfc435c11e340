"""What git has not put on the disk, or stores in another form, is not deleted."""

import pytest
from fault_support import equals_a_rebuild
from history_support import commit, dump, dump_at, functions, git

from kengraph import KenGraphError, Project
from kengraph.api.entities import EntityGraph

SHOP = """
    --- app/main.py
    from lib import add_tax
    def total(): return add_tax(1)
    --- app/private.py
    def private(): ...
    --- lib/__init__.py
    from lib.deep.tax import add_tax
    --- lib/deep/tax.py
    def add_tax(net): return net
    --- README.md
    See [the tax](lib/deep/tax.py), which is `add_tax`.
    --- .kg/config.toml
    exclude = ["private.py"]
"""


def changes(project, base):
    return {name: count for name, count in project.diff(base).totals.items() if count}


@pytest.fixture(params=["--no-sparse-index", "--sparse-index"])
def sparse(folder, request):
    folder.fill(SHOP).add("decision", "Flat tax", about=["add_tax"])
    commit(folder.root)
    folder.project.create_snapshot(label="whole")
    git(folder.root, "sparse-checkout", "set", request.param, "app")
    return folder


def test_a_sparse_checkout_removes_nothing_and_says_what_it_lacks(sparse):
    project = sparse.project
    assert [(file.path, file.reason) for file in project.status().skipped] == [("lib", "outside the sparse checkout")]
    assert changes(project, "HEAD") == changes(project, "whole") == {}
    assert project.check(all=True).findings == ()
    assert functions(project, "HEAD") == {"total", "add_tax"}
    assert equals_a_rebuild(project)


def test_its_records_and_settings_still_apply(sparse):
    assert not (sparse.root / ".kg/graph.json").exists()
    assert [node.name for node in sparse.project.list(recorded=True).nodes] == ["Flat tax"]
    assert functions(sparse.project) == {"total"}


@pytest.mark.parametrize("git_refuses", [False, True])
def test_nothing_is_written_over_what_is_absent(sparse, monkeypatch, git_refuses):
    assert EntityGraph(sparse.root / ".kg").stats().total_entities == 1
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", str(int(git_refuses)))
        for write in (lambda: sparse.project.add("decision", "Next"), lambda: sparse.project.set_config("include", [])):
            with pytest.raises(KenGraphError, match="git sparse-checkout add"):
                write()
    git(sparse.root, "sparse-checkout", "add", ".kg")
    sparse.project.add("decision", "Next")
    assert sparse.project.list(recorded=True).total == 2


def test_its_snapshot_is_clean_and_a_real_deletion_still_counts(sparse):
    snapshot = sparse.project.create_snapshot()
    assert not snapshot.vcs_state.dirty
    assert dump_at(sparse.project, snapshot.id) == dump(sparse.project)
    (sparse.root / "app/main.py").unlink()
    assert "app/main.py::total" in {node.id for node in sparse.project.diff("HEAD").removed}


def test_widening_it_brings_the_files_back(sparse):
    sparse.project.index()
    git(sparse.root, "sparse-checkout", "disable")
    assert dump(sparse.project) == dump_at(sparse.project, "HEAD")


def test_a_project_below_the_top_keeps_its_root(folder):
    folder.write("service/.kg/config.toml", "")
    folder.write("service/src/a.py", "")
    commit(folder.root)
    git(folder.root, "sparse-checkout", "set", "service/src")
    assert Project.open(folder.root / "service/src").root == folder.root / "service"


def test_a_submodule_that_is_not_checked_out_removes_nothing(folder, tmp_path):
    (part := tmp_path / "part").mkdir()
    (part / "lib.py").write_text("def shared(): ...")
    commit(part)
    folder.write("README.md", "See [it](part/lib.py).")
    commit(folder.root)
    git(folder.root, "submodule", "add", part, "part")
    folder.project.add("decision", "Share it", about=["shared"])
    commit(folder.root)
    folder.project.create_snapshot(label="whole")
    git(folder.root, "submodule", "deinit", "part")
    assert [file.reason for file in folder.project.status().skipped] == ["a submodule that is not checked out"]
    assert changes(folder.project, "whole") == changes(folder.project, "HEAD") == {}
    assert folder.project.check(since="whole", all=True).findings == ()


@pytest.fixture
def filtered(folder):
    folder.write("conf.py", "def key(): return 1\n")
    folder.write("use.py", "from conf import key\nkey()\n")
    folder.write(".gitattributes", "conf.py filter=x")
    git(folder.root, "init")
    git(folder.root, "config", "filter.x.clean", "base64")
    git(folder.root, "config", "filter.x.smudge", "base64 -d")
    commit(folder.root)
    return folder


def test_a_filtered_file_that_is_checked_out_is_read_from_the_disk(filtered):
    assert dump_at(filtered.project, "HEAD") == dump(filtered.project)
    assert not filtered.project.create_snapshot().vcs_state.dirty


def test_any_other_version_of_it_is_skipped(filtered):
    filtered.write("conf.py", "def key(): return 22\n")
    with filtered.project.at("HEAD") as past:
        assert "through a filter" in past.status().skipped[0].reason
    assert not {"added", "removed", "edges_removed"} & changes(filtered.project, "HEAD").keys()


def test_a_filter_that_only_cleans_stores_files_that_can_be_read(filtered):
    git(filtered.root, "config", "filter.x.clean", "sed /debug/d")
    git(filtered.root, "config", "filter.x.smudge", "cat")
    filtered.write("conf.py", "def old(): ...\ndef debug(): ...\n")
    commit(filtered.root)
    assert functions(filtered.write("conf.py", ""), "HEAD") == {"old"}


def test_a_file_that_is_skipped_now_is_skipped_in_the_base_too(folder):
    folder.fill(SHOP)
    commit(folder.root)
    folder.write("lib/__init__.py", b"\0")
    assert (changes(folder.project, "HEAD"), folder.project.check().findings) == ({}, ())
