"""Repositories of every shape, and revisions that are not there."""

import shutil
import subprocess
from contextlib import closing

import pytest
from fault_support import contents
from history_support import commit, dump, dump_at, dump_of_checkout, functions, git

from kengraph import Project, RevisionError, VcsSnapshot
from kengraph.sources import git as git_wrapper
from kengraph.sources.commit import CommitSource
from kengraph.sources.head import read_head
from kengraph.sources.past import PastSource
from kengraph.store.local import local_folder


@pytest.fixture
def repo(folder):
    """`old` was renamed to `new` in the second commit."""
    folder.write("same.py", "def same(): ...\n")
    folder.write("sub/a.py", "def old(): ...\n")
    folder.first = commit(folder.root, "Start")
    folder.write("sub/a.py", "def new(): ...\n")
    folder.second = commit(folder.root, "Rename")
    return folder


def base_of(project):
    with closing(project._session.base(None)) as base:
        return base.revision, base.description


def test_any_way_to_name_a_commit_works(repo):
    git(repo.root, "tag", "-a", "v1", "-m", "First", repo.first)
    for name in ("HEAD~1", "main^", "v1", repo.first[:7], ":/Start", "HEAD@{1}"):
        assert functions(repo.project, name) == {"same", "old"}


@pytest.mark.parametrize(
    "name", ["nope", "", "--all", "--git-dir", "-h", "^HEAD", "HEAD~1..HEAD", "HEAD:sub", "a\0b", "\udce9"]
)
def test_what_is_no_commit_gets_the_cure(repo, name):
    with pytest.raises(RevisionError, match=r"not a snapshot or a git commit.*kg snapshot list.*git log"):
        repo.project.at(name)


def test_no_git_and_no_commit_each_get_their_cure(folder):
    folder.write("a.py", "def f(): ...")
    with pytest.raises(RevisionError, match="not in git"):
        folder.project.at("HEAD")
    with pytest.raises(RevisionError, match=r"not in git and has no snapshot.*kg snapshot create"):
        base_of(folder.project)
    git(folder.root, "init")
    with pytest.raises(RevisionError, match=r"no commit yet\. Commit first"):
        folder.project.at("HEAD")
    folder.project.create_snapshot()
    last = folder.project.create_snapshot()
    assert last.vcs_state == VcsSnapshot("main", None, True)
    assert base_of(folder.project) == (last.id, f"the last snapshot, {last.id}")


def test_a_shallow_clone_says_how_to_deepen_it(repo, tmp_path):
    git(repo.root, "branch", "topic", repo.first)
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", "--branch=topic", repo.root.as_uri(), "shallow")
    with Project.open(tmp_path / "shallow") as project:
        assert functions(project, "origin/main") == {"same", "new"}
        for ask in (lambda: project.at("HEAD~1"), lambda: base_of(project)):
            with pytest.raises(RevisionError, match="git fetch --unshallow"):
                ask()


