"""A small project with a little of everything, and ways to run a command on a machine that is against it."""

import ctypes
import os
import resource
import time
from pathlib import Path

from history_support import dump

SHOP = """
    --- prices.py
    def add_tax(net):
        return net * 1.2
    --- shop.py
    from prices import add_tax
    def checkout(): add_tax(10)
    --- docs/guide.md
    # Paying
    `shop.checkout` adds the tax. See [[missing]].
"""
_PR_CAPBSET_DROP, _OVERRIDE_PERMISSIONS = 24, (1, 2)


def equals_a_rebuild(project):
    updated = dump(project)
    project.index(rebuild=True)
    return updated == dump(project)


def under(limit, most):
    """For `preexec_fn`."""
    return lambda: resource.setrlimit(limit, (most, most))


def bound_by_permissions():
    """For `preexec_fn`. Root gives up its right to ignore a file's mode."""
    if os.geteuid() == 0:
        for capability in _OVERRIDE_PERMISSIONS:
            assert ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0) == 0


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (outcome := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return outcome
