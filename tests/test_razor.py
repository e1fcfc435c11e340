"""Razor templates: their nodes, their positions, and edits to them. `cases/razor.txt` has the edges."""

from pathlib import Path

import pytest
from support import sections

from kengraph.frameworks.file_types import language_of

PROJECT = (Path(__file__).parent / "projects" / "razor.txt").read_text(encoding="utf-8")
CASES = sections("===", (Path(__file__).parent / "cases" / "razor.txt").read_text(encoding="utf-8"))
TEMPLATES = {
    path: text
    for case in CASES.values()
    for path, text in sections("---", case).items()
    if path.endswith((".razor", ".cshtml"))
}


def places(folder):
    edges = folder.project.export().edges
    return {(e.source, e.kind, e.target, e.line, e.column) for e in edges if e.path.endswith((".razor", ".cshtml"))}


def test_a_component_is_a_class_and_a_view_is_only_a_module(folder):
    folder.fill(PROJECT).index()
    nodes = folder.nodes()
    assert (nodes["Parts/Card.razor::Card"].kind, nodes["Parts/Card.razor::Card"].line) == ("class", 1)
    assert nodes["Parts/Card.razor::Card.Open()"].line == 4
    assert [id_ for id_ in nodes if id_.startswith("Views/Shop/Show.cshtml")] == ["Views/Shop/Show.cshtml"]


def test_an_edge_is_where_the_template_spells_the_name(folder):
    folder.fill(PROJECT).index()
    assert places(folder) >= {
        ("Views/Shop/Show.cshtml", "type_ref", "Loaf.cs::Loaf", 1, 8),
        ("Views/Shop/Show.cshtml", "references", "Loaf.cs::Loaf.Name", 2, 17),
        ("Views/Shop/Show.cshtml", "calls", "Loaf.cs::Loaf.Price()", 2, 33),
        ("Parts/Card.razor::Card", "references", "Parts/Card.razor::Card.Open()", 1, 14),
    }


@pytest.mark.parametrize("case", ["views", "pages", "components"])
def test_a_sound_template_has_no_syntax_errors(folder, case):
    folder.fill(CASES[case]).index()
    assert "syntax errors" not in folder.kg_process("status").stdout


def test_templates_saved_on_windows_give_the_same_edges(folder):
    folder.fill(PROJECT).index()
    clean = places(folder)
    for path, text in sections("---", PROJECT).items():
        folder.write(path, text.replace("\n", "\r\n").encode("utf-8-sig"))
    folder.project.index()
    assert places(folder) == clean


@pytest.mark.parametrize("path", TEMPLATES)
def test_a_template_cut_off_anywhere_gains_no_line(path):
    text, write = TEMPLATES[path], language_of(path).embedded_code
    assert all(write(text[:end]).count("\n") <= text[:end].count("\n") for end in range(len(text)))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("Loaf.cs", "Price", "Cost"),
        ("Site.csproj", "Bakery", "Mill"),
        ("_Imports.razor", "@using Bakery.Parts", ""),
        ("Views/_ViewImports.cshtml", "@inject Store Store", ""),
        ("Views/Shop/Show.cshtml", "@model Loaf", "@model Store"),
        ("Parts/Card.razor", "<b ", "@namespace Elsewhere\n<b "),
        ("Pages/Home.razor", "Loaf loaf", "Store loaf"),
    ],
)
def test_an_update_equals_a_rebuild(folder, new_folder, path, old, new):
    edited = sections("---", PROJECT)[path].replace(old, new)
    folder.fill(PROJECT).index()
    before = folder.project.export().edges
    folder.write(path, edited).index()
    updated = folder.project.export().edges
    fresh = new_folder()
    fresh.fill(PROJECT)
    fresh.write(path, edited).index()
    assert before != updated == fresh.project.export().edges
