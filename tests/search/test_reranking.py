import numpy as np
import pytest

from kengraph import Project
from kengraph.search import priors, weights
from kengraph.search.catalog import Role

MAIL = '''
    --- mail.py
    class Outbox:
        """Holds mail until it is sent."""

        def flush(self, queue):
            sent = []
            for message in sorted(queue):
                if message.is_ready and not message.is_draft:
                    sent.append(self.transport.deliver(message, retries=3))
            return sent[0].identifier

    def flush_empty_queue(): ...
    def queue_size(queue): return len(queue)
    --- docs/mail.md
    # Mail

    ## Bounces

    A message that bounces is retried after an hour, from the queue.
'''
TICKET = "Outbox.flush crashes on an empty queue"


def names(hits):
    return [hit.node.name for hit in hits]


@pytest.fixture
def upside_down(monkeypatch):
    """A second stage that reverses whatever it may move."""
    network = weights.Network(("fused rank",), np.ones(1), np.zeros((1, 1)), np.zeros(1), np.zeros(1))
    reversing = weights.load()._replace(network=network)
    monkeypatch.setattr(weights, "load", lambda: reversing)


def test_a_ticket_leads_to_the_method_that_fusion_ranks_lower(folder, model):
    hits = folder.fill(MAIL).search(TICKET).results
    assert hits[0].node.name == "flush"
    assert hits[0].score < max(hit.score for hit in hits)
    assert folder.project.search(TICKET, limit=1).results == hits[:1]


def test_a_note_that_answers_a_question_comes_first(folder, model):
    assert names(folder.fill(MAIL).search("when is a bounced message retried").results)[0] == "Bounces"


def test_exact_names_records_and_stale_results_keep_their_places(folder, upside_down):
    folder.fill(MAIL).add("incident", "Lost mail", text="The queue size grew.")
    folder.write("old.py", "def drain(queue): return queue.size\n").search("queue")
    folder.write("old.py", "")
    with Project.open(folder.root, sync=False) as unsynced:
        hits = unsynced.search("queue size").results
    fused, held = names(sorted(hits, key=lambda hit: -hit.score)), ["queue_size", "Lost mail", "drain"]
    assert [names(hits).index(name) for name in held] == [fused.index(name) for name in held]
    scores = [hit.score for hit in hits if hit.freshness == "fresh" and hit.node.name not in held]
    assert scores == sorted(scores)
    assert len(set(scores)) > 2


@pytest.mark.parametrize(("query", "signals"), [("queue", ["fts", "graph"]), (TICKET, ["fts"])])
def test_one_word_or_one_signal_keeps_the_fused_order(folder, upside_down, query, signals):
    scores = [hit.score for hit in folder.fill(MAIL).search(query, signals=signals).results]
    assert scores == sorted(scores, reverse=True)
    assert len(set(scores)) > 2


def test_the_weights_have_a_factor_for_each_case():
    queries = ["in words", "with someName", "tests for the example changelog docs"]
    assert {case for query in queries for case in priors.cases(query).values()} == weights.load().priors.keys()


@pytest.mark.parametrize(
    ("query", "asked"),
    [
        ("Which tests cover login?", Role.TEST),
        ("where is login tested?", Role.TEST),
        ("test client follows redirects", Role(0)),
        ("a header, for example Accept", Role(0)),
        ("docs for the login example", Role.PROSE | Role.EXAMPLE),
    ],
)
def test_a_query_may_ask_for_a_role(query, asked):
    assert priors.asked_roles(query) == asked


@pytest.mark.parametrize("signals", [["fts", "graph"], ["fts", "vector", "graph"]])
def test_the_only_match_comes_before_what_it_calls(folder, model, signals):
    source = 'def look_up(key): return rows[key]\ndef refund(key):\n  "Pay the customer back."\n  return look_up(key)\n'
    hits = folder.write("shop.py", source).search("the customer is paid back", signals=signals).results
    assert names(hits)[:2] == ["refund", "look_up"]
