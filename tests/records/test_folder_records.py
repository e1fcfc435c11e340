"""Records in a folder of repositories, where each repository keeps its own."""

import json
import subprocess

import pytest
from folder_support import LIBRARY, two_repositories
from history_support import commit, dump, dump_at, git

from kengraph import Project, RecordsError
from kengraph.records.folder import FolderFiles

SEND = "acme/__init__.py::Client.send_now"
FILES = (".kg/graph.json", "kit/.kg/graph.json", "org/app/.kg/graph.json")


@pytest.fixture
def both(folder):
    two_repositories(folder)
    with Project.open(folder.kit) as folder.in_kit, Project.open(folder.app) as folder.in_app:
        yield folder


def stored(both):
    return {path: (both.root / path).read_text() for path in FILES if (both.root / path).exists()}


def without_times(text):
    graph = json.loads(text)
    records = graph["entities"] + graph["relationships"]
    return [{name: value for name, value in record.items() if not name.endswith("_at")} for record in records]


def recorded(project):
    return {(node.path, node.name): node.attrs.get("stale_reason") for node in project.list(recorded=True).nodes}


def assert_equals_a_rebuild(project):
    updated = dump(project)
    project.index(rebuild=True)
    assert dump(project) == updated


def test_each_repository_s_records_show_and_are_not_rewritten(both):
    both.paths()
    own = both.in_kit.add("decision", "Retry twice", about=["send_now"], text="Gateways flap.").node
    both.in_app.add("decision", "Retry twice", about=["run"])
    before = stored(both)
    [node] = both.project.show("Client.send_now").records
    assert (node.id, node.path, node.line) == (own.id.replace(":", ":kit/"), "kit/.kg/graph.json", own.line)
    assert both.project.show(node.id).node == node
    assert recorded(both.project) == {(FILES[1], "Retry twice"): None, (FILES[2], "Retry twice"): None}
    assert "Gateways flap" in both.kg("search", "gateways").stdout
    assert_equals_a_rebuild(both.project)
    assert stored(both) == before
    (both.root / FILES[1]).unlink()
    assert list(recorded(both.project)) == [(FILES[2], "Retry twice")]
    assert_equals_a_rebuild(both.project)


def test_a_member_s_record_is_shown_by_its_name_and_not_by_its_hash(both):
    both.in_kit.add("service", "Gateway")
    both.in_kit.link("Gateway", "calls", "send_now")
    assert "  gateway  (recorded)" in both.kg("callers", "Client.send_now").stdout


def test_a_new_record_is_written_as_its_repository_would_write_it(both):
    both.write("org/app/twin.py", LIBRARY)
    both.write("kit/acme/web.py", "from flask import Flask\napp = Flask('')\n@app.get('/up')\ndef up(): ...")

    def write(project, prefix):
        added = project.add("decision", "Retry twice", about=[prefix + SEND, "GET /up"])
        project.link("Retry twice", "depends_on", f"{prefix}acme/__init__.py", evidence=f"{prefix}acme/__init__.py:3")
        return added

    write(both.in_kit, "")
    expected = without_times(stored(both)[FILES[1]])
    (both.root / FILES[1]).unlink()
    added = write(both.project, "kit/")
    assert list(stored(both)) == [FILES[1]] and not (both.app / ".kg").exists()
    assert without_times(stored(both)[FILES[1]]) == expected
    assert added.created and added.node == both.project.show("Retry twice").node
    assert {link.id for link in added.links} <= {link.id for link in both.project.show("Retry twice").recorded_links}
    before = stored(both)
    assert not write(both.project, "kit/").created and stored(both) == before


def test_a_namesake_in_another_repository_is_no_duplicate(both):
    both.in_app.add("decision", "Retry twice", about=["run"])
    assert not both.project.add("decision", "Retry twice").created
    assert both.project.add("decision", "Retry twice", about=["send_now"]).node.path == FILES[1]


