"""Which files belong to a project, and what becomes of those that cannot be read."""

import json
import os
import subprocess
import sys

import pytest
from fault_support import equals_a_rebuild
from history_support import commit, dump, dump_at, git

from kengraph import NoProjectError, Project
from kengraph.sources.worktree import WorkTree

CODE = "def f(): ...\n"


@pytest.fixture(params=["with git", "without git"])
def tree(folder, request):
    if request.param == "with git":
        folder.git("init")
    return folder


def fill(folder, *paths):
    for path in paths:
        folder.write(path, CODE)


def reasons(folder):
    return {file.path: file.reason for file in folder.project.index().skipped}


def test_gitignore_is_honoured_at_every_level(tree):
    tree.write(".gitignore", "generated/\n*_pb2.py\n!keep_pb2.py\n/top.py\n")
    tree.write("sub/.gitignore", "local.py\n!own_pb2.py\n")
    kept = {"a.py", "keep_pb2.py", "sub/top.py", "sub/own_pb2.py", "local.py"}
    fill(tree, *kept, "generated/keep_pb2.py", "a_pb2.py", "top.py", "sub/local.py", "sub/generated/a.py")
    assert tree.paths() == kept


def test_dependencies_and_build_output_are_known_by_their_markers(tree):
    foreign = [
        "any-name/lib/a.py",
        "conda/a.py",
        "web/node_modules/x/a.py",
        "cache/a.py",
        "build/lib/a.py",
        "vendor/a.py",
    ]
    foreign += ["gems/vendor/bundle/a.py", "app/obj/a.py"]
    tree.write("app/obj/project.assets.json", "")
    own = {"env/a.py", "tools/build/a.py", "dist/__init__.py", "src/vendor/a.py"}
    fill(tree, *foreign, *own)
    for marker in (
        "any-name/pyvenv.cfg",
        "conda/conda-meta/history",
        "cache/CACHEDIR.TAG",
        "pyproject.toml",
        "vendor/modules.txt",
    ):
        tree.write(marker, "")
    assert tree.paths() == own | {"pyproject.toml"}
    left_out = "any-name app/obj build cache conda gems/vendor/bundle vendor web/node_modules"
    assert " ".join(tree.project.status().left_out) == left_out


def test_the_settings_exclude_and_include(tree):
    fill(tree, "a.py", "old/a.py", "node_modules/mine/a.py", "node_modules/other/a.py")
    tree.write(".kg/config.toml", 'exclude = ["old/"]\ninclude = ["node_modules/mine/"]')
    assert tree.paths() == {"a.py", "node_modules/mine/a.py"}


def test_what_git_tracks_is_source_and_what_was_deleted_is_not(folder):
    folder.git("init")
    fill(folder, "build/tool.py", "ignored.py", "gone.py", "setup.py")
    folder.git("add", ".")
    folder.write(".gitignore", "ignored.py")
    (folder.root / "gone.py").unlink()
    fill(folder, "untracked.py")
    assert folder.paths() == {"build/tool.py", "ignored.py", "setup.py", "untracked.py"}


def test_a_nested_repository_is_read(folder):
    folder.git("init")
    fill(folder, "a.py", "inner/b.py", "inner/ignored.py")
    folder.write("inner/.gitignore", "ignored.py")
    folder.git("init", "inner")
    assert folder.paths() == {"a.py", "inner/b.py"}


def test_a_root_that_its_repository_ignores_is_still_read(folder):
    folder.git("init")
    folder.write(".gitignore", "scratch/")
    fill(folder, "scratch/a.py")
    with Project.create(folder.root / "scratch") as project:
        assert project.index().files == 1


def test_git_need_not_be_installed(folder, monkeypatch):
    folder.git("init")
    fill(folder, "a.py")
    monkeypatch.setenv("PATH", "")
    assert folder.paths() == {"a.py"}


def test_the_root_is_the_nearest_marked_folder(folder, tmp_path):
    fill(folder, "deep/er/a.py")
    assert Project.open(folder.root / "deep/er").root == folder.root
    with pytest.raises(NoProjectError, match="kg index PATH"):
        Project.open(tmp_path)


def test_the_index_can_live_elsewhere(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("KG_CACHE_DIR", str(tmp_path / "elsewhere"))
    fill(folder, "a.py")
    assert folder.paths() == {"a.py"}
    assert list((folder.root / ".kg").iterdir()) == []
    assert list((tmp_path / "elsewhere").glob("*/index.db"))


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("# note", "# coding: mac-roman").encode("mac-roman"),
    ],
)
def test_encodings_and_line_ends_give_the_same_graph(folder, encode):
    text = '# note\ndef café():\n    """Très bien."""\nx = "é"; café()\n'
    clean = folder.write("a.py", text.encode()).export()
    assert folder.write("a.py", encode(text)).export() == clean
    assert [(edge.line, edge.column) for edge in clean.edges if edge.kind == "calls"] == [(4, 10)]


