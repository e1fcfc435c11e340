"""Where an anchor leads now, and whether it is stale.

Invariant: the answer depends on the anchor and the present nodes alone, never on what the index held before.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from kengraph.model.fingerprints import VERSION
from kengraph.model.records import GONE, Anchor
from kengraph.store.reader import GraphReader
from kengraph.store.records import Target

_COMPARABLE = re.compile(rf"{VERSION}:([0-9a-f]{{16}})")


class Followed(NamedTuple):
    target: Target | None
    has_moved: bool = False
    reason: str | None = None  # why it is stale, as the rest of a sentence about the target


def anchor_on(graph: GraphReader, target: Target) -> Anchor:
    value = target.fingerprint
    return Anchor(graph.node(target.key).id, None if value is None else f"{VERSION}:{value % 2**64:016x}")


def follow(graph: GraphReader, anchors: Collection[Anchor]) -> dict[Anchor, Followed]:
    by_id = {anchor.id: graph.records.target_with_id(anchor.id) for anchor in anchors}
    lost = {value for anchor in anchors if not by_id[anchor.id] and (value := _value(anchor)) is not None}
    heirs: dict[int | None, list[Target]] = defaultdict(list)
    for target in graph.records.targets_with_fingerprints(lost) if lost else ():
        heirs[target.fingerprint].append(target)
    return {
        anchor: _in_place(anchor, found) if (found := by_id[anchor.id]) else _lost(anchor, heirs[_value(anchor)])
        for anchor in anchors
    }


def _in_place(anchor: Anchor, target: Target) -> Followed:
    if anchor.fingerprint == GONE:
        return Followed(target, reason="is back")
    if anchor.fingerprint is None or target.fingerprint in (None, _value(anchor)):
        return Followed(target)
    if _value(anchor) is None:
        return Followed(target, reason="may have changed: its fingerprint is from another version of kg")
    return Followed(target, reason="has changed")


def _lost(anchor: Anchor, heirs: list[Target]) -> Followed:
    if len(heirs) == 1:
        return Followed(heirs[0], has_moved=True)
    if anchor.fingerprint == GONE:
        return Followed(None)
    return Followed(None, reason=f"is gone, and {len(heirs)} nodes have its content" if heirs else "is gone")


def _value(anchor: Anchor) -> int | None:
    written = _COMPARABLE.fullmatch(anchor.fingerprint or "")
    return int.from_bytes(bytes.fromhex(written[1]), signed=True) if written else None