def test_what_joins_repositories_or_is_about_none_stays_in_the_folder(both):
    both.in_kit.add("decision", "Retry twice", about=["send_now"])
    before = stored(both)[FILES[1]]
    both.project.add("incident", "Outage", about=["send_now", "run"])
    both.project.add("pattern", "Small commits")
    assert "joins kit and org/app" in both.kg("link", "run", "depends_on", "Retry twice").stderr
    assert both.kg("merge").stderr == ""
    assert list(stored(both)) == list(FILES[:2]) and stored(both)[FILES[1]] == before
    assert {path for path, _ in recorded(both.project)} == set(FILES[:2]) and not both.project.check().findings
    assert len(both.project.remove("Retry twice").links_removed) == 2
    assert recorded(both.project) == {(FILES[0], "Outage"): None, (FILES[0], "Small commits"): None}
    assert without_times(stored(both)[FILES[1]]) == []
    assert_equals_a_rebuild(both.project)


def test_a_stale_record_is_reported_and_confirmed_in_its_own_file(both):
    both.in_kit.add("decision", "Retry twice", about=["send_now"])
    commit(both.kit)
    before = dump(both.project)
    both.project.create_snapshot(label="start")
    both.write("kit/acme/__init__.py", LIBRARY.replace("...", "return 1"))
    [finding] = both.project.check(since="HEAD").findings
    assert (finding.code, finding.path) == ("stale-record", FILES[1])
    assert both.kg(*finding.message.split("`")[-2].split()[1:]).returncode == 0
    assert not both.project.check(since="HEAD").findings and not both.in_kit.check(since="HEAD").findings
    assert dump_at(both.project, "HEAD") == dump_at(both.project, "start") == before


def test_a_record_does_not_follow_to_a_twin_in_another_repository(both):
    code = "def total(prices):\n    return sum(price * 1.2 for price in prices)\n"
    both.write("kit/acme/sums.py", code)
    both.write("org/app/sums.py", code)
    both.in_kit.add("decision", "Tax", about=["total"])
    (both.kit / "acme/sums.py").unlink()
    assert recorded(both.project) == {(FILES[1], "Tax"): "kit/acme/sums.py::total is gone"}
    both.project.relink("kit/acme/sums.py::total", "org/app/sums.py::total")
    assert recorded(both.project) == {(FILES[1], "Tax"): None}
    assert "sums.py" not in stored(both)[FILES[1]] and "org/app/sums.py::total" in stored(both)[FILES[0]]


def test_foreign_ids_and_unknown_fields_survive_an_edit(both):
    entities = [{"id": id_, "type": "pattern", "canonical_name": id_.upper(), "colour": 1} for id_ in ("e1", "e2")]
    link = {"id": "r1", "from_id": "e1", "to_id": "e2", "rel_type": "depends_on", "weight": 2}
    both.write(FILES[1], json.dumps({"team": "a", "entities": entities, "relationships": [link]}))
    assert both.edges("depends_on") >= {("record:kit/e1", "depends_on", "record:kit/e2")}
    both.project.edit("E1", text="Now with text")
    both.project.link("E2", "relates_to", "E1")
    graph = json.loads(stored(both)[FILES[1]])
    assert graph["team"] == "a" and [(e["id"], e["colour"]) for e in graph["entities"]] == [("e1", 1), ("e2", 1)]
    assert [(r["from_id"], r["to_id"], r.get("weight")) for r in graph["relationships"]] == [
        ("e2", "e1", None),
        ("e1", "e2", 2),
    ]
    assert list(stored(both)) == [FILES[1]]


