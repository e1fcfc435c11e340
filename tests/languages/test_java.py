"""Java's nodes. Resolution is tested in cases/java.txt."""

import pytest

CART = """\
package shop;

import java.util.Map;
import static java.lang.Math.*;

/** Holds lines. */
public abstract class Cart<T> {
    /** Most lines. */
    static final int LIMIT = 3, SPARE = 1;

    Cart() {}

    /** Adds one. */
    @Deprecated
    public <K> void add(java.util.List<K> items, int counts[], String... tags) {}
    void add(Map.Entry<String, T> entry) {}
    abstract void add(T item);
    @Test static void checks() { new Runnable() { public void run() {} }; }

    record Line(String name) {}
    enum Mode { FAST { void go() {} }; void go() {} }
    @interface Marked { int level() default 0; }
}
"""


def local_nodes(folder):
    return {id_.partition("::")[2]: node for id_, node in folder.nodes().items() if "::" in id_}


def test_ids_and_kinds(folder):
    folder.write("Cart.java", CART)
    functions = ["Cart()", "add(List,int[],String[])", "add(Map.Entry)", "add(T)", "checks()", "checks().run()"]
    functions += ["Line.name()", "Mode.go()", "Mode.FAST.go()", "Marked.level()"]
    assert {id_: node.kind for id_, node in local_nodes(folder).items()} == {
        **dict.fromkeys(["import:Map", "import:java.lang.Math.*"], "import"),
        **dict.fromkeys(["Cart", "Cart.Line"], "class"),
        **dict.fromkeys(["Cart.LIMIT", "Cart.SPARE", "Cart.Line.name", "Cart.Mode.FAST"], "variable"),
        **{f"Cart.{name}": "function" for name in functions},
        "Cart.Mode": "enum",
        "Cart.Marked": "interface",
    }


def test_a_method_is_placed_at_its_name_and_named_by_its_package(folder):
    folder.write("src/main/java/elsewhere/Cart.java", CART)
    method = local_nodes(folder)["Cart.add(List,int[],String[])"]
    assert (method.name, method.fqn, method.line, method.column) == ("add", "shop.Cart.add", 15, 21)


def test_adding_an_overload_changes_no_other_id(folder):
    folder.write("Cart.java", CART)
    before = set(local_nodes(folder))
    folder.write("Cart.java", CART.replace("Cart() {}", "Cart() {} void add(Other.Entry entry) {}"))
    assert set(local_nodes(folder)) == {*before, "Cart.add(Other.Entry)"}


@pytest.mark.parametrize(
    ("id_", "attribute", "value"),
    [
        ("Cart", "doc", "Holds lines."),
        ("Cart", "signature", "public abstract class Cart<T>"),
        ("Cart", "is_abstract", True),
        ("Cart.LIMIT", "doc", "Most lines."),
        ("Cart.SPARE", "type_ref", "int"),
        ("Cart.SPARE", "is_static", True),
        ("Cart.add(List,int[],String[])", "doc", "Adds one."),
        ("Cart.add(T)", "is_abstract", True),
        ("Cart.add(Map.Entry)", "is_test", None),
        ("Cart.checks()", "is_test", True),
        ("Cart.Mode", "fields", ["FAST"]),
        ("import:Map", "source", "java.util"),
    ],
)
def test_attributes(folder, id_, attribute, value):
    folder.write("Cart.java", CART)
    assert local_nodes(folder)[id_].attrs.get(attribute) == value


@pytest.mark.parametrize("broken", ["record Line(Item , int count) {}", "class B { void f() { (x -> , 1); } }"])
def test_a_syntax_error_skips_no_file(folder, broken):
    assert folder.write("A.java", f"class Item {{}}\n{broken}\n").index().skipped == ()
    assert "A.java::Item" in folder.nodes()


def test_cycles_of_inheritance_and_of_bounds_end(folder):
    source = """
        class A extends B { void f(A a) {} void f(String s) {} }
        class B extends A {}
        class C<T extends U, U extends T> { void g(T t, B b) { b.f(t); b.f(b); } }
    """
    assert folder.write("A.java", source).index().skipped == ()
    assert ("A.java::C.g(T,B)", "calls", "A.java::A.f(A)") in folder.edges("calls")


def test_an_undeclared_class_is_external_only_where_a_wildcard_can_bring_it_in(folder):
    folder.write("A.java", "class A { void f() { new Gone(); } }")
    folder.write("B.java", "import elsewhere.*; class B { void f() { new Parser(); } }")
    assert folder.edges("calls") == {("B.java::B.f()", "calls", "class:Parser")}
