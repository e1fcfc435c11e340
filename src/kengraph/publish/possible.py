"""Find the calls in other repositories that spell a name and are not linked, and quote published lines."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.shared import shared_id
from kengraph.publish.schema import storable
from kengraph.publish.viewpoint import Viewpoint
from kengraph.query.sites import excerpt


class PossibleCall(NamedTuple):
    graph: int
    path: str
    line: int
    column: int
    name: str
    source: str

    @property
    def place(self) -> tuple[int, str, int, int]:
        return self.graph, self.path, self.line, self.column


def possible_calls(
    view: Viewpoint, names: Collection[str], graphs: Collection[int], importers: dict[int, str]
) -> list[PossibleCall]:
    """Search `graphs` for unresolved calls, and `importers` also for calls into the module that each imports."""
    rows = view.server.rows(
        """SELECT c.graph, c.path, c.line, c.col, c.name, s.id FROM (
               SELECT graph, source, path, line, col, name FROM graph_unresolved
               WHERE graph = ANY(%(graphs)s) AND name = ANY(%(names)s)
               UNION
               SELECT e.graph, e.source, e.path, e.line, e.col, t.name
               FROM unnest(%(importers)s::bigint[], %(modules)s::text[]) given (graph, module)
               JOIN graph_nodes t USING (graph) JOIN graph_edges e ON (e.graph, e.target) = (t.graph, t.key)
               WHERE t.name = ANY(%(names)s) AND t.path IS NULL AND starts_with(t.fqn, module) AND e.kind = 'calls'
           ) c JOIN graph_nodes s ON (s.graph, s.key) = (c.graph, c.source)
           WHERE NOT EXISTS (
               SELECT FROM links l WHERE (l.graph, l.path, l.line, l.col) = (c.graph, c.path, c.line, c.col))""",
        {
            "graphs": list({*graphs, *importers}),
            "names": list(map(storable, names)),
            "importers": list(importers),
            "modules": list(importers.values()),
        },
    )
    calls = [PossibleCall._make((*row[:5], shared_id(view.others[row[0]].name, row[5]))) for row in rows]
    return sorted(calls, key=lambda c: (view.others[c.graph].name, paths.reading_order(c.path), c.line, c.column))


def quotes(view: Viewpoint, places: Sequence[tuple[int, str, int, int]]) -> list[str]:
    """Each place is a graph, a path, a line and a column. A file whose code is not published has empty lines."""
    if not places:
        return []
    rows = view.server.rows(
        """SELECT (SELECT split_part(code, chr(10), line) FROM graph_files WHERE (graph, path) = (p.graph, p.path))
           FROM unnest(%s::bigint[], %s::text[], %s::integer[]) WITH ORDINALITY p (graph, path, line, position)
           ORDER BY position""",
        [[place[part] for place in places] for part in range(3)],
    )
    return [excerpt(line or "", place[3]) for (line,), place in zip(rows, places, strict=True)]
