import pytest

from kengraph import Project


def test_files_changed_since_an_unsynced_index_are_penalised(folder):
    for name in "abcd":
        folder.write(f"{name}.py", "def measure(): return walrus\n")
    before = {hit.node.path: hit.score for hit in folder.project.search("walrus", signals="fts").results}
    (folder.root / "a.py").unlink()
    folder.write("b.py", "def measure(): return seal\n")
    folder.write("c.py", "\ndef measure(): return walrus\n")
    with Project.open(folder.root, sync=False) as unsynced:
        hits = unsynced.search("walrus", signals="fts").results
        assert unsynced.search("walrus", signals="fts", limit=1).results == hits[:1]
    assert [(hit.node.path, hit.freshness, round(hit.score / before[hit.node.path], 6)) for hit in hits] == [
        ("d.py", "fresh", 1),
        ("c.py", "acceptable", 0.9),
        ("b.py", "stale", 0.7),
        ("a.py", "stale_with_risk", 0.5),
    ]
    assert all("walrus" in hit.snippet for hit in hits)


def test_records_are_found_by_their_text_and_penalised_once_stale(folder, model):
    project = folder.write("shop/prices.py", "def add_tax(net): return net\n")
    project.add("decision", "Round late", text="Auditors want pennies kept.", about="add_tax")
    fresh = project.search("auditors").results[0]
    assert (fresh.node.name, fresh.freshness, fresh.snippet) == ("Round late", "fresh", "Auditors want pennies kept.")
    folder.write("shop/prices.py", "def add_tax(net): return round(net)\n")
    stale = project.search("auditors", kinds="decision").results[0]
    assert (stale.freshness, stale.score) == ("stale", pytest.approx(0.7 * 3 / 61))
    (record,) = project.context("add_tax").records
    assert (record.text, record.relation, record.freshness) == ("Auditors want pennies kept.", "about add_tax", "stale")
    (folder.root / ".kg/graph.json").unlink()
    assert project.search("auditors", signals="fts").results == ()


def test_a_decision_that_no_longer_holds_is_penalised_with_its_sections(folder):
    for name, status in (("0001-old", "Superseded"), ("0002-new", "Accepted")):
        folder.write(f"adr/{name}.md", f"# Storage\n\n## Status\n\n{status}\n\n## Decision\n\nUse the {name} walrus.\n")
    for kind in ("decision", "heading"):
        holding, old = folder.project.search("walrus", kinds=kind, signals="fts").results
        assert (holding.node.path, holding.freshness) == ("adr/0002-new.md", "fresh")
        assert (old.freshness_reason, old.score) == (
            "the decision is superseded",
            pytest.approx(0.7 / (60 + old.ranks["fts"])),
        )
    pack = folder.project.context("walrus")
    assert "\n".join(excerpt.text for excerpt in pack.records + pack.docs).count("0002-new walrus") == 1


def test_a_decision_is_superseded_on_its_successors_word_alone(folder):
    folder.write("adr/0001-files.md", "# Keep walruses in files\nStatus: accepted\n")
    project = folder.write("adr/0002-tables.md", "# Keep walruses in tables\nSupersedes ADR-1\n")
    freshness = {(hit.node.path, hit.freshness) for hit in project.search("walruses").results}
    assert freshness == {("adr/0001-files.md", "stale"), ("adr/0002-tables.md", "fresh")}
