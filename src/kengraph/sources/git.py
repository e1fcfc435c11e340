"""The one place that runs git.

Invariant: a repository's own configuration cannot make us run a program, or keep us waiting. Only plumbing commands
are used, with the file-system monitor and every transport off, and each has a limit on its time and its output.
"""

from __future__ import annotations

import os
import subprocess
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Timer
from typing import NamedTuple, TypeAlias

from kengraph.model.paths import stays_inside
from kengraph.sources.disk import for_system, from_bytes

# A hook inherits these, and they would point us at another repository or index.
_REDIRECTIONS = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX")
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}  # older versions know only the second
TIMEOUT_SECONDS = 30
MAX_OUTPUT_BYTES = 200_000_000  # the list of about two million files
_RETRY_AFTER_SECONDS = 60
# Where git hung, and when. The next commands there would hang too, so they are not run.
_stuck_at: dict[Path, float] = {}

LINK_MODE, SUBMODULE_MODE = "120000", "160000"
_SKIP_WORKTREE = "S"
# Options for a git folder whose work tree is gone. Its configuration still names the work tree, so git would fail.
WITHOUT_WORK_TREE = ("--git-dir=.", "--work-tree=.")
TreeEntry: TypeAlias = tuple[str, str, str]  # a path, its mode, and the id of its blob or of a submodule's commit


class GitFiles(NamedTuple):
    tracked: list[str]
    untracked: list[str]  # and not ignored
    sparse: list[str]  # the tracked files that a sparse checkout leaves out
    submodules: list[str]
    nested: list[str]  # other repositories, whose files git does not list


