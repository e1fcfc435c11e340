"""Find the files that contain a name, and the code that a line of them belongs to."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kengraph.model import paths
from kengraph.model.text_files import TextKind, is_among_templates, is_data, text_kind
from kengraph.query.unused.liveness import ALWAYS, TESTS_RUN, Fact
from kengraph.query.unused.program import Program
from kengraph.text.names import occurrences

MAX_LINE = 1_000  # characters of a line that are looked at, around a name
_WORD = re.compile(r"\w+")
_INVENTORY = re.compile(r"baseline\.|_todo\.|suppressions\.|ignore$|^CODEOWNERS$|buildinfo$|^\..*cache$|^coverage\.")


class Texts:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._files: dict[str, list[int]] = {}

    def prepare(self, names: Iterable[str]) -> None:
        """Look up all these names in one pass. Only they can be asked about."""
        self._files |= self._program.graph.usage.files_with(set(map(word_of, names)) - self._files.keys())

    def files_with(self, name: str) -> list[int]:
        """Tests come last."""
        program = self._program
        files = [program.files[key] for key in self._files[word_of(name)] if key in program.files]
        files = [file for file in files if file.language or _may_use_code(file.path)]
        return [file.key for file in sorted(files, key=lambda file: (file.key in program.tests, file.path))]

    def is_documented(self, name: str) -> bool:
        program, word = self._program, word_of(name)
        notes = (key for key in self._files[word] if key in program.notes)
        notes = (key for key in notes if not paths.is_changelog(program.notes[key].path))
        return any(any(occurrences(program.text(key).text, word)) for key in notes)

    def users(self, file: int, line: int) -> list[Fact]:
        program = self._program
        if file in program.tests:
            return [TESTS_RUN]
        # A variable's initialiser runs even if nothing reads the variable.
        users = program.at(file, line)
        return [program.owners[user.key] if user.kind == "variable" else user.key for user in users] or [ALWAYS]


def word_of(name: str) -> str:
    word: str = max(_WORD.findall(name), key=len, default="")
    return word


def _may_use_code(path: str) -> bool:
    """Prose and data use nothing, and nor do the lists of files that tools keep."""
    if _INVENTORY.search(paths.base_name(path)) or is_data(path, 0):
        return False
    is_read_by_a_program = path.endswith("CMakeLists.txt") or "META-INF/" in path or is_among_templates(path)
    return is_read_by_a_program or text_kind(path) is not TextKind.PROSE
