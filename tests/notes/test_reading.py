"""What a note's nodes say, and what bad input costs."""

import unicodedata

import pytest

from kengraph import AmbiguousNameError, Project

NOTE = "---\ntitle: Café\ntags: [thé]\n---\n# Début\n\n“Voilà” [[Crème]] #été ^one\n"


def test_a_heading_is_placed_at_its_text_and_spans_its_section(folder):
    folder.write("a.md", "intro\n\n##  Größe *and* `x`\n\ntext [[b]]\n\n### Inner\n\nNext\n----\n")
    folder.write("b.rst", "=====\n Top\n=====\n\nSub\n---\n")
    nodes = folder.nodes()
    assert {id_: (n.name, n.line, n.column, n.end_line) for id_, n in nodes.items() if n.kind == "heading"} == {
        "a.md#größe-and-x": ("Größe and x", 3, 5, 7),
        "a.md#inner": ("Inner", 7, 5, 7),
        "a.md#next": ("Next", 9, 1, 10),
        "b.rst#top": ("Top", 2, 2, 6),
        "b.rst#sub": ("Sub", 5, 1, 6),
    }
    assert ("a.md#größe-and-x", "contains", "a.md#inner") in folder.edges("contains")
    assert [nodes[path].attrs["title"] for path in ("a.md", "b.rst")] == ["a", "Top"]


def test_a_link_keeps_its_column_in_an_outline(folder):
    folder.write("logseq/config.edn", "{}")
    (link,) = folder.write("pages/a.md", "title:: A\n\n- é\n\t\t- é [[b]]\n".encode()).show("pages/a.md").links
    assert (link.line, link.column) == (4, 7)


@pytest.mark.parametrize(
    "content",
    [
        NOTE.encode("utf-8-sig"),
        NOTE.replace("\n", "\r\n").encode(),
        NOTE.encode("utf-16"),
        NOTE.encode("utf-32"),
        NOTE.encode("cp1252"),
    ],
)
def test_encodings_and_line_ends_make_no_difference(folder, content):
    folder.write("Crème.md", "")
    clean = folder.write("a.md", NOTE).export()
    assert len(clean.edges) == 5
    assert folder.write("a.md", content).export() == clean


def test_a_file_name_with_its_accents_apart_is_the_same_note(folder):
    path = unicodedata.normalize("NFD", "Crème.md")
    folder.write(path, "")
    project = folder.write("a.md", NOTE + "\nCrème fraîche\n")
    result = project.backlinks("Crème.md")
    assert (result.node.id, result.node.name) == (path, "Crème")
    assert [link.kind for link in result.edges] == ["doc_link", "mention"]


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("---\ntags: [x]\ntitle: a: b\n---\n", 3),
        ("---\ntags:\n\t- x\n---\n", 3),
        ("---\ntags: x\nlist: " + "[" * 3000 + "\n---\n", 3),
        ("+++\ntags = ['x']\ntitle = oops\n+++\n", 3),
    ],
    ids=["colon", "tab", "nesting", "toml"],
)
def test_broken_front_matter_costs_one_warning_and_no_link(folder, head, line):
    folder.write("b.md", "")
    folder.write("a.md", (head + "[[b]]\n").encode())
    warnings = []
    with Project.open(folder.root, warn=warnings.append) as project:
        assert {e.target for _ in range(2) for e in project.export().edges} == {"b.md", "tag:x"}
        assert list(project.status().warnings) == warnings
    assert [warning.partition(" ")[0] for warning in warnings] == [f"a.md:{line}:"]


def test_odd_but_valid_front_matter_costs_nothing(folder):
    folder.write("a.md", "---\nTags: [2024, null, ~, {label: x}, [y]]\naliases:\ntitle: [no]\nid: {a: b}\n---\n")
    folder.write("b.md", "---\nJust prose: with [[a]], between: two rules.\nSo it is.\n\n---\n".replace(": ", " "))
    assert {edge[2] for edge in folder.edges("tag", "doc_link")} == {"tag:2024", "tag:x", "a.md"}
    assert folder.project.status().warnings == ()


