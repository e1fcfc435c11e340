import re
from pathlib import Path

import pytest

from kengraph import RuleError

MANUAL = (Path(__file__).parent.parent / "docs/rules.md").read_text(encoding="utf-8")


def test_the_manuals_example_does_what_it_says(folder):
    folder.write(".kg/rules/python/events.tsg", re.search(r"(?s)```tsg\n(.*?)```", MANUAL)[1])
    folder.fill("""
        --- orders.py
        def place(bus):
            bus.publish("order.placed")
        --- mail.py
        def send_receipt(): ...
        --- wiring.py
        from mail import send_receipt
        bus.subscribe("order.placed", send_receipt)
    """)
    assert folder.edges("produces", "consumes") == {
        ("orders.py::place", "produces", "service:order.placed"),
        ("mail.py::send_receipt", "consumes", "service:order.placed"),
    }
    assert folder.nodes()["orders.py::place"].attrs["publishes"] is True
    assert len(folder.project.show("service:order.placed").related) == 2
    for path in ("orders.py", "wiring.py"):
        (folder.root / path).unlink()
    assert "service:order.placed" not in folder.nodes()


def test_an_entity_with_a_place_belongs_to_its_file_and_goes_with_its_rule(folder):
    rule = """
        global FILE_PATH
        (comment) @note {
          node decision  attr (decision) entity = "decision", name = (source-text @note), at = @note, tags = [FILE_PATH]
          node target  attr (target) symbol = "A.f"
          edge decision -> target  attr (decision -> target) kind = "relates_to"
        }
    """
    folder.write("a.py", "class A:\n    def f(self): ...\n# why")
    folder.write(".kg/rules/python/notes.tsg", rule)
    decision = folder.nodes()["a.py::decision:# why"]
    assert (decision.kind, decision.line, decision.attrs) == ("decision", 3, {"tags": ["a.py"]})
    assert folder.edges("relates_to") == {(decision.id, "relates_to", "a.py::A.f")}
    (folder.root / ".kg/rules/python/notes.tsg").unlink()
    assert decision.id not in folder.nodes()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("\n(calll) {}", "2:2: invalid node type"),
        ("(module) { node n }", "1:12: give this node exactly one of the attributes entity, enclosing, symbol"),
        ('(module) { attr ((node)) entity = "thing" }', "1:18: `entity` must be one of: api_endpoint"),
        ('(module) { attr ((node)) entity = "service" }', "1:18: give this entity a `name`"),
        ("(module) { attr ((node)) enclosing = 1 }", "1:18: `enclosing` must be a syntax node"),
        ("(module) @m { attr ((node)) enclosing = @m, x = @m }", "1:21: `x` holds a node"),
        ("(module) @m { node n attr (n) enclosing = @m\n edge n -> n }", "2:2: give this edge a `kind`"),
        ("(call) @c { print @c.expr }", "1:13: `.expr` is not defined"),
        ("(call) @c { print (member @c @c) }", "1:19: there is no function `member`"),
    ],
)
def test_a_bad_rule_is_reported_with_its_place_and_the_index_is_kept(folder, rule, message):
    before = folder.write("a.py", "f()").export()
    with pytest.raises(RuleError, match=re.escape(f".kg/rules/python/bad.tsg:{message}")):
        folder.write(".kg/rules/python/bad.tsg", rule).index()
    (folder.root / ".kg/rules/python/bad.tsg").unlink()
    assert folder.project.index().extracted == 0
    assert folder.project.export() == before


def test_rules_in_the_wrong_folder_are_not_silently_ignored(folder):
    with pytest.raises(RuleError, match=r"Move it to \.kg/rules/LANGUAGE/"):
        folder.write(".kg/rules/py/a.tsg", "").index()


def test_rules_see_only_the_projects_files_and_can_name_the_module(folder, capsys):
    rule = "global FILE_PATH (module) @m { print FILE_PATH attr ((node)) enclosing = @m, seen }"
    folder.write(".kg/rules/python/all.tsg", rule)
    folder.write("a.py", "class A: ...")
    assert [node.id for node in folder.nodes().values() if node.attrs.get("seen")] == ["a.py"]
    assert capsys.readouterr().err == "a.py\n"
