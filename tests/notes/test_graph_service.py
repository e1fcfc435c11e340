"""The graph of notes, its scanner and its events."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from kengraph import SettingsError, UnknownNameError, UsageError
from kengraph.api.notes import (
    AdjacencyList,
    EventBus,
    ExtractedReference,
    FileContentChangedEvent,
    FileOpenedEvent,
    GraphCacheInvalidatedEvent,
    GraphConfig,
    GraphDataComputedEvent,
    GraphFilterChangedEvent,
    GraphLink,
    GraphNode,
    GraphNodeType,
    GraphRefType,
    GraphScope,
    GraphService,
    ReferenceScanner,
)
from kengraph.indexing import reading

SCANNER = ReferenceScanner()


def targets(references):
    return [(reference.target_id, reference.ref_type) for reference in references]


def ids(graph):
    return {node.id for node in graph.nodes}


def ends(graph):
    return {(link.source_id, link.target_id) for link in graph.links}


def vault(folder, **notes):
    for name, text in notes.items():
        folder.write(name.replace("__", "/") + ".md", text)
    return folder.project.notes


@pytest.fixture
def three(folder):
    return vault(folder, doc1="# One\n[a](doc2.md) [b](doc3.md)", doc2="# Two\n[c](doc3.md)", doc3="Third.")


def test_the_scanner_extracts_block_refs():
    found = SCANNER.extract_block_refs("d", "See ((abc-123)) for details and ((def-456)).")
    assert targets(found) == [("abc-123", GraphRefType.BLOCK_REF), ("def-456", GraphRefType.BLOCK_REF)]


def test_the_scanner_extracts_local_links_and_ignores_urls():
    found = SCANNER.extract_doc_links("d", "\r\nLink to [note](other.md) and [web](https://example.com), [p](a.png).")
    assert found == [ExtractedReference("d", "other.md", GraphRefType.DOC_LINK, "note", 2)]


def test_the_scanner_extracts_tags():
    found = SCANNER.extract_tags("d", "Tagged with #project-alpha and #review.")
    assert targets(found) == [("project-alpha", GraphRefType.TAG), ("review", GraphRefType.TAG)]


def test_the_scanner_ignores_code_blocks():
    assert SCANNER.scan("d", "```\n((fake-ref))\n```\n") == []


def test_a_scan_is_the_four_extractions_in_turn():
    text = '#tag !((b)) ![[e]]\n\n[[w|shown]] ((a "text")) ^own\n'
    parts = (SCANNER.extract_block_refs, SCANNER.extract_doc_links, SCANNER.extract_embeds, SCANNER.extract_tags)
    assert SCANNER.scan("d", text) == [reference for extract in parts for reference in extract("d", text)]
    assert [(r.source_block_id, r.target_id, r.alias, r.line_number) for r in SCANNER.scan("d", text)] == [
        ("d#^own", "a", "text", 3),
        ("d#^own", "w", "shown", 3),
        ("d", "b", "", 1),
        ("d", "e", "", 1),
        ("d", "tag", "", 1),
    ]


def test_the_global_graph_has_each_document_and_link(three):
    graph = three.get_global_graph()
    assert (graph.node_count, graph.link_count, graph.is_empty) == (3, 3, False)
    assert [node.label for node in graph.nodes] == ["One", "Two", "doc3"]
    assert graph.links[0] == GraphLink("doc1.md", "doc2.md", GraphRefType.DOC_LINK, "a")


def test_ref_count_is_of_incoming_links(three):
    graph = three.get_global_graph()
    assert [graph.find_node(f"doc{n}.md").ref_count for n in (1, 2, 3)] == [0, 1, 2]
    assert graph.find_node("doc4.md") is None


def test_a_local_graph_reaches_both_ways_to_its_depth(folder):
    notes = vault(folder, A="[[B]]", B="[[C]]", C="[[D]]", D="[[E]]", E="")
    assert ids(notes.get_local_graph("C.md", 0)) == {"C.md"}
    assert ends(notes.get_local_graph("C.md", 1)) == {("B.md", "C.md"), ("C.md", "D.md")}
    assert ids(notes.get_local_graph("C", 2)) == {f"{name}.md" for name in "ABCDE"}
    assert ids(notes.get_local_graph("A")) == {f"{name}.md" for name in "ABCD"}
    assert notes.get_local_graph("nowhere").is_empty
    with pytest.raises(UsageError, match="depth"):
        notes.get_local_graph("A", -1)


def test_min_refs(folder):
    notes = vault(folder, none="[[one]] " + "[[three]] " * 3 + "[[five]] " * 5, one="", three="", five="")
    config = GraphConfig()
    config.min_refs = 2
    assert ids(notes.get_global_graph(config)) == {"three.md", "five.md"}


@pytest.mark.parametrize(
    ("config", "hidden"),
    [
        (GraphConfig(), set()),
        (GraphConfig(show_daily_notes=False), {"n/2024-01-05.md"}),
        (GraphConfig(show_tag_nodes=False), {"tag:t"}),
        (GraphConfig(min_refs=1), {"n/2024-01-05.md", "n/b.md"}),
        (GraphConfig(include_types={GraphNodeType.DOCUMENT}), {"tag:t", "n/b.md#part"}),
        (GraphConfig(include_types=["tag", "heading"]), {"n/2024-01-05.md", "n/a.md", "n/b.md"}),
    ],
)
def test_every_filter_holds_in_every_scope(folder, config, hidden):
    notes = vault(folder, n__a="#t [[b#Part]]", n__b="## Part", **{"n__2024-01-05": "[[a]]"})
    scopes = (
        notes.get_global_graph(config),
        notes.get_local_graph("a", 2, config),
        notes.get_notebook_graph("n", config),
    )
    for graph in scopes:
        assert ids(graph) == {"n/a.md", "n/b.md", "n/b.md#part", "n/2024-01-05.md", "tag:t"} - hidden
        assert {end for link in ends(graph) for end in link} <= ids(graph)


def test_an_orphan_has_no_link_either_way(folder):
    notes = vault(folder, n__out="[[in#^b]]", n__in="x ^b", n__tagged="#t", n__alone="# A\n[toc](#a) [[unwritten]]")
    config = GraphConfig(show_orphan_nodes=False)
    assert "n/alone.md" in ids(notes.get_global_graph())
    for graph in (notes.get_global_graph(config), notes.get_notebook_graph("n", config)):
        assert ids(graph) == {"n/out.md", "n/in.md", "n/in.md#^b", "n/tagged.md", "tag:t"}
    assert notes.get_local_graph("alone", 1, config).is_empty
    assert "n/tagged.md" not in ids(notes.get_global_graph(replace(config, show_tag_nodes=False)))


def test_all_node_types_and_link_types(folder):
    blocks = ["## H", "Text", "* Item", "```\ncode\n```", "| a |\n|---|\n| b |", "> Quote", "$$\nx\n$$", "Unused"]
    notes = vault(
        folder,
        Blocks="".join(f'{block}\n{{: id="b{n}"}}\n\n' for n, block in enumerate(blocks)),
        a="((b0)) ((b1)) ((b2)) ((b3)) ((b4)) ((b5)) !((b6)) [[Blocks]] #t and blocks",
    )
    graph = notes.get_global_graph(GraphConfig(show_mentions=True))
    by_id = {node.id: node.type for node in graph.nodes}
    assert by_id.pop("Blocks.md#h") == "heading"
    assert [by_id[f"Blocks.md#^b{n}"] for n in range(1, 7)] == list(GraphNodeType)[2:8]
    assert {node.type for node in graph.nodes} == set(GraphNodeType)
    assert {link.ref_type for link in graph.links} == set(GraphRefType)
    assert {link.ref_type for link in graph.links if link.is_bidirectional} == {"tag", "mention"}
    assert (graph.node_count, graph.find_node("Blocks.md#^b1").label) == (10, "Text")
    assert GraphRefType.MENTION not in {link.ref_type for link in notes.get_global_graph().links}


def test_a_link_to_a_block_makes_the_documents_neighbours(folder):
    notes = vault(folder, a="[[b#^x]]", b="[[c]] ^x\n\nOther ^y", c="")
    assert ids(notes.get_local_graph("a", 1)) == {"a.md", "b.md", "b.md#^x"}
    assert ends(notes.get_local_graph("b", 1)) == {("a.md", "b.md#^x"), ("b.md#^x", "c.md")}
    assert [node.ref_count for node in notes.get_global_graph().nodes] == [0, 0, 1, 1]
    documents = notes.get_global_graph(GraphConfig(include_types={"document"}))
    assert ends(documents) == {("a.md", "b.md"), ("b.md", "c.md")}


def test_a_local_graph_crosses_tags_only_on_request(folder):
    notes = vault(folder, a="#t", b="#t")
    assert ids(notes.get_local_graph("a", 3)) == {"a.md", "tag:t"}
    assert ids(notes.get_local_graph("a", 3, GraphConfig(cross_tags=True))) == {"a.md", "b.md", "tag:t"}
    assert ids(notes.get_local_graph("#t", 1)) == {"a.md", "b.md", "tag:t"}


def test_a_notebook_is_a_top_level_folder(folder):
    notes = vault(folder, work__deep__a="[[b]] [[c]]", work__b="", home__c="#t", loose="")
    assert ends(notes.get_notebook_graph("work")) == {("work/deep/a.md", "work/b.md")}
    assert ids(notes.get_notebook_graph("")) == {"loose.md"}
    assert notes.get_notebook_graph("none").is_empty
    assert ids(folder.project.note_graph("c", notebook="work")) == {"work/deep/a.md", "work/b.md"}
    with pytest.raises(UnknownNameError, match="home, work"):
        folder.project.note_graph(notebook="none")


def test_the_graph_is_kept_until_it_is_invalidated_or_recomputed(folder, three):
    three.get_global_graph()
    folder.write("doc3.md", "[[doc1]]")
    assert three.get_global_graph().link_count == 3
    three.invalidate_cache()
    assert ("doc3.md", "doc1.md") in ends(three.get_global_graph())
    folder.write("doc4.md", "")
    three.recompute()
    assert three.get_global_graph().node_count == 4
    folder.write("doc5.md", "").status()
    assert three.get_global_graph().node_count == 5


@pytest.mark.parametrize("event", [FileContentChangedEvent, FileOpenedEvent])
def test_a_file_event_has_only_that_file_extracted_again(folder, three, event, monkeypatch):
    three.get_global_graph()
    seen, stored, store = [], [], reading.Reading._store
    monkeypatch.setattr(reading.Reading, "_store", lambda *call: (stored.append(call[1]), store(*call)))
    three.event_bus.subscribe(GraphCacheInvalidatedEvent, seen.append)
    folder.write("doc3.md", "[[doc1]]")
    three.event_bus.publish(event("doc3.md"))
    assert (three.get_global_graph().link_count, stored, len(seen)) == (4, ["doc3.md"], 1)
    three.close()
    three.event_bus.publish(event("doc3.md"))
    assert len(seen) == 1


def test_queries_publish_their_results_and_changes_of_filter(folder, three):
    bus, seen = EventBus(), []
    bus.subscribe(object, seen.append)
    service = GraphService(folder.project, bus)
    service.get_global_graph()
    service.get_local_graph("doc1", 0)
    service.get_notebook_graph("", GraphConfig(min_refs=1))
    assert seen.pop(2) == GraphFilterChangedEvent(GraphConfig(min_refs=1))
    assert [(e.scope, e.node_count, e.link_count) for e in seen] == [
        ("global", 3, 3),
        ("local", 1, 0),
        ("notebook", 2, 1),
    ]


def test_a_background_result_arrives_through_the_queue(folder, three):
    seen = []
    three.event_bus.subscribe(GraphDataComputedEvent, lambda event: seen.append((event, threading.current_thread())))
    data = three.compute_in_background(GraphScope.LOCAL, "doc3", depth=1).result(60)
    assert seen == []
    assert three.event_bus.process_queued() == 1
    assert seen.pop() == (GraphDataComputedEvent(GraphScope.LOCAL, 3, 3, data), threading.current_thread())
    folder.write(".kg/config.toml", "oops")
    error = three.compute_in_background().exception(60)
    three.event_bus.process_queued()
    assert isinstance(error, SettingsError) and seen[0][0].error is error


def test_threads_see_whole_graphs_while_files_change(folder, three):
    def work(number):
        if number % 4 == 0:
            folder.write(f"draft{number}.tmp", "[[doc1]]")
            (folder.root / f"draft{number}.tmp").rename(folder.root / f"new{number}.md")
            three.invalidate_cache()
        graph = three.get_global_graph()
        return graph.node_count == graph.link_count and (number % 4 or f"new{number}.md" in ids(graph))

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(40)))


def test_subscriptions_can_be_cancelled_and_a_failing_handler_stops_no_other(caplog):
    bus, seen = EventBus(), []
    bus.subscribe(FileOpenedEvent, lambda event: later.cancel() or 1 / 0)
    later = bus.subscribe(FileOpenedEvent, lambda event: seen.append("cancelled"))
    with bus.subscribe(FileOpenedEvent, lambda event: seen.append(event.path)):
        bus.queue(FileOpenedEvent("queued"))
        bus.publish(FileOpenedEvent("direct"))
        bus.publish(FileContentChangedEvent("other"))
        bus.process_queued()
    bus.publish(FileOpenedEvent("too late"))
    assert seen == ["direct", "queued"]
    assert "ZeroDivisionError" in caplog.text


def test_the_settings_are_the_default_config(folder, three):
    assert three.default_config() == GraphConfig(0, True, True, True, set(), -300.0, 100.0, 4.0, 24.0, "force-directed")
    chosen = {"min_refs": 1, "show_daily_notes": False, "show_tag_nodes": False, "show_orphans": False}
    chosen |= {"local_depth": 0, "force_strength": -5, "link_distance": 7.5, "layout_algorithm": "radial"}
    for key, value in chosen.items():
        folder.project.set_config(f"knowledgebase.graph.{key}", value)
    folder.project.set_config("exclude", ["x"])
    assert three.default_config() == GraphConfig(1, False, False, False, set(), -5.0, 7.5, 4.0, 24.0, "radial")
    assert ids(three.get_local_graph("doc2")) == {"doc2.md"}
    folder.project.set_config("knowledgebase.graph.min_refs", None)
    assert three.default_config().min_refs == 0
    with pytest.raises(SettingsError, match="radial"):
        folder.project.set_config("knowledgebase.graph.layout_algorithm", "spiral")
    with pytest.raises(UsageError, match="math_block"):
        GraphConfig(include_types={"note"})


def test_size_factor_and_the_adjacency_list():
    assert [GraphNode("a", ref_count=count).size_factor for count in (-1, 0, 1, 7)] == [1, 1, 2, 4]
    adjacency = AdjacencyList()
    for edge in ("ab", "ac", "bc"):
        adjacency.add_edge(*edge)
    assert [(adjacency.in_degree(id_), adjacency.out_degree(id_)) for id_ in "abcd"] == [(0, 2), (1, 1), (2, 0), (0, 0)]
    assert (adjacency.incoming["c"], adjacency.all_node_ids) == (["a", "b"], set("abc"))


def test_the_commands(folder):
    vault(folder, a="[[Beta|see]] #t", Beta="", c="About beta.")

    def answer(*arguments):
        return json.loads(folder.kg(*arguments, "--format", "json").stdout)

    graph = answer("notes", "a", "--no-tags")
    assert graph["links"] == [{"source_id": "a.md", "target_id": "Beta.md", "ref_type": "doc_link", "label": "see"}]
    assert graph["nodes"][0] == {
        "id": "Beta.md",
        "notebook_id": "",
        "label": "Beta",
        "type": "document",
        "ref_count": 1,
        "is_daily_note": False,
        "icon": "",
        "size_factor": 2.0,
    }
    cut = answer("notes", "--mentions", "--type", "document", "--limit", "1")
    assert ([node["ref_count"] for node in cut["nodes"]], cut["truncated"]) == ([2], True)
    assert [(e["path"], e["kind"]) for e in answer("backlinks", "beta")["edges"]] == [
        ("a.md", "doc_link"),
        ("c.md", "mention"),
    ]
    assert "a.md  (0 in)\n  -> Beta.md, tag:t" in folder.kg("notes").stdout
    assert "Links to it: 1" in folder.kg("show", "Beta").stdout
    assert folder.kg("notes", "nowhere").returncode == 2
