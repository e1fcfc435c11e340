"""Kill -9 or Ctrl-C at any point: the next command works and equals a rebuild, and no worker lingers."""

import os
import shutil
import signal
import subprocess
import sys
import warnings
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from fault_support import SHOP, equals_a_rebuild, eventually
from history_support import commit, dump, dump_at
from hypothesis import strategies as st
from property_support import below, for_all

from kengraph import Project

POINTS = 12
SIGNALS = st.sampled_from([signal.SIGKILL, signal.SIGINT])
ACTIONS = {
    "index": lambda project: project.index(rebuild=True),
    "update": lambda project: project.callers("add_tax"),
    "snapshot": lambda project: project.create_snapshot(label="new"),
    "deletion": lambda project: project.delete_snapshot("spare"),
    "past": lambda project: project.at("kept").close(),
    "record": lambda project: project.add("decision", "Round down", about=["add_tax"]),
}


def interrupted(root, action, point, signal_number):
    """Runs it in a child, which signals itself at that one of its calls into C. Returns how many it made, or None."""
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child:
        try:
            calls = count()

            def step(frame, event, called):
                is_outward = "/kengraph/code/" not in frame.f_code.co_filename
                if event == "c_call" and is_outward and next(calls) == point:
                    os.kill(os.getpid(), signal_number)

            signal.signal(signal.SIGINT, signal.default_int_handler)
            with Project.open(root) as project:
                sys.setprofile(step)
                action(project)
                sys.setprofile(None)
            os.write(writing, str(next(calls)).encode())
        finally:
            os._exit(0)
    os.close(writing)
    os.waitpid(child, 0)
    with open(reading) as answer:
        return int(answer.read() or 0) or None


@pytest.mark.parametrize("name", ACTIONS)
def test_after_a_signal_at_any_point_nothing_is_lost_or_half_done(folder, name):
    project = folder.fill(SHOP)
    project.add("decision", "Tax at the till", about=["checkout"])
    commit(folder.root)
    kept, _ = dump(project), project.create_snapshot(label="kept")
    folder.write("prices.py", "def add_tax(net): return rate()\ndef rate(): ...").create_snapshot(label="spare")
    dump_at(project, "spare")  # loads what the child would otherwise spend its calls on loading
    project.close()
    saved = {
        file: file.read_bytes() for file in (folder.root / ".kg/graph.json", folder.root / ".git/kengraph/snapshots.db")
    }

    def reset(edit):
        for file, content in saved.items():
            file.write_bytes(content)
        shutil.rmtree(folder.root / ".git/kengraph/past", ignore_errors=True)
        folder.write("shop.py", f"import prices\ndef checkout(): prices.add_tax(1)\ndef edit{edit}(): ...")

    for edit in ("a", "b"):  # the first run has more to do than any later one
        reset(edit)
        calls = interrupted(folder.root, ACTIONS[name], -1, 0)
    was_stopped = []

    def check(point, signal_number):
        reset(len(was_stopped))
        was_stopped.append(not interrupted(folder.root, ACTIONS[name], point, signal_number))
        with Project.open(folder.root) as after:
            assert equals_a_rebuild(after), f"at call {point}"
            assert dump_at(after, "kept") == kept
            assert all(dump_at(after, snapshot.id) for snapshot in after.snapshots().snapshots)
            recorded = {node.name for node in after.list(recorded=True).nodes}
            assert recorded - {"Round down"} == {"Tax at the till"}

    # Most calls come before anything is written, so half of the points lie near the end.
    end = calls * 9 // 10
    for_all(POINTS // 2 + 1, point=below(calls), signal_number=SIGNALS)(check)  # one more, as the first point is 0
    for_all(POINTS // 2, point=below(calls - end).map(lambda past: end + past), signal_number=SIGNALS)(check)
    assert sum(was_stopped) > len(was_stopped) // 3 + 1


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if link.readlink() == folder:
                found.append(link.parent)
    return found


def is_busy(process):
    with suppress(OSError):
        ticks = int((process / "stat").read_text().rpartition(")")[2].split()[11])
        return b"extracting" in (process / "cmdline").read_bytes() and ticks > os.sysconf("SC_CLK_TCK")
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")
@pytest.mark.parametrize(("signal_number", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_a_worker_that_is_stuck_ends_with_its_parent(real_folder, signal_number, status):
    real_folder.write("a.py", "def f(): ...")
    script = """
import sys
from kengraph.cli import main
from kengraph.workers import processes
from kengraph.workers import limits
limits.PARSING = limits.TimeLimit(300, 0)
start = processes.start
processes.start = lambda module: start(f"{module} import serve; sum(range(10**15)); from {module}")
main()
"""
    options = {"cwd": real_folder.root, "stderr": subprocess.PIPE, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([sys.executable, "-c", script, "index"], **options) as kg:
        try:
            assert eventually(lambda: any(map(is_busy, processes_in(real_folder.root))))
            os.killpg(kg.pid, signal_number)
            assert kg.wait(30) == status
            assert eventually(lambda: not processes_in(real_folder.root))
        finally:
            for process in processes_in(real_folder.root):
                os.kill(int(process.name), signal.SIGKILL)
        assert not kg.stderr.read().strip()
    assert real_folder.paths() == {"a.py"}
