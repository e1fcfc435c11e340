"""What `diff` counts as a change."""

import json

import pytest

CART = """\
import os

LIMIT = 3

class Cart:
    size = 0

    def add(self, item):
        return check(item)

    def clear(self):
        self.items = []

def check(item):
    return os.path.exists(item)
"""


@pytest.fixture
def cart(folder):
    folder.write("cart.py", CART)
    folder.write("README.md", "# Cart\nIntro.\n## Use\nCall it.\n").create_snapshot(label="before")
    return folder


def differences(folder):
    result = folder.project.diff("before")
    found = {name: [node.id for node in getattr(result, name)] for name in ("added", "removed", "changed")}
    for name in ("moved", "renamed", "signatures"):
        found[name] = [(pair.before.id, pair.after.id) for pair in getattr(result, name)]
    for name in ("edges_added", "edges_removed"):
        found[name] = [(edge.source, edge.kind, edge.target) for edge in getattr(result, name)]
    return {name: items for name, items in found.items() if items}


def test_shifted_lines_comments_and_formatting_are_no_change(cart):
    cart.write("cart.py", "# Carts.\n\n\n" + CART.replace("(self, item)", "(\n        self,\n        item,\n    )"))
    cart.write("README.md", "\n# Cart\n\nIntro.\n\n## Use\n\nCall\nit.\n")
    assert differences(cart) == {}


def test_a_member_changes_without_what_contains_it(cart):
    cart.write("cart.py", CART.replace("return check(item)", "# Why not.\n        self.clear()"))
    cart.write("README.md", "# Cart\nIntro.\n## Use\nDo not.\n")
    assert differences(cart) == {
        "changed": ["README.md#use", "cart.py::Cart.add"],
        "edges_added": [("cart.py::Cart.add", "calls", "cart.py::Cart.clear")],
        "edges_removed": [("cart.py::Cart.add", "calls", "cart.py::check")],
    }


def test_a_class_or_module_changes_in_its_own_text(cart):
    cart.write("cart.py", CART.replace("class Cart:", "@object\nclass Cart:").replace("3", "4") + "LIMIT.real\n")
    assert differences(cart)["changed"] == ["cart.py", "cart.py::LIMIT", "cart.py::Cart"]


def test_signatures(cart):
    cart.write("cart.py", CART.replace("def check(item)", "def check(item, strict=False)"))
    assert differences(cart) == {"changed": ["cart.py::check"], "signatures": [("cart.py::check", "cart.py::check")]}
    assert "  - def check(item)\n  + def check(item, strict=False)" in cart.kg("diff", "before").stdout


def test_a_rename_is_a_removal_and_an_addition_that_are_paired(cart):
    cart.write("cart.py", CART.replace("def clear", "def empty"))
    found = differences(cart)
    assert (found["removed"], found["added"]) == (["cart.py::Cart.clear"], ["cart.py::Cart.empty"])
    assert found["renamed"] == [("cart.py::Cart.clear", "cart.py::Cart.empty")]


def test_what_moves_keeps_its_edges_and_may_change_on_the_way(cart):
    (cart.root / "cart.py").unlink()
    cart.write("shop/cart.py", CART.replace("= []", "= ()"))
    found = differences(cart)
    assert ("cart.py::Cart.add", "shop/cart.py::Cart.add") in found["moved"]
    assert found.keys() == {"moved", "changed"}
    assert "shop/cart.py::Cart.clear" in found["changed"]


def test_edges_change_in_a_file_that_does_not(cart):
    cart.write("shop.py", "from cart import *\ndef buy(): pay()\n").delete_snapshot("before")
    cart.project.create_snapshot(label="before")
    cart.write("cart.py", CART + "def pay(): ...\n")
    assert differences(cart) == {"added": ["cart.py::pay"], "edges_added": [("shop.py::buy", "calls", "cart.py::pay")]}


def test_two_revisions_and_a_limit(cart):
    cart.write("more.py", "def a(): ...\ndef b(): ...\n").create_snapshot(label="after")
    cart.write("later.py", "")
    result = json.loads(cart.kg("diff", "after", "before", "--limit", "2", "--format", "json").stdout)
    assert [node["id"] for node in result["removed"]] == ["more.py", "more.py::a"]
    assert (result["added"], result["totals"]["removed"], result["truncated"]) == ([], 3, True)
