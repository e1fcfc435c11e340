"""Decide what became of a node whose id is gone, or is no longer sure to mean it.

Equal content alone proves nothing: `MAX_RETRIES = 3` and `GRID_COLUMNS = 3` have the same fingerprint. A node is
followed only if something else speaks for it too. Otherwise it is named as a candidate, for a person to choose.
"""

from __future__ import annotations

from typing import NamedTuple

from kengraph.model.fingerprints import VERSION, parsed, written
from kengraph.model.records import Anchor
from kengraph.query.anchor_context import IdParts, Surroundings, likeness, parts_of
from kengraph.store.records import Target

# Characters of content, without the name, from which two definitions are seldom equal by chance.
_DISTINCTIVE_SIZE = 26
_MAX_NAMESAKES = 3  # more are a convention, such as `main`, and no sign of a move


class Choice(NamedTuple):
    target: Target | None
    candidates: tuple[Target, ...] = ()


def has_content_of(anchor: Anchor, target: Target) -> bool:
    stored = parsed(anchor.fingerprint)
    return stored is not None and stored.value == (
        target.fingerprint if stored.version == VERSION else target.fingerprint_1
    )


def has_context(anchor: Anchor) -> bool:
    """Version 1 stored none, and leaves any as it was when it confirms an anchor."""
    stored = parsed(anchor.fingerprint)
    return stored is not None and stored.version == VERSION


def among_repeats(around: Surroundings, anchor: Anchor, repeats: list[Target]) -> Choice:
    """Which of the nodes with one name in one file it is, edited or not. Their numbers count for least."""
    same = [node for node in repeats if has_content_of(anchor, node)]
    at_id = next((node for node in repeats if node.id == anchor.id), None)
    if not has_context(anchor):
        if at_id in same or len(same) == 1:
            return Choice(at_id if at_id in same else same[0])
        return Choice(at_id, tuple(node for node in same or repeats if node != at_id)) if at_id else Choice(None)
    context, own = anchor.context, parts_of(repeats[0]).unnumbered
    placed = [node for node in repeats if around.headings_above(node) == context.within]
    same_placed = [node for node in same if node in placed]
    is_numbered_as_before = len(repeats) == context.repeats + 1
    if anchor.fingerprint in context.repeat_fingerprints:  # only their places tell them apart
        if is_numbered_as_before and at_id in same:
            return Choice(at_id)
        beside = [node for node in same_placed if around.neighbours(node) == context.between]
        if len(same_placed) > len(context.repeat_fingerprints) and len(beside) == 1:
            return Choice(beside[0])
        if same_placed and not is_numbered_as_before:
            return Choice(None, tuple(same_placed))
    elif same_placed:
        return Choice(at_id if at_id in same_placed else same_placed[0])
    twins = map(around.parse_id, context.twins)
    had_copies = any(twin.unnumbered == own and twin.path == repeats[0].path for twin in twins)
    if len(same) == 1 and not had_copies and (not placed or around.size(same[0])):
        return Choice(same[0])  # a heading above it was renamed
    if is_numbered_as_before and at_id and not placed and (at_id in same or not context.repeats):
        return Choice(at_id)
    edited = [node for node in placed if written(node.fingerprint or 0) not in context.repeat_fingerprints]
    if len(edited) == 1 and len(placed) > len(context.repeat_fingerprints):
        return Choice(edited[0])
    if is_numbered_as_before and at_id in edited:
        return Choice(at_id, tuple(node for node in edited if node != at_id))
    return Choice(None, tuple(edited))


def elsewhere(around: Surroundings, anchor: Anchor, old: IdParts, same_content: list[Target]) -> Choice:
    """Where it was moved or what it was renamed to, given all nodes that have its content."""
    twins = anchor.context.twins if has_context(anchor) else ()
    alike = [node for node in same_content if _is_same_sort(old, parts_of(node))]
    new = [node for node in alike if node.id not in twins and node not in around.repeats(old)]
    new.sort(key=lambda node: likeness(old, parts_of(node)), reverse=True)
    if not has_context(anchor):
        found = _best(old, new)
        found = found if found and _is_likely_without_context(around, old, found, new) else None
    elif not (found := next((node for node in new if _is_renamed_in_place(around, anchor, old, node)), None)):
        new = _without_twins(around, anchor, old, new, {node.id for node in alike})
        found = _best(old, new)
        found = found if found and _is_likely(around, anchor, old, found, len(new)) else None
    return Choice(found) if found else Choice(None, tuple(dict.fromkeys([*new, *_edited(around, anchor, old)])))


def _is_same_sort(old: IdParts, new: IdParts) -> bool:
    return (old.is_code, not old.local_id) == (new.is_code, not new.local_id)


