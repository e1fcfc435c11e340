"""Start worker processes. This module is light, so that one can be starting while we still load the rest.

Workers are plain subprocesses: `multiprocessing` would run the caller's main script again wherever it cannot fork,
and its pools cannot tell which job killed a worker.
"""

from __future__ import annotations

import os
import subprocess
import sys
import weakref
from contextlib import suppress
from subprocess import PIPE
from typing import TypeAlias

Process: TypeAlias = "subprocess.Popen[bytes]"


def start(module: str) -> Process:
    """It runs the module's `serve` function."""
    # With -P the current folder, which may be a stranger's repository, is not searched for modules.
    script = f"import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:]; from {module} import serve; serve()"
    command = [sys.executable, "-P", "-c", script, *filter(None, sys.path)]
    # Ctrl-C goes to the terminal's process group, and only the parent should decide what it means.
    if sys.platform == "win32":
        return subprocess.Popen(command, stdin=PIPE, stdout=PIPE, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP)
    if sys.platform == "linux":
        return _start_on_linux(command)
    return subprocess.Popen(command, stdin=PIPE, stdout=PIPE, process_group=0)


def stop(process: Process) -> None:
    process.kill()
    with suppress(OSError):
        process.__exit__(None, None, None)


def _start_on_linux(command: list[str]) -> Process:
    """A worker ends when it finds its pipe closed, but a busy one does not look. So it gets a lifeline: a second pipe,
    which nobody writes to, and whose closing has the kernel end the worker with SIGIO.
    """
    import fcntl

    theirs, ours = os.pipe()
    try:
        process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, process_group=0, pass_fds=[theirs])
        weakref.finalize(process, os.close, ours)
        assert process.stdout
        with suppress(OSError):
            fcntl.fcntl(theirs, fcntl.F_SETOWN, process.pid)
            fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_ASYNC)
            # A wide pipe takes a batch's replies without waiting for our thread to run.
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 2**20)
        return process
    finally:
        os.close(theirs)
