import os
import shutil
import subprocess
import time

from kengraph import Project
from kengraph.cli.output import json_line
from kengraph.store.local import local_folder


def git(folder, *arguments):
    settings = ("user.name=Test", "user.email=test@example.invalid", "protocol.file.allow=always", "gc.auto=0")
    options = [word for setting in (*settings, "init.defaultBranch=main") for word in ("-c", setting)]
    done = subprocess.run(["git", *options, *map(str, arguments)], cwd=folder, check=True, capture_output=True)
    return os.fsdecode(done.stdout).strip()


def commit(folder, message="Edit"):
    if not (folder / ".git").exists():
        git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def dump(project):
    """The bytes of the export, and what `status` says of the files."""
    graph, status = project.export(), project.status()
    return [json_line(item) for item in (*graph.nodes, *graph.edges, status.languages, status.skipped, status.left_out)]


def dump_at(project, revision):
    with project.at(revision) as past:
        return dump(past)


def dump_of_checkout(repository, revision, below=""):
    clone = repository.with_name("checkout")
    shutil.rmtree(clone, ignore_errors=True)
    git(repository, "clone", "--no-checkout", ".", clone)
    git(clone, "checkout", revision)
    if (clone / ".gitmodules").exists():
        git(clone, "submodule", "update", "--init", "--recursive")
    with Project.create(clone / below) as project:
        return dump(project)


def functions(project, revision=None):
    if revision is None:
        return {node.name for node in project.export().nodes if node.kind == "function" and node.path}
    with project.at(revision) as past:
        return functions(past)


def cached(root):
    return sorted((local_folder(root) / "past").glob("*.db"))


def let_days_pass(monkeypatch, days):
    later = time.time() + days * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
