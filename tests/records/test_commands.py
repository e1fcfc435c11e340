"""Listing, querying and recording, through `Project` and through the real command."""

import json
import subprocess
import sys

import pytest

from kengraph import AmbiguousNameError, UnknownNameError, UsageError


@pytest.fixture
def project(folder):
    folder.fill("""
        --- shop.py
        class Cart:
            def total(self): ...
        def checkout(cart: Cart):
            cart.total()
        --- guide.md
        # Größe 100%
    """)
    folder.project.add("decision", "Round the total", project="shop", text="Half up.", about=["Cart.total"])
    folder.project.add("incident", "Lost cent", about=["Round the total"])
    return folder.project


def names(result):
    return [node.name for node in result.nodes]


def test_list_has_records_first_and_filters(project):
    cut = project.list(limit=3)
    assert (names(cut)[:2], cut.total, cut.truncated) == (["Lost cent", "Round the total"], 8, True)
    assert names(project.list(recorded=True)) == ["Lost cent", "Round the total"]
    assert names(project.list(project="shop")) == names(project.list("decision")) == ["Round the total"]
    assert [node.id for node in project.list("file").nodes] == ["guide.md", "shop.py"]
    with pytest.raises(UsageError, match="Use one of: file, function, "):
        project.list("person")


def test_query_starts_from_every_match_and_has_every_edge_among_its_nodes(project):
    assert names(project.query("TOTAL", depth=0)) == ["total", "Round the total"]
    assert names(project.query("lost")) == ["Lost cent", "Round the total", "total"]
    near = project.query("Cart.total", depth=1)
    assert (names(near), near.matches, near.truncated) == (["total", "Round the total", "Cart", "checkout"], 1, False)
    ids = {node.id for node in near.nodes}
    assert set(near.edges) == {edge for edge in project.export().edges if {edge.source, edge.target} <= ids}
    assert [project.query("lost", max_nodes=most).truncated for most in (2, 3, 0)] == [True, False, False]
    assert names(project.query("total", recorded=True)) == ["Round the total", "Lost cent"]


@pytest.mark.parametrize(("text", "count"), [("GRÖ", 1), ("grü", 0), ("%", 1), ("_", 0), ("\\", 0), ("\0", 0)])
def test_query_takes_its_text_literally_in_any_case(project, text, count):
    assert project.query(text, depth=0).matches == count


def test_stats_count_records_with_the_rest_or_alone(project):
    assert project.stats().entities_by_type.items() >= {"decision": 1, "function": 2}.items()
    assert project.stats(recorded=True).relationships_by_type == {"relates_to": 2}


def test_remove_cascades_and_touches_only_records(project):
    with pytest.raises(UnknownNameError, match="No record is named `checkout`"):
        project.remove("checkout")
    changes = project.remove("Round the total")
    assert ([node.name for node in changes.removed], len(changes.links_removed)) == (["Round the total"], 2)
    assert project.show("total").records == project.show("Lost cent").recorded_links == ()


def test_a_records_name_comes_first_when_writing_and_last_when_reading(project):
    (link,) = project.add("service", "checkout", about=["checkout"]).links
    assert (link.source_name, link.target) == ("checkout", "shop.py::checkout")
    assert project.link("checkout", "calls", "Cart").links_added[0].source == link.source
    assert project.show("checkout").node.id == "shop.py::checkout"
    project.add("service", "checkout", namespace="eu")
    with pytest.raises(AmbiguousNameError, match="namespace eu"):
        project.remove("checkout")


def test_show_prints_a_record_beside_its_target_and_by_itself(folder, project):
    folder.write("shop.py", "class Cart:\n    def total(self): return 0").index()
    record = "decision Round the total  [stale: shop.py::Cart.total has changed]\n  Half up.\n"
    assert record in folder.kg("show", "total").stdout
    own = folder.kg("show", "Round the total").stdout
    assert "project: shop\n" in own
    assert "Round the total -relates_to-> shop.py::Cart.total  [stale: " in own
    assert folder.kg("list", "--type", "decision").stdout.split()[-1] == "stale"
    confirmed = folder.kg("confirm", "Round the total").stdout
    assert confirmed == "Updated Round the total -relates_to-> shop.py::Cart.total\n"


def test_a_store_needs_no_project(folder, tmp_path):
    def kg(*arguments):
        return folder.kg(*arguments, "--store", "team", cwd=tmp_path)

    def as_json(*arguments):
        return json.loads(kg(*arguments, "--format", "json").stdout)

    assert as_json("add", "service", "db")["created"]
    again = kg("add", "package", "db")
    assert (again.stdout[:28], "with the type service" in again.stderr) == ("Already recorded: service db", True)
    kg("add", "service", "web")
    assert kg("link", "web", "depends_on", "db", "--evidence", "a.py:1").stdout.startswith(
        "Linked web -depends_on-> db"
    )
    found = as_json("query", "WE")
    assert ([node["name"] for node in found["nodes"]], len(found["edges"]), found["truncated"]) == (
        ["web", "db"],
        1,
        False,
    )
    assert "web   depends_on    db  graph.json:9" in kg("query", "web").stdout
    assert as_json("list", "--limit", 1)["truncated"]
    assert as_json("stats")["entities_by_type"] == {"service": 2}
    refused = kg("unlink", "db", "depends_on", "web")
    assert (refused.returncode, "web depends_on db" in refused.stderr) == (2, True)


def test_a_query_with_records_loads_nothing_heavy(folder, project):
    project.index()
    script = "import sys; from kengraph.cli.commands import kg; kg(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", script, "query", "total", "--no-sync"]
    loaded = subprocess.run(command, cwd=folder.root, capture_output=True, text=True, check=True).stdout
    assert "Round the total" in loaded
    assert not {"tree_sitter", "msgspec", "rich", "filelock", "kengraph.records"}.intersection(loaded.split())
