"""What the benchmarks of speed share."""

import compileall
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

import kengraph

SETTLE_SECONDS = 2.1  # a file younger than this is hashed again by every update


def prepare():
    compileall.compile_dir(Path(kengraph.__file__).parent, quiet=2)  # as installing it does


def machine():
    return f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}"


def timed(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def kg(root, *arguments):
    """The seconds that a whole process takes."""
    return timed(
        subprocess.run, [sys.executable, "-m", "kengraph", *arguments], cwd=root, check=True, capture_output=True
    )


def commit_all(root):
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for command in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Everything"]):
        subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)


def peak_megabytes(command, **options):
    """The most memory that a command and its descendants held at once. Linux only. Watching slows it a little."""
    peak = 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as process:
        while process.poll() is None:
            peak = max(peak, family_megabytes(process.pid))
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def family_megabytes(pid):
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + children_megabytes(pid)
    except OSError:  # it has just ended
        return 0.0


def children_megabytes(pid):
    children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children")).split()
    return sum(map(family_megabytes, children))


def megabytes_on_disk(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6
