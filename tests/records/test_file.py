"""graph.json cannot be rebuilt, so nothing may lose any of it."""

import json
import os
import signal
import subprocess
import sys

import pytest

from kengraph import Project, RecordsError
from kengraph.api.entities import Entity, EntityGraph

SOUND = """{
"version": 1,
"entities": [
{"id": "a", "type": "service", "canonical_name": "wéb"},
{"id": "b", "type": "service", "canonical_name": "db"}
],
"relationships": [
{"id": "r", "from_id": "a", "to_id": "b", "rel_type": "depends_on"}
]
}
"""
ADDER = """
import sys
from kengraph import Project
from kengraph.api.entities import Entity, EntityGraph
project, graph = Project.open(), EntityGraph(".kg")
for number in range(50):
    if int(sys.argv[1]) % 2:
        project.add("service", f"{sys.argv[1]}-{number}")
    else:
        graph.add_entity(Entity("service", f"{sys.argv[1]}-{number}"))
        graph.save()
"""
# Forks a writer for each call into C that one write makes, and kills it there, until one gets through.
KILLER = """
import json, os, pathlib, signal, sys, filelock
from kengraph.api.entities import Entity, EntityGraph
from kengraph.records.file import RecordFile
file = pathlib.Path(".kg/graph.json")
old, write = file.read_bytes(), RecordFile.write
def dying(*arguments):
    left = iter(range(step))
    def count(frame, event, called):
        is_system = getattr(called, "__module__", None) in ("posix", "io") or "Buffered" in repr(called)
        if event in ("c_call", "c_return") and is_system and next(left, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.setprofile(count)
    write(*arguments)
def add():
    graph = EntityGraph(".kg")
    graph.add_entity(Entity("incident", "new", text="x" * 100_000))
    graph.save()
RecordFile.write = lambda *_: None
add()  # loads what each writer would otherwise load again
RecordFile.write = dying
for step in range(1000):
    file.write_bytes(old)
    if not os.fork():
        add()
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.wait()[1])
    print(status, "old" if file.read_bytes() == old else len(json.loads(file.read_bytes())["entities"]))
    if status != -signal.SIGKILL:
        break
"""


def untracked(folder):
    command = ["git", "ls-files", "--others", "--exclude-standard"]
    return subprocess.run(command, cwd=folder.root, capture_output=True, text=True, check=True).stdout.split()


def test_eight_processes_adding_fifty_each_leave_400(folder):
    processes = [subprocess.Popen([sys.executable, "-c", ADDER, str(n)], cwd=folder.root) for n in range(8)]
    assert [process.wait() for process in processes] == [0] * 8
    assert folder.project.stats(recorded=True).total_entities == 400


def test_a_writer_killed_at_any_moment_leaves_the_old_file_or_the_new(folder):
    folder.git("init")
    folder.write(".kg/graph.json", SOUND)
    done = subprocess.run([sys.executable, "-c", KILLER], cwd=folder.root, capture_output=True, text=True, check=True)
    assert set(done.stdout.splitlines()) == {f"{-signal.SIGKILL} old", f"{-signal.SIGKILL} 3", "0 3"}
    assert untracked(folder) == [".kg/graph.json"]
    assert not list(folder.root.rglob("*.draft"))


def test_the_draft_is_synced_before_it_takes_the_files_place(folder, monkeypatch):
    file, synced, fsync = folder.root / ".kg/graph.json", [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (synced.append((os.fstat(fd).st_ino, file.exists())), fsync(fd)))
    folder.project.add("service", "web")
    assert synced == [(file.stat().st_ino, False), (file.parent.stat().st_ino, True)]


def test_a_store_in_a_repository_shows_git_only_its_file(folder):
    folder.git("init")
    EntityGraph(folder.root / "team").save()
    assert untracked(folder) == ["team/graph.json"]


def test_the_file_is_sorted_with_a_record_a_line_and_permanent_ids(folder):
    for name in ("Sign cookies", "署名", "a\u2028b"):
        folder.project.add("decision", name, text="One.\nTwo.")
    text = (folder.root / ".kg/graph.json").read_text(encoding="utf-8")
    records = [json.loads(line) for line in text.splitlines() if line.startswith('{"')]
    assert json.loads(text) == {"version": 1, "entities": sorted(records, key=lambda r: r["id"]), "relationships": []}
    assert "record:225552c9e8ce-sign-cookies" in [record["id"] for record in records]
    assert "署名" in text


