"""`EntityGraph` and its formatting functions."""

import json
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from kengraph import UnknownNameError, UsageError
from kengraph.api.entities import (
    Entity,
    EntityGraph,
    EntityType,
    RelType,
    Stats,
    format_entities_table,
    format_json,
    format_query_result,
)
from kengraph.model.graph import RELATIONSHIP_KINDS
from kengraph.model.records import ENTITY_TYPES


@pytest.fixture
def graph(tmp_path):
    return EntityGraph(tmp_path / "store")


def services(graph, names):
    return [graph.add_entity(Entity(EntityType.SERVICE, name)).id for name in names.split()]


def chain(graph, names):
    ids = services(graph, names)
    for source, target in pairwise(ids):
        graph.add_relationship(source, target, RelType.CALLS)
    return ids


def names(entities):
    return [entity.canonical_name for entity in entities]


def test_add_entity(graph):
    added = graph.add_entity(Entity(EntityType.FUNCTION, "login", project="shop", namespace="auth", text="Slow."))
    assert graph.get_entity(added.id) == added
    assert (added.type, added.canonical_name, added.project, added.namespace) == ("function", "login", "shop", "auth")
    assert added.created_at == added.updated_at <= datetime.now(UTC)
    assert graph.get_entity("nothing") is None


def test_add_entity_dedup(graph, caplog):
    first = graph.add_entity(Entity("service", "le café", "shop"))
    assert graph.add_entity(Entity("service", " le\xa0cafe\u0301 ", "shop")) == first
    assert not caplog.text
    assert graph.add_entity(Entity("decision", "le café", "shop")) == first
    assert "with the type service" in caplog.text
    others = [graph.add_entity(Entity("service", "le café", *scope)) for scope in (("", "shop"), ("shop", "eu"))]
    assert len({first.id, *(other.id for other in others)}) == graph.stats().total_entities == 3


def test_add_relationship(graph):
    web, db = services(graph, "web db")
    added = graph.add_relationship(web, db, RelType.DEPENDS_ON, "compose.yaml:4")
    assert (added.from_id, added.to_id, added.rel_type, added.evidence) == (web, db, "depends_on", "compose.yaml:4")
    assert graph.add_relationship(web, db, "depends_on", "compose.yaml:4") == added
    assert graph.add_relationship(web, db, "depends_on") == added
    assert graph.query_related(db)[1] == [added]
    with pytest.raises(UnknownNameError, match="No entity has the id `cache`"):
        graph.add_relationship(web, "cache", "depends_on")


def test_query_by_name(graph):
    services(graph, "OAuthGateway auth billing ÄUTH")
    assert names(graph.query_by_name("AUTH")) == ["auth", "OAuthGateway"]
    assert names(graph.query_by_name("äu")) == ["ÄUTH"]
    assert graph.query_by_name("%") == graph.query_by_name("authäuth") == []
    assert len(graph.query_by_name("")) == 4


def test_query_related(graph):
    ids = chain(graph, "a b c d e")
    assert names(graph.query_related(ids[0])[0]) == ["a", "b", "c"]
    assert names(graph.query_related(ids[0], depth=0)[0]) == ["a"]
    assert names(graph.query_related(ids[2], depth=1)[0]) == ["c", "b", "d"]
    between_the_last = graph.add_relationship(ids[1], ids[3], "produces")
    assert between_the_last in graph.query_related(ids[2], depth=1)[1]
    assert len(graph.query_related(ids[2], depth=1)[1]) == 3
    assert graph.query_related("nothing") == ([], [])


def test_query_related_max_nodes(graph):
    (hub,) = services(graph, "hub")
    for spoke in services(graph, " ".join(f"s{number:03}" for number in reversed(range(250)))):
        graph.add_relationship(hub, spoke, "contains")
    assert [len(part) for part in graph.query_related(hub)] == [200, 199]
    assert names(graph.query_related(hub, max_nodes=3)[0]) == ["hub", "s000", "s001"]
    assert len(graph.query_related(hub, max_nodes=0)[0]) == 251


def test_remove_entity(graph):
    a, b, c, d = chain(graph, "a b c d")
    graph.remove_entity(b)
    assert names(graph.list()) == ["a", "c", "d"]
    assert graph.query_related(a)[1] == []
    assert [(link.from_id, link.to_id) for link in graph.query_related(c)[1]] == [(c, d)]
    assert graph.stats().total_relationships == 1
    with pytest.raises(UnknownNameError):
        graph.remove_entity(b)


def test_stats(graph):
    web, _ = chain(graph, "web db")
    graph.add_relationship(graph.add_entity(Entity("decision", "Use one database")).id, web, "relates_to")
    assert graph.stats() == Stats(3, 2, {"decision": 1, "service": 2}, {"calls": 1, "relates_to": 1})


def test_format_entities_table(graph):
    web, rule = (graph.add_entity(e) for e in (Entity("service", "web", "shop"), Entity("decision", "署名\nする")))
    assert format_entities_table(graph.list()).split("\n") == [
        "TYPE      NAME       PROJECT  ID",
        f"service   web        shop     {web.id}",
        f"decision  署名 する           {rule.id}",
    ]
    assert format_entities_table([]) == "No entities."


def test_format_query_result(graph):
    web, db = services(graph, "web db")
    graph.add_relationship(web, db, "depends_on", "the runbook")
    entities, relationships = graph.query_related(web)
    assert format_query_result(entities, relationships) == (
        f"{format_entities_table(entities)}\n\nFROM  RELATIONSHIP  TO  EVIDENCE\nweb   depends_on    db  the runbook"
    )


def test_format_json(graph, tmp_path):
    web, _ = chain(graph, "web db")
    graph.save()
    printed, saved = json.loads(format_json(*graph.query_related(web))), (tmp_path / "store/graph.json").read_text()
    assert sorted(printed["entities"], key=lambda entity: entity["id"]) == json.loads(saved)["entities"]
    assert printed["relationships"] == json.loads(saved)["relationships"]
    assert set(printed["relationships"][0]) == {"id", "from_id", "to_id", "rel_type", "evidence", "created_at"}


def test_list_filters_by_type_and_project(graph):
    for entity in (Entity("service", "a", "shop"), Entity("service", "b"), Entity("pattern", "c", "shop")):
        graph.add_entity(entity)
    assert names(graph.list("service")) == ["a", "b"]
    assert names(graph.list(project="shop")) == ["a", "c"]
    assert names(graph.list(EntityType.PATTERN, "shop")) == ["c"]


def test_any_other_type_is_refused_with_the_valid_ones(graph):
    assert (tuple(EntityType), tuple(RelType)) == (ENTITY_TYPES, RELATIONSHIP_KINDS)
    (web,) = services(graph, "web")
    for refused in (lambda: graph.add_entity(Entity("person", "Ada")), lambda: graph.list("person")):
        with pytest.raises(UsageError, match=", ".join(EntityType)):
            refused()
    with pytest.raises(UsageError, match=", ".join(RelType)):
        graph.add_relationship(web, web, "likes")


def test_save_keeps_what_another_writer_did_meanwhile(graph, tmp_path):
    a, b = services(graph, "a b")
    assert not (tmp_path / "store").exists()
    graph.save()
    other = EntityGraph(tmp_path / "store")
    other.add_relationship(*services(other, "c"), a, "calls")
    other.remove_entity(b)
    other.save()
    graph.remove_entity(a)
    services(graph, "d")
    graph.save()
    assert names(graph.list()) == names(EntityGraph(tmp_path / "store").list()) == ["c", "d"]
    assert graph.stats().total_relationships == 0
