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
