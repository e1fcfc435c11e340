"""Windows refuses to replace a file that is open. Its errors are imitated here, so these run on every system."""

import os

import pytest

from kengraph import RecordsError
from kengraph.sources import replacing


@pytest.fixture
def refuse(monkeypatch):
    """Makes the next renames fail as Windows does. Gives the pauses that were taken."""
    real, pauses = os.replace, []
    monkeypatch.setattr(replacing, "sleep", pauses.append)

    def start(times, winerror):
        def replace(source, target):
            if len(pauses) < times:
                error = PermissionError(13, "Access is denied")
                error.winerror = winerror
                raise error
            real(source, target)

        monkeypatch.setattr(os, "replace", replace)
        return pauses

    return start


@pytest.mark.parametrize("winerror", [5, 32])
def test_a_write_waits_for_a_reader_to_let_go(folder, refuse, winerror):
    folder.project.add("decision", "First")
    pauses = refuse(3, winerror)
    folder.project.add("decision", "Second")
    assert (len(pauses), "Second" in (folder.root / ".kg/graph.json").read_text()) == (3, True)


def test_any_other_file_waits_too(tmp_path, refuse):
    refuse(3, 5)
    replacing.replace_file(tmp_path / "settings.json", b"new")
    assert (tmp_path / "settings.json").read_bytes() == b"new"


@pytest.mark.parametrize(("winerror", "waits"), [(5, True), (None, False)])
def test_a_refusal_that_lasts_loses_nothing(folder, refuse, winerror, waits):
    folder.project.add("decision", "First")
    before, pauses = (folder.root / ".kg/graph.json").read_bytes(), refuse(10**6, winerror)
    with pytest.raises(RecordsError, match="no other program holds it open"):
        folder.project.add("decision", "Second")
    assert (bool(pauses), (folder.root / ".kg/graph.json").read_bytes()) == (waits, before)
