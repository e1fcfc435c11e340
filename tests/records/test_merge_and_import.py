"""Records from another branch, another project or another program."""

import json
import subprocess

import pytest

from kengraph import RecordsError
from kengraph.api.entities import Entity, EntityGraph
from kengraph.query.records import stale_anchors

MEMORY = """\
{"type":"entity","name":"Ada","entityType":"person","observations":["Likes tea","Owns billing"],"version":2}
{"type":"entity","name":"billing","entityType":"Service","observations":[]}

{"type":"relation","from":"Ada","to":"billing","relationType":"works on"}
{"type":"relation","from":"Ada","to":"billing","relationType":"is paged for"}
{"type":"relation","from":"billing","to":"ledger","relationType":"dependsOn"}"""


@pytest.fixture
def warnings(folder):
    found = []
    folder.reopen(warn=found.append)
    return found


def merged_in_git(folder, base, ours, theirs, style="merge"):
    """Each argument changes the records. Returns whether git merged the two branches by itself."""
    folder.git("init", "-b", "ours")
    for branch, change in (("-Bours", base), ("-btheirs", theirs), ("ours", ours)):
        folder.git("checkout", branch)
        change(folder.project)
        folder.git("add", ".")
        folder.git("commit", "--allow-empty", "-m", branch)
    try:
        folder.git("-c", f"merge.conflictStyle={style}", "merge", "theirs")
    except subprocess.CalledProcessError:
        return False
    return True


def adding(*names, **options):
    return lambda project: [project.add("decision", name, **options) for name in names]


def in_file_order(tmp_path, count):
    graph = EntityGraph(tmp_path / "unsaved")
    entities = [graph.add_entity(Entity("decision", f"ADR {number}")) for number in range(count)]
    return [entity.canonical_name for entity in sorted(entities, key=lambda entity: entity.id)]


def names(project):
    return {node.name for node in project.list(recorded=True).nodes}


def saved(folder, part):
    return json.loads((folder.root / ".kg/graph.json").read_text(encoding="utf-8"))[part]


@pytest.mark.parametrize("new", [(0, 2), (1, 3), (2, 4)])
def test_git_merges_records_added_on_either_side_of_one_that_was_there(folder, tmp_path, new):
    every = in_file_order(tmp_path, 5)
    ours, theirs = (every[index] for index in new)
    assert merged_in_git(folder, adding(*(set(every) - {ours, theirs})), adding(ours), adding(theirs))
    assert names(folder.project) == set(every)


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("base", [[], ["Old"]])
def test_merge_unites_the_records_of_both_sides(folder, style, base):
    folder.write("a.py", "def f(): ...")
    ours, theirs = (
        adding("Ours", "Both", text="Fast.", about=["f"]),
        adding("Theirs", "Both", text="Safe.", about=["f"]),
    )
    assert not merged_in_git(folder, adding(*base), ours, theirs, style)
    project = folder.project
    project.merge()
    assert names(project) == {"Ours", "Theirs", "Both", *base}
    assert len(project.show("f").records) == len(saved(folder, "relationships")) == 3
    assert sorted(project.show("Both").node.attrs["text"].split()) == ["Fast.", "Safe."]
    assert project.merge().added == ()


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("is_linked", [False, True])
def test_a_removed_record_stays_removed_unless_the_other_side_linked_to_it(folder, tmp_path, style, is_linked):
    first, removed, new, last = in_file_order(tmp_path, 4)
    theirs = adding(new, about=[removed] * is_linked)
    assert not merged_in_git(folder, adding(first, removed, last), lambda p: p.remove(removed), theirs, style)
    folder.project.merge()
    assert names(folder.project) == {first, new, last, *[removed] * is_linked}


@pytest.mark.parametrize("ending", ["conflict", "committed", "uncommitted"])
@pytest.mark.parametrize("is_removed_here", [False, True])
def test_a_record_whose_removal_git_merged_by_itself_comes_back_whole(folder, warnings, ending, is_removed_here):
    folder.write("a.py", "def f(): return 1\ndef g(): return 2\n")

    def changing(change, word):
        return lambda project: [change(project), ending == "conflict" and project.edit("D1", text=word)]

    sides = changing(lambda p: p.link("D3", "relates_to", "g"), "one"), changing(lambda p: p.remove("D3"), "uno")
    base = adding(*(f"D{number}" for number in range(12)), text="Why.", about=["f"])
    assert merged_in_git(folder, base, *sides[:: -1 if is_removed_here else 1]) == (ending != "conflict")
    if ending == "uncommitted":
        folder.git("reset", "--hard", "HEAD^")
        folder.git("merge", "--no-commit", "theirs")
    if ending != "conflict":
        (finding,) = folder.project._session.ask(stale_anchors)
        assert "`kg merge`" in finding.advice
    folder.project.merge()
    shown = folder.project.show("D3")
    assert (shown.node.attrs["text"], warnings) == ("Why.", [])
    assert {link.target for link in shown.recorded_links} == {"a.py::f", "a.py::g"}


