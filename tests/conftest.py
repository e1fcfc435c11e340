import sys
from functools import cache

import pytest
from support import Folder

from kengraph.indexing import extracting, reading
from kengraph.notes.vaults import Vaults


@cache
def _worker(rules):
    return extracting._Worker(({language: dict(files) for language, files in rules}, 0, []))


class InProcessPool:
    """The real worker, kept warm in this process: starting one and compiling its rules would dominate every test."""

    def __init__(self, module, briefing, reply_shape, jobs):
        rules = briefing.user_rules
        self.worker = _worker(tuple((language, tuple(files.items())) for language, files in rules.items()))
        self.worker._vaults = Vaults(briefing.vaults)

    def run(self, jobs, batch_bytes, meanwhile):
        return ((path, self.worker._reply(path, content)) for path, content in jobs)


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    monkeypatch.delenv("KG_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user-cache"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no-gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def real_folder(tmp_path):
    """An empty project that is indexed by real worker processes."""
    folder = Folder(tmp_path / "project")
    yield folder
    folder.project.close()


@pytest.fixture
def folder(real_folder, monkeypatch):
    """An empty project, with extraction done in this process."""
    monkeypatch.setattr(reading, "WorkerPool", InProcessPool)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5_000))
    return real_folder
