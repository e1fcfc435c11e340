"""`Project`'s answer to "what is this?"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.api._base import Questions
from kengraph.model import paths
from kengraph.model.arguments import checked
from kengraph.model.errors import UsageError
from kengraph.model.options import DEFAULT_PARTS

if TYPE_CHECKING:
    from kengraph.model.overview import Overview


@checked
class OverviewQuestions(Questions):
    def overview(self, path: str = "", *, limit: int = DEFAULT_PARTS) -> Overview:
        """Summarise the project, or the folder at `path` from its root.

        It has at most `limit` parts, and its other lists are cut in proportion.
        """
        from kengraph.query.overview.summary import overview

        root = self.root
        relative = self._session.relative_path(path)
        folder = f"{relative}/" if relative else ""
        if not paths.stays_inside(folder):
            raise UsageError(f"`{path}` is outside the project. Give a folder in {root}.")
        return self._session.ask(lambda graph: overview(graph, root.name, folder, limit))
