"""Records follow what they are about, and go stale when it changes."""

import json

import pytest
from property_support import pick, scenarios

from kengraph import Project, UnknownNameError, UsageError
from kengraph.indexing import record_linking
from kengraph.query.records import records_about, stale_anchors

SESSIONS = """\
import hmac

class Signer:
    def sign(self, value):
        key = self.key
        return hmac.new(key, value)

def load(text):
    return text.split(".")
"""


@pytest.fixture
def project(folder):
    folder.write("sessions.py", SESSIONS).add("decision", "Sign cookies", text="Never encrypt.", about=["Signer"])
    return folder.project


def reason(project, name="Sign cookies"):
    attrs = project.show(name).node.attrs
    assert attrs.get("stale", False) == ("stale_reason" in attrs)
    return attrs.get("stale_reason")


def about(project, name):
    return [record.name for record in project.show(name).records]


def saved(folder):
    return json.loads((folder.root / ".kg/graph.json").read_text())["relationships"]


def test_a_record_comes_up_with_its_target_and_is_stale_once_that_is_edited(folder, project):
    (record,) = project.show("Signer").records
    assert (record.kind, record.attrs["text"], "stale" in record.attrs) == ("decision", "Never encrypt.", False)
    assert project.callers("Signer").records == project.callees("Signer").records == (record,)
    assert about(project, "load") == []
    folder.write("sessions.py", SESSIONS.replace("self.key", "self.salt"))
    assert project.show("Signer").records[0].attrs["stale_reason"] == "sessions.py::Signer has changed"
    folder.write("sessions.py", "# Signing.\n\n" + SESSIONS.replace("self.key", "self.key  # secret"))
    assert reason(project) is None


def test_the_target_must_exist(folder, project):
    with pytest.raises(UnknownNameError):
        project.add("decision", "Other", about=["load", "Singer"])
    assert project.list(recorded=True).total == len(saved(folder)) == 1


def test_it_follows_a_target_that_is_moved_and_renamed_without_the_file_changing(folder, project):
    before = saved(folder)
    (folder.root / "sessions.py").unlink()
    folder.write("auth.py", SESSIONS.replace("Signer", "Sealer"))
    assert (about(project, "Sealer"), reason(project)) == (["Sign cookies"], None)
    assert project.add("decision", "Sign cookies", about=["Sealer"]).links == ()
    assert saved(folder) == before
    folder.write("copy.py", SESSIONS.replace("Signer", "Stamper"))
    assert reason(project) == "sessions.py::Signer is gone, or is now auth.py::Sealer or copy.py::Stamper"
    (folder.root / "copy.py").unlink()
    project.confirm("Sign cookies")
    assert [(link["to_id"], link["anchor"]["id"]) for link in saved(folder)] == [("auth.py::Sealer",) * 2]


def test_a_record_of_a_gone_target_stays_and_can_be_confirmed_or_unlinked(folder, project):
    folder.write("sessions.py", "")
    assert [link.stale_reason for link in project.show("Sign cookies").recorded_links] == [
        "sessions.py::Signer is gone"
    ]
    assert project.add("decision", "Sign cookies").node.attrs["stale"]
    project.confirm("Sign cookies")
    assert (reason(project), project.stats(recorded=True).total_relationships) == (None, 1)
    folder.write("sessions.py", SESSIONS)
    assert reason(project) == "sessions.py::Signer is back"
    folder.write("sessions.py", "")
    assert len(project.unlink("Sign cookies", "relates_to", "Signer").links_removed) == 1
    assert saved(folder) == []


def test_confirming_a_node_leaves_a_records_other_anchors_stale(folder, project):
    project.link("Sign cookies", "relates_to", "load")
    folder.write("sessions.py", SESSIONS.replace("key", "salt").replace('"."', '":"'))
    assert reason(project) == "sessions.py::Signer has changed; sessions.py::load has changed"
    assert len(project.confirm("load").links_changed) == 1
    assert reason(project) == "sessions.py::Signer has changed"
    project.confirm("Sign cookies")
    assert reason(project) is None
    assert project.confirm("Sign cookies").links_changed == ()


def test_evidence_is_anchored_and_keeps_its_place(folder, project):
    project.add("incident", "Leak")
    project.link("Leak", "relates_to", "Sign cookies", evidence="sessions.py:5-6 reads the key")
    assert about(project, "Signer.sign") == ["Leak", "Sign cookies"]
    (folder.root / "sessions.py").unlink()
    folder.write("auth.py", "\n\n" + SESSIONS)
    assert [link.evidence for link in project.show("Leak").recorded_links] == ["auth.py:7-8 reads the key"]
    project.confirm("Leak")
    assert "auth.py:7-8 reads the key" in [link["evidence"] for link in saved(folder)]
    folder.write("auth.py", SESSIONS.replace("key", "salt"))
    project.confirm("Sign cookies", no_relink=True)
    assert reason(project, "Leak") == "its evidence, auth.py::Signer.sign, has changed"


def test_other_evidence_is_text_and_none_replaces_another(folder, project):
    warnings = []
    with Project.open(folder.root, warn=warnings.append) as warning_project:
        for evidence in ("the call at 10:30", "https://example.invalid:80", "sessions.py:99", ""):
            warning_project.link("Sign cookies", "relates_to", "Signer", evidence=evidence)
    assert [warning.partition(" ")[0] for warning in warnings] == ["`sessions.py:99`"]
    assert [sorted(link)[:3] for link in saved(folder)] == [["anchor", "created_at", "evidence"]] * 3
    assert all(link["evidence"] and "evidence_anchor" not in link for link in saved(folder))


