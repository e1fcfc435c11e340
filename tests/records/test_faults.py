"""Writing the records or the settings on a machine that fails, and in a folder that a stranger laid out."""

import ctypes
import json
import os
import resource
import subprocess
import sys
from itertools import count

import filelock
import pytest

from kengraph import RecordsError, SettingsError
from kengraph.api.entities import EntityGraph
from kengraph.model.records import MAX_RECORDS_SIZE
from kengraph.records import durable
from kengraph.records import file as record_file
from kengraph.records.json_values import MAX_NESTING

OLD = {
    "graph.json": b'{"entities": [{"id": "a", "type": "service", "canonical_name": "web", "text": "%b"}]}'
    % (b"x" * 999),
    "config.toml": b"# %b\nmax_file_size = 1000\n" % (b"x" * 999),
}
COMMANDS = {"graph.json": ["add", "service", "late"], "config.toml": ["config", "exclude", "late"]}
ERRORS = {"graph.json": RecordsError, "config.toml": SettingsError}
_DROP_CAPABILITY, _OVERRIDE_MODES = 24, 1


@pytest.fixture(params=OLD)
def kept(request, folder):
    """Either file, committed."""
    folder.git("init")
    folder.write(f".kg/{request.param}", OLD[request.param])
    folder.commit()
    return folder.root / ".kg" / request.param


def edit(folder, file):
    return (
        folder.project.add("service", "late")
        if file.suffix == ".json"
        else folder.project.set_config("exclude", "late")
    )


def litter(folder):
    """What `git add` would take, and any draft."""
    command = ["git", "ls-files", "--others", "--exclude-standard"]
    untracked = subprocess.run(command, cwd=folder.root, capture_output=True, text=True, check=True).stdout.split()
    return untracked + list(folder.root.rglob("*.draft"))


def obey_modes():
    if os.getuid() == 0:
        assert ctypes.CDLL(None).prctl(_DROP_CAPABILITY, _OVERRIDE_MODES, 0, 0, 0) == 0


def test_ctrl_c_at_any_line_of_a_write_leaves_the_old_file_or_the_new_and_no_lock(folder, kept):
    def interrupt(frame, event, _):
        if frame.f_code.co_filename != durable.__file__:
            return None
        if event == "line" and next(lines) == step:
            raise KeyboardInterrupt
        return interrupt

    has_new, tracer = [], sys.gettrace()
    for step in count():  # noqa: B007 - `interrupt` reads it
        kept.write_bytes(OLD[kept.name])
        lines = count()
        sys.settrace(interrupt)
        try:
            edit(folder, kept)
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(tracer)
        has_new.append(b"late" in kept.read_bytes())
        assert b"x" * 999 in kept.read_bytes()
        assert not list(kept.parent.rglob("*.draft"))
        with filelock.FileLock(kept.parent / f".kg-tmp/{kept.name}.lock", timeout=0):
            pass
    assert set(has_new) == {False, True}
    assert litter(folder) == []


