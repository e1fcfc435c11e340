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
def test_a_damaged_siyuan_file_is_named_once_and_can_still_be_linked_to(folder, content):
    folder.write("box/20240301090000-aaaaaa1.sy", content)
    folder.write("a.md", "((20240301090000-aaaaaa1))")
    done = folder.kg("index", "--format", "json")
    assert (done.returncode, done.stderr.count("aaaaaa1.sy"), done.stderr.count("\n")) == (0, 1, 1)
    assert folder.edges("block_ref") == {("a.md", "block_ref", "box/20240301090000-aaaaaa1.sy")}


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


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("a.md", "---\nstatus: On Hold\n---\n", "on hold"),
        ("a.md", "Status: not accepted", "not accepted"),
        ("a.md", "Status: in-review (until May)", "in-review"),
        ("a.md", "* **Status:** `won't do`", "won't do"),
        ("a.md", "| Status | Needs more data |", "needs more data"),
        ("a.md", "## Status: ✅ Accepted with changes", "accepted with changes"),
        ("a.md", "## Status\nEn révision", "en révision"),
        ("a.md", "## Status\nस्वीकृत", "स्वीकृत"),
        ("a.md", "## Status\n2024-03-02 _Accepted_ by the board\nIt took a while.", "accepted"),
        ("a.md", "## Status\nAccepted on March 2nd", "accepted"),
        ("a.md", "## Status\nAccepted March 2, 2024", "accepted"),
        ("a.md", "## Status\nAccepted in v2 - see below", "accepted"),
        ("a.md", "## Status\n- [ ] Superseded\n- [x] Under review", "under review"),
        ("a.md", "## Status\n~~Accepted~~ Deprecated in favour of queues", "deprecated"),
        ("a.md", "## Status\nRejected for now", "rejected"),
        ("a.md", "## Status\nAccepted\n\nSuperseded by ADR-7", "superseded"),
        ("a.md", "## Status\nAccepted\n\nSupersedes ADR-7", "accepted"),
        ("a.md", "## Status\nPartially superseded by ADR-7", "partially superseded"),
        ("a.md", "## Status\n<!-- or superseded -->\n```\nrejected\n```\nProposed", "proposed"),
        ("a.md", "```yaml\nstatus: 404\n```\nStatus: draft", "draft"),
        ("a.md", "Text\n\n    status: ok\n\n<!--\nStatus: accepted\n-->", None),
        ("a.rst", ".. code-block:: yaml\n\n   status: ok\n\nSo::\n\n   status: up\n\n:Status: On hold", "on hold"),
    ],
)
def test_a_status_is_a_whole_phrase_and_never_comes_from_code(folder, name, text, status):
    folder.write(f"adr/0001-{name}", text.encode())
    assert folder.nodes()[f"adr/0001-{name}::decision"].attrs.get("status") == status


def test_an_example_in_a_fence_makes_no_decision_and_supersedes_none(folder):
    folder.write("guide.md", "# Decisions\n```\nStatus: accepted\n```")
    folder.write("adr/0001-a.md", "# A")
    folder.write("adr/0002-b.md", "# B\n```\nSupersedes ADR-1\n```")
    assert "guide.md::decision" not in folder.nodes()
    assert not folder.edges("relates_to")


def test_a_suffix_in_capitals_makes_no_difference(folder):
    folder.write("logseq/config.edn", "{}")
    folder.write("A.MD", "[[b]] [[c]] [[d.canvas]] [[e]]")
    folder.write("B.RST", "Top\n===\n:doc:`A`")
    folder.write("C.ORG", "* [[a]]")
    folder.write("D.Canvas", '{"nodes": [{"file": "A.MD"}]}')
    folder.write("E.SY", '{"ID": "x", "Properties": {"title": "Tides"}}')
    assert {edge[2] for edge in folder.edges("doc_link")} == {"A.MD", "B.RST", "C.ORG", "D.Canvas", "E.SY"}
    assert len(folder.project.backlinks("a").edges) == 3
    assert folder.nodes()["E.SY"].name == "Tides"


@pytest.mark.parametrize("content", ['{"nodes": [', "[]", '{"nodes": 1}', '{"edges": [1]}', "[" * 100_000], ids=len)
def test_a_broken_canvas_costs_only_itself_and_a_warning(folder, content):
    folder.write("Board.canvas", content)
    folder.write("Empty.canvas", "")
    (warning,) = folder.write("a.md", "[[Board.canvas]]").status().warnings
    assert warning.startswith("Board.canvas:1: it is not a valid canvas")
    assert folder.edges("doc_link") == {("a.md", "doc_link", "Board.canvas")}
    assert folder.project.backlinks("board").node.id == "Board.canvas"


def test_a_canvas_reads_from_the_top_and_a_card_of_a_missing_file_is_reported(folder):
    folder.write("Kiln.md", "")
    cards = '{"file": "Gone.md", "y": 9}, {"text": "Fire the kiln", "y": -5}'
    project = folder.write("Kiln.canvas", f'{{"nodes": [{cards}], "edges": [{{"label": "then"}}]}}')
    assert project.show("Kiln.canvas").source.split("\n\n") == ["Fire the kiln", "![[Gone.md]]", "then"]
    assert [(edge.kind, edge.path) for edge in project.backlinks("Kiln").edges] == [("mention", "Kiln.canvas")]
    assert [(finding.path, finding.target) for finding in project.check().findings] == [("Kiln.canvas", "Gone.md")]


def test_an_org_page_has_its_properties_and_a_block_has_its_text(folder):
    folder.write("logseq/config.edn", "{}")
    folder.write(
        "pages/a.org", "#+TITLE: Kiln log\n#+icon: 🔥\n\n** Fire it\n:PROPERTIES:\n:id: one\n:END:\nslowly\n* Next"
    )
    nodes = folder.nodes()
    page, block = nodes["pages/a.org"], nodes["pages/a.org#^one"]
    assert (page.attrs["title"], page.attrs["icon"]) == ("Kiln log", "🔥")
    assert (block.attrs["text"], block.line, block.end_line) == ("Fire it slowly", 4, 8)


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


def test_a_templates_front_matter_costs_no_warning(folder):
    folder.write("a.md", "---\ncreated: {{date}}\ntags:\n  - x\n---\n")
    assert {edge[2] for edge in folder.edges("tag")} == {"tag:x"}
    assert folder.project.status().warnings == ()


def test_in_obsidian_an_opening_section_is_no_title(folder):
    folder.fill("--- v/.obsidian/app.json\n{}\n--- v/Ann.md\n## Books\n--- v/b.md\n# Bob\n--- c.md\n## Cy\n")
    titles = [folder.nodes()[path].attrs["title"] for path in ("v/Ann.md", "v/b.md", "c.md")]
    assert titles == ["Ann", "Bob", "Cy"]
