"""The nodes and edges of the code graph, with their attributes and ids."""

import pytest

from kengraph import UsageError
from kengraph.api.code import CodeNodeKind, RelationshipType, SemanticExtractor, TextRange

SHOP = '''\
"""The shop."""
import os.path as paths
from typing import Protocol
from enum import Enum

class Priced(Protocol):
    def price(self) -> int: ...

class Cart(Priced):
    """A cart.

    With two paragraphs.
    """
    limit: int = 3

    def __init__(self):
        self.items = []

    @staticmethod
    async def load(
        path: str,  # where
        *,
        tag="#a",
    ) -> "Cart":
        """Read one."""
        return paths.join(path)

class Size(Enum):
    SMALL = 1

current: Cart = Cart()
type Carts = list[Cart]
'''


def test_nodes_have_the_attributes_of_their_kind(folder):
    folder.write("src/shop/__init__.py", "")
    folder.write("src/shop/cart.py", SHOP)
    nodes = {id_.removeprefix("src/shop/cart.py::"): node for id_, node in folder.nodes().items()}

    module = nodes["src/shop/cart.py"]
    assert (module.kind, module.name, module.fqn, module.line, module.end_line) == (
        "module",
        "cart",
        "shop.cart",
        1,
        32,
    )
    assert module.attrs == {"path": "src/shop/cart.py", "is_external": False, "language": "python", "doc": "The shop."}
    assert (nodes["module:os.path"].path, nodes["module:os.path"].attrs["is_external"]) == (None, True)
    assert nodes["import:paths"].attrs == {"source": "os.path", "alias": "paths"}
    assert (nodes["Priced"].kind, nodes["Priced"].attrs["methods"]) == ("interface", ["price"])
    assert nodes["Cart"].attrs == {
        "signature": "class Cart(Priced)",
        "fields": ["limit", "items"],
        "methods": ["__init__", "load"],
        "doc": "A cart.\n\nWith two paragraphs.",
    }
    load = nodes["Cart.load"]
    assert (load.fqn, load.line, load.column, load.end_line) == ("shop.cart.Cart.load", 20, 15, 26)
    assert load.attrs == {
        "signature": 'async def load(path: str, *, tag="#a") -> "Cart"',
        "is_async": True,
        "is_static": True,
        "doc": "Read one.",
    }
    assert (nodes["current"].kind, nodes["current"].attrs) == ("variable", {"type_ref": "Cart"})
    assert [nodes[name].kind for name in ("Size", "Size.SMALL", "Carts")] == ["enum", "variable", "type_alias"]


def test_edges_start_at_the_nearest_definition(folder):
    folder.write("a.py", SHOP + "print(current)\n")
    edges = {
        tuple(part.removeprefix("a.py::") for part in edge) for edge in folder.edges("calls", "type_ref", "references")
    }
    assert edges >= {
        ("Cart.load", "calls", "function:os.path.join"),
        ("Cart.load", "type_ref", "Cart"),
        ("current", "type_ref", "Cart"),
        ("current", "calls", "Cart.__init__"),
        ("current", "references", "Cart"),
        ("a.py", "references", "current"),
    }


def test_every_definition_is_contained_once_and_every_edge_has_both_ends(folder):
    graph = folder.write("a.py", SHOP).export()
    contained = sorted(edge.target for edge in graph.edges if edge.kind == "contains")
    assert contained == [node.id for node in graph.nodes if node.path and node.id != node.path]
    assert {end for edge in graph.edges for end in (edge.source, edge.target)} == {node.id for node in graph.nodes}


def test_ids_are_built_from_names(folder):
    code = "class A:\n  @property\n  def x(self): ...\n"
    code += "  @x.setter\n  def x(self, v):\n    import os\n    def inner(): ...\n"
    folder.write("a.py", code + "def f(): ...\ndef f(): ...\n")
    before = {id_ for id_ in folder.nodes() if "::" in id_}
    assert {id_.removeprefix("a.py::") for id_ in before} == {
        "A",
        "A.x",
        "A.x(setter)",
        "A.x(setter).import:os",
        "A.x(setter).inner",
        "f",
        "f~2",
    }
    folder.write("a.py", "def new(): ...\n" + code + "def f(): ...\ndef f(): ...\n")
    assert set(folder.nodes()) > before


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (["pkg/__init__.py", "pkg/plain/m.py"], "pkg.plain.m"),
        (["src/acme/core/__init__.py", "src/acme/core/m.py"], "acme.core.m"),
        (["backend/app/__init__.py", "backend/app/m.py"], "app.m"),
        (["tests/unit/m.py"], "tests.unit.m"),
    ],
)
def test_a_modules_name_is_the_one_that_it_is_imported_by(folder, files, name):
    for path in files:
        folder.write(path, "")
    assert folder.nodes()[files[-1]].fqn == name


def test_symbols_and_relationships_come_from_a_string():
    code, extractor = "def a():\n    b()\ndef b(): ...\n", SemanticExtractor()
    module, first, second = extractor.extract_symbols(code, "python")
    assert (module.kind, first.kind, second.name) == (CodeNodeKind.MODULE, CodeNodeKind.FUNCTION, "b")
    assert (first.range, first.metadata["signature"]) == (TextRange(1, 5, 2), "def a()")
    calls = [found for found in extractor.extract_relationships(code, "python") if found.kind is RelationshipType.CALLS]
    assert [(call.source, call.target, call.line) for call in calls] == [(first.id, second.id, 2)]


def test_a_string_that_cannot_be_extracted_is_refused():
    with pytest.raises(UsageError, match=r"`cobol` is not a language that kg parses\. Use one of: .*python"):
        SemanticExtractor().extract_symbols("", "cobol")
    with pytest.raises(UsageError, match="binary"):
        SemanticExtractor().extract_symbols("\0", "py")