def test_a_conflict_in_one_repository_spares_the_others_and_is_merged(both):
    both.in_app.add("decision", "Elsewhere")
    both.in_kit.add("decision", "Retry", text="Base")
    commit(both.kit)
    git(both.kit, "checkout", "-b", "side")
    both.project.edit("Retry", text="Twice")
    commit(both.kit)
    git(both.kit, "checkout", "main")
    both.project.edit("Retry", text="With jitter")
    commit(both.kit)
    with pytest.raises(subprocess.CalledProcessError):
        git(both.kit, "merge", "side")
    shown = both.kg("show", "Elsewhere")
    assert shown.returncode == 0 and "kit/.kg/graph.json:4: the file has a merge conflict" in shown.stderr
    with pytest.raises(RecordsError, match="merge conflict"):
        both.project.add("decision", "Blocked")
    assert [node.path for node in both.project.merge().changed] == [FILES[1]]
    assert sorted(both.in_kit.show("Retry").node.attrs["text"].split("\n")) == ["Twice", "With jitter"]


def test_a_write_inside_a_repository_meanwhile_is_not_lost(both):
    id_ = both.in_kit.add("decision", "Retry").node.id.replace(":", ":kit/")
    files = FolderFiles(both.root, ["kit"], print)
    with files.editing() as records:
        records.entities[id_] = records.entities[id_] | {"text": "Ours"}
        both.in_kit.add("decision", "Rival")
    assert {node.name: node.attrs["text"] for node in both.in_kit.list(recorded=True).nodes} == {
        "Retry": "Ours",
        "Rival": "",
    }
    with pytest.raises(RecordsError, match="Another process"), files.editing() as records:
        records.entities[id_] = records.entities[id_] | {"text": "Ours again"}
        both.in_kit.edit("Retry", text="Theirs")
    assert "Theirs" in stored(both)[FILES[1]]


def test_records_outside_a_sparse_checkout_show_and_are_not_overwritten(both):
    both.in_kit.add("decision", "Retry twice", about=["send_now"])
    commit(both.kit)
    git(both.kit, "sparse-checkout", "set", "acme")
    assert not (both.root / FILES[1]).exists() and recorded(both.project) == {(FILES[1], "Retry twice"): None}
    with pytest.raises(RecordsError, match="sparse checkout"):
        both.project.add("decision", "More", about=["send_now"])


def test_watching_sees_a_repository_s_first_record(both):
    (both.kit / ".kg").mkdir()
    with both.project.watch():
        assert recorded(both.project) == {}
        both.in_kit.add("decision", "Retry twice")
        assert recorded(both.project) == {(FILES[1], "Retry twice"): None}


def test_a_record_stays_on_its_own_repository_s_endpoint(both):
    health = "from flask import Flask\napp = Flask('')\n@app.get('/up')\ndef up(): ..."
    both.write("org/app/web.py", health)
    both.write("kit/web.py", health)
    both.write("kit/admin/web.py", health)
    both.write("kit/admin/pyproject.toml", "[project]\nname = 'admin'")
    both.in_kit.add("decision", "Admin", about=["api_endpoint:GET /up@admin"])
    both.in_kit.add("decision", "Kit", about=["api_endpoint:GET /up@."])
    both.project.add("decision", "App", about=["api_endpoint:GET /up@org/app"])
    assert '"to_id": "api_endpoint:GET /up",' in stored(both)[FILES[2]]
    assert {name: both.project.show(name).recorded_links[0].target for name in ("Admin", "Kit", "App")} == {
        "Admin": "api_endpoint:GET /up@kit/admin",
        "Kit": "api_endpoint:GET /up@kit",
        "App": "api_endpoint:GET /up@org/app",
    }
    (both.app / "web.py").unlink()
    assert recorded(both.project)[FILES[2], "App"] == "api_endpoint:GET /up is gone"
    assert_equals_a_rebuild(both.project)


def test_the_records_of_an_excluded_repository_are_hidden_in_the_past_too(both):
    both.in_kit.add("decision", "Private")
    both.in_app.add("decision", "Public")
    both.project.create_snapshot(label="start")
    both.project.set_config("exclude", ["kit/", "*.json"])
    with both.reopen(hide_excluded=True).at("start") as past:
        assert recorded(past) == recorded(both.project) == {(FILES[2], "Public"): None}
