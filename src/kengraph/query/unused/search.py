"""Apply everything that keeps code alive, and see what is left."""

from __future__ import annotations

from typing import NamedTuple

from kengraph.query.unread import UnreadFiles
from kengraph.query.unused.computed import follow_computed_names
from kengraph.query.unused.conventions import Conventions
from kengraph.query.unused.edges import follow_edges
from kengraph.query.unused.hierarchy import Hierarchy
from kengraph.query.unused.libraries import Libraries
from kengraph.query.unused.liveness import ALWAYS, TESTS_RUN, Liveness
from kengraph.query.unused.named_files import NamedFiles
from kengraph.query.unused.program import Program
from kengraph.query.unused.spelled import Spellings
from kengraph.query.unused.texts import Texts
from kengraph.store.reader import GraphReader


class UnusedKeys(NamedTuple):
    """The keys of files and definitions. Each set has the members of its types and files too."""

    dead: set[int]
    test_only: set[int]
    owners: dict[int, int]  # of each of those, unless it is a file
    uses: list[tuple[int, int]]  # between them, resolved or possible
    libraries: set[str]  # the folders whose public definitions count as used


def unused_keys(graph: GraphReader, unread: UnreadFiles, *, public: bool = False) -> UnusedKeys:
    """With `public`, no package is taken for a library."""
    program, live = Program(graph), Liveness()
    hierarchy, libraries = Hierarchy(program), None if public else Libraries(program)
    conventions = Conventions(program, hierarchy, live)
    conventions.apply(libraries, unread.partial | unread.skipped.keys())
    follow_edges(program, live)
    follow_computed_names(program, hierarchy, live)
    texts = Texts(program)
    spellings = Spellings(program, texts, unread, live)
    spellings.follow(conventions.hidden, hierarchy)
    NamedFiles(program, texts, live).follow(conventions.hidden)
    unused = program.nodes.keys() - live.holding
    live.add(ALWAYS, TESTS_RUN)

    def listed(key: int) -> int:
        """A part stands for the definition that it belongs to."""
        nodes = (program.nodes[key], *program.around(program.nodes[key]))
        return next((node.key for node in nodes if node.key not in conventions.hidden), key)

    uses = [*((use.source, use.target) for use in program.uses), *spellings.mentions]
    uses = [(listed(source), listed(target)) for source, target in uses if source in unused and target in unused]
    unused -= conventions.hidden
    owners = {key: listed(program.owners[key]) for key in unused if key in program.owners}
    dead = {key for key in unused if key not in live.holding}
    return UnusedKeys(dead, unused - dead, owners, uses, libraries.folders if libraries else set())
