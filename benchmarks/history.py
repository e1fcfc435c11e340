"""Time snapshots and questions about the past on Django, in a git repository: `python -m benchmarks.history`."""

import argparse
import compileall
import os
import platform
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import kengraph
from benchmarks.corpora import DJANGO, copy_of
from kengraph.history.location import snapshot_folder
from kengraph.store.local import local_folder

SETTLE_SECONDS = 2.1  # a file younger than this is hashed again by every update
EDITED, BEFORE = "django/db/models/query.py", "        clone = self._chain()\n"
QUESTION = ("callers", "QuerySet.filter")


def kg(root, *arguments):
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "kengraph", *arguments], cwd=root, check=True, capture_output=True)
    return time.perf_counter() - started


def git(root, *arguments):
    settings = ("user.name=Benchmark", "user.email=benchmark@example.invalid", "commit.gpgSign=false", "gc.auto=0")
    options = [word for setting in (*settings, f"core.hooksPath={os.devnull}") for word in ("-c", setting)]
    subprocess.run(["git", *options, *arguments], cwd=root, check=True, capture_output=True)


def edit(root):
    file = root / EDITED
    text = file.read_text()
    assert BEFORE in text
    file.write_text(text.replace(BEFORE, "        len(self)\n" + BEFORE, 1))


def measure(root, runs):
    """Seconds and kilobytes, each by what was measured."""
    seconds, kilobytes = defaultdict(list), defaultdict(list)

    def snapshot(name):
        archive = snapshot_folder(root) / "snapshots.db"
        before = archive.stat().st_size if archive.exists() else 0
        seconds[name].append(kg(root, "snapshot", "create"))
        kilobytes[name].append((archive.stat().st_size - before) / 1e3)

    kg(root, "index")
    snapshot("The first snapshot")
    for _ in range(runs):
        edit(root)
        time.sleep(SETTLE_SECONDS)
        kg(root, "index")  # before the commit, so that the update takes no snapshot of its own
        git(root, "commit", "-qam", "Edit")
        snapshot("A snapshot after a one-file commit, with the index up to date")
    for _ in range(runs):
        edit(root)
        git(root, "commit", "-qam", "Edit")
        snapshot("The same, with the update of the index")
    time.sleep(SETTLE_SECONDS)
    kg(root, "snapshot", "create", "--label", "kept")
    edit(root)
    git(root, "commit", "-qam", "Edit")
    time.sleep(SETTLE_SECONDS)
    kg(root, "index")
    seconds["The first `kg callers` at a snapshot"].append(kg(root, *QUESTION, "--at", "kept"))
    for back in range(1, runs + 1):
        seconds["The first `kg callers` at a nearby commit"].append(kg(root, *QUESTION, "--at", f"HEAD~{back}"))
        seconds["A later one at that commit"].append(kg(root, *QUESTION, "--at", f"HEAD~{back}"))
        seconds["A later one at the snapshot"].append(kg(root, *QUESTION, "--at", "kept"))
        seconds["`kg callers` in the present"].append(kg(root, *QUESTION))
    seconds["`kg snapshot list`"] = [kg(root, "snapshot", "list") for _ in range(runs)]
    kilobytes["The first `kg callers` at a nearby commit"] = [
        file.stat().st_size / 1e3 for file in (local_folder(root) / "past").glob("commit-*.db")
    ]
    return seconds, kilobytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    compileall.compile_dir(Path(kengraph.__file__).parent, quiet=2)  # as installing it does
    with copy_of(DJANGO) as root:
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"], ["gc", "-q"]):
            git(root, *command)  # packed, as after a clone
        time.sleep(SETTLE_SECONDS)
        seconds, kilobytes = measure(root, runs)
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}\n")
    print("| Django 5.2.7, whole processes | Median | Range | Most added on disk |\n| --- | --: | --: | --: |")
    for name, times in seconds.items():
        added = f"{max(kilobytes[name]):,.0f} kB" if kilobytes[name] else ""
        print(f"| {name} | {statistics.median(times):.2f} s | {min(times):.2f} to {max(times):.2f} | {added} |")


main()
