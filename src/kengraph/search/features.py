"""Describe the candidates of a query in numbers, for the second stage. Training and search both use this.

A change to a feature needs new weights: `python -m benchmarks.ranking train`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kengraph.model.graph import INHERITANCE, Node
from kengraph.search import fusion, priors
from kengraph.search.bm25 import Matches, Occurrences
from kengraph.search.catalog import FIELDS, Catalog, Role
from kengraph.search.likeness import likeness
from kengraph.search.models.model import Floats
from kengraph.search.naming import is_code_shaped
from kengraph.search.ranking import Lists, Ranker
from kengraph.store.reader import GraphReader
from kengraph.store.schema import EDGE_CODES
from kengraph.store.search_tables import OFFSETS, stem
from kengraph.text import words

Columns: TypeAlias = Iterator[tuple[str, Any]]  # a name, and one value for each candidate or one for all

_NAME, _CONTEXT, _DOC, _BODY = range(FIELDS)
_OPENING = 12  # words: about a doc's first sentence, or a body's signature
_NEAR = 3  # words
_UNRANKED = 1000
_USES = ("calls", "references", "type_ref")


def features(
    ranker: Ranker, graph: GraphReader, text: str, lists: Lists, candidates: NDArray[np.intp]
) -> dict[str, Floats]:
    """`candidates` are positions, in the fused order. Without the default model, its features are left out."""
    catalog, keys = ranker.catalog, ranker.catalog.keys[candidates].tolist()
    graph.with_keys(keys)
    nodes = list(map(graph.node, keys))
    columns = (
        *_of_lists(lists, candidates),
        *_of_fields(lists.matches, ranker.weights.words, candidates),
        *_of_names(text, nodes),
        *_of_nodes(catalog, text, nodes, candidates),
        *_of_meaning(ranker, graph, lists, nodes, candidates),
    )
    table = {name: np.zeros(len(candidates)) + values for name, values in columns}
    return table | dict(_of_neighbours(catalog, lists, candidates, table["name spelled as code"]))


def as_table(columns: Mapping[str, Floats], names: Sequence[str]) -> Floats:
    """Return a row for each candidate, with 0 for a feature that was left out."""
    absent = np.zeros(len(columns["fused rank"]))
    return np.column_stack([columns.get(name, absent) for name in names])


def word_keys(matches: Matches) -> list[str]:
    """Name the query's words as the weights do. The first is marked, since `add` or `allow` says less there."""
    return [word.stem if index else f"^{word.stem}" for index, word in enumerate(matches.words)]


def _of_lists(lists: Lists, candidates: NDArray[np.intp]) -> Columns:
    size = len(lists.matches.scores)
    yield "fused rank", np.log(np.arange(1, len(candidates) + 1))
    for signal in ("fts", "vector", "graph"):
        is_used = signal in lists.rankings
        ranks = fusion.ranks_of(lists.rankings[signal][:_UNRANKED], size)[candidates] if is_used else 0
        yield f"{signal} rank", np.log(np.where(ranks, ranks, _UNRANKED)) * is_used
        yield f"{signal} score", _relative(lists.scores[signal][candidates]) if is_used else 0
    yield "has vectors", "vector" in lists.rankings


def _of_meaning(
    ranker: Ranker, graph: GraphReader, lists: Lists, nodes: Sequence[Node], candidates: NDArray[np.intp]
) -> Columns:
    if lists.meaning:
        model, vectors, direction, _ = lists.meaning
        cosines = vectors.projected_cosines(direction, ranker.weights.projection, candidates)
        yield "has meaning", 1
        yield "meaning", cosines
        yield "meaning, relative", cosines - cosines.max()
        yield from likeness(model, graph, lists.matches.rarities, nodes)


