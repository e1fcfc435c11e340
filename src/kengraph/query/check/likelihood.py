"""Tell whether an unresolved place that has a definition's name is likely to mean that definition."""

from __future__ import annotations

import re

from kengraph.model import paths
from kengraph.query.possible import PossibleUse, Wanted
from kengraph.store.reader import GraphReader

_MAX_PLACES = 10  # a name of one word that stands in more places than this is a common name
_SEVERAL_WORDS = re.compile(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]")
# Libraries give these names to their own members, so a value of unknown type may well have one.
_COMMON_NAMES = frozenset(
    """accept add all append apply args body build call cancel clear clone close code commit config connect contains
    content context copy count create data decode delete description dispose emit encode end equals error execute
    exists filter find first flush format get handle has headers id index info init insert items join key keys kind
    label last length list load lock log main map match message method name new next open options params parse path
    pop post print push put query read release remove render replace request reset resolve response result run save
    send set size sort split start state status stop string text time title type update url value values wait
    write""".split()  # noqa: SIM905
)


def follows_its_holder(use: PossibleUse, wanted: Wanted) -> bool:
    """As in `door.close()`, for a member of `Door`."""
    holder = wanted.owner or paths.without_suffix(paths.base_name(wanted.path or ""))
    word = re.findall(r"\w+", wanted.name)[0]
    qualified = rf"(?i){re.escape(holder.replace('_', ''))}\W{{1,3}}{re.escape(word.replace('_', ''))}\b"
    return re.search(qualified, use.line_text.replace("_", "")) is not None


def has_namesakes(graph: GraphReader, id_: str, wanted: Wanted) -> bool:
    others = (node.path or "" for node in map(graph.node, graph.definitions_named(wanted.name)) if node.id != id_)
    return any(graph.summary.language_of(path)[0] == wanted.language for path in others)


def is_rare(word: str, places: int, is_visible: bool = True) -> bool:
    """A name of one word must also be visible from other files."""
    if _SEVERAL_WORDS.search(word):
        return True
    return places <= _MAX_PLACES and word.lower() not in _COMMON_NAMES and is_visible