@pytest.mark.parametrize("room", [0, 500])
def test_a_full_disk_is_named_and_leaves_the_file_as_it_was(folder, kept, room):
    done = folder.kg(*COMMANDS[kept.name], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert done.returncode == 2
    assert done.stderr.startswith(f"kg: Cannot write .kg/{kept.name}: File too large. It was not changed.")
    assert (kept.read_bytes(), litter(folder)) == (OLD[kept.name], [])
    edit(folder, kept)
    assert b"late" in kept.read_bytes()


@pytest.mark.parametrize(("part", "cause"), [("folder", "Permission denied"), ("file", "is read-only")])
def test_what_is_read_only_is_named_and_left_alone(folder, kept, part, cause):
    (kept.parent if part == "folder" else kept).chmod(0o555)
    done = folder.kg(*COMMANDS[kept.name], preexec_fn=obey_modes)
    assert (done.returncode, kept.read_bytes()) == (2, OLD[kept.name])
    assert cause in done.stderr


def test_the_records_of_a_read_only_project_can_be_read(folder):
    folder.write(".kg/graph.json", OLD["graph.json"])
    (folder.root / ".kg").chmod(0o555)
    for options in (["--recorded"], ["--store", ".kg"]):
        done = folder.kg("list", *options, "--format", "json", preexec_fn=obey_modes)
        assert [node["name"] for node in json.loads(done.stdout)["nodes"]] == ["web"]
    assert os.listdir(folder.root / ".kg") == ["graph.json"]


def lay_trap(place, trap, outside):
    place.parent.mkdir(exist_ok=True)
    if os.path.lexists(place):
        place.rename(outside.with_name("set aside"))
    if trap == "fifo":
        os.mkfifo(place)
    else:
        place.symlink_to({"link": outside / "file", "folder link": outside, "dead link": outside / "new"}[trap])


@pytest.fixture
def outside(tmp_path):
    """A folder that must stay as it is."""
    (outside := tmp_path / "outside").mkdir()
    contents = {"file": b"", **OLD}
    for name, content in contents.items():
        (outside / name).write_bytes(content)
    yield outside
    assert {file.name: file.read_bytes() for file in outside.iterdir()} == contents


@pytest.mark.parametrize("trap", ["link", "folder link", "dead link", "fifo"])
@pytest.mark.parametrize("place", ["", "{}", ".kg-tmp", ".kg-tmp/.gitignore", ".kg-tmp/{}.lock"])
@pytest.mark.parametrize("name", OLD)
def test_a_link_or_a_pipe_in_the_way_is_refused_by_name(folder, outside, name, place, trap):
    trapped = folder.root / ".kg" / place.format(name)
    lay_trap(trapped, trap, outside)
    with pytest.raises(ERRORS[name], match=f"{trapped.name} is (a link|not a folder|not a regular file)"):
        edit(folder, folder.root / name)


@pytest.mark.parametrize("trap", ["link", "dead link", "fifo"])
def test_a_link_or_a_pipe_in_the_drafts_place_is_only_removed(folder, outside, kept, trap):
    lay_trap(kept.parent / f".kg-tmp/{kept.name}.{os.getpid()}.draft", trap, outside)
    edit(folder, kept)
    assert (b"late" in kept.read_bytes(), litter(folder)) == (True, [])


@pytest.mark.parametrize(("place", "trap"), [(".kg", "folder link"), (".kg/graph.json", "fifo")])
def test_no_records_are_read_through_a_link_or_from_a_pipe(folder, outside, place, trap):
    folder.git("init")
    lay_trap(folder.root / place, trap, outside)
    assert "web" not in folder.kg("list").stdout


def test_a_store_that_the_user_names_may_be_a_link(folder, tmp_path):
    folder.write("team/graph.json", OLD["graph.json"])
    (tmp_path / "link").symlink_to(folder.root / "team")
    assert EntityGraph(tmp_path / "link").get_entity("a").canonical_name == "web"


@pytest.mark.parametrize(
    ("text", "message"),
    [("version = 2\n", "version 2"), ("exclude = [", "not TOML"), ("a = " + "[" * 9999, r"config\.toml")],
    ids=["newer", "damaged", "deep"],
)
def test_settings_that_cannot_be_read_are_not_rewritten(folder, text, message):
    with pytest.raises(SettingsError, match=message):
        folder.write(".kg/config.toml", text).set_config("exclude", "late")
    assert (folder.root / ".kg/config.toml").read_text() == text


def nested(depth):
    return '{"entities": [{"type": "service", "canonical_name": "web", "more": ' + "[" * depth + "]" * depth + "}]}"


def test_nesting_within_the_limit_survives_a_rewrite(folder):
    folder.write(".kg/graph.json", nested(MAX_NESTING - 1)).add("service", "late")
    assert "[" * (MAX_NESTING - 1) + "]" in (folder.root / ".kg/graph.json").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (nested(MAX_NESTING), "nested more than 100 deep"),
        (nested(1_000_000), "nested more than 100 deep"),
        ('{"entities": [], "n": ' + "9" * 100_000 + "}", "cannot be read"),
        ('{"entities": [' + "{}," * 1_000_000 + "{}]}", "`type` is missing"),
        ('{"entities": [{}], "version": 2}', "has version 2"),
        (
            '{"entities": [{"type": "file", "canonical_name": "a", "text": "one", "text": "two"}]}',
            "'text' appears twice",
        ),
    ],
    ids=["deep", "bottomless", "long number", "a million faults", "version last", "twice"],
)
def test_json_that_could_not_be_written_back_is_refused(folder, text, message):
    project = folder.write(".kg/graph.json", text)
    with pytest.raises(RecordsError, match=message):
        project.add("service", "late")
    assert message in project.status().warnings[0]
    assert (folder.root / ".kg/graph.json").read_text() == text


def test_a_huge_file_is_refused_unread(folder):
    project = folder.write(".kg/graph.json", "")
    os.truncate(folder.root / ".kg/graph.json", MAX_RECORDS_SIZE + 1)
    for refused in (lambda: project.add("service", "late"), lambda: project.list(recorded=True)):
        with pytest.raises(RecordsError, match="100,000,001 bytes, and kg reads"):
            refused()


def test_no_file_is_written_that_would_be_too_large_to_read(folder, monkeypatch):
    monkeypatch.setattr(record_file, "MAX_RECORDS_SIZE", 2000)
    with pytest.raises(RecordsError, match="would have more than the 2,000 bytes"):
        folder.write(".kg/graph.json", OLD["graph.json"]).add("service", "late", text="x" * 999)
    assert (folder.root / ".kg/graph.json").read_bytes() == OLD["graph.json"]
