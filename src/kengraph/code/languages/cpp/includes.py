"""Which file an `#include` means, and so which files each file can see. No build file is read."""

from __future__ import annotations

from collections.abc import Mapping
from posixpath import normpath
from typing import TYPE_CHECKING

from kengraph.code.languages.cpp.keys import includes_key
from kengraph.code.languages.cpp.standard_library import STANDARD_HEADERS
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Unit
from kengraph.model import paths
from kengraph.model.walking import reachable

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

_PUBLIC_FOLDERS = ("include", "inc")
_GENERATED = frozenset({"config.h", "version.h"})  # usually generated, so one in a distant folder is unrelated
_MAX_INCLUDERS = 8  # a header must compile in every file that includes it, so checking a few is enough


class Includes:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._workspace = resolver.workspace

    def find(self, includer: str, spelled: str, is_quoted: bool) -> str | None:
        """Search the includer's folder, each folder above it and their `include` folders, then by path suffix."""
        is_standard = not is_quoted and STANDARD_HEADERS.fullmatch(spelled) is not None
        for folder in paths.ancestors(includer):
            for inner in _PUBLIC_FOLDERS if is_standard else ("", *_PUBLIC_FOLDERS, "src"):
                path = normpath(paths.join(paths.join(folder, inner), spelled))
                if path != includer and self._workspace.has_file(path):
                    return path
        if is_standard or spelled in _GENERATED:
            return None
        found = [path for path in self._workspace.files_named(paths.base_name(spelled)) if path.endswith(f"/{spelled}")]
        if not is_quoted and "/" not in spelled:  # most such headers are the system's
            found = [path for path in found if paths.base_name(paths.parent(path)) in _PUBLIC_FOLDERS]
        for folder in paths.ancestors(includer):
            if near := [path for path in found if path != includer and path.startswith(folder and f"{folder}/")]:
                return near[0] if len(near) == 1 else None
        return None

    @memoised({})
    def visible_files(self, unit: Unit) -> Mapping[Unit, None]:
        """The file itself, and all that it includes, directly or not."""
        return dict.fromkeys(reachable(unit, self._resolver.listed_files))

    @memoised({})
    def visible_in_includers(self, unit: Unit) -> Mapping[Unit, None]:
        """The files visible in every file that includes this one. A header may use them without including them."""
        candidates = self._resolver.publishers(includes_key(paths.base_name(unit.path)))
        views: list[Mapping[Unit, None]] = []
        for includer, _ in candidates:
            if len(views) < _MAX_INCLUDERS and unit in self._resolver.listed_files(includer):
                views.append(self.visible_files(includer))
        return {
            seen: None
            for namespace_seen_from in views[:1]
            for seen in namespace_seen_from
            if all(seen in other for other in views)
        }
