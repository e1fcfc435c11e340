"""Fit the linear map from a passage's stored vector to MiniLM's sentence embedding of it. This needs no labels."""

from pathlib import Path

import numpy as np

from benchmarks.ranking.tables import kept
from kengraph.search.catalog import Role
from kengraph.search.models import choosing
from kengraph.search.models.model import spaced, unit
from kengraph.search.models.static import embedded_words

MAX_PASSAGES, MAX_WORDS, DECAY = 1000, 56, 0.3  # the first is of each project
SELDOM_WANTED, THEIR_CHANCE = Role.TEST | Role.VARIABLE | Role.HISTORY | Role.TEXT | Role.LAST, 0.1


@kept
def embedded_pairs(_, __, tables, ranker):
    """A sample of passages: their stored vectors, and what the whole transformer makes of them."""
    passages = [passage for file, *_ in tables.passage_lists() for passage in tables.passages(file)]
    chances = np.where(ranker.catalog.has(SELDOM_WANTED), THEIR_CHANCE, 1)
    size = min(MAX_PASSAGES, len(passages))
    chosen = np.random.default_rng(0).choice(len(passages), size, replace=False, p=chances / chances.sum())
    transformer = choosing.load("onnx:minilm", Path(), print).model
    embedded = np.array([transformer.embed_query(text_of(passages[position]), {}) for position in chosen])
    return unit(ranker.embedding[1].values(chosen).astype(np.float64)), unit(embedded)


def text_of(passage):
    """Put a passage as prose: code is reduced to its distinct words."""
    body = passage.body[:900]
    if passage.node.kind not in ("heading", "document"):
        body = " ".join(dict.fromkeys(word for part in spaced(body).split() for word in embedded_words(part)))
    place = " ".join(spaced(passage.context).split()[-4:])
    return " ".join(f"{spaced(passage.name)} ({place}). {passage.doc[:260]} {body}".split()[:MAX_WORDS])


def fitted(pairs):
    """Ridge regression. Only the direction of a result counts, so the map is scaled to fill 8 bits."""
    stored, embedded = map(np.vstack, zip(*pairs, strict=True))
    table = np.linalg.solve(stored.T @ stored + DECAY * np.eye(stored.shape[1]), stored.T @ embedded)
    return np.rint(table * 127 / np.abs(table).max()).astype(np.int8)
