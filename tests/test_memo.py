"""The memo's promise: a result does not depend on what was asked before."""

from itertools import permutations

import pytest
from hypothesis import strategies as st
from property_support import below, for_all, several

from kengraph.code.resolve import memo, trail
from kengraph.code.resolve.memo import LimitError, Memo, memoised
from kengraph.model.dependencies import with_groups

NODES = below(12)
GRAPHS = st.tuples(*[several(st.tuples(NODES, NODES), 0, 2)] * 12)


class Walker:
    """What it asks next depends on the answers so far, as with types."""

    def __init__(self, graph):
        self.memo, self.graph, self.groups = Memo(), graph, []

    @memoised(0)
    def value(self, node):
        self.memo.depend(node)
        total = node + 1
        for options in self.graph[node]:
            total = (total * 31 + self.value(options[total % len(options)])) % 1009
        return total

    def ask(self, node):
        """The result, and the nodes whose change would touch it."""
        try:
            result = self.value(node)
        except LimitError:
            result = None
        looked_at, groups = self.memo.take_dependencies()
        self.groups += groups
        return result, {other for other in range(len(self.graph)) if with_groups({other}, self.groups) & looked_at}


@pytest.mark.parametrize(("max_depth", "max_ungrouped"), [(2, 64), (4, 64), (400, 64), (400, 2)])
def test_results_and_dependencies_do_not_depend_on_earlier_questions(max_depth, max_ungrouped, monkeypatch):
    monkeypatch.setattr(trail, "MAX_UNGROUPED", max_ungrouped)
    monkeypatch.setattr(memo, "MAX_DEPTH", max_depth)

    @for_all(200, graph=GRAPHS, questions=several(NODES, 1, 60))
    def _(graph, questions):
        warm = Walker(graph)
        for node in questions:
            (result, looked_at), (fresh, needed) = warm.ask(node), Walker(graph).ask(node)
            assert result == fresh
            assert looked_at >= needed


def test_a_dense_cycle_is_walked_once_for_a_question():
    graph = [[[other] for other in range(40)] for _ in range(40)]
    assert Walker(graph).ask(0)[1] == set(range(40))


def test_a_long_chain_is_stated_once_for_all_who_use_it():
    walker = Walker([[[node + 1]] for node in range(150)] + [[]])
    assert walker.ask(0)[1] == set(range(151))
    walker.value(1)
    looked_at, groups = walker.memo.take_dependencies()
    assert len(looked_at) <= trail.MAX_UNGROUPED
    assert groups == []


def test_a_chain_past_the_limit_is_not_walked_again_for_each_link(monkeypatch):
    monkeypatch.setattr(memo, "MAX_DEPTH", 50)
    walker, walked = Walker([[]] + [[[node]] for node in range(500)]), []
    monkeypatch.setattr(walker.memo, "depend", walked.append)
    answered = [node for node in range(501) if walker.ask(node)[0] is not None]
    assert answered == list(range(51))
    assert len(walked) == 501


def test_an_answer_that_used_part_of_an_unfinished_cycle_is_not_kept():
    graph = [[[0, 3], [1], [1, 2]], [[2], [2, 1]], [[3]], [[0], [2, 3], [0]]]
    for first, second in permutations(range(4), 2):
        warm = Walker(graph)
        warm.ask(first)
        assert warm.ask(second)[0] == Walker(graph).ask(second)[0]
