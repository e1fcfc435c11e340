"""Start worker processes. This module imports little, so that a worker can start while the rest of kg loads.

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
    """Start a process that runs the module's `serve` function."""
    # With -P the current folder, which may be an untrusted repository, is not searched for modules.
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
    """Start a worker that dies with its parent. An idle worker notices that its input has closed, but a busy one does
    not. So it gets a second pipe that nobody writes to, and when that closes, the kernel ends the worker with SIGIO.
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
            # A large pipe buffer holds a batch's replies without waiting for our thread to run.
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 2**20)
        return process
    finally:
        os.close(theirs)
