"""Decide what became of a node whose id no longer exists, or may now refer to a different node.

Equal content alone proves nothing: `MAX_RETRIES = 3` and `GRID_COLUMNS = 3` have the same fingerprint. A node is
followed only if there is other evidence too. Otherwise it is listed as a candidate, for a person to choose.
`anchor_context` defines "twin" and "repeat".
"""

from __future__ import annotations

from typing import NamedTuple

from kengraph.model.fingerprints import VERSION, parsed, written
from kengraph.model.records import Anchor
from kengraph.query.anchor_context import IdParts, Surroundings, likeness, parts_of
from kengraph.store.records import Target

# Two definitions with at least this many characters, not counting the name, are seldom equal by chance.
_DISTINCTIVE_SIZE = 26
_MAX_NAMESAKES = 3  # a name used more often is a convention, such as `main`, and no sign of a move


class Choice(NamedTuple):
    target: Target | None
    candidates: tuple[Target, ...] = ()


def has_content_of(anchor: Anchor, target: Target) -> bool:
    stored = parsed(anchor.fingerprint)
    return stored is not None and stored.value == (
        target.fingerprint if stored.version == VERSION else target.fingerprint_1
    )


def has_context(anchor: Anchor) -> bool:
    """Whether the anchor's context is usable.

    Version 1 stores none, and does not update it when confirming an anchor.
    """
    stored = parsed(anchor.fingerprint)
    return stored is not None and stored.version == VERSION


def within_reach(anchor: Anchor, nodes: list[Target]) -> list[Target]:
    """A repository's anchor knows of no twins in other repositories, so it must not take one for its moved target."""
    member = anchor.context.repository
    return [node for node in nodes if (node.path or "").startswith(member + "/")] if member else nodes


def choose_among_repeats(surroundings: Surroundings, anchor: Anchor, repeats: list[Target]) -> Choice:
    """Choose the anchor's target, edited or not, among same-named nodes in one file. `~N` is the weakest evidence."""
    same = [node for node in repeats if has_content_of(anchor, node)]
    at_id = next((node for node in repeats if node.id == anchor.id), None)
    if not has_context(anchor):
        if at_id in same or len(same) == 1:
            return Choice(at_id if at_id in same else same[0])
        return Choice(at_id, tuple(node for node in same or repeats if node != at_id)) if at_id else Choice(None)
    context, own = anchor.context, parts_of(repeats[0]).unnumbered
    placed = [node for node in repeats if surroundings.headings_above(node) == context.within]
    same_placed = [node for node in same if node in placed]
    is_numbered_as_before = len(repeats) == context.repeats + 1
    if anchor.fingerprint in context.repeat_fingerprints:  # identical repeats differ only in position
        if is_numbered_as_before and at_id in same:
            return Choice(at_id)
        beside = [node for node in same_placed if surroundings.neighbours(node) == context.between]
        if len(same_placed) > len(context.repeat_fingerprints) and len(beside) == 1:
            return Choice(beside[0])
        if same_placed and not is_numbered_as_before:
            return Choice(None, tuple(same_placed))
    elif same_placed:
        return Choice(at_id if at_id in same_placed else same_placed[0])
    twins = map(surroundings.parse_id, context.twins)
    had_copies = any(twin.unnumbered == own and twin.path == repeats[0].path for twin in twins)
    if len(same) == 1 and not had_copies and (not placed or surroundings.size(same[0])):
        return Choice(same[0])  # a heading above it was renamed
    if is_numbered_as_before and at_id and not placed and (at_id in same or not context.repeats):
        return Choice(at_id)
    edited = [node for node in placed if written(node.fingerprint or 0) not in context.repeat_fingerprints]
    if len(edited) == 1 and len(placed) > len(context.repeat_fingerprints):
        return Choice(edited[0])
    if is_numbered_as_before and at_id in edited:
        return Choice(at_id, tuple(node for node in edited if node != at_id))
    return Choice(None, tuple(edited))


def choose_moved_or_renamed(
    surroundings: Surroundings, anchor: Anchor, old: IdParts, same_content: list[Target]
) -> Choice:
    """Choose the node that the target was moved or renamed to, given all nodes that have its content."""
    twins = anchor.context.twins if has_context(anchor) else ()
    alike = [node for node in same_content if _is_same_category(old, parts_of(node))]
    new = [node for node in alike if node.id not in twins and node not in surroundings.repeats(old)]
    new.sort(key=lambda node: likeness(old, parts_of(node)), reverse=True)
    if not has_context(anchor):
        found = _best(old, new)
        found = found if found and _is_likely_without_context(surroundings, old, found, new) else None
    else:
        found = next((node for node in new if _is_renamed_in_place(surroundings, anchor, old, node)), None)
        if not found:
            new = _without_twins(surroundings, anchor, old, new, {node.id for node in alike})
            found = _best(old, new)
            found = found if found and _is_likely(surroundings, anchor, old, found, len(new)) else None
    return (
        Choice(found)
        if found
        else Choice(None, tuple(dict.fromkeys([*new, *_edited_candidates(surroundings, anchor, old)])))
    )


def _is_same_category(old: IdParts, new: IdParts) -> bool:
    return (old.is_code, not old.local_id) == (new.is_code, not new.local_id)


