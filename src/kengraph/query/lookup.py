"""Resolve a name that a user typed to the one node that it means."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from itertools import chain, starmap
from typing import NamedTuple

from kengraph.model.errors import UnknownNameError
from kengraph.model.graph import NOTE_KINDS, RECORD_PREFIX, Node, is_records
from kengraph.model.text import encodable
from kengraph.query import names
from kengraph.query.note_names import notes_named, part_by_id
from kengraph.query.urls import endpoints_named, endpoints_serving, other_methods
from kengraph.store.reader import GraphReader

_NOTE_RELATED_KINDS = NOTE_KINDS | {"tag", "placeholder", "attachment", "text"}
MAX_NAME = 5_000  # characters; an id may be longer
_PLACES = [
    re.compile(f"(?s){form}")
    for form in (
        r"(?P<path>.+):(?P<line>\d{1,9}):(?P<column>\d{1,9})",
        r"(?P<path>.+):(?P<line>\d{1,9})",
        r"(?P<path>.+?)::(?P<name>.+)",
        r"(?P<path>.+)",
    )
]

_WRITTEN_ID = re.compile(r"(?s)(?P<path>.+?\.\w+)(?:::(?P<local>.+)|#.+)")


class Found(NamedTuple):
    key: int
    namesakes: int = 0  # other matches, which ranked lower
    lines: range | None = None  # set if the name was `path:first-last`


def lookup(graph: GraphReader, text: str, prefers_notes: bool = False) -> Found:
    whole = encodable(text)
    name = whole.strip()
    exact = _by_id(graph, whole)  # an id can end in a space, or in what looks like a line
    if len(exact) == 1 and not _are_text_files(graph, exact):
        return Found(exact[0])
    if not 0 < len(name) <= MAX_NAME:
        problem = f"has over {MAX_NAME:,} characters" if name else "is empty"
        raise UnknownNameError(f"The name {problem}. Give one such as `Flask.run`, a path, or `path:line`.")
    if span := re.fullmatch(r"(?s)(.+):(\d{1,9})-(\d{1,9})", whole.rstrip()):
        first, last = sorted(map(int, span.group(2, 3)))
        if _by_place(graph, f"{span[1]}:{first}"):
            return lookup(graph, f"{span[1]}:{first}")._replace(lines=range(first, last + 1))
    if not exact and (meant := _by_written_id(graph, name)) is not None:
        return _only(graph, name, meant)
    found = (whole != name and _by_place(graph, whole)) or matches(graph, name, prefers_notes)
    if found:
        return _only(graph, name, found)
    endpoint = _only(graph, name, endpoints_serving(graph, name) or endpoints_named(graph, name))
    return endpoint if " " in name else endpoint._replace(namesakes=other_methods(graph, endpoint.key))


def with_id(graph: GraphReader, id_: str) -> int | None:
    """Return the node that has exactly this id. No other node stands in for one that is gone."""
    return next((key for key in _by_id(graph, encodable(id_)) if graph.node(key).id == id_), None)


def _by_written_id(graph: GraphReader, name: str) -> list[int] | None:
    """Return what a name in the form of an id means, or None if it has another form.

    The owners must be whole, or a namesake would answer for what was deleted. Only the spelling may vary: pytest's `::`
    between a class and its test, an overload without its parameters, or a code file by the end of its path.
    """
    written = _WRITTEN_ID.fullmatch(name)
    if not written:
        return None
    path = posixpath.normpath(written["path"].replace("\\", "/"))
    if not (files := _files_at(graph, path)):
        return None
    if not written["local"]:
        return None if files == [path] else []
    wanted = names.dotted(written["local"])
    found = [key for key in _by_place(graph, name) if graph.node(key).path in files]
    return [key for key in found if _local_name(graph.node(key)) == wanted]


def _local_name(node: Node) -> str:
    return names.dotted(re.sub(r"~\d+", "", node.id.removeprefix(f"{node.path}::")))


def _only(graph: GraphReader, name: str, found: list[int]) -> Found:
    best = _best(graph, found, names.dotted(name))
    if len(best) > 1 and _are_copies_of_a_procedure(graph, best):
        return Found(best[0])
    if len(best) > 1:
        best = _module_behind(graph, best, found) or best
    if len(best) != 1:
        from kengraph.query.lookup_errors import ambiguous, unknown

        raise ambiguous(graph, name, best) if best else unknown(graph, name)
    return Found(best[0], sum(graph.node(key).path is not None and key != best[0] for key in found))


def matches(graph: GraphReader, name: str, prefers_notes: bool = False) -> list[int]:
    return _by_address_or(graph, name, lambda: _by_any_name(graph, name, prefers_notes))


def best_matches(graph: GraphReader, name: str) -> tuple[list[int], list[int]]:
    """Return the best matches and all matches of a name. Unlike `lookup`, this allows none or several."""
    found = _by_address_or(graph, name, lambda: _by_name(graph, name))
    return _best(graph, found, names.dotted(name)), found


def _by_address_or(graph: GraphReader, name: str, by_name: Callable[[], list[int]]) -> list[int]:
    """Look up an id or a place, or else a name. A text file such as `VERSION` does not hide a definition or a note."""
    found = _by_id(graph, name) or _by_place(graph, name)
    if not found:
        return by_name()
    if "/" in name or not _are_text_files(graph, found):
        return found
    return [key for key in by_name() if graph.node(key).path and graph.node(key).kind != "text"] or found


def _are_copies_of_a_procedure(graph: GraphReader, keys: list[int]) -> bool:
    """They share their endpoint, so any of them has all its callers."""
    nodes = list(map(graph.node, keys))
    return all(node.attrs.get("is_remote") and node.fqn == nodes[0].fqn for node in nodes)


def _module_behind(graph: GraphReader, best: list[int], found: list[int]) -> list[int]:
    """The module that several variables of its name all load, as `Button = lazy(() => import("./Button"))` does."""

    def loads(node: Node, module: int) -> bool:
        lines = range(node.line or 0, (node.end_line or 0) + 1)
        imports = graph.incoming(module, "imports")
        return node.kind == "variable" and any(edge.path == node.path and edge.line in lines for edge in imports)

    modules = (key for key in found if graph.node(key).kind == "module")
    return [module for module in modules if all(loads(graph.node(key), module) for key in best)]


def _are_text_files(graph: GraphReader, keys: list[int]) -> bool:
    return all(graph.node(key).kind == "text" for key in keys)


def _by_id(graph: GraphReader, name: str) -> list[int]:
    """Find a node by its id. A file's name can contain `::` too, so every split is tried."""
    splits = ((name[: sign.start()], name[sign.start() + 2 :]) for sign in re.finditer("(?=::)", name[:MAX_NAME]))
    records = graph.records.paths() if name.startswith(RECORD_PREFIX) else ()
    addresses = chain([(name, "")], splits, [(None, name)], ((path, name) for path in records))
    key = next(filter(None, starmap(graph.find, addresses)), None)
    return [key] if key else graph.in_any_scope(name) or part_by_id(graph, name)


