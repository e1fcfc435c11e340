"""Changing a record's text."""

import json

import pytest

from kengraph import UnknownNameError, UsageError
from kengraph.cli.running import run


def test_only_the_text_changes_and_a_stale_record_stays_stale(folder):
    project = folder.write("a.py", "def f(): return 1")
    before = project.add("decision", "One", text="Old.", about=["f"]).node
    folder.write("a.py", "def f(): return 2")
    (changed,) = project.edit("One", text="New.").changed
    (shown,) = project.show("f").records
    assert (changed.id, shown.attrs["text"], shown.attrs["stale"]) == (before.id, "New.", True)
    assert project.edit(before.id, text="New.").changed == ()
    assert project.edit("One", text="").changed[0].attrs["text"] == ""


@pytest.mark.parametrize(("name", "text", "error"), [("Once", "New.", UnknownNameError), ("One", "\ud800", UsageError)])
def test_bad_input_changes_nothing(folder, name, text, error):
    folder.project.add("decision", "One", text="Old.")
    with pytest.raises(error):
        folder.project.edit(name, text=text)
    assert folder.project.show("One").node.attrs["text"] == "Old."


def test_a_stores_record_can_be_edited(tmp_path):
    store = ["--store", str(tmp_path)]
    assert not run(["add", "service", "web", "--text", "Old.", *store])
    assert not run(["edit", "web", "--text", "New.", *store])
    assert [entity["text"] for entity in json.loads((tmp_path / "graph.json").read_text())["entities"]] == ["New."]