@pytest.mark.parametrize(
    ("encoding", "title", "sentence"),
    [
        ("shift_jis", "消費税", "税金を計算する。"),
        ("gbk", "增值税", "计算税金的方法。"),
        ("cp1251", "Налог", "Как считать налог."),
    ],
)
def test_text_in_a_regional_encoding_is_read(folder, encoding, title, sentence):
    folder.write(f"{title}.md", f"# {title}")
    text = f"# {sentence}\n\n{sentence} [[{title}]]\n"
    clean = folder.write("a.md", text.encode()).export()
    assert folder.write("a.md", text.encode(encoding)).export() == clean
    assert folder.edges("doc_link")


def test_scripts_and_capital_suffixes_are_read(folder):
    call = "from lib import hit\nhit()\n"
    folder.write("lib.py", "def hit(): ...")
    folder.write("TOOL.PY", call)
    folder.write("manage", f"#!/usr/bin/env -S python3.12 -u\n{call}")
    folder.write("bin/serve", "#!/usr/bin/node\nfunction listen() {}\nlisten()")
    folder.write("bin/deploy", "#! /bin/sh\nexit")
    folder.write("password", "made-up")
    folder.write("program", b"\x7fELF\0" * 500_000)
    assert [edge.path for edge in folder.project.callers("hit").edges] == ["TOOL.PY", "manage"]
    assert [edge.path for edge in folder.project.callers("listen").edges] == ["bin/serve"]
    assert folder.nodes()["bin/deploy"].attrs["language"] == "shell"
    assert (reasons(folder), folder.paths() & {"password", "program"}) == ({}, set())
    assert dump_at(folder.project, folder.project.create_snapshot().id) == dump(folder.project)


def test_a_script_changes_its_language_with_its_first_line(folder):
    folder.write("main.rb", "Greeter.new.greet")
    for first_line, calls in [("#!/bin/ruby", 1), ("#!/bin/python", 0), ("#!/bin/ruby", 1), ("", 0), ("#!/bin/sh", 0)]:
        folder.write("tool", f"{first_line}\nclass Greeter\n  def greet()\n  end\nend\n")
        assert sum(target == "tool::Greeter.greet" for _, _, target in folder.edges("calls")) == calls
        assert equals_a_rebuild(folder.project)


def test_a_notebooks_outputs_neither_count_towards_its_size_nor_are_stored(folder):
    outputs = [{"text": ["printed-secret\n", '"outputs": ['], "data": {"image/png": "A" * 3_000_000}}]
    cell = {"cell_type": "code", "outputs": outputs, "source": ["from lib import hit\n", "x = %timeit -n 5 -o hit()"]}
    text = json.dumps({"cells": [cell, cell], "nbformat": 4}, indent=1)
    folder.write("lib.py", "def hit(): ...")
    folder.write("plots.ipynb", text.encode())
    lines = [number for number, line in enumerate(text.split("\n"), 1) if "%timeit" in line]
    assert [edge.line for edge in folder.project.callers("hit").edges] == lines
    assert b"printed-secret" not in WorkTree(folder.root).read("plots.ipynb", 2_000)


@pytest.mark.parametrize("place", [".trees/feature", "feature"])
def test_a_second_checkout_inside_the_project_is_left_out(folder, place):
    fill(folder, "a.py")
    commit(folder.root)
    folder.git("worktree", "add", place, "-b", "feature")
    assert (folder.paths(), folder.project.status().left_out) == ({"a.py"}, (place,))
    with Project.open(folder.root / place) as inner:
        assert inner.show("f").node.id == "a.py::f"


def test_in_a_folder_of_repositories_each_counts_once_and_has_its_own_ignore_rules(folder):
    fill(folder, "api/a.py")
    commit(folder.root / "api")
    git(folder.root / "api", "worktree", "add", "../api-feature", "-b", "feature")
    fill(folder, "api/mine.py")
    folder.write("api/.git/info/exclude", "mine.py")
    assert folder.paths() == {"api/a.py"}