def test_merge_says_so_when_a_linked_record_is_nowhere_to_be_found(folder, warnings):
    link = {"from_id": "record:lost", "to_id": "a.py", "rel_type": "calls"}
    folder.write(".kg/graph.json", json.dumps({"entities": [], "relationships": [link]})).merge()
    assert [warning[:34] for warning in warnings] == ["A relationship names `record:lost`"]


def test_merge_mends_commas_and_repeats_and_tells_what_it_chose(folder, warnings):
    lines = [
        '{"id": "a", "type": "service", "canonical_name": "web", "created_at": "2026-02-01T00:00:00Z", "x": 1}',
        '{"id": "a", "type": "package", "canonical_name": "web", "created_at": "2026-01-01T00:00:00Z"},',
    ]
    folder.write(".kg/graph.json", '{"entities": [\n' + "\n".join(lines) + "\n]}").merge()
    assert [(e["type"], e["created_at"][:7], e["x"]) for e in saved(folder, "entities")] == [("package", "2026-01", 1)]
    assert warnings == ['The `type` of `web` differs: kept "package", not "service".']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"entities": [\n<<<<<<< a\n=======\n{"id"\n>>>>>>> b\n]}', ":6: this is not JSON"),
        ('{"entities": [\n<<<<<<< a\n=======\n]}', ":2: this conflict has no end"),
        (
            '{\n<<<<<<< a\n"version": 1,\n=======\n"version": 2,\n>>>>>>> b\n"entities": []}',
            ":5: the file has version 2",
        ),
    ],
)
def test_merge_refuses_what_it_cannot_read(folder, text, message):
    with pytest.raises(RecordsError, match=message):
        folder.write(".kg/graph.json", text).merge()
    assert (folder.root / ".kg/graph.json").read_text() == text


def test_a_memory_file_keeps_each_type_and_observation(folder, warnings):
    project = folder.write("memory.jsonl", MEMORY)
    assert len(project.import_(folder.root / "memory.jsonl").added) == 3
    ada, billing, _ = sorted(saved(folder, "entities"), key=lambda entity: entity["canonical_name"])
    assert (ada["type"], ada["original_type"], ada["original_fields"]) == ("pattern", "person", {"version": 2})
    assert (ada["observations"], ada["text"]) == (["Likes tea", "Owns billing"], "Likes tea\nOwns billing")
    assert (billing["type"], billing["original_type"]) == ("service", "Service")
    assert {(link["rel_type"], link["original_type"]) for link in saved(folder, "relationships")} == {
        ("relates_to", "works on"),
        ("relates_to", "is paged for"),
        ("depends_on", "dependsOn"),
    }
    assert [warning.partition(".jsonl")[2][:12] for warning in warnings] == [":6: `ledger`"]
    before = (folder.root / ".kg/graph.json").read_bytes()
    project.import_(folder.root / "memory.jsonl")
    assert (folder.root / ".kg/graph.json").read_bytes() == before
    folder.write("memory.jsonl", MEMORY.replace("Likes tea", "Moved teams"))
    (changed,) = project.import_(folder.root / "memory.jsonl").changed
    assert changed.attrs["text"] == "Likes tea\nOwns billing\nMoved teams"


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        MEMORY.split("\n")[0].replace(":2}", ":1e999}"),
        '{"type": "entity"}',
        '{"type":"entity","name":" ","entityType":"x"}',
    ],
)
def test_one_bad_line_imports_nothing(folder, line):
    with pytest.raises(RecordsError, match=r"memory.jsonl:7: .* Nothing was imported"):
        folder.write("memory.jsonl", f"{MEMORY}\n{line}").import_(folder.root / "memory.jsonl")
    assert not (folder.root / ".kg/graph.json").exists()


def test_another_graph_is_joined_by_name_whatever_its_ids(folder):
    project = folder.write("a.py", "def f(): ...")
    project.add("service", "web", text="Ours.")
    entities = [
        {"id": "1", "type": "service", "canonical_name": "web", "text": "Theirs.", "tier": 1},
        {"id": "2", "type": "service", "canonical_name": "db", "created_at": "2026-02-20T10:00:00.123456789+08:00"},
    ]
    links = [{"id": "1", "from_id": "1", "to_id": to, "rel_type": "calls"} for to in ("2", "a.py::f")]
    links[1]["id"] = "2"
    folder.write("other.json", json.dumps({"entities": entities, "relationships": links}))
    changes = project.import_(folder.root / "other.json")
    assert [node.attrs["created_at"] for node in changes.added] == [entities[1]["created_at"]]
    assert [node.attrs["text"] for node in changes.changed] == ["Ours.\nTheirs."]
    assert {node.name for node in project.callees("web").nodes} == {"db", "f"}
