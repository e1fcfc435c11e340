"""What users stored opens whole. Later releases must pass this, with its samples, unchanged."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from kengraph.api.entities import EntityGraph

SAMPLE = Path(__file__).parent / "stored/version-1"
COMMIT = "022d1b6c9a93bd34c265b3a48c4931fab4bff1a6"
SETTINGS = {
    "exclude": ["generated/"],
    "include": ["build/"],
    "max_file_size": 5_000_000,
    "import_roots": ["lib"],
    "platform": "darwin/arm64",
    "snapshots.ttl": "never",
    "snapshots.cache_size": 500_000_000,
    "search.model": "none",
    "search.rrf_k": 20,
    "knowledgebase.graph.min_refs": 1,
    "knowledgebase.graph.show_daily_notes": False,
    "knowledgebase.graph.show_tag_nodes": False,
    "knowledgebase.graph.show_orphans": False,
    "knowledgebase.graph.local_depth": 2,
    "knowledgebase.graph.force_strength": -150.5,
    "knowledgebase.graph.link_distance": 80,
    "knowledgebase.graph.layout_algorithm": "radial",
}
RECORDS = json.loads((SAMPLE / "graph.json").read_bytes())
LINKS = {(link["from_id"], link["rel_type"], link["to_id"]) for link in RECORDS["relationships"]}


@pytest.fixture
def stored(folder):
    folder.fill((SAMPLE / "project.txt").read_text(encoding="utf-8"))
    for name in ("config.toml", "graph.json"):
        folder.write(f".kg/{name}", (SAMPLE / name).read_bytes())
    return folder


def recorded_edges(project):
    return {(edge.source, edge.kind, edge.target) for edge in project.export().edges if edge.path == ".kg/graph.json"}


def test_settings_of_version_1(stored):
    settings = stored.project.config().settings
    assert json.loads(json.dumps({key: settings[key].value for key in SETTINGS})) == SETTINGS
    assert "generated/skip.py" not in stored.paths()


def test_records_of_version_1_reach_their_nodes_and_go_stale_only_with_an_edit(stored):
    assert recorded_edges(stored.project) == LINKS
    assert not any(link.stale_reason for link in stored.project.show("Ring once").recorded_links)
    assert stored.project.show("Ring once").node.attrs["text"] == 'Zwei Zeilen,\n"größer" 😀'
    stored.write("till.rb", "class Till; def ring(total) = total + 1; end")
    stale = [link.target for link in stored.project.show("Ring once").recorded_links if link.stale_reason]
    assert stale == ["till.rb::Till.ring"]


def test_a_write_keeps_all_records_of_version_1(stored):
    stored.project.add("incident", "No paper")
    graph = EntityGraph(stored.root / ".kg")
    till = graph.query_by_name("till")[0]
    assert (till.project, till.namespace, till.created_at.year) == ("shop", "eu", 2026)
    assert graph.stats().total_entities == len(RECORDS["entities"]) + 1
    assert recorded_edges(stored.project) == LINKS
    assert {link.evidence for link in stored.project.show(till.id).recorded_links} == {"the runbook", "till.py:6"}


def test_snapshots_of_version_1_need_nothing_but_their_file(folder):
    folder.project.index()
    shutil.copy(SAMPLE / "snapshots.db", folder.root / ".kg/local")
    later, first = folder.project.snapshots().snapshots
    assert (first.label, first.version, first.expires_at) == ("first", 1, None)
    assert first.timestamp == datetime(2026, 12, 31, 5, 22, 8, tzinfo=UTC)
    assert (later.vcs_state.branch, later.vcs_state.commit, later.vcs_state.dirty) == ("main", COMMIT, True)
    assert later.expires_at.year == 3023
    assert [node.id for node in folder.project.diff("first", later.id).added if node.kind == "function"] == [
        "late.py::late"
    ]
    with folder.project.at(later.id) as past:
        assert {edge.source for edge in past.callers("till.py::Till.ring").edges} == {
            "till.py::close_day",
            "late.py::late",
        }
        assert recorded_edges(past) == LINKS
        assert past.show("till.py::Till").node.attrs["marked"] is True
        assert [file.path for file in past.status().skipped] == ["blob.py"]
    assert folder.project.create_snapshot().version == 3