@pytest.mark.parametrize("trouble", ["refuses", "is missing"])
@pytest.mark.parametrize("root", ["", "app"])
def test_every_ignore_rule_holds_when_git_cannot_be_asked(folder, tmp_path, monkeypatch, trouble, root):
    fill(folder, "app/kept.py")
    commit(folder.root)
    fill(folder, "app/above.py", "app/excluded.py", "app/personal.py")
    folder.write(".gitignore", "/app/above.py")
    folder.write(".git/info/exclude", "excluded.py")
    if trouble == "refuses":
        git(folder.root, "config", "--global", "core.excludesFile", folder.root / "../my-ignores")
        folder.write("../my-ignores", "personal.py")
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    else:
        folder.write("../user-config/git/ignore", "personal.py")
        monkeypatch.setenv("PATH", "")
    warnings = []
    with Project.create(folder.root / root, warn=warnings.append) as project:
        assert [node.path.removeprefix("app/") for node in project.list("function").nodes] == ["kept.py"]
        assert any("safe.directory" in warning for warning in warnings) == (trouble == "refuses")


def test_unusable_files_are_named_with_their_reasons_and_the_rest_is_indexed(folder):
    fill(folder, "good.py")
    folder.write("binary.py", b"\x7fELF\0\0")
    folder.write("minified.py", "a=f(1);" * 2000)
    folder.write(
        "index.ts", "// generated\n\nexport type { " + ", ".join(f"Reply{n}" for n in range(400)) + " } from 'a';"
    )
    folder.write("table.js", "export default [" + '{"a":1,"b":[2,3]},' * 500 + "];")
    folder.write("data.py", "def f(): ...\n" * 30 + f"BLOB = '{'A' * 50_000}'\n")
    folder.write("huge.py", CODE * 200_000)
    folder.write("broken.ipynb", "{")
    (folder.root / "link.py").symlink_to("good.py")
    (folder.root / "loop").symlink_to(".")
    os.mkfifo(folder.root / "pipe.py")
    assert reasons(folder) == {
        "binary.py": "binary",
        "broken.ipynb": "not a Jupyter notebook of format 4",
        "huge.py": "too large: its size is 2,600,000 bytes, and max_file_size is 2,000,000",
        "link.py": "a symbolic link",
        "minified.py": "minified",
        "pipe.py": "not a regular file",
    }
    assert folder.paths() == {"good.py", "data.py", "index.ts", "table.js"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_skipped(tree):
    fill(tree, os.fsdecode(b"caf\xe9.py"), 'odd "name"\n.py')
    assert reasons(tree) == {"caf\\xe9.py": "its name is not UTF-8"}
    assert tree.paths() == {'odd "name"\n.py'}


def test_the_size_limit_is_a_setting(folder):
    fill(folder, "a.py")
    folder.project.set_config("max_file_size", 5)
    assert list(reasons(folder)) == ["a.py"]
    folder.project.set_config("max_file_size", "1 kB")
    assert folder.paths() == {"a.py"}


def test_a_file_that_crashes_the_parser_costs_only_itself(real_folder):
    fill(real_folder, "a.py", "z.py")
    real_folder.write("crash.py", "".join(" " * depth + "if x:\n" for depth in range(511)) + " " * 511 + '"text"\n')
    assert reasons(real_folder) == {"crash.py": "it crashed the parser"}
    assert real_folder.paths() == {"a.py", "z.py"}


def test_long_chains_and_deep_nesting_are_read(folder):
    folder.write("chain.py", "class A:\n    def f(self): return self\nA()" + "\\\n.f()" * 3000)
    folder.write("nested.py", "x = " + "[\n" * 990 + "]\n" * 990)
    folder.write("doubling.py", "def f():\n    x = 1\n" + "    x = (x, x)\n" * 300 + "    return x\nf()[0].g()")
    folder.write(
        "bases.py", "class C0:\n    def f(self): ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(600))
    )
    assert reasons(folder) == {}
    assert folder.project.callers("A.f").totals["edges"] > 30


def test_a_language_that_we_do_not_parse_still_has_its_files_counted(folder):
    folder.write("app/Main.swift", "print(1)\n")
    folder.write("logo.png", b"\0")
    assert [(node.id, node.kind, node.attrs["language"]) for node in folder.nodes().values()] == [
        ("app/Main.swift", "module", "swift")
    ]
    swift = folder.project.status().languages["swift"]
    assert (swift.files, swift.is_parsed) == (1, False)


def test_a_grammar_is_loaded_only_when_a_file_needs_it():
    script = """
import sys
from kengraph.indexing.extracting import _Worker
from kengraph.workers.limits import PARSING
_Worker(({}, PARSING, [])).answer([("a.go", b"package a")])
print(*(name for name in sys.modules if name.startswith("tree_sitter_") and "." not in name))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["tree_sitter_go"]
