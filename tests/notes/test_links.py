"""Note syntax and link resolution, each case as a tiny project."""

import json
import unicodedata
from pathlib import Path

import pytest
from support import sections

HERE = Path(__file__).parent
LINK_KINDS = ("block_ref", "doc_link", "embed", "tag", "mention")
SYNTAX = [json.loads(line) for line in (HERE / "syntax.jsonl").read_text(encoding="utf-8").splitlines()]
CASES = sections("===", (HERE / "links.txt").read_text(encoding="utf-8"))


def composed(edges):
    return {tuple(unicodedata.normalize("NFC", part) for part in edge) for edge in edges}


@pytest.mark.parametrize("case", SYNTAX, ids=lambda case: case["name"])
def test_each_dialects_syntax(folder, case):
    """`edges` has every link between files and to tags, and some mentions."""
    for path, body in case["files"].items():
        folder.write(path, body.encode() if isinstance(body, str) else body["text"].encode(body["encoding"]))
    graph = folder.project.export(mentions=True)
    ends = {node.id: f"#{node.name}" if node.kind == "tag" else node.path for node in graph.nodes}
    links = [e for e in graph.edges if e.kind in LINK_KINDS and ends[e.target] not in (None, e.path)]
    found, wanted = composed((e.path, e.kind, ends[e.target]) for e in links), composed(case["edges"])
    assert {edge for edge in found if edge[1] != "mention" or edge in wanted} == wanted, case["why"]
    assert not found & composed(case["absent"])


@pytest.mark.parametrize("name", CASES)
def test_links_lead_from_their_sections_to_the_very_place(folder, name):
    """The last part lists every edge from a note. `?` marks an inferred one, and `!` one that is not resolved."""
    files = sections("---", CASES[name])
    wanted = sorted(filter(None, files.pop("edges").split("\n")))
    for path, text in files.items():
        folder.write(path, text.encode())
    graph = folder.project.export(mentions="mention" in name)
    notes = [node.id for node in graph.nodes if node.kind == "document"]
    links = [link for note in notes for link in folder.project.show(note, limit=0).links]
    unresolved = {(link.path, link.line, link.column) for link in links if link.status == "unresolved"}
    found = [
        f"{e.source} {e.kind} {e.target}" + " ?" * (e.confidence == "inferred") + " !" * (place in unresolved)
        for e in graph.edges
        if e.path in notes and e.kind != "contains" and (place := (e.path, e.line, e.column))
    ]
    assert sorted(found) == wanted
    assert folder.project.status().skipped == ()


@pytest.mark.parametrize(
    ("title", "sentence"),
    [("知识图谱", "我们的知识图谱很大"), ("សៀវភៅ", "ខ្ញុំអានសៀវភៅនេះ"), ("စာအုပ်", "ဒီစာအုပ်ကိုဖတ်")],
    ids=["Chinese", "Khmer", "Burmese"],
)
def test_a_title_is_mentioned_inside_a_sentence_of_a_script_without_spaces(folder, title, sentence):
    folder.write(f"{title}.md", "")
    graph = folder.write("reader.md", sentence).export(mentions=True)
    assert [edge.kind for edge in graph.edges] == ["mention"]
