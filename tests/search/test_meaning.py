from pathlib import Path

import numpy as np
import pytest

from kengraph.search import reranking, weights
from kengraph.search.models import choosing
from kengraph.search.models.model import unit
from kengraph.search.models.products import product

SHOP = '''
    --- shop.py
    def resize_image(image, width):
        """Scale an image down to a thumbnail. The original is kept."""

    def delete_account(user):
        """Remove a user and their orders for good."""

    def register(email, password):
        """Create an account for a new user."""

    def make_invoice(order):
        """Add up the prices of an order."""
'''


@pytest.fixture
def features_seen(monkeypatch):
    """The features of the last search that was reordered, by the name of each candidate."""
    seen, features = {}, reranking.features

    def recording(ranker, graph, text, lists, candidates):
        columns = features(ranker, graph, text, lists, candidates)
        for row, key in enumerate(ranker.catalog.keys[candidates].tolist()):
            seen[graph.node(key).name] = {name: values[row] for name, values in columns.items()}
        return columns

    monkeypatch.setattr(reranking, "features", recording)
    return seen


@pytest.mark.parametrize("shape", [(1, 384, 384), (16, 384, 1536), (37, 1536, 384)])
def test_a_product_in_tiles_equals_the_plain_one(shape):
    random = np.random.default_rng(0)
    rows, table = random.integers(-9, 9, shape[:2]), random.integers(-127, 127, shape[1:], np.int8)
    assert (product(rows, table) == rows @ table).all()


def test_the_layers_in_numpy_agree_with_onnxruntime(model):
    ours, theirs = (choosing.load(name, Path(), print).model for name in ("minilm", "onnx:minilm"))
    for text in ("resize", "how is the picture made smaller", "the dog bit the man " * 5):
        assert ours.meaning(text) @ unit(theirs.embed_query(text, {})) > 0.98
    assert ours.meaning("resizeImage") == pytest.approx(ours.meaning("resize image"))
    assert ours.meaning("a long page " * 20) == pytest.approx(ours.meaning("a long page " * 5000))


@pytest.mark.parametrize(
    ("query", "answer"), [("shrink a photograph", "resize_image"), ("how do people sign up", "register")]
)
def test_a_question_finds_an_answer_that_shares_no_word_with_it(folder, model, query, answer):
    first = folder.fill(SHOP).search(query).results[0]
    assert (first.node.name, first.ranks["fts"]) == (answer, None)


def test_words_that_are_alike_count_for_a_name_and_for_the_first_sentence(folder, model, features_seen):
    project = folder.fill(SHOP)
    project.search("make photograph thumbnails")
    image, invoice = features_seen["resize_image"], features_seen["make_invoice"]
    assert image["words in name"] == 0 < image["words related to name"]
    assert image["words like summary"] > invoice["words like summary"]
    project.search("original kept")
    assert features_seen["resize_image"]["words like summary"] < 0.5


def test_the_weights_name_each_feature_and_no_other(folder, model, features_seen):
    folder.fill(SHOP).search("remove an order")
    assert features_seen["delete_account"].keys() == set(weights.load().network.features)


@pytest.mark.parametrize("query", ["?? !!", "🦭 🦭", "of the", "order \ud800 user", "删除 用户", "order user " * 900])
def test_odd_queries_get_an_answer_without_a_warning(folder, model, query):
    with np.errstate(all="raise", under="ignore"):
        found = folder.fill(SHOP).search(query)
    assert "vector" in found.signals
    assert bool(found.results) or "order" not in query
