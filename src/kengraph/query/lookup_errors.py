"""Explain why a name matches no node or several, and suggest what might have been meant."""

from __future__ import annotations

import re
from difflib import get_close_matches

from kengraph.model import paths
from kengraph.model.errors import MAX_LISTED, AmbiguousNameError, UnknownNameError, listing
from kengraph.model.graph import Node
from kengraph.model.text import first_few
from kengraph.query import names
from kengraph.query.unread import UnreadFiles
from kengraph.store.reader import GraphReader

_MAX_CONTENTS = 100  # the most entries of a folder that a message lists
_NOTHING_IS_NAMED = "Nothing is named"


def ambiguous(graph: GraphReader, name: str, keys: list[int]) -> AmbiguousNameError:
    nodes = sorted(map(graph.node, keys), key=lambda node: (paths.reading_order(node.path), node.line or 0))
    return AmbiguousNameError(f"`{name}` could mean {len(nodes)} things. Name one by its id:{_listing(nodes)}", nodes)


def unknown(graph: GraphReader, name: str) -> UnknownNameError:
    path = re.split(r"::|#|:\d", name, maxsplit=1)[0].removeprefix("./")
    suffix_reasons = (reason for skipped, reason in graph.summary.skipped() if f"/{skipped}".endswith(f"/{path}"))
    if skipped := graph.summary.why_skipped(path) or next(suffix_reasons, None):
        return UnknownNameError(f"`{name}` is in a file that was skipped: {skipped}.")
    if inside := _contents(graph, name):
        return UnknownNameError(f"`{name}` is a folder. Name a file in it: {first_few(inside, _MAX_CONTENTS)}")
    if "::" not in name and re.fullmatch(r"(?s).+/.+\.\w+(:\d+)?|[^.]+\.\w+:\d+", name):
        return UnknownNameError(
            f"`{name}` was not found in the index. The line may be past the end of the file, or the file may be "
            "deleted, ignored, excluded or left out: see `kg status` and `kg config`."
        )
    owner, _, last = names.dotted(paths.base_name(name)).rpartition(".")
    by_folded = {known.casefold(): known for known in graph.names()}
    near = [by_folded[folded] for folded in get_close_matches(last.casefold()[:200], by_folded, n=5, cutoff=0.7)]

    def has_other_owner(node: Node) -> bool:
        return not f".{node.fqn}".endswith(f".{owner}.{node.name}")

    nodes = []
    for known in near:
        namesakes = sorted(map(graph.node, graph.named(known)), key=lambda node: paths.reading_order(node.path))
        nodes += sorted(namesakes, key=has_other_owner)[:3]
    nodes.sort(key=has_other_owner)
    advice = f"Did you mean one of these?{_listing(nodes)}" if nodes else "`kg status` shows which files are indexed."
    calls = sorted(graph.unresolved_named(last), key=lambda call: (paths.reading_order(call.path), call.line))
    if calls:
        places = ", ".join(f"{call.path}:{call.line}" for call in calls[:MAX_LISTED])
        if len(calls) > MAX_LISTED:
            places += ", …"
        advice += f"\nUnresolved calls of that name ({len(calls)}): {places}"
    return UnknownNameError(f"{_NOTHING_IS_NAMED} `{name}`. {advice}", nodes)


def with_unread_files(error: UnknownNameError, unread: UnreadFiles, name: str) -> UnknownNameError:
    last = names.dotted(paths.base_name(name)).rpartition(".")[2]
    files = (
        unread.listed(unread.containing_name(last, None)) if str(error).startswith(_NOTHING_IS_NAMED) and last else ()
    )
    if not files:
        return error
    named = listing([f"{file.path}  ({file.reason})" for file in files])
    return UnknownNameError(f"{error}\nIt may be in what kg could not read in full:{named}", error.candidates)


def _contents(graph: GraphReader, folder: str) -> list[str]:
    prefix = "" if folder.strip("/") == "." else folder.removeprefix("./").strip("/") + "/"
    below = (path.removeprefix(prefix) for path in graph.paths() if path.startswith(prefix))
    return sorted({"".join(path.partition("/")[:2]) for path in below})


def _listing(nodes: list[Node]) -> str:
    return listing([f"{node.id}  ({node.kind}{f', line {node.line}' if node.line else ''})" for node in nodes])
