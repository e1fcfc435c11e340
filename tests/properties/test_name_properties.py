"""Each node can be named, and any text is a name or a clear error."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import strategies as st
from property_support import below, for_all, pick, several
from support import Folder, sections

from kengraph import NameLookupError
from kengraph.query.lookup import lookup

CODE, NOTE = "class A:\n    def f(self): ...\nx = y = 1\n", "# A\n\nb ^c\n\n## A\n## B {#x::y§z}\n## C {#d.e:1-2}\n"
ODD_FILES = {
    "Dockerfile": "FROM a\nENV B=c\n",
    "é.md": NOTE + "[[a.b:1-2]] [[a.py:1]] [[a::b]] #x/y [a](<gone >) ![](no-suffix)\n",
    "no-suffix": "",
    "a#b.md": NOTE,
    " spaced.py": CODE,
    "a(b).py": CODE,
}
if os.name == "posix":
    ODD_FILES |= {"a::b.py": CODE, "a::b.md": NOTE, "a\\b.py": CODE, "a:1/b:2.py": CODE, "line\nbreak.py": CODE}
PIECES = [*":.#()/\\ -[]*%_'\"\n\0§~é²٣\ud800", "::", "..", "->", "[[", ":1", ":0", ":2-1", "9" * 30, "tag:", "record:"]
INSERTIONS = several(several(st.sampled_from(PIECES), 0, 2), 0, 2)


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("names") / "project")
    for name in ("python", "java", "rust", "typescript", "notes"):
        text = (Path(__file__).parent.parent / f"projects/{name}.txt").read_text(encoding="utf-8")
        for path, content in sections("---", text).items():
            folder.write(f"{name}/{path}", content)
    for path, content in ODD_FILES.items():
        folder.write(path, content)
    with folder.project as project:
        project.add("decision", "Keep: a.py:1")
        yield project._session.ask


def test_every_id_leads_to_its_node(ask):
    def check(graph):
        nodes = {key: graph.node(key) for key in graph.all_nodes()}
        assert {node.path for node in nodes.values()} >= set(ODD_FILES)
        assert len({node.id for node in nodes.values()}) == len(nodes)
        assert [node.id for key, node in nodes.items() if lookup(graph, node.id).key != key] == []

    ask(check)


def test_every_place_leads_to_a_node_that_is_there(ask):
    def check(graph):
        with_text = (graph.node(key) for key in graph.all_nodes() if graph.first_line(key))
        placed = [node for node in with_text if node.kind != "import"]
        for node in placed:
            here = [other for other in placed if (other.path, other.line) == (node.path, node.line)]
            found = graph.node(lookup(graph, f"{node.path}:{node.line}:{node.column}").key)
            assert found in here and found.column == node.column, node
            found = lookup(graph, f"{node.path}:{node.line}")
            is_field_in_method = node.kind == "variable" and graph.node(found.key).kind == "function"
            assert graph.node(found.key) in here or is_field_in_method, node
            span = lookup(graph, f"{node.path}:{node.line}-{node.end_line}")
            assert (span.key, span.lines) == (found.key, range(node.line, node.end_line + 1))

    ask(check)


@st.composite
def misspelled(draw, names):
    parts = re.findall(r"(?s)\w+|.", pick(draw, names))
    for pieces in draw(INSERTIONS):
        start = draw(below(len(parts) + 1))
        parts[start : start + draw(below(3))] = pieces
    return "".join(parts)


def test_any_text_leads_to_a_node_or_to_candidates_that_do(ask):
    def check(graph):
        nodes, outcomes = list(map(graph.node, graph.all_nodes())), set()
        names = [name for node in nodes for name in (node.id, node.fqn, node.name)]

        @for_all(800, text=misspelled(names), prefers_notes=st.booleans())
        def _(text, prefers_notes):
            try:
                assert graph.node(lookup(graph, text, prefers_notes).key) in nodes
                outcomes.add("found")
            except NameLookupError as error:
                assert all(graph.node(lookup(graph, other.id).key) == other for other in error.candidates)
                outcomes.add(type(error).__name__)

        assert outcomes == {"found", "UnknownNameError", "AmbiguousNameError"}

    ask(check)


@pytest.mark.parametrize(("name", "problem"), [(" ", "is empty"), ("a/" * 100_000, "over 5,000")], ids=["none", "huge"])
def test_a_name_has_a_length(ask, name, problem):
    with pytest.raises(NameLookupError, match=problem):
        ask(lambda graph: lookup(graph, name))


def test_a_name_is_followed_through_any_number_of_star_imports(folder):
    for number in range(3):
        folder.write(f"m{number}.py", f"from m{number + 1} import *\nfrom m0 import *\n")
    assert folder.write("m3.py", "def end(): ...").show("m0.end").node.id == "m3.py::end"