def _best(old: IdParts, ranked: list[Target]) -> Target | None:
    """Return the first of the ranked nodes, unless it ties with the second."""
    scores = [likeness(old, parts_of(node)) for node in ranked[:2]]
    return ranked[0] if ranked and scores[1:] != scores[:1] else None


def _is_renamed_in_place(surroundings: Surroundings, anchor: Anchor, old: IdParts, node: Target) -> bool:
    """Whether the node or its class was renamed. A twin that existed before cannot have the same two neighbours."""
    new, context = parts_of(node), anchor.context
    if new.path != old.path or (surroundings.neighbours(node), surroundings.headings_above(node)) != context[:2]:
        return False
    if new.owner == old.owner:
        return True
    # The members of another class can have the same neighbours, so that class must be new.
    had_such_twin = context.more_twins or any(surroundings.parse_id(twin).name == old.name for twin in context.twins)
    return new.name == old.name and not had_such_twin and not surroundings.repeats(IdParts(old.path, old.owner))


def _without_twins(
    surroundings: Surroundings, anchor: Anchor, old: IdParts, nodes: list[Target], present: set[str]
) -> list[Target]:
    """Drop nodes that may be a known twin under a new id, or a twin that the anchor had no room to list."""
    context = anchor.context
    rivals = [surroundings.parse_id(twin) for twin in context.twins if twin not in present]
    # The twins are listed by likeness, so none of the others is more like the target than the last.
    last = [likeness(old, surroundings.parse_id(twin)) for twin in context.twins[-1:] if context.more_twins]
    return [
        node
        for node in nodes
        if all(likeness(old, parts_of(node)) > bar for bar in (*last, *(likeness(r, parts_of(node)) for r in rivals)))
    ]


def _is_likely(surroundings: Surroundings, anchor: Anchor, old: IdParts, node: Target, count: int) -> bool:
    """Whether a node that is newer than the anchor is likely its target, and not a twin that was added since."""
    alike, twins = likeness(old, parts_of(node)), anchor.context.twins
    has_same_neighbours = bool(old.local_id) and surroundings.neighbours(node) == anchor.context.between
    if not alike.same_local_id:
        if alike.same_name and alike.same_file and has_same_neighbours:  # its class was renamed
            return not surroundings.repeats(IdParts(old.path, old.owner))
        return count == 1 and not twins and _is_distinctive(surroundings, node)
    is_boilerplate = any(surroundings.parse_id(twin).unnumbered == old.unnumbered for twin in twins)
    if not is_boilerplate and surroundings.size(node):
        return True
    return not surroundings.nodes_in(old.path) and (has_same_neighbours or _keeps_folder(old, node))


def _is_likely_without_context(surroundings: Surroundings, old: IdParts, node: Target, nodes: list[Target]) -> bool:
    """Like `_is_likely`, but the twins are unknown, so a short definition is followed only if its whole file moved."""
    alike, is_file_gone = likeness(old, parts_of(node)), not surroundings.nodes_in(old.path)
    if len(nodes) == 1 and _is_distinctive(surroundings, node):
        return alike.same_local_id or alike.same_file or is_file_gone
    new = parts_of(node)
    if alike.same_file and alike.same_name and old.owner and new.owner.rpartition(".")[0] == old.owner:
        return not surroundings.repeats(IdParts(new.path, new.owner))  # its id has gained a qualifier, such as `self`
    if not (alike.same_local_id and is_file_gone):
        return False
    namesakes = [other for other in nodes if parts_of(other).unnumbered == old.unnumbered]
    is_alone = len(nodes) == 1 or (len(namesakes) == 1 and alike.common_suffix > 0)
    return _keeps_folder(old, node) or (is_alone and surroundings.size(node) > 0)


def _is_distinctive(surroundings: Surroundings, node: Target) -> bool:
    """Whether the content is unlikely to match by chance.

    Any non-empty file is, as it includes its definitions' names.
    """
    return surroundings.size(node) >= (_DISTINCTIVE_SIZE if node.local_id else 1)


def _keeps_folder(old: IdParts, node: Target) -> bool:
    """Whether the names of both the file and its folder are unchanged. Many folders have a `models.py`."""
    return likeness(old, parts_of(node)).common_suffix >= min(2, old.path.count("/") + 1)


def _edited_candidates(surroundings: Surroundings, anchor: Anchor, old: IdParts) -> list[Target]:
    """List candidates for a target whose content changed too: an overload, a node in its place, or its id elsewhere."""
    context = anchor.context
    in_file = [
        node for node in surroundings.nodes_in(old.path) if node.local_id and node not in surroundings.repeats(old)
    ]
    siblings = [node for node in in_file if parts_of(node).owner == old.owner]
    overloads = [node for node in siblings if parts_of(node).name == old.name]
    in_place = [
        node for node in siblings if (surroundings.neighbours(node), surroundings.headings_above(node)) == context[:2]
    ]
    moved = within_reach(anchor, surroundings.graph.records.targets_like(old.path, old.local_id))
    with_file = [node for node in moved if likeness(old, parts_of(node)).common_suffix]
    namesakes = next((nodes for nodes in (moved, with_file) if len(nodes) <= _MAX_NAMESAKES), [])
    return [node for node in (*in_place, *overloads, *namesakes) if node.id not in context.twins]
