"""What kg 0.2.0 was the first to store. Later releases must pass this, with its samples, unchanged.

The project is a folder of two repositories, and the records are about each of its nodes. The sample of PostgreSQL is
opened in `shared/test_stored_graphs.py`.
"""

import json
import shutil
from pathlib import Path

import pytest
from history_support import commit

from kengraph import Project, RuleError, UsageError
from kengraph.history.location import snapshot_folder

SAMPLE = Path(__file__).parent / "stored/0.2.0"
TEMPLATES = {
    "angular": "views/till.component.html",
    "blade": "views/till.blade.php",
    "blazor": "views/Drawer.razor::Drawer",
    "erb": "views/till.html.erb",
    "razor": "views/Till.cshtml",
}
VIEWS = {
    "nodes": "id, kind, name, fqn, path, line, \"column\", end_line, attrs ->> 'signature', in_tests",
    "edges": 'source, target, kind, path, line, confidence, "column"',
    "calls": 'source, target, via, path, line, confidence, "column"',
    "unresolved": 'source, name, path, line, "column"',
}
INSTRUCTIONS, SKILL = "AGENTS.md", ".agents/skills/kengraph/SKILL.md"


def recorded_targets(name):
    return {link["to_id"] for link in json.loads((SAMPLE / name).read_bytes())["relationships"]}


IN_MEMBER = recorded_targets("member-graph.json")
IN_FOLDER = {
    *(recorded_targets("graph.json") - {"gone.py::gone"}),
    *(f"kit/{id_}" for id_ in IN_MEMBER if not id_.startswith(("api_endpoint:", "package:"))),
    *("api_endpoint:GET /health@kit", "package:redis@pypi"),
}


@pytest.fixture
def stored(folder):
    folder.fill((SAMPLE / "project.txt").read_text(encoding="utf-8"))
    places = {".kg/config.toml": "config.toml", ".kg/graph.json": "graph.json"}
    places |= {"kit/.kg/graph.json": "member-graph.json"}
    places |= {f".kg/rules/{language}/flags.tsg": f"rules/{language}.tsg" for language in TEMPLATES}
    for path, name in places.items():
        folder.write(path, (SAMPLE / name).read_bytes())
    commit(folder.root / "kit")
    commit(folder.root / "org/app")
    return folder


def targets(project):
    return {edge.target for edge in project.export().edges if edge.path.endswith(".kg/graph.json")}


def doubts(project):
    records = project.list(recorded=True).nodes
    links = [link for record in records for link in project.show(record.id, limit=0).recorded_links]
    assert links
    return {link.target for link in links if link.stale_reason or link.unchecked_reason}


def test_records_settings_and_rules_open_whole(stored):
    project = stored.project
    assert (targets(project), doubts(project)) == (IN_FOLDER, set())
    (link,) = [link for link in project.show("ping").recorded_links if link.kind == "depends_on"]
    assert (link.target, link.evidence) == ("kit/acme/__init__.py::connect", "kit/acme/__init__.py:12")

    settings = project.config().settings
    assert (settings["hosts"].value, settings["snapshots.cache_size"].value) == (("kit.example.com=kit",), "auto")
    consumed = stored.edges("consumes")
    assert ("org/app/server.ts::ping", "consumes", "api_endpoint:GET /health@kit") in consumed
    assert {(id_, "consumes", f"config_key:{language}") for language, id_ in TEMPLATES.items()} <= consumed


def test_the_context_of_an_anchor_keeps_its_meaning(stored):
    code, notes = ((stored.root / "kit" / name).read_text() for name in ("acme/__init__.py", "CHANGES.md"))
    stored.write("kit/acme/__init__.py", code.replace("WIDTH = 3\n", ""))
    stored.write("kit/CHANGES.md", notes.replace("## Second", "## Third\n### Fixed\nThe key.\n## Second"))
    stored.write("gone.py", "def gone(): ...\n")
    changed = {"kit/acme/__init__.py", "kit/CHANGES.md", "kit/CHANGES.md#changes"}
    assert doubts(stored.project) == changed | {"kit/acme/__init__.py::WIDTH", "gone.py::gone"}
    assert {id_ for id_ in targets(stored.project) if "#fixed" in id_} == {f"kit/CHANGES.md#fixed~{n}" for n in (2, 3)}


