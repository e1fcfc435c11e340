"""Recognise a question about the graph's structure, such as "who calls X", and answer it from the edges."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import NamedTuple

from kengraph.model.graph import INHERITANCE
from kengraph.model.paths import reading_order
from kengraph.query import calls
from kengraph.query.dispatch import Dispatch
from kengraph.query.lookup import best_matches
from kengraph.store.reader import GraphReader, StoredEdge

_MAX_LENGTH = 300  # of such a question
_PREAMBLE = r"(?:(?:please|find|list|show|show me|what are|who are|where are|all|the|every|any) )*"
_WHO = r"(?:who|what|(?:what |which )?\w+(?: that| which)?)"
_NAME = r"(?:the )?(?:(?:class|function|method|interface|trait|type|module) )?[`'\"]?(?P<name>[^\s`'\"]+?)[`'\"]?"
_KIND = r"(?: (?:class|function|method|interface|trait|type|module))?"
_FORMS = {
    "callees": ("what (?:does|do) X call", "callees of X", r"(?:what is|\w+) called (?:by|from) X"),
    "callers": (
        f"{_WHO} (?:is )?(?:calls?|calling|invokes?) X",
        "(?:callers?|calls|call sites) (?:of|to|for) X",
        "where (?:is|are|does) X (?:get )?(?:called|invoked|instantiated|constructed)(?: from)?",
        "X callers",
    ),
    "subtypes": (
        f"{_WHO} (?:extends?|extending|implements?|implementing|overrides?|subclass(?:es)?|inherits?) X",
        f"{_WHO} (?:inherits?|inheriting|derives?|derived) from X",
        "(?:subclass(?:es)?|subtypes?|implementations|implement[eo]rs|overrides) (?:of|for) X",
        "where is X (?:extended|overridden|subclassed)",
        "X (?:subclasses|implementations)",
    ),
    "users": (
        r"(?:who|what|(?:what|which) \w+|\w+ (?:that|which)) (?:uses?|references?|imports?|depends? on) X",
        "(?:uses|usages?|references) (?:of|to) X",
        "where (?:is|are) X (?:used|referenced|imported)",
        "X usages",
    ),
}
_KEYWORDS = re.compile(
    r"(?i)call|invok|instant|construct|exten|implement|overrid|sub|inherit|deriv|us[ea]|refer|import|depend"
)


class Answer(NamedTuple):
    question: str
    subjects: list[int]
    sites: dict[int, StoredEdge]  # each node that answers it, best first, with its first matching edge


def answer(graph: GraphReader, text: str) -> Answer | None:
    """Answer a structural question. Return None for any other query, or if the name in it is unknown."""
    asked = " ".join(text.split()).rstrip("?.! ")
    if len(asked) > _MAX_LENGTH or not _KEYWORDS.search(asked):
        return None
    for relation, forms in _FORMS.items():
        for form in forms:
            found = re.fullmatch(_PREAMBLE + form.replace("X", _NAME + _KIND), asked, re.IGNORECASE)
            subjects = best_matches(graph, found["name"])[0] if found else []
            if found and subjects:
                name = graph.node(subjects[0]).fqn if len(subjects) == 1 else found["name"]
                noun = "overrides" if (relation, graph.node(subjects[0]).kind) == ("subtypes", "function") else relation
                return Answer(f"{noun} of {name}", subjects, _sites(graph, relation, subjects))
    return None


def _sites(graph: GraphReader, relation: str, subjects: list[int]) -> dict[int, StoredEdge]:
    def order(step: calls.Step) -> tuple[object, ...]:
        place, path = reading_order(step.edge.path)
        return place, step.depth, step.via is not None, path, step.edge.line, step.edge.column

    sites: dict[int, StoredEdge] = {}
    for step in sorted((step for key in subjects for step in _STEPS[relation](graph, key)), key=order):
        sites.setdefault(step.edge.target if relation == "callees" else step.edge.source, step.edge)
    return sites


def _callers(graph: GraphReader, key: int) -> list[calls.Step]:
    return calls.calls_to(graph, Dispatch(graph), key)


def _users(graph: GraphReader, key: int) -> list[calls.Step]:
    others = [edge for edge in graph.incoming(key) if edge.kind not in ("contains", "overrides", "documents")]
    return [*_callers(graph, key), *map(calls.Step, others)]


def _subtypes(graph: GraphReader, key: int) -> list[calls.Step]:
    def direct_subtypes(base: int) -> list[calls.Step]:
        return [calls.Step(edge) for edge in graph.incoming(base, *INHERITANCE, "overrides") if edge.source != key]

    return calls.walk(key, sys.maxsize, direct_subtypes, lambda edge: edge.source)


_STEPS: dict[str, Callable[[GraphReader, int], list[calls.Step]]] = {
    "callers": _callers,
    "callees": calls.calls_from,
    "users": _users,
    "subtypes": _subtypes,
}
