"""The languages, found by listing this folder: each is a package with a tuple called LANGUAGES."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path

from kengraph.code.language import Language


@cache
def base_languages() -> tuple[Language, ...]:
    """Without the file types that frameworks add."""
    packages = sorted(marker.parent.name for marker in Path(__file__).parent.glob("*/__init__.py"))
    return tuple(language for name in packages for language in import_module(f"{__name__}.{name}").LANGUAGES)
