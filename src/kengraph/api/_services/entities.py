"""The types that `EntityGraph` accepts and returns."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from enum import StrEnum
from typing import Self


class EntityType(StrEnum):
    FILE = "file"
    FUNCTION = "function"
    CLASS = "class"
    API_ENDPOINT = "api_endpoint"
    CONFIG_KEY = "config_key"
    SERVICE = "service"
    PACKAGE = "package"
    DECISION = "decision"
    PATTERN = "pattern"
    INCIDENT = "incident"


class RelType(StrEnum):
    DEPENDS_ON = "depends_on"
    IMPORTS = "imports"
    CALLS = "calls"
    CONTAINS = "contains"
    CONFIGURES = "configures"
    PRODUCES = "produces"
    CONSUMES = "consumes"
    RELATES_TO = "relates_to"


@dataclass(frozen=True)
class Entity:
    """`EntityGraph.add_entity` sets the id and the times."""

    type: EntityType | str
    canonical_name: str
    project: str = ""
    namespace: str = ""
    _: KW_ONLY
    text: str = ""
    id: str = ""
    created_at: datetime | None = None
    updated_at: datetime | None = None


@dataclass(frozen=True)
class Relationship:
    id: str
    from_id: str
    to_id: str
    rel_type: RelType
    evidence: str
    created_at: datetime | None


class Related(tuple[list[Entity], list[Relationship]]):
    """A pair of entities and relationships, which also tells whether `max_nodes` truncated it."""

    _truncated: bool

    def __new__(cls, entities: list[Entity], relationships: list[Relationship], truncated: bool = False) -> Self:
        pair = super().__new__(cls, (entities, relationships))
        pair._truncated = truncated
        return pair

    def __getnewargs__(self) -> tuple[list[Entity], list[Relationship]]:
        return self[0], self[1]

    @property
    def truncated(self) -> bool:
        return self._truncated
