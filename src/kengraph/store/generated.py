"""Tell which files are generated. Attributes are applied when asked, so no stored row depends on another file."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from kengraph.model import paths
from kengraph.store.database import Database
from kengraph.store.files import Files

if TYPE_CHECKING:
    from kengraph.sources.generated import Attributes


class GeneratedFiles:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._verdicts: dict[str | None, bool] = {None: False}

    def __contains__(self, path: str | None) -> bool:
        if path and path not in self._verdicts:
            declared = self._attributes.is_generated(path)
            self._verdicts[path] = path in self._marked if declared is None else declared
        return self._verdicts.get(path, False)

    def reading_order(self, path: str | None) -> tuple[bool, paths.FileCategory, str]:
        """Like `paths.reading_order`, with generated files last."""
        return path in self, *paths.reading_order(path)

    @cached_property
    def _marked(self) -> set[str]:
        return {path for (path,) in self._db.execute("SELECT path FROM generated CROSS JOIN files ON key = file")}

    @cached_property
    def _attributes(self) -> Attributes:
        from kengraph.sources.generated import ATTRIBUTES_FILE, Attributes

        sql = "SELECT path FROM files WHERE substr(path, -3) = substr(?, -3)"
        found = [path for (path,) in self._db.execute(sql, (ATTRIBUTES_FILE,))]
        files = Files(self._db)
        return Attributes({path: files.text(path) or "" for path in found if paths.base_name(path) == ATTRIBUTES_FILE})