def test_both_ends_may_be_extracted(folder, project):
    (link,) = project.link("load", "consumes", "Signer.sign").links_added
    assert ("sessions.py::load", "consumes", "sessions.py::Signer.sign") in folder.edges("consumes")
    folder.write("sessions.py", SESSIONS.replace('"."', '":"'))
    assert [shown.stale_reason for shown in project.show("sign").recorded_links] == ["sessions.py::load has changed"]
    (stale,) = project._session.ask(stale_anchors)
    line = (folder.root / ".kg/graph.json").read_text().split("\n")[stale.line - 1]
    assert (stale.record, json.loads(line)["id"], stale.target) == (link.id, link.id, "sessions.py::load")
    project.confirm(stale.record)
    assert project._session.ask(stale_anchors) == []


def test_records_are_found_for_several_nodes_at_once(project):
    project.add("pattern", "Parse late", about=["load", "Signer"])

    def ask(graph):
        keys = [graph.find("sessions.py", name) for name in ("load", "Signer")]
        return [graph.node(key).name for key in records_about(graph, keys)]

    assert project._session.ask(ask) == ["Parse late", "Sign cookies"]


def test_a_node_with_no_file_is_stale_only_when_gone_and_a_record_does_not_keep_it(folder, project):
    project.add("pattern", "Use HMAC", about=["hmac.new"])
    folder.write("sessions.py", SESSIONS.replace("key", "salt"))
    assert reason(project, "Use HMAC") is None
    folder.write("sessions.py", SESSIONS.replace("hmac.new", "hmac.digest"))
    assert reason(project, "Use HMAC") == "function:hmac.new is gone"
    assert "function:hmac.new" not in folder.nodes()


def test_a_fingerprint_of_another_version_is_not_trusted(folder, project):
    folder.write(".kg/graph.json", (folder.root / ".kg/graph.json").read_text().replace('"2:', '"0:'))
    assert "another version" in reason(project)
    project.confirm("Sign cookies")
    assert reason(project) is None


def test_a_code_edit_neither_parses_the_records_nor_follows_other_anchors(folder, project, monkeypatch):
    project.add("pattern", "Parse late", about=["load"])
    project.index()
    followed, follow = [], record_linking.follow
    monkeypatch.setattr(record_linking, "parse", None)
    monkeypatch.setattr(record_linking, "follow", lambda g, anchors: followed.extend(anchors) or follow(g, anchors))
    folder.write("sessions.py", SESSIONS.replace('"."', '":"')).index()
    assert [anchor.id for anchor in followed] == ["sessions.py::load"]


def test_a_commit_and_a_snapshot_have_the_records_as_they_stood(folder, project):
    folder.git("init")
    folder.git("add", ".")
    folder.git("commit", "-m", "Fresh")
    folder.write("sessions.py", SESSIONS.replace("key", "salt"))
    project.create_snapshot(label="edited")
    project.remove("Sign cookies")
    for revision, expected in (("HEAD", None), ("edited", "sessions.py::Signer has changed")):
        with project.at(revision) as past:
            assert (about(past, "Signer"), reason(past)) == (["Sign cookies"], expected)
            with pytest.raises(UsageError, match="The past cannot be changed"):
                past.add("incident", "Late")
    assert about(project, "Signer") == []


def test_records_change_no_names_meaning_in_notes(folder, project):
    folder.write("more.py", "def load_all(): ...")
    project.add("class", "Signer")
    project.link("sessions.py::Signer", "contains", "load")
    project.link("load", "contains", "load_all")
    project.index()
    folder.write("n.md", "`Signer`, `Signer.load` and `load_all`")
    assert {target for _, _, target in folder.edges("documents")} == {"sessions.py::Signer", "more.py::load_all"}


def test_an_update_equals_a_rebuild(new_folder):
    @scenarios(2)
    def _(draw):
        folder = new_folder()
        project, names = folder.project, ["run_a", "run_b", "run_c", "Box"]
        file = folder.root / ".kg/graph.json"

        def code():
            calls = ["os.getcwd()", "os.sync()", "1"]
            functions = (
                f"def {name}():\n    return {pick(draw, calls)}\n" for name in [pick(draw, names[:3]) for _ in range(3)]
            )
            return "import os\n" + "".join(functions) + pick(draw, ["", "class Box: ...\n"])

        def any_id():
            return pick(draw, [id_ for id_, node in folder.nodes().items() if node.kind != "import"])

        edits = [
            *[lambda: folder.write(pick(draw, ["a.py", "b.py"]), code())] * 3,
            lambda: folder.write("b.py", pick(draw, ["\0", code().replace("():", "(:", 1)])),
            lambda: folder.write("log.md", "".join(f"# {pick(draw, 'AB')}\n{pick(draw, 'xy')}\n" for _ in range(3))),
            lambda: folder.write(
                "n.md", f"# Note\n`{pick(draw, names)}` `Box.run_a` {pick(draw, ['#t', '![](p.png)'])}"
            ),
            lambda: project.add(pick(draw, ["function", "class"]), pick(draw, names), about=[any_id()]),
            *[lambda: project.link(any_id(), pick(draw, ["contains", "calls"]), any_id(), evidence="a.py:1")] * 2,
            lambda: project.confirm(any_id(), no_relink=True),
            lambda: [project.remove(node.id) for node in project.list(recorded=True, limit=1).nodes],
        ]
        folder.write("p.png", b"\0")
        folder.write("a.py", code()).add("decision", "First", about=["a.py"])
        for step in range(30):
            pick(draw, edits)()
            kept = file.read_bytes()
            if step % 10 == 9:
                file.unlink() if step % 20 == 9 else file.write_text("{")
            updated = project.export(), project._session.ask(stale_anchors)
            project.index(rebuild=True)
            assert (project.export(), project._session.ask(stale_anchors)) == updated
            file.write_bytes(kept)