def _best(old: IdParts, ranked: list[Target]) -> Target | None:
    scores = [likeness(old, parts_of(node)) for node in ranked[:2]]
    return ranked[0] if ranked and scores[1:] != scores[:1] else None


def _is_renamed_in_place(around: Surroundings, anchor: Anchor, old: IdParts, node: Target) -> bool:
    """Either it or its class was renamed. A twin that was there before cannot have the same two neighbours."""
    new, context = parts_of(node), anchor.context
    if new.path != old.path or (around.neighbours(node), around.headings_above(node)) != context[:2]:
        return False
    if new.owner == old.owner:
        return True
    # The members of another class can have the same neighbours, so that class must be new.
    had_such_twin = context.more_twins or any(around.parse_id(twin).name == old.name for twin in context.twins)
    return new.name == old.name and not had_such_twin and not around.repeats(IdParts(old.path, old.owner))


def _without_twins(
    around: Surroundings, anchor: Anchor, old: IdParts, nodes: list[Target], present: set[str]
) -> list[Target]:
    """Leaves out what may be an old twin under a new id, or one of those that the anchor had no room to list."""
    context = anchor.context
    rivals = [around.parse_id(twin) for twin in context.twins if twin not in present]
    # The twins are listed by likeness, so none of the others is more like the target than the last.
    last = [likeness(old, around.parse_id(twin)) for twin in context.twins[-1:] if context.more_twins]
    return [
        node
        for node in nodes
        if all(likeness(old, parts_of(node)) > bar for bar in (*last, *(likeness(r, parts_of(node)) for r in rivals)))
    ]


def _is_likely(around: Surroundings, anchor: Anchor, old: IdParts, node: Target, count: int) -> bool:
    """For a node that was not there when the anchor was written. It may still be a twin that was added since."""
    alike, twins = likeness(old, parts_of(node)), anchor.context.twins
    is_beside_the_same = bool(old.local_id) and around.neighbours(node) == anchor.context.between
    if not alike.same_local_id:
        if alike.same_name and alike.same_file and is_beside_the_same:  # its class was renamed
            return not around.repeats(IdParts(old.path, old.owner))
        return count == 1 and not twins and _is_distinctive(around, node)
    is_boilerplate = any(around.parse_id(twin).unnumbered == old.unnumbered for twin in twins)
    if not is_boilerplate and around.size(node):
        return True
    return not around.nodes_in(old.path) and (is_beside_the_same or _keeps_folder(old, node))


def _is_likely_without_context(around: Surroundings, old: IdParts, node: Target, nodes: list[Target]) -> bool:
    """Nothing says which twins there were, so a short definition is followed only along with its file."""
    alike, is_file_gone = likeness(old, parts_of(node)), not around.nodes_in(old.path)
    if len(nodes) == 1 and _is_distinctive(around, node):
        return alike.same_local_id or alike.same_file or is_file_gone
    if not (alike.same_local_id and is_file_gone):
        return False
    namesakes = [other for other in nodes if parts_of(other).unnumbered == old.unnumbered]
    is_alone = len(nodes) == 1 or (len(namesakes) == 1 and alike.shared_ending > 0)
    return _keeps_folder(old, node) or (is_alone and around.size(node) > 0)


def _is_distinctive(around: Surroundings, node: Target) -> bool:
    """A file's content has the names of its definitions in it."""
    return around.size(node) >= (_DISTINCTIVE_SIZE if node.local_id else 1)


def _keeps_folder(old: IdParts, node: Target) -> bool:
    """Whether the file's name and its folder's are as before. Many folders have a `models.py`."""
    return likeness(old, parts_of(node)).shared_ending >= min(2, old.path.count("/") + 1)


def _edited(around: Surroundings, anchor: Anchor, old: IdParts) -> list[Target]:
    """What it may be if its content changed too: an overload, a node in its place, or one with its id elsewhere."""
    context = anchor.context
    in_file = [node for node in around.nodes_in(old.path) if node.local_id and node not in around.repeats(old)]
    siblings = [node for node in in_file if parts_of(node).owner == old.owner]
    overloads = [node for node in siblings if parts_of(node).name == old.name]
    in_place = [node for node in siblings if (around.neighbours(node), around.headings_above(node)) == context[:2]]
    moved = around.graph.records.targets_like(old.path, old.local_id)
    with_file = [node for node in moved if likeness(old, parts_of(node)).shared_ending]
    namesakes = next((nodes for nodes in (moved, with_file) if len(nodes) <= _MAX_NAMESAKES), [])
    return [node for node in (*in_place, *overloads, *namesakes) if node.id not in context.twins]
