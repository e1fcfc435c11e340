"""How a framework describes itself. Every command loads these, so they import nothing heavy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from kengraph.code.language import Language


@dataclass(frozen=True, eq=False)
class Framework:
    package: str  # holds its rules, stubs and optional modules
    families: tuple[str, ...]  # the folder names of the languages that it is used from
    # For `kg status`: each name that users know it by, with the packages or namespaces that show that it is used.
    known_by: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    manifests: str | None = None  # a pattern for the names of its settings files, whose text the index keeps
    languages: tuple[Language, ...] = ()  # file types of its own, such as single-file components
    # Regular expressions that it adds to those that a language's rules declare as globals, by the global's name.
    rule_patterns: Mapping[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return Path(__file__).parents[1].joinpath(*self.package.split(".")[1:])

    def rule_files(self, language: Language) -> list[Path]:
        return sorted(self.folder.glob(f"{language.family}.*tsg"))

    def stub_files(self, language: Language) -> list[Path]:
        return sorted(self.folder.glob(f"stubs/{language.family}/*.stub"))

    def load(self, module: str, name: str) -> Any:
        """An object from one of its optional modules, or None if it has no such module."""
        if not (self.folder / f"{module}.py").exists():
            return None
        return getattr(import_module(f"{self.package}.{module}"), name)