@pytest.mark.parametrize("content", ['{"ID": "x", "Children": [', "[1]", "", "[" * 100_000])
def test_a_damaged_siyuan_file_is_named_once_and_can_still_be_linked_to(real_folder, content):
    real_folder.write("box/20240301090000-aaaaaa1.sy", content)
    real_folder.write("a.md", "((20240301090000-aaaaaa1))")
    done = real_folder.kg("index", "--format", "json")
    assert (done.returncode, done.stderr.count("aaaaaa1.sy"), done.stderr.count("\n")) == (0, 1, 1)
    assert real_folder.edges("block_ref") == {("a.md", "block_ref", "box/20240301090000-aaaaaa1.sy")}


@pytest.mark.parametrize(
    ("path", "is_daily"),
    [
        ("2024-03-02.md", True),
        ("x/2024_03_02 Saturday.md", True),
        ("daily.journal.2024.03.02.md", True),
        ("2024-13-40.md", False),
        ("2024-03-02-release.md", False),
        ("vault/Log/2024/2nd Mar.md", True),
        ("vault/Log/Overview.md", False),
        ("graph/journals/anything.md", True),
    ],
)
def test_daily_notes(folder, path, is_daily):
    folder.write("vault/.obsidian/daily-notes.json", '{"folder": "Log/", "format": "YYYY/Do MMM"}')
    folder.write("graph/logseq/config.edn", "{}")
    assert folder.write(path, "").note_graph().find_node(path).is_daily_note is is_daily


@pytest.mark.parametrize(
    ("path", "text", "wanted"),
    [
        ("x/a.md", "# T\n## Status\n\nAccepted\n## Decision\nYes.", ("decision", "accepted")),
        ("x/a.md", "---\nstatus: proposed\n---\n# T\n## Decision Outcome\n", ("decision", "proposed")),
        ("docs/decisions/0004-a.md", "# T\n**Status:** Deprecated", ("decision", "deprecated")),
        ("adr/0004-a.rst", "T\n==\n\nStatus\n------\n\nSuperseded by 5", ("decision", "superseded")),
        ("a.md", "---\ntype: Incident\ntitle: T\n---\n", ("incident", None)),
        ("a.md", "---\ntype: pattern\n---\n# T", ("pattern", None)),
        ("adr/README.md", "# T", None),
        ("adr/0000-template.md", "# T\n## Status\n## Decision", None),
        ("a.md", "# T\n## Decision trees\n", None),
    ],
)
def test_decisions_incidents_and_patterns(folder, path, text, wanted):
    folder.write(path, text)
    found = [(n.id, n.name, n.attrs.get("status")) for n in folder.nodes().values() if "::" in n.id]
    assert found == ([(f"{path}::{wanted[0]}", "T", wanted[1])] if wanted else [])


def test_names_of_notes(folder):
    project = folder.fill("""
        --- docs/C# Setup.md
        # Getting started
        ## First run
        #howto [[Later]]
        --- run.md
        --- one/twin.md
        --- two/twin.md
        --- app.py
        def run(): ...
    """)
    for name, wanted in {
        "c# setup": "docs/C# Setup.md",
        "Getting started": "docs/C# Setup.md",
        "docs/C# Setup.md#first-run": "docs/C# Setup.md#first-run",
        "First run": "docs/C# Setup.md#first-run",
        "docs/C# Setup.md:3": "docs/C# Setup.md#first-run",
        "#HowTo": "tag:howto",
        "later": "placeholder:later",
        "run": "app.py::run",
    }.items():
        assert project.show(name).node.id == wanted
    assert project.backlinks("run").node.id == "run.md"
    with pytest.raises(AmbiguousNameError):
        project.backlinks("twin")


def test_show_lists_the_docs_that_cite_a_definition_with_changelogs_last(folder):
    project = folder.fill("""
        --- CHANGES.rst
        1.0
        ===
        :func:`app.start_up` and :func:`app.start_up`
        --- docs/a.md
        # Guide
        Call `start_up`.
        --- app.py
        def start_up(): ...
    """)
    assert [node.id for node in project.show("start_up").docs] == ["docs/a.md#guide", "CHANGES.rst#10"]
    assert "docs/a.md:1  Guide" in folder.kg("show", "start_up").stdout


def test_an_ambiguous_link_is_reported_with_its_candidates(folder):
    for path in ("x/plan.md", "y/plan.md"):
        folder.write(path, "")
    links = folder.write("y/a.md", "[[plan]] [[a]] [[none]]").status().links
    assert (links.resolved, links.unresolved) == (1, 1)
    assert [(x.target, x.status, x.candidates) for x in links.ambiguous] == [
        ("y/plan.md", "ambiguous", ("x/plan.md", "y/plan.md"))
    ]
