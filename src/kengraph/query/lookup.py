"""From a name as a user types it to the one node that it means."""

from __future__ import annotations

import posixpath
import re
from itertools import chain, starmap
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.errors import AmbiguousNameError, UnknownNameError
from kengraph.model.graph import NOTE_KINDS, RECORDS_PATH, Node
from kengraph.model.text import encodable
from kengraph.query import names
from kengraph.query.note_names import notes_named, part_by_id
from kengraph.store.reader import GraphReader

_LISTED = 15  # candidates named in a message
_MAX_CONTENTS = 100  # of a folder, likewise
_OF_NOTES = NOTE_KINDS | {"tag", "placeholder", "attachment"}
_MAX_PARTS = 12  # of a dotted name that is followed through re-exports and bases
MAX_NAME = 5_000  # characters, of anything but an id
_PLACES = [
    re.compile(f"(?s){form}")
    for form in (
        r"(?P<path>.+):(?P<line>\d{1,9}):(?P<column>\d{1,9})",
        r"(?P<path>.+):(?P<line>\d{1,9})",
        r"(?P<path>.+?)::(?P<name>.+)",
        r"(?P<path>.+)",
    )
]


class Found(NamedTuple):
    key: int
    namesakes: int = 0  # other matches, which ranked lower
    lines: range | None = None  # if some were asked for


def lookup(graph: GraphReader, text: str, prefers_notes: bool = False) -> Found:
    whole = encodable(text)
    name = whole.strip()
    if exact := _by_id(graph, whole):  # an id can end in a space, or in what looks like a line
        return Found(exact[0])
    if not 0 < len(name) <= MAX_NAME:
        problem = f"has over {MAX_NAME:,} characters" if name else "is empty"
        raise UnknownNameError(f"The name {problem}. Give one such as `Flask.run`, a path, or `path:line`.")
    if span := re.fullmatch(r"(?s)(.+):(\d{1,9})-(\d{1,9})", whole.rstrip()):
        first, last = sorted(map(int, span.group(2, 3)))
        if _by_place(graph, f"{span[1]}:{first}"):
            return lookup(graph, f"{span[1]}:{first}")._replace(lines=range(first, last + 1))
    found = (whole != name and _by_place(graph, whole)) or matches(graph, name, prefers_notes)
    if not found:
        raise _unknown(graph, name)
    best = _best(graph, found, names.dotted(name))
    if len(best) > 1:
        nodes = sorted(map(graph.node, best), key=lambda node: (paths.reading_order(node.path), node.line or 0))
        raise AmbiguousNameError(
            f"`{name}` could mean {len(nodes)} things. Name one by its id:{_listing(nodes)}", nodes
        )
    return Found(best[0], sum(graph.node(key).path is not None and key != best[0] for key in found))


def matches(graph: GraphReader, name: str, prefers_notes: bool = False) -> list[int]:
    return _by_id(graph, name) or _by_place(graph, name) or _by_any_name(graph, name, prefers_notes)


def best_matches(graph: GraphReader, name: str) -> tuple[list[int], list[int]]:
    """For a name that may lead nowhere, or to several nodes: those that fit it best, and all that fit it."""
    found = _by_id(graph, name) or _by_place(graph, name) or _by_name(graph, name)
    return _best(graph, found, names.dotted(name)), found


def _by_id(graph: GraphReader, name: str) -> list[int]:
    """A file's name can have `::` in it too."""
    splits = ((name[: sign.start()], name[sign.start() + 2 :]) for sign in re.finditer("(?=::)", name[:MAX_NAME]))
    addresses = chain([(name, "")], splits, [(None, name), (RECORDS_PATH, name)])
    key = next(filter(None, starmap(graph.find, addresses)), None)
    return [key] if key else part_by_id(graph, name)