def _of_fields(matches: Matches, worth: Mapping[str, float], candidates: NDArray[np.intp]) -> Columns:
    """How much of the query each field has. A word counts by its rarity."""
    rows = np.full(len(matches.scores), -1)
    rows[candidates] = np.arange(len(candidates))

    def places(occurrences: Sequence[Occurrences]) -> NDArray[np.int64]:
        """Number the occurrences in the candidates, so that those of one field are as far apart as in the text."""
        numbered = []
        for positions, fields, offsets in occurrences:
            kept = np.flatnonzero(rows[positions] >= 0)
            numbered.append((rows[positions[kept]] * FIELDS + fields[kept]) * OFFSETS + offsets[kept])
        return np.concatenate(numbered)

    def counts(by_term: Sequence[NDArray[np.int64]]) -> NDArray[np.int64]:
        counted = [np.bincount(found // OFFSETS, minlength=len(candidates) * FIELDS) for found in by_term]
        return np.array(counted, np.int64).reshape(len(by_term), len(candidates), FIELDS)

    rarities = np.array([word.rarity for word in matches.words])
    total = rarities.sum() or 1
    shares, by_word = rarities / total, [places(word.occurrences) for word in matches.words]
    counted = counts(by_word)
    has, opens = counted > 0, counts([found[found % OFFSETS < _OPENING] for found in by_word]) > 0
    covered: dict[str, Any] = {
        "name": has[..., _NAME],
        "context": has[..., _CONTEXT],
        "doc": has[..., _DOC],
        "body": has[..., _BODY],
        "summary": opens[..., _DOC],
        "signature": opens[..., _BODY],
        "name or context": has[..., _NAME] | has[..., _CONTEXT],
        "name, context or summary": has[..., _NAME] | has[..., _CONTEXT] | opens[..., _DOC],
        "any field": has.any(axis=2),
    }
    for name, found in covered.items():
        yield f"words in {name}", _weighted(shares, found)
    # Words such as `fix` and `crashes` are rare in code, and still say little about where to look.
    worths = np.array([worth.get(key, 1.0) for key in word_keys(matches)])
    useful = shares * worths / ((shares * worths).sum() or 1)
    for name in ("name", "name, context or summary", "any field"):
        yield f"useful words in {name}", _weighted(useful, covered[name])
    yield "worth of the first word", worths[0] if len(worths) else 1
    yield "worth of the words", worths.sum() / max(len(worths), 1)
    by_words = np.array([word.scores[candidates] for word in matches.words]).reshape(len(worths), len(candidates))
    yield "useful fts score", _relative(_weighted(worths, by_words))
    anywhere = _weighted(shares, covered["any field"])
    yield "words in any field, relative", _relative(anywhere)
    yield "words in the best candidate", anywhere.max()
    yield "words in any field, unweighted", covered["any field"].sum(axis=0) / max(len(shares), 1)
    yield "repeats in body", _weighted(shares, np.log1p(counted[..., _BODY]))
    yield "rarest word", _relative((rarities[:, None] * covered["any field"]).max(axis=0, initial=0))
    # A word that every candidate has cannot tell them apart, however rare it is in the project.
    telling = useful * -np.log((covered["any field"].sum(axis=1) + 1) / (len(candidates) + 1))
    yield "telling words", _relative(_weighted(telling, covered["any field"]))
    yield "telling words in name", _weighted(telling, covered["name"]) / (telling.sum() or 1)
    yield "query length", np.log1p(len(shares))
    yield "absolute fts score", np.minimum(matches.scores[candidates] / total, 2)
    nearby = np.arange(-_NEAR, _NEAR + 1)
    pairs = counts([first[np.isin(first, second[:, None] + nearby)] for first, second in pairwise(by_word)]) > 0
    joined = counts([places([occurrences]) for _, occurrences in matches.compounds]) > 0
    joined_shares = np.array([rarity for rarity, _ in matches.compounds]) / total
    for name, field in (("name", _NAME), ("context", _CONTEXT), ("doc", _DOC), ("body", _BODY)):
        yield f"pairs in {name}", _weighted((shares[1:] + shares[:-1]) / 2, pairs[..., field])
        yield f"compounds in {name}", np.minimum(_weighted(joined_shares, joined[..., field]), 1)


def _of_names(text: str, nodes: Sequence[Node]) -> Columns:
    """How much of each name the query has."""
    tokens = {token.decode() for token in words.tokens(text)}
    stems = {stem(part) for part in {part for token in tokens for part in words.parts(token)}}
    in_code = {t.decode() for word in text.split() if is_code_shaped(word) or "`" in word for t in words.tokens(word)}

    def share(name: str) -> float:
        parts = [part for token in words.tokens(name) for part in words.parts(token.decode())]
        return sum(stem(part) in stems for part in parts) / max(len(parts), 1)

    names = [node.name for node in nodes]
    owners = [node.id.partition("::")[2].partition("(")[0].rpartition(".")[0].rpartition(".")[2] for node in nodes]
    files = [(node.path or "").rpartition("/")[2].partition(".")[0] for node in nodes]
    shares = {name: share(name) for name in {*names, *owners, *files}}
    for label, listed in (("name", names), ("owner", owners), ("file", files)):
        yield f"share of {label}", [shares[name] for name in listed]
        yield f"{label} spelled", [name in tokens for name in listed]
        yield f"{label} spelled as code", [name in in_code for name in listed]
    yield "whole name", [shares[name] == 1 for name in names]
    yield "name and owner spelled", [{name, owner} <= tokens for name, owner in zip(names, owners, strict=True)]
    yield "namesakes", np.log([names.count(name) for name in names])
    yield "leading underscore", [name.startswith("_") for name in names]


def _of_nodes(catalog: Catalog, text: str, nodes: Sequence[Node], candidates: NDArray[np.intp]) -> Columns:
    roles, asked = catalog.roles[candidates], priors.asked_roles(text)
    for role in Role:
        if role != Role.LAST:
            yield f"is {role.name}".lower(), (roles & role.value) > 0
    yield "is function", [node.kind == "function" for node in nodes]
    yield "is document", [node.kind == "document" for node in nodes]
    yield "is asked for", (roles & asked.value) > 0
    yield "query names code", priors.names_code(text)
    is_stop_word = [word in words.STOP_WORDS for word in text.lower().split()]  # a question has more than a ticket
    yield "stop words", np.mean(is_stop_word)
    yield "first word is a stop word", is_stop_word[0]
    for name, field in (("name", _NAME), ("doc", _DOC), ("body", _BODY)):
        yield f"length of {name}", np.log1p(catalog.lengths[candidates, field].astype(np.float64))
    yield "lines", np.log1p([max((node.end_line or 0) - (node.line or 0), 0) for node in nodes])
    depths = np.log1p([(node.path or "").count("/") for node in nodes])
    yield "depth of path, relative", depths - depths.mean()
    files = catalog.files[candidates]
    same_file = (files[:, None] == files) & ~np.eye(len(files), dtype=bool)
    yield "candidates in its file", np.log1p(_weighted(1 / np.arange(1, len(files) + 1), same_file))


def _of_neighbours(catalog: Catalog, lists: Lists, candidates: NDArray[np.intp], is_spelled: Floats) -> Columns:
    """How many neighbours of each sort a candidate has, and how well the best of them fits the query."""
    matches, (origins, edges) = lists.matches, catalog.edges_of(candidates)
    ends, (codes, is_source) = catalog.neighbours[edges], np.divmod(catalog.links[edges], 2)

    def linked(*kinds: str) -> NDArray[np.bool_]:
        return np.isin(codes, [EDGE_CODES[kind] for kind in kinds])

    def best(kept: NDArray[np.bool_], scores: Floats) -> Floats:
        found = np.zeros(len(candidates))
        np.maximum.at(found, origins[kept], scores[ends[kept]])
        return found

    is_test, is_note = ((catalog.roles[ends] & role.value) > 0 for role in (Role.TEST, Role.PROSE))
    uses, contains, incoming = linked(*_USES), linked("contains"), is_source == 1
    sorts = {
        "callers": uses & incoming & ~is_test,
        "callees": uses & ~incoming,
        "tests": uses & incoming & is_test,
        "docs": is_note & ~contains,
        "owner": contains & incoming,
        "members": contains & ~incoming,
        "bases": linked("overrides", *INHERITANCE) & ~incoming,
        "overriders": linked("overrides", *INHERITANCE) & incoming,
        "endpoints": catalog.of_kinds({"api_endpoint"})[ends] & linked("calls"),
    }
    top = matches.scores[candidates].max() or 1
    for name, kept in sorts.items():
        yield f"best of {name}", np.minimum(best(kept, matches.scores) / top, 1.5)
        if name != "owner":
            yield f"number of {name}", np.log1p(np.bincount(origins[kept], minlength=len(candidates)))
    spelled = np.zeros(len(matches.scores))
    spelled[candidates] = is_spelled
    for name in ("callers", "callees", "members"):
        yield f"one of {name} is spelled", best(sorts[name], spelled)
    total = sum(word.rarity for word in matches.words) or 1
    for name in ("callers", "callees", "tests", "docs", "owner"):
        gains = (np.maximum(best(sorts[name], word.scores) - word.scores[candidates], 0) for word in matches.words)
        yield f"words that {name} add", sum(gains, np.zeros(len(candidates))) / total
    if lists.meaning:
        cosines = _relative(lists.meaning.cosines)
        for name in ("callers", "callees", "docs", "owner", "members"):
            yield f"meaning of {name}", best(sorts[name], cosines)


def _weighted(weights: Floats, rows: NDArray[Any]) -> Floats:
    summed: Floats = (weights[:, None] * rows).sum(axis=0)
    return summed


def _relative(values: Floats) -> Floats:
    return values / (values.max(initial=0) or 1)
