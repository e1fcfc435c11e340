"""The memo's promise: a result does not depend on what was asked before."""

import random

import pytest

from kengraph.code.resolve import memo
from kengraph.code.resolve.memo import Memo, TooDeepError, memoised


class Walker:
    """What it asks next depends on the answers so far, as with types."""

    def __init__(self, graph):
        self.memo, self.graph = Memo(), graph

    @memoised(0)
    def value(self, node):
        self.memo.depend(node)
        total = node + 1
        for options in self.graph[node]:
            total = (total * 31 + self.value(options[total % len(options)])) % 1009
        return total

    def ask(self, node):
        try:
            return self.value(node), self.memo.take_dependencies()
        except TooDeepError:
            return None, self.memo.take_dependencies()


@pytest.mark.parametrize("max_depth", [4, 400])
@pytest.mark.parametrize("seed", range(150))
def test_results_and_dependencies_do_not_depend_on_earlier_questions(seed, max_depth, monkeypatch):
    monkeypatch.setattr(memo, "MAX_DEPTH", max_depth)
    chance = random.Random(seed)
    graph = [[chance.sample(range(12), 2) for _ in range(chance.randrange(3))] for _ in range(12)]
    warm = Walker(graph)
    for node in chance.choices(range(12), k=30):
        (result, looked_at), (fresh, needed) = warm.ask(node), Walker(graph).ask(node)
        assert result == fresh
        assert looked_at >= needed


def test_a_dense_cycle_is_walked_once_for_a_question():
    graph = [[[other] for other in range(40)] for _ in range(40)]
    assert Walker(graph).ask(0)[1] == set(range(40))