def test_a_members_records_open_in_that_repository_alone(stored):
    with Project.open(stored.root / "kit") as member:
        assert (targets(member), doubts(member)) == ({id_.removesuffix("@pypi") for id_ in IN_MEMBER}, set())


def test_a_snapshot_of_a_folder_needs_nothing_but_its_file(folder):
    folder.project.index()
    shutil.copy(SAMPLE / "snapshots.db", snapshot_folder(folder.root))
    (snapshot,) = folder.project.snapshots().snapshots
    states = {name: (state.branch, state.commit[:8], state.dirty) for name, state in snapshot.repositories.items()}
    assert states == {"kit": ("main", "0821a37c", True), "org/app": ("main", "9737f352", False)}
    with folder.project.at("folder") as past:
        assert (targets(past), doubts(past)) == (IN_FOLDER, set())
        callers = [edge.source for edge in past.callers("api_endpoint:GET /health@kit").edges]
        assert callers == ["org/app/server.ts::ping"]


def test_the_sql_views_of_version_1(folder):
    folder.write("till.py", "def ring(bell):\n    bell.strike()\ndef close():\n    ring(unknown)\n")
    where = {"nodes": "name = 'ring'", "edges": "kind = 'calls'"}
    tables = {
        view: folder.project.sql(f"SELECT {columns} FROM {view} WHERE {where.get(view, 'true')}")
        for view, columns in VIEWS.items()
    }
    assert {table.version for table in tables.values()} == {1}
    assert {view: [list(row) for row in table.rows] for view, table in tables.items()} == {
        "nodes": [["till.py::ring", "function", "ring", "till.ring", "till.py", 1, 5, 2, "def ring(bell)", 0]],
        "edges": [["till.py::close", "till.py::ring", "calls", "till.py", 4, "exact", 5]],
        "calls": [["till.py::close", "till.py::ring", None, "till.py", 4, "exact", 5]],
        "unresolved": [["till.py::ring", "strike", "till.py", 2, 10]],
    }


def write_instructions(folder, version):
    for path, name in ((INSTRUCTIONS, "instructions.txt"), (SKILL, "skill.txt")):
        folder.write(path, (SAMPLE / name).read_bytes().replace(b"version=1", b"version=%d" % version))


def test_marked_instructions_are_renewed_in_place_and_removed_whole(folder):
    write_instructions(folder, 1)
    renewed = folder.project.setup("codex", instructions=True).instructions
    assert {file.action for file in renewed} <= {"updated", "unchanged"}
    assert (folder.root / INSTRUCTIONS).read_text().count("kengraph:begin") == 1
    assert folder.project.setup("codex", remove=True).instructions[0].action == "shared"
    folder.project.setup("opencode", remove=True)
    assert (folder.root / INSTRUCTIONS).read_text() == "# Ours\n\nBe kind.\n"
    assert not (folder.root / SKILL).exists()


@pytest.mark.parametrize("option", ["instructions", "remove"])
def test_marked_instructions_of_a_later_version_are_refused(folder, option):
    write_instructions(folder, 1000)
    before = (folder.root / INSTRUCTIONS).read_bytes()
    with pytest.raises(UsageError, match=r"AGENTS\.md have version 1000.*Upgrade"):
        folder.project.setup("codex", **{option: True})
    assert (folder.root / INSTRUCTIONS).read_bytes() == before
    assert not (folder.root / ".codex").exists()


@pytest.mark.parametrize("language", ["jinja", "thymeleaf", "protobuf"])
def test_rules_that_could_never_run_are_refused(folder, language):
    with pytest.raises(RuleError, match="one of: angular, blade,") as error:
        folder.write(f".kg/rules/{language}/flags.tsg", "").index()
    assert language not in str(error.value).partition("one of")[2]