def test_unknown_fields_and_the_files_mode_survive_a_rewrite(folder):
    graph = json.loads(SOUND) | {"team": {"name": "\ud800"}}
    graph["entities"][0]["owner"] = ["ops", 1.5, None]
    graph["relationships"][0]["weight"] = 10**30
    folder.write(".kg/graph.json", json.dumps(graph, indent=4))
    file = folder.root / ".kg/graph.json"
    file.chmod(0o600)
    assert not folder.project.add("service", "db", text="Holds orders.").created
    after = json.loads(file.read_text(encoding="utf-8"))
    assert (after["team"], after["relationships"][0]["weight"]) == (graph["team"], 10**30)
    assert [(e["id"], e.get("owner"), e["text"]) for e in after["entities"]] == [
        ("a", ["ops", 1.5, None], ""),
        ("b", None, "Holds orders."),
    ]
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "content",
    [
        SOUND.encode("utf-8-sig"),
        SOUND.encode("utf-16"),
        SOUND.replace("\n", "\r\n").encode(),
        SOUND.replace("\n", "").encode(),
        SOUND.replace('"version": 1,', "").encode(),
    ],
    ids=["bom", "utf-16", "crlf", "one-line", "no-version"],
)
def test_any_usual_way_of_saving_it_is_read_and_reading_leaves_it_alone(folder, content):
    project = folder.write(".kg/graph.json", content)
    assert [link.source_name for link in project.show("db").recorded_links] == ["wéb"]
    project.index(rebuild=True)
    project.add("service", "db")
    assert (folder.root / ".kg/graph.json").read_bytes() == content


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SOUND.replace('"db"', "db"), ":5: this is not JSON"),
        (SOUND.replace('"wéb"},', '"wéb"}'), ":5: `,` is missing"),
        (SOUND[:-5], ":8: the file ends too early"),
        (SOUND + "x", ":11: text follows"),
        ("", ":1: the file is empty"),
        ('{"nodes": []}', ':1: the file has no "entities"'),
        (SOUND.replace("1,", "2,").replace("service", "galaxy"), ":2: the file has version 2"),
        (SOUND.replace('{"id": "b"', '<<<<<<< HEAD\n{"id": "b"'), ":5: the file has a merge conflict. Run `kg merge`"),
        (SOUND.replace('"id": "b"', '"id": "a"'), ":5: `a` is on line 4 too"),
        (SOUND.replace("depends_on", "likes"), ":8: `likes` is no relationship type"),
        (SOUND.replace('"db"', "7"), ":5: `canonical_name` must be Unicode text"),
        (SOUND.replace('"db"', '"\\ud800"'), ":5: `canonical_name` must be Unicode text"),
        (SOUND.replace('"db"', '"db", "created_at": "then"'), ":5: `created_at` must be a time"),
        (SOUND.replace('"r",', '"r", "anchor": 1,'), ":8: `anchor` must be an object"),
        (SOUND.replace('"r",', '"r", "weight": NaN,'), ":8: this cannot be read"),
        (SOUND.encode("cp1252"), ":4: this is not UTF-8"),
    ],
    ids=lambda value: value if value[:1] == ":" else "",
)
def test_a_damaged_file_is_reported_with_its_line_and_never_overwritten(folder, content, message):
    content = content if isinstance(content, bytes) else content.encode()
    folder.write(".kg/graph.json", content)
    project = folder.project
    for refused in (lambda: project.add("service", "x"), lambda: project.list(recorded=True)):
        with pytest.raises(RecordsError) as raised:
            refused()
        assert str(raised.value).startswith(".kg/graph.json" + message)
    assert (folder.root / ".kg/graph.json").read_bytes() == content


def test_code_queries_go_on_with_a_warning_each_until_it_is_mended(folder):
    folder.write("a.py", "def f(): ...\ndef g(): f()")
    folder.write(".kg/graph.json", SOUND).index()
    graph = EntityGraph(folder.root / ".kg")
    graph.add_entity(Entity("service", "late"))
    folder.write(".kg/graph.json", SOUND[:-5])
    with pytest.raises(RecordsError):
        graph.save()
    warnings = []
    with Project.open(folder.root, warn=warnings.append) as project:
        assert [len(project.callers("f").edges) for _ in range(2)] == [1, 1]
        assert [warning.startswith(".kg/graph.json:8: ") for warning in warnings] == [True, True]
        folder.write(".kg/graph.json", SOUND)
        graph.save()
        assert (project.list("service").total, len(warnings)) == (3, 2)


def test_nothing_is_written_through_a_link(folder, tmp_path):
    (tmp_path / "elsewhere.json").write_text(SOUND, encoding="utf-8")
    (folder.root / ".kg/graph.json").symlink_to(tmp_path / "elsewhere.json")
    with pytest.raises(RecordsError, match="is a link"):
        folder.project.add("service", "x")
    assert "a symbolic link" in folder.project.status().warnings[0]


def test_records_are_read_whatever_is_ignored_excluded_or_too_large(folder):
    folder.git("init")
    folder.write(".gitignore", ".kg/\n")
    folder.write(".kg/config.toml", 'exclude = ["*.json"]\nmax_file_size = 10')
    assert folder.write(".kg/graph.json", SOUND).list("service").total == 2