def _by_any_name(graph: GraphReader, name: str, prefers_notes: bool) -> list[int]:
    """Definitions win over notes, notes over headings, and all of them over what is outside the project."""
    if prefers_notes and (notes := notes_named(graph, name)):
        return notes
    matches = _by_name(graph, name)
    in_project = [key for key in matches if not graph.node(key).attrs.get("is_external")]
    if any(graph.node(key).kind not in _OF_NOTES for key in in_project):
        return [key for key in matches if graph.node(key).kind not in _OF_NOTES]
    headings = [key for key in graph.named(name) if graph.node(key).kind in _OF_NOTES]
    return notes_named(graph, name) or headings or matches


def _by_place(graph: GraphReader, name: str) -> list[int]:
    """A path or the end of one, alone or followed by `:line`, `:line:column` or `::name`."""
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
    return graph.paths_ending("/" + path) if "." in path else []


def _by_name(graph: GraphReader, name: str, depth: int = 0) -> list[int]:
    matches = _by_suffix(graph, name)
    owner, _, member = names.dotted(name).rpartition(".")
    if owner and depth < _MAX_PARTS and not any(graph.node(key).path for key in matches):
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
    """The project before what is external, a full name before a suffix, top-level before nested, code before stubs."""
    node = graph.node(key)
    containers = list(map(graph.node, graph.containers(key)))
    nesting = 1 if not containers else {"module": 0, "function": 3}.get(containers[0].kind, 2)
    is_accessor = node.id.endswith(("(setter)", "(deleter)"))
    is_full_name = "." in dotted and node.fqn == dotted
    is_stub = bool(node.attrs.get("is_declaration"))
    is_test = bool(node.attrs.get("is_test"))  # a test is often named for what it tests
    return (
        node.path is None,
        node.path == RECORDS_PATH,
        is_test,
        not is_full_name,
        nesting,
        node.kind == "module" and node.fqn != dotted,
        is_accessor,
        is_stub,
    )


def _unknown(graph: GraphReader, name: str) -> UnknownNameError:
    from difflib import get_close_matches

    skipped = next((reason for path, reason in graph.skipped() if name.startswith(path)), None)
    if skipped:
        return UnknownNameError(f"`{name}` is in a file that was skipped: {skipped}.")
    if inside := _contents(graph, name):
        more = f" and {len(inside) - _MAX_CONTENTS:,} more" if len(inside) > _MAX_CONTENTS else ""
        return UnknownNameError(f"`{name}` is a folder. Name a file in it: {', '.join(inside[:_MAX_CONTENTS])}{more}")
    if re.fullmatch(r"(?s).+/.+\.\w+(:\d+)?|[^.]+\.\w+:\d+", name):
        return UnknownNameError(
            f"`{name}` is no place in an indexed file. It may be past the file's end, or the file may be ignored, "
            "excluded or left out: see `kg status` and `kg config`."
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
    cure = f"Did you mean one of these?{_listing(nodes)}" if nodes else "`kg status` shows which files are indexed."
    calls = sorted(graph.unresolved_named(last), key=lambda call: (paths.reading_order(call.path), call.line))
    if calls:
        places = ", ".join(f"{call.path}:{call.line}" for call in calls[:_LISTED])
        cure += f"\nUnresolved calls of that name ({len(calls)}): {places}{', …' * (len(calls) > _LISTED)}"
    return UnknownNameError(f"Nothing is named `{name}`. {cure}", nodes)


def _contents(graph: GraphReader, folder: str) -> list[str]:
    prefix = "" if folder.strip("/") == "." else folder.removeprefix("./").strip("/") + "/"
    below = (path.removeprefix(prefix) for path in graph.paths() if path.startswith(prefix))
    return sorted({"".join(path.partition("/")[:2]) for path in below})


def _listing(nodes: list[Node]) -> str:
    lines = [f"\n  {node.id}  ({node.kind}{f', line {node.line}' if node.line else ''})" for node in nodes[:_LISTED]]
    return "".join(lines) + (f"\n  and {len(nodes) - _LISTED} more" if len(nodes) > _LISTED else "")
