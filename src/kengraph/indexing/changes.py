"""Collect the dependencies that an update changes, to find the files that must be relinked."""

from __future__ import annotations

from itertools import starmap

from kengraph.code.language import Language
from kengraph.code.resolve import dependencies as on_code
from kengraph.frameworks.file_types import is_manifest, language_named
from kengraph.indexing import codec
from kengraph.model import dependencies
from kengraph.store.files import Files


class Changes:
    def __init__(self, files: Files, is_first_build: bool) -> None:
        self.dependencies: set[int] = set()
        self._for_notes: set[int] = set()  # only notes use these, so most edits need not search the code's
        self._files = files
        self._is_first_build = is_first_build
        self._was_published: dict[str, bool] = {}

    def replacing(self, path: str, interface: bytes | None, language_name: str | None = None) -> None:
        """Record a file's change, before its old facts are deleted. `interface` is None if it has no new facts."""
        if self._is_first_build:
            return
        (self.dependencies if is_manifest(path) else self._for_notes).add(dependencies.on_text(path))
        before = self._files.interface(path)
        if before == interface:
            return
        was, now = language_named(self._files.language(path)), language_named(language_name)
        if was is None and now is None:
            from kengraph.notes.dependencies import changed_facts

            self._for_notes |= changed_facts(path, before, interface)
        for language in filter(None, {was, now}):  # a script changes its language with its first line
            self._add_code_changes(
                path, language, before if language is was else None, interface if language is now else None
            )

    def _add_code_changes(self, path: str, language: Language, before: bytes | None, interface: bytes | None) -> None:
        old, new = (codec.decode_interface(side) if side else None for side in (before, interface))
        self.dependencies |= on_code.changed_facts(path, language.family, old, new)
        for key in set(old.published if old else ()) ^ set(new.published if new else ()):
            name = f"{language.family} {key}"
            if name not in self._was_published:
                self._was_published[name] = self._files.is_published(name)

    def affected(self, candidates: dict[str, int], are_notes: bool) -> set[str]:
        """Return the candidates (given as keys by path) that depend on anything that has changed so far."""
        for name, was_published in self._was_published.items():
            if self._files.is_published(name) != was_published:
                self.dependencies.add(on_code.on_any_published(name))
        changed = self.dependencies | self._for_notes if are_notes else self.dependencies
        if self._is_first_build or not changed:
            return set()
        groups = () if are_notes else starmap(dependencies.Group, self._files.dependency_groups())
        return dependencies.touched(
            dependencies.with_groups(changed, groups), self._files.dependencies(candidates.values())
        )
