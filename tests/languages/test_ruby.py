"""Ruby's nodes: their ids, kinds and attributes. Resolution is in cases/ruby.txt."""

SOURCE = """
    module Shop
      # A cart.
      class Cart::Line < Base
        # The price.
        def price(tax = 0) # in cents
          @price = 1
        end

        # Looks one up.
        def self.price; end

        # Hidden.
        private def secret = 1

        attr_accessor :count
        LIMIT = 3
      end
    end
    local = 1
"""


def test_ids_and_kinds(folder):
    folder.write("a.rb", SOURCE)
    assert {id_: node.kind for id_, node in folder.nodes().items() if node.path} == {
        "a.rb": "module",
        "a.rb::Shop": "trait",
        "a.rb::Shop.Cart.Line": "class",
        "a.rb::Shop.Cart.Line.price": "function",
        "a.rb::Shop.Cart.Line.self.price": "function",
        "a.rb::Shop.Cart.Line.secret": "function",
        "a.rb::Shop.Cart.Line.count": "function",
        "a.rb::Shop.Cart.Line.count=": "function",
        "a.rb::Shop.Cart.Line.@price": "variable",
        "a.rb::Shop.Cart.Line.LIMIT": "variable",
    }
    assert ("a.rb::Shop", "contains", "a.rb::Shop.Cart.Line") in folder.edges("contains")


def test_signatures_and_documentation(folder):
    folder.write("a.rb", SOURCE)
    nodes = folder.nodes()
    shown = {
        name: (
            nodes[f"a.rb::Shop.Cart.Line{name}"].attrs["signature"],
            nodes[f"a.rb::Shop.Cart.Line{name}"].attrs["doc"],
        )
        for name in ("", ".price", ".self.price", ".secret")
    }
    assert shown == {
        "": ("class Cart::Line < Base", "A cart."),
        ".price": ("def price(tax = 0)", "The price."),
        ".self.price": ("def self.price", "Looks one up."),
        ".secret": ("def secret", "Hidden."),
    }
    assert nodes["a.rb::Shop.Cart.Line.self.price"].fqn == "Shop.Cart.Line.price"


def test_a_file_that_is_broken_throughout_is_still_read(folder):
    report = folder.write("a.rb", "class Cart\n  def add; end\n  def total\n    if (sum = [\n").index()
    assert report.skipped == ()
    assert "add" in {node.name for node in folder.nodes().values()}
