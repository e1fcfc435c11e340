"""Find the names whose meaning an update has changed, so that the notes that cite them can be relinked."""

from __future__ import annotations

from kengraph.model.graph import IN_NOTE, STAR_IMPORT
from kengraph.store.database import Database
from kengraph.store.schema import EDGE_CODES

# Each row is a name and one fact that a look-up of that name can see. Line numbers are left out.
_OUTLINE = f"""
    SELECT name, n.key, kind, module_name || '.' || qualified_name, instr(attrs, '"is_test"') > 0
    FROM nodes n JOIN files f ON f.key = n.file WHERE n.file = ?1 AND vault IS NULL
    UNION ALL
    SELECT member.name, source, e.kind, target, owner.kind
    FROM edges e JOIN nodes member ON member.key = target LEFT JOIN nodes owner ON owner.key = source
    WHERE e.file = ?1 AND e.kind = {EDGE_CODES["contains"]} AND member.local_id NOT LIKE '{IN_NOTE}%'
    UNION ALL
    SELECT name, source, e.kind, target, row_number() OVER (PARTITION BY source ORDER BY e.line, e.col, target)
    FROM edges e JOIN nodes n ON n.key = source
    WHERE e.file = ?1 AND e.kind IN ({EDGE_CODES["extends"]}, {EDGE_CODES["implements"]})
    UNION ALL
    SELECT name, n.key, e.kind, target, 0
    FROM nodes n JOIN edges e USING (file, line, col) WHERE n.file = ?1 AND n.kind = 'import'"""


class Outlines:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._before: dict[int, set[tuple[object, ...]]] = {}

    def remember(self, file: int) -> None:
        """Save a file's old outline. Call it before each change to the file's nodes or edges."""
        if file not in self._before:
            self._before[file] = self._outline(file)

    def changed_names(self) -> set[str]:
        names = {str(row[0]) for file, before in self._before.items() for row in before ^ self._outline(file)}
        return {STAR_IMPORT if name.endswith(STAR_IMPORT) else name for name in names}

    def _outline(self, file: int) -> set[tuple[object, ...]]:
        return set(self._db.execute(_OUTLINE, (file,)))
