"""The frameworks, found by listing this folder: each is a package with a FRAMEWORK."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path

from kengraph.code.framework import Framework
from kengraph.code.language import Language


@cache
def all_frameworks() -> tuple[Framework, ...]:
    packages = sorted(marker.parent.name for marker in Path(__file__).parent.glob("*/__init__.py"))
    return tuple(import_module(f"{__name__}.{name}").FRAMEWORK for name in packages)


def frameworks_for(language: Language) -> tuple[Framework, ...]:
    return tuple(framework for framework in all_frameworks() if language.family in framework.families)


def preludes_for(language: Language) -> dict[str, list[Path]]:
    """The stubs of a language and its frameworks, by the path under which they are indexed as one file."""
    preludes: dict[str, list[Path]] = {}
    added = [stub for framework in frameworks_for(language) for stub in framework.stub_files(language)]
    for stub in (*language.stub_files(), *added):
        preludes.setdefault(language.stub_path(stub), []).append(stub)
    return preludes
