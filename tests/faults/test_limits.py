"""Past each limit of docs/limits.md comes a clear skip or refusal, within a cap on memory and time."""

import json
import resource
import subprocess
import sys

import pytest

from kengraph import KenGraphError
from kengraph.indexing import reading
from kengraph.sources.exclusion import MAX_DEPTH
from kengraph.workers import limits

SLOW_RULE = '(string) @s { scan (source-text @s) { "(a+)+b" {} } }'


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def answer(folder, command):
    done = folder.kg(command, "--format", "json", preexec_fn=capped)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_no_setting_has_a_huge_file_read(folder):
    folder.write(".kg/config.toml", 'max_file_size = "100 GB"')
    for name in ("huge.py", ".kg/graph.json"):
        with open(folder.root / name, "wb") as file:
            file.truncate(10**8 + 1)
    report = answer(folder, "index")
    reason = "too large: its size is 100,000,001 bytes, and kg reads none over 100,000,000"
    assert report["skipped"] == [{"path": "huge.py", "reason": reason}]
    assert reason in report["warnings"][0]


def test_folders_are_followed_only_so_deep(folder):
    folder.write("d/" * MAX_DEPTH + "found.md", "")
    folder.write("d/" * 600 + "lost.md", "")
    status = answer(folder, "status")
    assert (status["files"], status["left_out"]) == (1, ["d/" * MAX_DEPTH + "d"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "x = " + "(\n" * 200_000),
        ("a.ts", "let x = " + "[\n" * 100_000 + "]\n" * 100_000),
        ("a.md", "> " * 100_000 + "deep"),
    ],
    ids=["unclosed", "nested", "quoted"],
)
def test_endless_nesting_costs_only_its_file(folder, name, text):
    folder.write(name, text)
    folder.write("z.py", "def f(): ...")
    report = answer(folder, "index")
    assert report["files"] + len(report["skipped"]) == 2
    assert not any(file["path"] != name or "bug" in file["reason"] for file in report["skipped"])


def test_brackets_past_the_limit_are_named_as_the_cause(folder):
    [skipped] = folder.write("a.ts", "f(\n" * 1_010 + ")\n" * 1_010).index().skipped
    assert skipped.reason == "its brackets are nested over 1,000 deep"


def test_a_file_that_takes_too_long_costs_only_itself(real_folder, monkeypatch):
    monkeypatch.setattr(limits, "PARSING", limits.TimeLimit(4, 0))
    real_folder.write(".kg/rules/python/slow.tsg", SLOW_RULE)
    padding = f"# {'x' * 60}\n" * 17_000  # gives the rules more time than the file has
    real_folder.write("hang.py", f"{padding}'{'a' * 80}'")
    report = real_folder.write("z.py", "def f(): ...").index()
    assert [(file.path, file.reason) for file in report.skipped] == [("hang.py", "parsing it took over 4 seconds")]
    assert real_folder.paths() == {"z.py"}


def test_waiting_for_the_processor_does_not_count_against_a_file():
    waits = "import time; from kengraph.workers.limits import TimeLimit, timed\n"
    waits += "for _ in timed([('a', b'')], TimeLimit(0, 0)): time.sleep(1)"
    assert subprocess.run([sys.executable, "-c", waits], check=False).returncode == 0


def test_a_rule_that_hangs_on_every_file_stops_the_update_early(real_folder, monkeypatch):
    monkeypatch.setattr(limits, "PARSING", limits.TimeLimit(0, 0))
    monkeypatch.setattr(reading, "_MAX_TIMEOUTS", 2)
    real_folder.write(".kg/rules/python/slow.tsg", SLOW_RULE)
    for number in range(200):
        real_folder.write(f"{number}.py", f"'{'a' * 80}'")
    with pytest.raises(KenGraphError, match=r"took too long to parse: .* slow pattern in \.kg/rules/"):
        real_folder.project.index()
