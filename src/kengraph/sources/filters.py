"""Files that git stores in another form than it checks out, as git-crypt and LFS do. We never run a filter."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from kengraph.sources import git
from kengraph.sources.disk import for_system, from_bytes

FILTERED = "git stores it through a filter, which kg never runs"
_INDEX_ENTRY = re.compile(r"\d+ (\w+) \d\t([^\0]*)\0 +ctime: .*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)")


def filtered_files(folder: Path, candidates: Collection[str]) -> set[str]:
    """Return the files that a checkout would rewrite. A clean-only filter, like nbstripout, stores readable files."""
    settings = git.entries(git.run(folder, "config", "-z", "--get-regexp", r"^filter\..*\.(smudge|process)$"))
    commands = (entry.partition("\n") for entry in settings)
    names = {key.partition(".")[2].rpartition(".")[0] for key, _, command in commands if command not in ("", "cat")}
    if not names:
        return set()
    asked = "".join(f"{path}\0" for path in candidates).encode(errors="surrogateescape")
    answer = git.entries(git.run(folder, "check-attr", "-z", "--stdin", "filter", stdin=asked))
    return {path for path, name in zip(answer[::3], answer[2::3], strict=False) if name in names}


def checked_out_blobs(folder: Path, files: Collection[str]) -> dict[str, str]:
    """Map each file that is unmodified since git last wrote or read it to the blob that git has for it."""
    found = {}
    listed = from_bytes(git.run(folder, "ls-files", "-z", "--stage", "--debug") or b"")
    for blob, path, seconds, nanoseconds, size in _INDEX_ENTRY.findall(listed):
        if path in files:
            with suppress(OSError):
                status = os.lstat(folder / for_system(path))
                written, fraction = divmod(status.st_mtime_ns, 10**9)
                # Some builds of git keep no fractions of a second.
                if (written, status.st_size) == (int(seconds), int(size)) and int(nanoseconds) in (0, fraction):
                    found[path] = blob
    return found
