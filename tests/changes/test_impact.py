"""What `impact` reaches, and in what order."""

import subprocess
import sys

import pytest

from kengraph import UsageError

SHOP = """
    --- shop/__init__.py
    --- shop/prices.py
    def rate(): return 1.2
    def add_tax(net): return net * rate()
    def unrelated(): ...
    --- shop/cart.py
    from shop.prices import add_tax
    class Priced:
        def total(self): return 0
    class Cart(Priced):
        def total(self): return add_tax(1)
    class Gift(Priced):
        def total(self): return 0
    class Server:
        def __call__(self): return add_tax(2)
    def checkout(thing: Priced): return thing.total()
    def wrap(gift: Gift): return gift.total()
    --- tests/conftest.py
    import pytest
    from shop.cart import Cart
    @pytest.fixture
    def paid(): return Cart().total()
    --- tests/test_shop.py
    from shop import cart, prices
    def test_rate(): assert prices.rate()
    def test_checkout(): cart.checkout(cart.Cart())
    def test_fixture(paid): assert paid
    def test_served(): list(iter(cart.Server(), 2.4))
    def test_other(): prices.unrelated()
    class TestSetUp:
        def setup_method(self): prices.add_tax(1)
        def test_after(self): ...
    --- README.md
    # Tax
    See `prices.rate`.
"""


@pytest.fixture
def shop(folder):
    folder.fill(SHOP)
    return folder


def names(nodes):
    return [node.id.partition("::")[2] or node.id for node in nodes]


def test_dependents_come_by_distance_and_through_overrides(shop):
    dependents = names(shop.project.impact("rate").dependents)
    assert dependents[:3] == ["add_tax", "Cart.total", "Server.__call__"]
    assert "checkout" in dependents and "wrap" not in dependents
    assert {"Cart.total", "Gift.total"} <= set(names(shop.project.impact("Priced.total").dependents))


def test_tests_come_best_first_each_with_its_route(shop):
    result = shop.project.impact("rate")
    assert names(result.tests) == ["test_rate", "test_checkout", "test_fixture", "test_served", "TestSetUp.test_after"]
    routes = [result.routes[test.id] for test in result.tests]
    assert [route.is_certain for route in routes] == [True, True, True, False, False]
    assert [id_.partition("::")[2] for id_ in routes[1].ids] == [
        "test_checkout",
        "checkout",
        "Cart.total",
        "add_tax",
        "rate",
    ]


def test_a_mark_in_a_class_body_or_an_override_in_a_test_does_not_spread_a_change(folder):
    project = folder.fill("""
        --- shop.py
        def load(): ...
        class Case:
            def prepare(self): ...
            def run(self): self.prepare()
        class Cart:
            def save(self): load()
            save.alters_data = True
        --- tests/test_shop.py
        from shop import Cart, Case, load
        class TestLoaded(Case):
            def prepare(self): load()
            def test_it(self): ...
        def test_running(): Case().run()
        def test_saving(): Cart().save()
        def test_making(): Cart()
    """)
    assert names(project.impact("load").tests) == ["test_saving", "TestLoaded.test_it"]
    assert project.test_arguments("pytest", "load", limit=1) == ("tests/test_shop.py::test_saving",)


def test_docs_and_records_are_touched(shop):
    shop.project.add("decision", "Flat tax", about=["rate"])
    result = shop.project.impact("rate", limit=1)
    assert (names(result.docs), [node.name for node in result.records]) == (["README.md#tax"], ["Flat tax"])
    assert (len(result.tests), result.totals["tests"], result.truncated) == (1, 5, True)


def test_endpoints_are_reached_through_their_handlers(folder):
    project = folder.fill("""
        --- app.py
        from flask import Flask
        app = Flask(__name__)
        def load(): ...
        @app.get("/items")
        def items(): return load()
    """)
    assert names(project.impact("load").endpoints) == ["api_endpoint:GET /items"]


def test_a_removal_is_judged_on_the_old_graph(shop):
    shop.project.create_snapshot(label="before")
    shop.write("shop/prices.py", "def add_tax(net): return net * rate()\ndef unrelated(): ...\n")
    shop.write("shop/data.sql", "select 1")
    result = shop.project.impact(since="before")
    assert names(result.changed) == ["shop/data.sql", "rate"]
    assert names(result.dependents)[0] == "add_tax"
    assert result.routes["tests/test_shop.py::test_rate"].ids == (
        "tests/test_shop.py::test_rate",
        "shop/prices.py::rate",
    )
    assert [(f.code, f.path) for f in result.broken] == [
        ("broken-reference", "shop/prices.py"),
        ("broken-reference", "tests/test_shop.py"),
        ("stale-doc", "README.md"),
    ]
    assert (names(result.docs), result.unfollowed) == (["README.md#tax"], ("shop/data.sql",))


