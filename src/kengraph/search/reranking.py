"""The second stage: order the top of the fused list by what was learned from commits and questions.

Invariant: a result that the training has no labels for keeps its place in the fused list.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from kengraph.model.graph import ENTITY_KINDS
from kengraph.search.catalog import Role
from kengraph.search.features import as_table, features
from kengraph.search.ranking import Lists, Ranker
from kengraph.store.reader import GraphReader

DEPTH = 50
_FUSED_SHARE = 0.3  # settles close calls by the fused order, which is safer on a query unlike any in the training


def reordered(
    ranker: Ranker, graph: GraphReader, text: str, lists: Lists, fused: Sequence[int], is_fresh: Callable[[int], bool]
) -> list[int]:
    """Return the `fused` positions in their final order."""
    order, slots = np.array(fused, np.intp), movable(ranker, graph, lists, fused, is_fresh)
    # Training has no queries of one word, and the features need these two lists.
    if len(slots) > 1 and len(lists.matches.words) > 1 and {"fts", "graph"} <= lists.rankings.keys():
        columns, network = features(ranker, graph, text, lists, order[slots]), ranker.weights.network
        scores = network.scores(as_table(columns, network.features)) - _FUSED_SHARE * columns["fused rank"]
        order[slots] = order[slots][np.argsort(-scores, kind="stable")]
    final: list[int] = order.tolist()
    return final


def movable(
    ranker: Ranker, graph: GraphReader, lists: Lists, fused: Sequence[int], is_fresh: Callable[[int], bool]
) -> list[int]:
    """Return the indexes into `fused` of the results that may change places with each other."""

    def may_move(position: int) -> bool:
        node = graph.node(int(ranker.catalog.keys[position]))
        is_record = node.kind in ENTITY_KINDS or node.attrs.get("recorded")
        is_last = ranker.catalog.roles[position] & Role.LAST.value
        return position not in lists.leading and not is_record and not is_last and is_fresh(position)

    return [slot for slot, position in enumerate(fused[:DEPTH]) if may_move(position)]
