"""Find the node that an anchor points to now, and decide whether the anchor is stale.

Invariant: the answer depends only on the anchor and the current nodes, never on what the index held before.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Literal, NamedTuple

from kengraph.model.fingerprints import parsed, written
from kengraph.model.records import GONE, Anchor
from kengraph.query import successors
from kengraph.query.anchor_context import IdParts, Surroundings, parts_of
from kengraph.query.external_successors import OldExternal, is_on_an_old_external
from kengraph.query.misread_files import MisreadFiles
from kengraph.query.successors import Choice, has_content_of
from kengraph.store.reader import GraphReader
from kengraph.store.records import Target

_MAX_CANDIDATES = 3


class Followed(NamedTuple):
    target: Target | None
    reason: str | None = None  # why it is stale, as the rest of a sentence about the target
    candidates: tuple[str, ...] = ()  # the ids of other nodes that the target may be
    unchecked: str | None = None  # why it could not be checked, in the same form as `reason`
    depends_on: Literal["node", "file", "project"] = "project"  # what must change for this result to change
    others: tuple[Target, ...] = ()  # the further nodes that the target has been split into


_MISREAD = Followed(None, unchecked="could not be checked, since kg 0.1.0 made it out of syntax that it misread")


def anchor_on(graph: GraphReader, target: Target) -> Anchor:
    fingerprint = None if target.fingerprint is None else written(target.fingerprint)
    return Anchor(target.id, fingerprint, Surroundings(graph).context_of(target))


def follow(graph: GraphReader, anchors: Collection[Anchor]) -> dict[Anchor, Followed]:
    surroundings = Surroundings(graph)
    in_file = {anchor: _follow_within_file(surroundings, anchor) for anchor in anchors}
    misread = MisreadFiles(surroundings)
    for anchor in [anchor for anchor, found in in_file.items() if found.reason or found.unchecked]:
        if unedited := misread.find(anchor, surroundings.parse_id(anchor.id)):
            in_file[anchor] = Followed(unedited.target, depends_on="file") if unedited.target else _MISREAD
    lost = [anchor for anchor, found in in_file.items() if not (found.target or found.unchecked or found.candidates)]
    values = {stored.value for anchor in lost if (stored := parsed(anchor.fingerprint))}
    by_value: dict[int | None, list[Target]] = defaultdict(list)
    for target in graph.records.targets_with_fingerprints(values) if values else ():
        for value in {target.fingerprint, target.fingerprint_1}:
            by_value[value].append(target)
    return in_file | {anchor: _follow_elsewhere(surroundings, anchor, by_value) for anchor in lost}


def _follow_within_file(surroundings: Surroundings, anchor: Anchor) -> Followed:
    records, context = surroundings.graph.records, anchor.context
    if context.repository and not anchor.id.startswith(context.repository + "/"):
        at_id = records.fileless_target_in(context.repository, anchor.id, context.used_in)
    else:
        at_id = records.target_with_id(anchor.id, context.used_in)
    if anchor.fingerprint == GONE:
        return Followed(at_id, "is back" if at_id else None)
    if at_id and not (at_id.path or at_id.id == anchor.id or context.used_in):
        return _follow_split(anchor, records.fileless_named(anchor.id, context.repository) or [at_id])
    if at_id and _id_is_reliable(anchor, at_id):
        return Followed(at_id, depends_on="node" if at_id.is_defined else "project")
    old = parts_of(at_id) if at_id else surroundings.parse_id(anchor.id)
    repeats = surroundings.repeats(old) if parsed(anchor.fingerprint) else []
    choice = successors.choose_among_repeats(surroundings, anchor, repeats) if repeats else Choice(at_id)
    found = choice.target
    if (found is None or found.fingerprint is None) and (why := _why_unreadable(surroundings.graph, anchor, old)):
        return Followed(found, unchecked=f"could not be checked, since {why}")
    if found is None:
        return _gone(choice)
    if has_content_of(anchor, found) or found.fingerprint is None:
        reason = None
    elif parsed(anchor.fingerprint):
        reason = "has changed" if found.id == anchor.id else f"is now {found.id}, and has changed"
    else:
        reason = "may have changed: its fingerprint is from another version of kg"
    ids, names = _list_candidates(choice)
    reason = f"{reason}, or is now {names}" if ids else reason
    return Followed(found, reason, ids, depends_on="file" if found.is_defined else "project")


def _follow_split(anchor: Anchor, parts: list[Target]) -> Followed:
    """kg 0.1.0 had one node for the namesakes of all services and ecosystems, and one for all verbs of some views."""
    routes = {part: part.name.partition(" ")[2] for part in parts}
    parts = [part for part in parts if routes[part] == "/" + anchor.id.partition(" ")[2]] or parts
    if len({routes[part] for part in parts}) != 1:
        return _one_of(parts)
    return Followed(parts[0], others=tuple(parts[1:]))


def _id_is_reliable(anchor: Anchor, target: Target) -> bool:
    """Whether the id alone identifies the target. This is the usual case, and avoids reading the rest of the file."""
    if anchor.fingerprint is None:
        return True
    return has_content_of(anchor, target) and not (anchor.context.repeats or target.kind == "heading")


def _why_unreadable(graph: GraphReader, anchor: Anchor, old: IdParts) -> str | None:
    """Say why the target's file cannot be checked, if so. Syntax errors count only if the file contains its name."""
    path = anchor.context.used_in or old.path
    if reason := graph.summary.why_skipped(path):
        return f"{path} was skipped ({reason})"
    words = re.findall(r"\w+", anchor.id if anchor.context.used_in else old.name)
    if path in graph.summary.with_syntax_errors(words[-1] if words else ""):
        return f"{path} could be parsed only in part"
    return None


def _follow_elsewhere(surroundings: Surroundings, anchor: Anchor, by_value: dict[int | None, list[Target]]) -> Followed:
    if anchor.fingerprint == GONE:
        return Followed(None)
    if is_on_an_old_external(anchor):
        return _follow_external(surroundings.graph, anchor)
    stored = parsed(anchor.fingerprint)
    same_content = [node for node in by_value[stored.value] if has_content_of(anchor, node)] if stored else []
    same_content = successors.within_reach(anchor, same_content)
    choice = successors.choose_moved_or_renamed(surroundings, anchor, surroundings.parse_id(anchor.id), same_content)
    return Followed(choice.target) if choice.target else _gone(choice)


def _follow_external(graph: GraphReader, anchor: Anchor) -> Followed:
    old = OldExternal(graph, anchor.id)
    if found := old.successors():
        return Followed(found[0]) if len(found) == 1 else _one_of(found)
    if old.may_still_be_used():
        return Followed(None, unchecked="could not be checked, since kg no longer gives its uses that name")
    return _gone(Choice(None))


def _one_of(nodes: list[Target]) -> Followed:
    """The code may be as it was, so this is no reason to call the record stale."""
    names = _list_candidates(Choice(None, tuple(nodes)))[1]
    return Followed(None, unchecked=f"could not be checked, since it may now be {names}")


def _gone(choice: Choice) -> Followed:
    ids, names = _list_candidates(choice)
    return Followed(None, f"is gone, or is now {names}" if ids else "is gone", ids)


def _list_candidates(choice: Choice) -> tuple[tuple[str, ...], str]:
    """Return the ids of the first few candidates, and a phrase that lists them."""
    ids, rest = tuple(node.id for node in choice.candidates[:_MAX_CANDIDATES]), choice.candidates[_MAX_CANDIDATES:]
    return ids, " or ".join(ids) + (f" or one of {len(rest)} more" if rest else "")
