"""Start worker processes. This module is light, so that one can be starting while we still load the rest.

Workers are plain subprocesses: `multiprocessing` would run the caller's main script again wherever it cannot fork,
and its pools cannot tell which job killed a worker.
"""

from __future__ import annotations

import subprocess
import sys
from contextlib import suppress
from typing import TypeAlias

Process: TypeAlias = "subprocess.Popen[bytes]"
EXTRACTING = "kengraph.indexing.extracting"


def start(module: str) -> Process:
    """It runs the module's `serve` function."""
    # With -P the current folder, which may be a stranger's repository, is not searched for modules.
    script = f"import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:]; from {module} import serve; serve()"
    command = [sys.executable, "-P", "-c", script, *filter(None, sys.path)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    if sys.platform == "linux" and process.stdout:
        import fcntl

        with suppress(OSError):  # a wide pipe takes a batch's replies without waiting for our thread to run
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 2**20)
    return process


def stop(process: Process) -> None:
    process.kill()
    with suppress(OSError):
        process.__exit__(None, None, None)