def run(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """Run git and return its output, or None if it is not installed or fails."""
    with ExitStack() as stack:
        source = subprocess.DEVNULL
        if stdin:  # from a file, since a pipe that we write to could fill while git waits for us to read
            from tempfile import TemporaryFile

            file = stack.enter_context(TemporaryFile())
            file.write(stdin)
            file.seek(0)
            source = file.fileno()
        return stack.enter_context(_started(folder, *arguments, stdin=source))()


def is_installed() -> bool:
    with suppress(FileNotFoundError):
        return bool(_program())
    return False


@contextmanager
def _started(folder: Path, *arguments: str, stdin: int = subprocess.DEVNULL) -> Iterator[Callable[[], bytes | None]]:
    """Run git in the background during the block, which is given a function that waits for the output."""
    try:
        process = _process(folder, arguments, stdin)
    except OSError:
        process = None

    def output() -> bytes | None:
        if not (process and process.stdout):
            return None
        printed = bytearray()
        with _time_limit(folder, process):
            while part := process.stdout.read(2**20):
                printed += part
                if len(printed) > MAX_OUTPUT_BYTES:
                    return None
            return None if process.wait() else bytes(printed)

    try:
        yield output
    finally:
        if process:
            _kill(process)


@contextmanager
def _time_limit(folder: Path, process: subprocess.Popen[bytes]) -> Iterator[None]:
    def give_up() -> None:
        _stuck_at[folder] = time.monotonic()
        process.kill()

    timer = Timer(0 if _is_stuck(folder) else TIMEOUT_SECONDS, give_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _is_stuck(folder: Path) -> bool:
    return folder in _stuck_at and time.monotonic() < _stuck_at[folder] + _RETRY_AFTER_SECONDS


def line(folder: Path, *arguments: str) -> str | None:
    """Run a command that prints one value, and return that value."""
    output = run(folder, *arguments)
    return os.fsdecode(output).removesuffix("\n") if output else None


def top_level(folder: Path) -> Path | None:
    """Return the top of the work tree that contains a folder."""
    return next((place for place in (folder, *folder.parents) if os.path.exists(place / ".git")), None)


def commit_of(folder: Path, revision: str) -> str | None:
    """Return the full id of the commit that a revision names."""
    if revision.startswith(("-", "^")) or not revision.isprintable():  # git would take it for an option or a range
        return None
    # After `:/`, all the rest is a pattern for the commit's message.
    return line(folder, "rev-parse", "--quiet", "--verify", revision + ("" if revision[:2] == ":/" else "^{commit}"))


def recent_commits(folder: Path, limit: int) -> list[tuple[str, int, str]]:
    """List the id, time and subject of HEAD's commits that touch `folder`, newest first. A limit of 0 lists all."""
    options = f"--max-count={limit or -1}", "--encoding=UTF-8", "--format=%x00%H %ct %s"
    paths = () if top_level(folder) == folder else (".",)
    commits = (run(folder, "rev-list", *options, "HEAD", "--", *paths) or b"").decode(errors="replace").split("\0")
    fields = (entry.partition("\n")[0].split(" ", 2) for entry in commits[1:])
    return [(commit, int(time or 0), subject) for commit, time, subject in fields]


def list_tree(folder: Path, commit: str, *options: str) -> list[TreeEntry] | None:
    """List a commit's entries below `folder`. Return None if the commit or a part of it is missing."""
    output = run(folder, *options, "ls-tree", "-r", "-z", commit)
    if output is None:
        return None
    listed = (entry.partition("\t") for entry in entries(output))
    # `./` is `folder` itself, where the commit has it as a submodule.
    return [
        (path, details[:6], details.rpartition(" ")[2])
        for details, _, path in listed
        if path != "./" and stays_inside(path)
    ]


def list_files(folder: Path, meanwhile: Callable[[list[str]], object] = lambda _: None) -> GitFiles | None:
    """List the files that git sees below `folder`. Return None outside a repository, and in an ignored folder.

    `meanwhile` is given the tracked files while git still searches for the others, which is most of its time.
    """
    if (top := top_level(folder)) is None:
        return None
    command = f"--work-tree={top}", "ls-files", "-z"  # the repository's configuration could name another work tree
    with _started(folder, *command, "--others", "--exclude-standard") as search:
        listed = run(folder, *command, "--stage", "-t") or b""
        staged = entries(listed)
        if b"../" in listed or b"\t/" in listed:
            staged = [entry for entry in staged if stays_inside(entry.partition("\t")[2])]
        # An entry is a letter for its state, its mode, its blob, its stage, a tab and its path.
        tracked = [entry.partition("\t")[2] for entry in staged if not entry.startswith(SUBMODULE_MODE, 2)]
        submodules = [entry.partition("\t")[2] for entry in staged if entry.startswith(SUBMODULE_MODE, 2)]
        sparse = [entry.partition("\t")[2] for entry in staged if entry[0] == _SKIP_WORKTREE]
        meanwhile(tracked)
        found = search()
    if found is None or not (staged or found):
        return None
    others = entries(found)
    nested = [path[:-1] for path in others if path.endswith("/")]
    return GitFiles(tracked, [path for path in others if not path.endswith("/")], sparse, submodules, nested)


def sparse_blobs(top: Path, below: str) -> dict[str, str]:
    """Map each file at or below a path that a sparse checkout leaves out to its blob."""
    listed = entries(run(top, "--literal-pathspecs", "ls-files", "-z", "--stage", "-t", "--", below))
    marked = (entry.partition("\t") for entry in listed if entry[0] == _SKIP_WORKTREE)
    return {path: details.split()[2] for details, _, path in marked}


def entries(output: bytes | None) -> list[str]:
    """Split the output of a command that was given `-z`."""
    return from_bytes(output or b"").split("\0")[:-1]


def is_ignored(folder: Path, path: str) -> bool:
    """Whether git ignores a path. The file need not exist."""
    file = Path(os.path.normpath(folder / for_system(path)))
    if (top := top_level(file.parent)) and top != folder and top.is_relative_to(folder):  # a repository inside it
        return run(top, "check-ignore", "--quiet", "--", f"./{file.relative_to(top)}") is not None
    return run(folder, "check-ignore", "--quiet", "--", f"./{for_system(path)}") is not None


class Blobs:
    """Reads a repository's blobs as they are stored, with no filter applied, through one git process."""

    def __init__(self, folder: Path, *options: str) -> None:
        self._folder = folder
        self._arguments = *options, "cat-file", "--batch"
        self._process: subprocess.Popen[bytes] | None = None
        self._stop: Callable[[], object] = lambda: None

    def read(self, blob: str, check_size: Callable[[int], None]) -> bytes | None:
        """Return a blob, or None if it is missing. If `check_size` raises, the content is never loaded."""
        content = None
        try:
            with suppress(OSError):
                content = self._request(blob, check_size)
        finally:
            if content is None:  # the pipe may still hold a part of the answer
                self.close()
        return content

    def close(self) -> None:
        self._stop()
        self._process = None

    def _request(self, blob: str, check_size: Callable[[int], None]) -> bytes | None:
        if self._process is None:
            self._process = _process(self._folder, self._arguments, subprocess.PIPE)
            self._stop = weakref.finalize(self, _kill, self._process)
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        requests.write(f"{blob}\n".encode())
        requests.flush()
        with _time_limit(self._folder, self._process):
            header = answers.readline().split()
            if header[1:2] != [b"blob"]:
                return None
            check_size(size := int(header[2]))
            content = answers.read(size)
            return content if answers.read(1) else None


def _process(folder: Path, arguments: tuple[str, ...], stdin: int) -> subprocess.Popen[bytes]:
    if _is_stuck(folder):
        raise TimeoutError
    command = [_program(), "--no-optional-locks", "-c", "core.fsmonitor=", "-C", str(folder), *arguments]
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS} | _NO_FETCHING
    return subprocess.Popen(command, env=environment, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _program() -> str:
    """Find git, but never in the current folder, which Windows searches first, as does a PATH with an empty entry."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise FileNotFoundError


def _kill(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError):
        process.__exit__(None, None, None)
