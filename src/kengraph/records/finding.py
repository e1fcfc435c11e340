"""Query the records of one file in memory. A Finder is valid for as long as the records do not change."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from kengraph.model.errors import AmbiguousNameError, UnknownNameError, listing
from kengraph.model.graph import RECORD_PREFIX
from kengraph.model.records import normal
from kengraph.model.results import Stats
from kengraph.records.collection import Records
from kengraph.records.fields import Record
from kengraph.records.views import as_node


class Reached(NamedTuple):
    ids: list[str]
    relationships: list[Record]
    truncated: bool


class Finder:
    def __init__(self, records: Records) -> None:
        self._records = records

    def listed(self, type: str | None, project: str | None) -> list[str]:
        entities = self._records.entities
        return [
            id_
            for id_ in self._ranks
            if (not type or entities[id_]["type"] == type) and (not project or entities[id_]["project"] == project)
        ]

    def matching(self, text: str) -> list[str]:
        """Find the entities whose name contains the text, ignoring case. Shorter names match better, so come first."""
        wanted, (names, ends, ids) = normal(text).lower(), self._names
        found, at = [], names.find(wanted)
        while ids and 0 <= at < ends[-1]:
            index = bisect_right(ends, at)
            if at + len(wanted) <= ends[index]:  # otherwise it runs into the next name
                found.append(ids[index])
            at = names.find(wanted, ends[index])
        return found

    def related(self, starts: Sequence[str], depth: int, max_nodes: int) -> Reached:
        """Walk the relationships breadth first, in both directions. `max_nodes` of 0 means no limit."""
        reached: dict[str, None] = {}
        level, truncated = list(starts), False
        for distance in range(depth + 1):
            room = max_nodes - len(reached) if max_nodes else len(level)
            reached.update(dict.fromkeys(level[:room]))
            truncated = len(level) > room
            if truncated or not level or distance == depth:
                break
            ends = {link[end] for id_ in level for link in self._links.get(id_, ()) for end in ("from_id", "to_id")}
            level = sorted(ends - reached.keys(), key=self._ranks.__getitem__)
        among = {
            link["id"]: link
            for id_ in reached
            for link in self._links.get(id_, ())
            if link["from_id"] == id_ and link["to_id"] in reached
        }
        return Reached(list(reached), list(among.values()), truncated)

    def stats(self) -> Stats:
        entities, links = self._records.entities.values(), self._records.relationships.values()
        by_type = Counter(sorted(entity["type"] for entity in entities))
        by_kind = Counter(sorted(link["rel_type"] for link in links))
        return Stats(len(entities), len(links), dict(by_type), dict(by_kind))

    @cached_property
    def _ranks(self) -> dict[str, int]:
        entities = self._records.entities
        ordered = sorted(entities, key=lambda id_: (entities[id_]["canonical_name"], id_))
        return {id_: rank for rank, id_ in enumerate(ordered)}

    @cached_property
    def _names(self) -> tuple[str, list[int], list[str]]:
        """All names as one string, which is much faster to search than a list, with each name's end and id."""
        entities = self._records.entities
        ordered = sorted(self._ranks, key=lambda id_: len(entities[id_]["canonical_name"]))
        names = [normal(entities[id_]["canonical_name"]).lower() for id_ in ordered]
        return "".join(names), list(accumulate(map(len, names))), ordered

    @cached_property
    def _links(self) -> dict[str, list[Record]]:
        """Each entity's relationships with other entities."""
        links, entities = defaultdict(list), self._records.entities
        for _, link in sorted(self._records.relationships.items()):
            if link["from_id"] in entities and link["to_id"] in entities:
                for end in {link["from_id"], link["to_id"]}:
                    links[end].append(link)
        return links


def entity_named(records: Records, name: str, path: str) -> str | None:
    """Return the id of the entity that has this id or exactly this name."""
    for id_ in (name, name.removeprefix(RECORD_PREFIX)):
        if id_ in records.entities:
            return id_
    wanted = normal(name)
    ids = [id_ for id_, entity in records.entities.items() if normal(entity["canonical_name"]) == wanted]
    if len(ids) > 1:
        message = f"`{name}` could mean {len(ids)} records. Name one by its id:{_listing(records, ids)}"
        raise AmbiguousNameError(message, [as_node(records, id_, path) for id_ in ids if id_ in records.entity_places])
    return ids[0] if ids else None


def unknown(records: Records, name: str, path: str) -> UnknownNameError:
    from difflib import get_close_matches

    by_name = {entity["canonical_name"].lower(): id_ for id_, entity in records.entities.items()}
    near = get_close_matches(name.lower()[:200], by_name, n=5, cutoff=0.7)
    ids = [by_name[known] for known in near] or Finder(records).matching(name)[:5]
    advice = f"Did you mean one of these?{_listing(records, ids)}" if ids else "`kg list --recorded` shows them all."
    nodes = [as_node(records, id_, path) for id_ in ids if id_ in records.entity_places]
    return UnknownNameError(f"No record is named `{name}`. {advice}", nodes)


def _listing(records: Records, ids: list[str]) -> str:
    def line(entity: Record) -> str:
        scope = "".join(f", {field} {entity[field]}" for field in ("project", "namespace") if entity[field])
        return f"{entity['id']}  ({entity['type']} `{entity['canonical_name']}`{scope})"

    return listing([line(records.entities[id_]) for id_ in ids])