def test_finding_no_test_is_not_called_untested(shop):
    shown = shop.kg("impact", "wrap").stdout
    assert "One still may" in shown and "untested" not in shown and "safe" not in shown
    with pytest.raises(UsageError, match="not both"):
        shop.project.impact("wrap", since="HEAD")


def test_pytest_runs_the_printed_arguments(shop):
    shop.write("tests/mixins.py", "from shop import prices\nclass Rated:\n    def test_it(self): prices.rate()\n")
    shop.write("tests/test_mixed.py", "from mixins import Rated\nclass TestMixed(Rated): ...\n")
    arguments = shop.kg("impact", "rate", "--tests-for", "pytest").stdout.split()
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", *arguments], cwd=shop.root, capture_output=True)
    assert b"6 passed" in done.stdout


def test_arguments_for_other_runners(folder):
    project = folder.fill("""
        --- go.mod
        module example.com/shop
        --- cart/cart.go
        package cart
        func Total() int { return 1 }
        --- cart/cart_test.go
        package cart
        import "testing"
        func TestTotal(t *testing.T) { Total() }
        --- src/test/java/shop/CartTest.java
        package shop;
        class CartTest { void fill() {} @Test void adds() { fill(); } }
        --- src/lib.rs
        fn double() {}
        mod tests { #[test] fn doubles() { super::double() } }
    """)
    assert project.test_arguments("go", "Total") == ("-run=^(TestTotal)$", "./cart")
    assert project.test_arguments("maven", "fill") == ("-Dtest=shop.CartTest#adds",)
    assert project.test_arguments("cargo", "double") == ("tests::doubles",)
    assert project.test_arguments("files", "Total") == ("cart/cart_test.go",)
    assert project.test_arguments("pytest", "Total") == ()
    with pytest.raises(UsageError, match="pytest"):
        project.test_arguments("jest", "Total")


def test_a_lost_re_export_reaches_those_who_used_it(folder):
    folder.write("pkg/__init__.py", "from pkg.a import run")
    folder.write("pkg/a.py", "def run(): ...")
    folder.write("tests/test_a.py", "import pkg\ndef test_run(): pkg.run()").create_snapshot()
    assert folder.write("pkg/__init__.py", "").test_arguments("pytest") == ("tests/test_a.py::test_run",)


def test_changed_files_that_cannot_be_followed_are_named(folder):
    files = {
        "page.html": "<p>",
        "query.sql": "SELECT 1",
        "jobs.yaml": "a: 1",
        "view.blade.php": "<p>",
        "logo.png": "\0",
    }
    for path, text in (files | {"same.png": "\0", "same.sql": "SELECT 1"}).items():
        folder.write(path, text)
    folder.write("Page.vue", "<template><p/></template>\n<script>\nlet a = 1\n</script>\n")
    folder.git("init", "-b", "main")
    folder.commit()
    for path, text in files.items():
        folder.write(path, text + "2")
    folder.write("Page.vue", "<template><b/></template>\n<script>\nlet a = 1\n</script>\n")
    assert sorted(folder.project.impact(since="HEAD").unfollowed) == sorted([*files, "Page.vue"])
    assert "has changed" not in folder.kg("impact", "--since", "HEAD").stdout


@pytest.mark.parametrize(("path", "unread"), [("page.txt", []), ("page.html", ["page.html"])])
def test_a_file_that_a_snapshot_holds_only_by_name_has_not_changed(folder, path, unread):
    folder.write(path, "\0")  # binary content is not stored
    folder.project.create_snapshot()
    folder.write(path, "<p>")
    impact = folder.project.impact()
    assert not any(impact.totals.values())
    assert [each.path for each in impact.unread] == unread


def test_recorded_calls_and_dependencies_are_followed(folder):
    folder.fill("""
        --- jobs.py
        def send(): ...
        def enqueue(): ...
        def view(): enqueue()
        def report(): ...
        def similar(): ...
    """)
    for source, kind in (("enqueue", "calls"), ("report", "depends_on"), ("similar", "relates_to")):
        folder.kg("link", source, kind, "send", "--evidence", "jobs.py:1")
    assert [node.name for node in folder.project.impact("send").dependents] == ["enqueue", "report", "view"]
