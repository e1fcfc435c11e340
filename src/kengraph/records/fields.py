"""Create and validate records. A record is the JSON object from the file, so unknown fields are preserved."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, TypeAlias

from kengraph.model.arguments import one_of
from kengraph.model.errors import UsageError
from kengraph.model.graph import RECORD_PREFIX, RELATIONSHIP_KINDS
from kengraph.model.records import ENTITY_TYPES, Anchor, AnchorContext, normal

Record: TypeAlias = dict[str, Any]
ANCHOR_FIELDS = ("anchor", "from_anchor", "evidence_anchor")
_SLUG_LENGTH = 40
_MAX_OFFSET = 10**9


def now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def entity_key(entity: Record) -> tuple[str, ...]:
    return normal(entity["canonical_name"]), normal(entity["project"]), normal(entity["namespace"])


def relationship_key(link: Record) -> tuple[str, ...]:
    return link["from_id"], link["rel_type"], link["to_id"], link["evidence"], link.get("original_type") or ""


def entity_id(entity: Record) -> str:
    """Make an id. Its hash comes first to keep `ADR 12` and `ADR 13` apart, since adjacent lines conflict in git."""
    key = entity_key(entity)
    slug = "-".join(re.findall(r"[A-Za-z0-9]+", key[0])).lower()[:_SLUG_LENGTH]
    return f"{RECORD_PREFIX}{_digest(key)[:12]}-{slug}".rstrip("-")


def relationship_id(link: Record) -> str:
    return f"link:{_digest(relationship_key(link))[:16]}"


def _digest(key: tuple[str, ...]) -> str:
    return sha256(json.dumps(key).encode()).hexdigest()


def node_id_of(entity_id: str) -> str:
    """Return an entity's node id. The prefix keeps another program's ids apart from those of extracted nodes."""
    return entity_id if entity_id.startswith(RECORD_PREFIX) else RECORD_PREFIX + entity_id


def new_entity(type: str, name: str, project: str = "", namespace: str = "", text: str = "") -> Record:
    stamp = now()
    fields = {"type": type, "canonical_name": name, "project": project, "namespace": namespace, "text": text}
    entity = checked_entity({"id": "", **fields, "created_at": stamp, "updated_at": stamp})
    if "\0" in name + project + namespace:
        raise UsageError("A record's name cannot contain a NUL, since it could not be typed on a command line.")
    return entity | dict(zip(("canonical_name", "project", "namespace"), entity_key(entity), strict=True))


def new_relationship(from_id: str, kind: str, to_id: str, evidence: str = "", **more: Any) -> Record:
    fields = {"from_id": from_id, "to_id": to_id, "rel_type": kind, "evidence": evidence}
    return checked_relationship({"id": "", **fields, "created_at": now(), **more})


def checked_entity(entity: Record) -> Record:
    """Validate an entity and fill in its optional fields. Raises UsageError."""
    _check_texts(entity, ("type", "canonical_name"), ("id", "project", "namespace", "text"))
    entity["type"] = one_of(ENTITY_TYPES, "entity type", entity["type"])
    entity["id"] = entity["id"] or entity_id(entity)
    return entity


def checked_relationship(link: Record) -> Record:
    _check_texts(link, ("from_id", "to_id", "rel_type"), ("id", "evidence"))
    link["rel_type"] = one_of(RELATIONSHIP_KINDS, "relationship type", link["rel_type"])
    for field in ANCHOR_FIELDS:
        if link.get(field) is not None and not _is_anchor(link[field]):
            raise UsageError(
                f"`{field}` must be an object with an `id`, a `fingerprint`, and any `offset` as a number."
            )
        if link.get(field) and not _is_context(link[field].get("context") or {}):
            raise UsageError(f"The `context` in `{field}` is not as kg wrote it. Remove that field.")
    link["id"] = link["id"] or relationship_id(link)
    return link


def _check_texts(record: Record, required: tuple[str, ...], optional: tuple[str, ...]) -> None:
    for field in optional:
        if record.get(field) is None:
            record[field] = ""
    for field in (*required, *optional):
        if field in record and not is_text(record[field]):
            raise UsageError(f"`{field}` must be Unicode text, not {record[field]!a:.60}.")
    for field in required:
        if not record.get(field, "").strip():
            raise UsageError(f"`{field}` is missing or empty. Give it a value.")
    if not is_text(record.get("original_type") or ""):
        raise UsageError("`original_type` must be Unicode text.")
    for field in ("created_at", "updated_at"):
        try:
            time_of(record, field)
        except (TypeError, ValueError):
            raise UsageError(f"`{field}` must be a time such as {now()}, not {record[field]!a:.60}.") from None


def is_text(value: object) -> bool:
    """Whether a value is valid Unicode. JSON and the command line can give lone surrogates, which cannot be stored."""
    return isinstance(value, str) and (value.isascii() or not re.search("[\ud800-\udfff]", value))


def _is_anchor(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    offset, fingerprint = value.get("offset", 0), value.get("fingerprint")
    is_offset = isinstance(offset, int) and abs(offset) < _MAX_OFFSET
    return is_text(value.get("id")) and (fingerprint is None or is_text(fingerprint)) and is_offset


def _is_context(value: object) -> bool:
    def fits(given: object, default: object) -> bool:
        if isinstance(default, tuple):
            return isinstance(given, list) and all(map(is_text, given))
        return is_text(given) if isinstance(default, str) else isinstance(given, int)

    defaults = AnchorContext._field_defaults
    return isinstance(value, dict) and all(fits(value[name], defaults[name]) for name in value.keys() & defaults.keys())


def time_of(record: Record, field: str) -> datetime | None:
    if record.get(field) in (None, ""):
        return None
    time = datetime.fromisoformat(record[field])
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def anchor_of(link: Record, end: str) -> Anchor:
    """Return the anchor of an end that is not an entity. One written by hand may have no fingerprint."""
    for field in ("from_anchor", "anchor") if end == "from_id" else ("anchor",):
        if (stored := link.get(field)) and stored["id"] == link[end]:
            return _anchor(stored)
    return Anchor(link[end], None)


def evidence_anchor_of(link: Record) -> Anchor | None:
    stored = link.get("evidence_anchor")
    return _anchor(stored) if stored else None


def anchors_of(link: Record, entities: Collection[str]) -> tuple[Anchor | None, Anchor | None, Anchor | None]:
    """Return the anchors of a relationship's source, target and evidence."""
    source, target = (None if link[end] in entities else anchor_of(link, end) for end in ("from_id", "to_id"))
    return source, target, evidence_anchor_of(link)


def _anchor(stored: Record) -> Anchor:
    return Anchor(stored["id"], stored.get("fingerprint"), AnchorContext.from_json(stored.get("context") or {}))


def stored_anchor(anchor: Anchor, old: Record | None = None) -> Record:
    """Return an anchor as JSON, keeping the `offset` and the unknown fields of the one that it replaces."""
    context = anchor.context.as_json()
    kept = {name: value for name, value in (old or {}).items() if name != "context"}
    return kept | {"id": anchor.id, "fingerprint": anchor.fingerprint} | ({"context": context} if context else {})


def anchor_fields(source: Anchor | None, target: Anchor | None, old: Record | None = None) -> Record:
    """Return a link's anchor fields. `anchor` is for the extracted end, or for the target if both are extracted."""
    anchors = zip(("anchor", "from_anchor"), filter(None, (target, source)), strict=False)
    return {field: stored_anchor(anchor, (old or {}).get(field)) for field, anchor in anchors}
