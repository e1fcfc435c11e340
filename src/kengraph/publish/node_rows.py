"""The rows of a graph's nodes. An attribute is published only if it is listed here, or is a flag."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

import msgspec

from kengraph.code.language import Language
from kengraph.model.graph import CODE_KINDS, ENTITY_KINDS, RECORDS_PATH, Node
from kengraph.publish.code_files import Names
from kengraph.publish.masking import masked
from kengraph.publish.schema import IN_TEST, TEST, Row, storable
from kengraph.query import entities
from kengraph.query.nesting import Nesting
from kengraph.query.suites import Suites
from kengraph.sources.reduced.secret_values import without_secret_values, without_tokens
from kengraph.sources.reduced.tokens import token_spans
from kengraph.store.reader import GraphReader

_KEPT_ATTRIBUTES = frozenset({"language", "status", "project", "namespace"})
_STARTS_A_LITERAL = frozenset("\"'`#/")


def node_rows(
    graph: GraphReader,
    nodes: Mapping[int, Node],
    containers: Mapping[int, int],
    languages: Mapping[str, Language | None],
    names: Names,
    meanings: Mapping[str, int],
) -> Iterator[Row]:
    roles, sites, scopes = _roles(graph, nodes, containers), _sites_of_entities(graph), graph.bulk.scopes()
    # The names of routes, tests and headings are spelled in strings or in prose. Few graphs have a token in one.
    free_text = (f"{n.id}\n{n.fqn}" for n in nodes.values() if n.kind not in CODE_KINDS or not n.name.isidentifier())
    has_token = any(token_spans("\n".join(free_text)))
    stored_path = cache(lambda path: path and storable(path))
    for key, node in nodes.items():
        texts = node.id, node.name, node.fqn
        id_, name, fqn = map(storable, map(without_tokens, texts) if has_token else texts)
        attrs = _attributes(node, languages.get(node.path or ""), names[node.path])
        if key in scopes:
            attrs["scope"] = scopes[key]
        place = stored_path(node.path), node.line, node.column, node.end_line
        yield (
            key,
            id_,
            node.kind,
            name,
            fqn,
            *place,
            _json(attrs),
            roles.get(key),
            sites.get(node.id),
            meanings.get(node.id),
        )


def _attributes(node: Node, language: Language | None, names: set[str]) -> dict[str, Any]:
    kept = {name: value for name, value in node.attrs.items() if value is True or name in _KEPT_ATTRIBUTES}
    if language and (signature := node.attrs.get("signature")):
        is_plain = _STARTS_A_LITERAL.isdisjoint(signature)
        kept["signature"] = signature if is_plain else masked(signature, language.lexicon, names)
    if node.path == RECORDS_PATH and (text := node.attrs.get("text")):
        kept["text"] = without_secret_values(text)
    return kept


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode().replace("\\u0000", "\\ufffd")


def _roles(graph: GraphReader, nodes: Mapping[int, Node], containers: Mapping[int, int]) -> dict[int, str]:
    nesting = Nesting(containers.get)  # or it would be a query for each test
    roles = dict.fromkeys(filter(Suites(graph, nesting).is_test, nodes), TEST)
    files = {nodes[key].path for key in roles}
    others = (key for key, node in nodes.items() if node.path in files and key not in roles)
    return roles | {key: IN_TEST for key in others if not roles.keys().isdisjoint(nesting.containers(key))}


def _sites_of_entities(graph: GraphReader) -> dict[str, str]:
    found: dict[str, str] = {}
    for kind in ENTITY_KINDS:
        listed = entities.listed(graph, kind, None, False, 0)
        ids = {node.id for node in listed.nodes if node.path is None}
        by_end = {s.source: s for s in reversed(listed.sites)} | {s.target: s for s in reversed(listed.sites)}
        found |= {id_: without_tokens(_json(asdict(site))) for id_, site in by_end.items() if id_ in ids}
    return found
