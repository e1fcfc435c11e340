"""KenGraph: a local knowledge graph of a project's code, its notes and its recorded decisions.

>>> with Project.open(".") as project:
...     project.callers("Flask.make_response")

Public are the names below, and the modules `code`, `notes` and `entities` of `kengraph.api`. All else is private.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kengraph.api._exports import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """Loaded on first use, because worker processes import this package too and need none of it."""
    from importlib import import_module

    exports = import_module("kengraph.api._exports")
    if name != "__all__" and name not in exports.__all__:
        raise AttributeError(f"module 'kengraph' has no attribute {name!r}")
    return getattr(exports, name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