def test_a_partial_clone_is_never_filled_and_its_gap_is_not_cached(repo, tmp_path):
    git(repo.root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", repo.root.as_uri(), "partial")
    with Project.open(tmp_path / "partial") as project:
        with pytest.raises(RevisionError, match=r"is missing sub/a\.py .* partial clone"):
            project.at("HEAD~1")
        assert not list((local_folder(project.root) / "past").iterdir())
        git(project.root, "fetch", "--refetch", "--no-filter")
        assert functions(project, "HEAD~1") == {"same", "old"}


def test_a_root_below_the_top_level_sees_only_its_own_folder(repo):
    with Project.create(repo.root / "sub") as project:
        assert dump_at(project, "HEAD~1") == dump_of_checkout(repo.root, "HEAD~1", "sub")
        repo.write("same.py", "def edited(): ...")
        assert project.create_snapshot().vcs_state == VcsSnapshot("main", repo.second, False)
    repo.write("later/b.py", "def later(): ...")
    warnings = []
    with Project.create(repo.root / "later", warn=warnings.append) as project:
        assert functions(project, "HEAD") == set()
    assert "has no file below" in warnings[0]


def test_a_linked_work_tree_has_its_own_head(repo, tmp_path):
    git(repo.root, "worktree", "add", "-b", "side", tmp_path / "linked", repo.first)
    with Project.open(tmp_path / "linked") as project:
        assert project.create_snapshot().vcs_state == VcsSnapshot("side", repo.first, False)
        assert (functions(project, "HEAD"), functions(project, "main")) == ({"same", "old"}, {"same", "new"})


def test_head_is_read_from_files_however_it_is_stored(repo, monkeypatch):
    def read_alone():
        with monkeypatch.context() as patch:
            patch.delattr(subprocess, "Popen")
            return read_head(repo.root / "sub")

    git(repo.root, "checkout", "-b", "topic/é")
    assert read_alone() == ("topic/é", repo.second)
    git(repo.root, "branch", "topic/é2", repo.first)
    git(repo.root, "pack-refs", "--all")
    assert read_alone() == ("topic/é", repo.second)
    git(repo.root, "checkout", "--detach", repo.first)
    assert read_alone() == (None, repo.first)
    git(repo.root, "symbolic-ref", "refs/heads/alias", "refs/heads/main")
    git(repo.root, "symbolic-ref", "HEAD", "refs/heads/alias")
    assert read_head(repo.root) == ("main", repo.second)


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_nearby_commit_reads_only_what_differs_and_line_ends_are_no_difference(repo, tmp_path, monkeypatch, autocrlf):
    git(tmp_path, "clone", "-c", f"core.autocrlf={autocrlf}", repo.root, "clone")
    assert (b"\r\n" in (tmp_path / "clone/same.py").read_bytes()) == (autocrlf == "true")
    read, real_read = set(), PastSource.read
    monkeypatch.setattr(PastSource, "read", lambda self, path, size: read.add(path) or real_read(self, path, size))
    with Project.open(tmp_path / "clone") as project:
        assert not project.create_snapshot().vcs_state.dirty
        assert dump_at(project, "HEAD~1") == dump_of_checkout(repo.root, "HEAD~1")
    assert read == {"sub/a.py"}


def test_a_repository_with_longer_ids_works(folder):
    git(folder.root, "init", "--object-format=sha256")
    folder.write("a.py", "def old(): ...")
    revision = commit(folder.root)
    assert folder.project.create_snapshot().vcs_state == VcsSnapshot("main", revision, False)
    assert functions(folder.write("a.py", "def new(): ..."), "HEAD") == {"old"}


def test_a_submodule_is_read_at_its_pinned_commit_even_after_its_removal(repo, tmp_path):
    (library := tmp_path / "library").mkdir()
    (library / "lib.py").write_text("def pinned(): ...")
    commit(library)
    git(repo.root, "submodule", "add", "--name", "the.library", library, "deps/lib")
    revision = commit(repo.root)
    expected = dump_of_checkout(repo.root, revision)
    assert dump(repo.project) == expected
    assert not repo.project.create_snapshot().vcs_state.dirty
    repo.write("deps/lib/lib.py", "def later(): ...")
    commit(repo.root / "deps/lib")
    assert repo.project.create_snapshot().vcs_state.dirty
    assert dump_at(repo.project, revision) == expected

    git(repo.root, "rm", "-f", "deps/lib")
    shutil.rmtree(local_folder(repo.root) / "past")
    assert dump_at(repo.project, revision) == expected

    shutil.rmtree(repo.root / ".git/modules")
    warnings = []
    with Project.open(repo.root, warn=warnings.append) as project:
        assert functions(project, revision) == {"same", "new"}
    assert "the submodule deps/lib is left out" in warnings[0]


def test_nothing_that_the_repository_configures_is_run_and_nothing_of_gits_is_written(repo):
    repo.write(".gitattributes", "*.py filter=spy diff=spy\n")
    commit(repo.root)
    for key in ("filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "core.fsmonitor"):
        git(repo.root, "config", key, f"touch {repo.root}/ran; cat")
    repo.write("same.py", "def sane(): ...\n")

    def gits_own():
        return {file: text for file, text in contents(repo.root / ".git").items() if "kengraph" not in file.parts}

    before = gits_own()
    assert repo.project.create_snapshot().vcs_state.dirty
    assert functions(repo.project, "HEAD~2") == set()  # what the filter would make of them is not known
    assert not (repo.root / "ran").exists()
    assert gits_own() == before


def test_a_commit_lists_the_records_but_nothing_else_of_ours(repo):
    repo.write(".kg/graph.json", '{"version": 1, "entities": [], "relationships": []}')
    repo.write(".kg/stray.py", "")
    with closing(CommitSource(repo.root, commit(repo.root))) as source:
        stamps = source.listing(repo.project._session.settings(), lambda path: path.endswith((".py", ".json"))).stamps
        assert set(stamps) == {".kg/graph.json", "same.py", "sub/a.py"}
        assert stamps[".kg/graph.json"] == git(repo.root, "rev-parse", "HEAD:.kg/graph.json")


def test_the_default_base_is_where_the_branch_left_the_default_one(repo, tmp_path):
    git(repo.root, "checkout", "-b", "topic", repo.first)
    commit(repo.root)
    assert base_of(repo.project) == (repo.first, f"the merge base with main ({repo.first[:8]})")
    with repo.project.at("main") as past:
        assert base_of(past)[0] == repo.second

    git(repo.root, "branch", "-m", "main", "stable")
    with pytest.raises(RevisionError, match=r"No default branch.*--since"):
        base_of(repo.project)

    git(repo.root, "checkout", "stable")
    git(tmp_path, "clone", "--branch=topic", repo.root, "clone")
    with Project.open(tmp_path / "clone") as project:
        assert base_of(project) == (repo.first, f"the merge base with origin/stable ({repo.first[:8]})")
        git(project.root, "checkout", "--orphan", "apart")
        commit(project.root, "Unrelated")
        with pytest.raises(RevisionError, match="shares no history with origin/stable"):
            base_of(project)


def test_a_folder_that_its_repository_ignores_is_compared_with_its_last_snapshot(repo):
    repo.write(".gitignore", "private/")
    repo.write("private/a.py", "")
    with Project.create(repo.root / "private") as project:
        assert project.create_snapshot().id == base_of(project)[0]


def test_without_the_git_program_the_error_says_so(repo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert git_wrapper.run(repo.root, "--version") is None
    with pytest.raises(RevisionError, match="Git is not installed"):
        repo.project.at("HEAD")