def _by_any_name(graph: GraphReader, name: str, prefers_notes: bool) -> list[int]:
    """Definitions win over notes, notes over headings, and all of them over what is outside the project."""
    if prefers_notes and (notes := notes_named(graph, name)):
        return notes
    matches = _by_name(graph, name)
    in_project = [key for key in matches if not graph.node(key).attrs.get("is_external")]
    if any(graph.node(key).kind not in _NOTE_RELATED_KINDS for key in in_project):
        return [key for key in matches if graph.node(key).kind not in _NOTE_RELATED_KINDS]
    headings = [key for key in graph.named(name) if graph.node(key).kind in _NOTE_RELATED_KINDS]
    return notes_named(graph, name) or headings or matches


def _by_place(graph: GraphReader, name: str) -> list[int]:
    """Find nodes by a path or a path suffix, alone or followed by `:line`, `:line:column` or `::name`."""
    for pattern in _PLACES:
        place = pattern.fullmatch(name)
        if place and (files := _files_at(graph, place["path"])):
            break
    else:
        return []
    parts = place.groupdict()
    if line := parts.get("line"):
        column = int(parts.get("column") or 0)
        return [key for file in files if (key := names.innermost(graph, file, int(line), column))]
    exact = [key for file in files if (key := graph.find(file, parts.get("name", "")))]
    return exact or [key for key in _by_suffix(graph, parts.get("name", "")) if graph.node(key).path in files]


def _files_at(graph: GraphReader, written: str) -> list[str]:
    path = posixpath.normpath(written.replace("\\", "/"))
    for whole in (written, path):
        if graph.find(whole, ""):
            return [whole]
    if "." not in path:
        return []
    return graph.paths_ending("/" + path) or graph.text_paths_ending("/" + path)


def _by_name(graph: GraphReader, name: str, depth: int = 0) -> list[int]:
    matches = _by_suffix(graph, name)
    owner, _, member = names.dotted(name).rpartition(".")
    if owner and depth < names.MAX_PARTS and not any(graph.node(key).path for key in matches):
        owners = _by_name(graph, owner, depth + 1)
        for candidates in (_best(graph, owners, owner), owners):
            if found := {key: None for candidate in candidates for key in names.member(graph, candidate, member)}:
                return list(found)
    return matches


def _by_suffix(graph: GraphReader, name: str) -> list[int]:
    dotted = names.dotted(name)
    parameters = name[len(name.partition("(")[0]) :].replace(" ", "")
    keys = [key for key in graph.named(dotted.rpartition(".")[2]) if f".{graph.node(key).fqn}".endswith(f".{dotted}")]
    with_parameters = [key for key in keys if parameters and graph.node(key).id.replace(" ", "").endswith(parameters)]
    return with_parameters or (keys if parameters in ("", "()") else []) or graph.named(name)


def _best(graph: GraphReader, keys: list[int], dotted: str) -> list[int]:
    if len(keys) < 2:
        return keys
    ranks = {key: _rank(graph, key, dotted) for key in keys}
    lowest = min(ranks.values())
    return [key for key in keys if ranks[key] == lowest]


def _rank(graph: GraphReader, key: int, dotted: str) -> tuple[int, ...]:
    """Rank a match, lowest first.

    The project comes before what is external, a full name before a suffix, handwritten before generated,
    top-level before nested, and code before stubs.
    """
    node = graph.node(key)
    containers = list(map(graph.node, graph.containers(key)))
    nesting = 1 if not containers else {"module": 0, "function": 3}.get(containers[0].kind, 2)
    is_accessor = node.id.endswith(("(setter)", "(deleter)"))
    is_full_name = "." in dotted and node.fqn == dotted
    is_stub = bool(node.attrs.get("is_declaration"))
    is_test = bool(node.attrs.get("is_test"))  # a test is often named for what it tests
    return (
        node.path is None,
        node.kind == "text",
        is_records(node.path),
        is_test,
        not is_full_name,
        node.path in graph.generated,
        nesting,
        node.kind == "module" and node.fqn != dotted,
        is_accessor,
        is_stub,
    )
