"""Import another graph.json, or the JSON Lines of the MCP reference memory server. A repeat changes nothing."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from kengraph.model.errors import RecordsError, UsageError
from kengraph.model.graph import RELATIONSHIP_KINDS
from kengraph.model.records import ENTITY_TYPES, MAX_RECORDS_SIZE
from kengraph.records import fields
from kengraph.records.collection import Records
from kengraph.records.fields import Record
from kengraph.records.json_values import value_at
from kengraph.records.merging import merge_fields
from kengraph.records.parsing import parse, text_of

_OTHER_ENTITY, _OTHER_RELATIONSHIP = "pattern", "relates_to"  # for the types that we do not have
_MEMORY_LINE = re.compile(r'\s*\{[^\n]*"type"\s*:\s*"(?:entity|relation)"')


def read(path: Path, warn: Callable[[str], None]) -> Records:
    try:
        with path.open("rb") as stream:  # it may be a pipe, whose size is unknown
            content = stream.read(MAX_RECORDS_SIZE + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Give a graph.json or a memory.jsonl.") from None
    if len(content) > MAX_RECORDS_SIZE:
        raise RecordsError(f"{path} has more than the {MAX_RECORDS_SIZE:,} bytes that kg reads. Import a part of it.")
    text = text_of(content, str(path))
    if not text.strip():
        return Records()
    is_ours = re.search(r'"entities"\s*:\s*[\[n]', text) and not _MEMORY_LINE.match(text)
    return parse(text, str(path)) if is_ours else _parse_memory_lines(text, str(path), warn)


def import_records(records: Records, incoming: Records, warn: Callable[[str], None]) -> None:
    """Add the incoming records. Entities get new ids, since another program's may collide with ours."""
    ids = {old: _put(records, entity, warn)["id"] for old, entity in incoming.entities.items()}
    for link in incoming.relationships.values():
        link = link | {end: ids.get(link[end], link[end]) for end in ("from_id", "to_id")}
        records.add_relationship(link | {"id": fields.relationship_id(link)})
    records.unknown_fields = incoming.unknown_fields | records.unknown_fields


def _put(records: Records, entity: Record, warn: Callable[[str], None]) -> Record:
    first = records.duplicate_of(entity)
    if first is None:
        return records.add_entity(entity | {"id": fields.entity_id(entity)})
    if first["type"] != entity["type"] and "original_type" not in entity:
        warn(f"`{first['canonical_name']}` keeps its type {first['type']}, and is not made a {entity['type']}.")
    kept = {name: first[name] for name in ("id", "type", "canonical_name", "project", "namespace")}
    times = {name: first.get(name) for name in ("created_at", "updated_at")}
    before = first | times
    both = merge_fields(before, entity | kept | times, {}, warn)
    if both != before:
        records.entities[first["id"]] = both | {"updated_at": fields.now()}
    return first


def _parse_memory_lines(text: str, shown: str, warn: Callable[[str], None]) -> Records:
    records, ends = Records(), {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line:
            continue
        try:
            item, length = value_at(line, 0)
            if length < len(line):
                raise ValueError("text follows the end of the object")
            if not isinstance(item, dict) or item.get("type") not in ("entity", "relation"):
                raise UsageError('this line is not in the memory format: its "type" must be "entity" or "relation".')
            if item.pop("type") == "entity":
                _put(records, _entity(item), warn)
            else:
                pair = [fields.new_entity(_OTHER_ENTITY, _pop_text(item, end)) for end in ("from", "to")]
                ends.update({entity["id"]: (number, entity) for entity in pair})
                records.add_relationship(_relationship(item, pair[0]["id"], pair[1]["id"]))
        except ValueError as error:
            raise RecordsError(
                f"{shown}:{number}: this is not JSON: {getattr(error, 'msg', error)}. "
                "Give a graph.json or a memory server's JSON Lines. Nothing was imported."
            ) from None
        except UsageError as error:
            raise RecordsError(f"{shown}:{number}: {error} Nothing was imported.") from None
    for id_, (number, entity) in ends.items():
        if id_ not in records.entities:  # the server lets a relation name anything
            warn(f"{shown}:{number}: `{entity['canonical_name']}` has no entity line, so only its name is imported.")
            records.add_entity(entity | {"original_type": ""})
    return records


def _entity(item: dict[str, Any]) -> Record:
    name, original = _pop_text(item, "name"), _pop_text(item, "entityType")
    observations = item.pop("observations", None) or []
    if not isinstance(observations, list) or not all(map(fields.is_text, observations)):
        raise UsageError("`observations` must be a list of strings.")
    entity = fields.new_entity(_nearest(original, ENTITY_TYPES, _OTHER_ENTITY), name, text="\n".join(observations))
    return _with_extra_fields(entity | {"original_type": original, "observations": observations}, item)


def _relationship(item: dict[str, Any], from_id: str, to_id: str) -> Record:
    original = _pop_text(item, "relationType")
    kind = _nearest(original, RELATIONSHIP_KINDS, _OTHER_RELATIONSHIP)
    return _with_extra_fields(fields.new_relationship(from_id, kind, to_id, original_type=original), item)


def _pop_text(item: dict[str, Any], field: str) -> str:
    value = item.pop(field, None)
    if not fields.is_text(value):
        raise UsageError(f"`{field}` is missing, or is not text.")
    return str(value)


def _with_extra_fields(record: Record, rest: dict[str, Any]) -> Record:
    """Keep the fields that forks of the server add, under one key so that none is mistaken for one of ours."""
    return record | {"original_fields": rest} if rest else record


def _nearest(original: str, valid: Collection[str], otherwise: str) -> str:
    """Match a type to one of ours, ignoring case and separators, as in `API Endpoint` and `dependsOn`."""
    letters = re.sub(r"[\s_-]", "", original).lower()
    return next((known for known in valid if known.replace("_", "") == letters), otherwise)
