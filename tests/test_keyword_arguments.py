"""A keyword that names a plain parameter is no possible use of a field. `cases/keywords.txt` has the fields."""

import pytest
from fault_support import equals_a_rebuild

# In each, line 3 names a parameter and line 4 has a callee that is not known.
SOURCES = {
    "a.py": "class Item: owner: int\ndef find(owner): ...\nfind(owner=1)\nother(owner=1)\n",
    "a.kt": "class Item(val owner: Int)\nfun find(owner: Int) {}\nval a = find(owner = 1)\nval b = other(owner = 1)\n",
    "A.cs": "record Item(int owner);\nclass A { int Find(int owner) => 0;\nint B() => Find(owner: 1);\n"
    "int C() => Other(owner: 1); }\n",
    "a.php": "<?php class Item { public $owner; }\nfunction find($owner) {}\nfind(owner: 1);\nother(owner: 1);\n",
    "a.rb": "Item = Data.define(:owner)\ndef find(owner:) = 0\nfind(owner: 1)\nother(owner: 1)\n",
}


def possible_lines(project, name):
    return [use.line for use in project.callers(name, limit=0).unresolved]


@pytest.mark.parametrize("path", SOURCES)
def test_a_parameter_is_not_listed_as_a_possible_use(folder, path):
    folder.write(path, SOURCES[path])
    field = "Item.$owner" if path.endswith(".php") else "Item.owner"
    assert {3, 4}.intersection(possible_lines(folder.project, field)) == {4}


def test_an_update_follows_what_a_keyword_names(folder):
    folder.write("use.py", "from item import Item\nItem(owner=1)\n")
    for constructor, used, possible in [
        ("", [2], []),
        ("    def __init__(self, owner): ...\n", [], []),
        ("    def __init__(self, **fields): ...\n", [], [2]),
        ("", [2], []),
    ]:
        folder.write("item.py", f"import lib\nclass Item(lib.Model):\n    owner: int\n{constructor}")
        folder.project.index()
        edges = folder.project.export().edges
        assert [e.line for e in edges if e.kind == "references" and e.target == "item.py::Item.owner"] == used
        assert possible_lines(folder.project, "Item.owner") == possible
        assert equals_a_rebuild(folder.project)
