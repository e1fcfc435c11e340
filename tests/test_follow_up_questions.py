"""An answer holds what would otherwise take a second question, or a text search."""

import pytest

from tests.serving.test_mcp import over_stdio

SHOP = """
    --- app.py
    from flask import Flask
    app = Flask(__name__)
    @app.before_request
    def log_in(): ...
    @app.get("/api/carts/<int:id>/items")
    def items(id):
        return "all the items"
    @app.post("/api/carts/<int:id>/items")
    def add(id): ...
    @app.get("/")
    def home(): ...
    --- test_app.py
    from app import app
    def test_items(): app.test_client().get("/api/carts/1/items")
    def test_adding(): app.test_client().post("/api/carts/1/items")
    def test_mocked(mock, cart): mock.expect(f"carts/{cart.id}/items?all=1")
    def test_others(mock): mock.expect("/api/carts/1/items/2", "/old/carts/1/items", "/{id}/carts/1/items", "items")
    def test_long():
        app.test_client().get(
            "/api/carts/1/items")
    --- README.md
    Call GET /api/carts/{id}/items for the list.
"""
ITEMS = "GET /api/carts/<int:id>/items"


def test_an_endpoint_is_shown_with_all_that_it_runs(folder):
    folder.fill(SHOP)
    text = folder.kg("show", ITEMS).stdout
    assert "Declared at app.py:5" in text and "app.py:4  log_in" in text and 'return "all the items"' in text
    assert text.count("test_items") == 1
    assert [site.target for site in folder.project.callees(ITEMS).references] == ["app.py::log_in"]


def test_a_url_with_no_method_says_that_there_are_others(folder):
    project = folder.fill(SHOP)
    assert [project.show(name).namesakes for name in ("/api/carts/1/items", "GET /api/carts/1/items", "/")] == [1, 0, 0]


def test_the_lines_that_spell_a_path_and_have_no_edge_are_listed(folder):
    project = folder.fill(SHOP)
    places = {(match.path, match.line) for match in project.callers(ITEMS).text_matches}
    assert places == {("test_app.py", 4), ("README.md", 1)}
    assert not project.callers("GET /").text_matches


def test_check_lists_where_a_removed_path_still_stands(folder):
    folder.fill(SHOP).create_snapshot()
    app = (folder.root / "app.py").read_text()
    assert not folder.write("app.py", app.replace("<int:id>", "<key>")).check().possible
    report = folder.write("app.py", app.replace("/items", "/lines")).check()
    assert [finding.line for finding in report.findings] == [2, 3, 7]
    assert [(finding.path, finding.line) for finding in report.possible] == [("test_app.py", 4)]


def test_an_earlier_requests_expected_error_does_not_excuse_the_next(folder):
    folder.fill(SHOP)
    test = """
        --- test_more.py
        from app import app
        def test_both():
            assert app.test_client().put("/").status_code == 405
            app.test_client().get("/")
        def test_raising():
            with raises(NotFound):
                app.test_client().get("/")
    """
    folder.fill(test).create_snapshot()
    report = folder.write("app.py", (folder.root / "app.py").read_text().replace('"/"', '"/home"')).check()
    assert [(finding.path, finding.line) for finding in report.findings] == [("test_more.py", 4)]


def test_a_routes_name_names_its_endpoint(folder):
    project = folder.fill("""
        --- urls.py
        from django.urls import path
        def start(request): ...
        urlpatterns = [path("timers/new/", start, name="timer-start")]
    """)
    assert project.show("timer-start").node.name == "ANY /timers/new/"


def test_a_template_affects_the_endpoint_of_the_generic_view_that_names_it(folder):
    project = folder.fill("""
        --- shop/urls.py
        from django.urls import path
        from django.views.generic import ListView
        class Pots(ListView):
            template_name = "pots.html"
        class Pans(ListView): ...
        urlpatterns = [path("pots/", Pots.as_view()), path("pans/", Pans.as_view())]
        --- shop/templates/pots.html
        {{ object_list }}
    """)
    assert [node.name for node in project.impact("shop/templates/pots.html").endpoints] == ["GET /pots/"]


def test_the_entities_of_a_type_are_narrowed_by_name(folder):
    folder.fill(SHOP)
    with over_stdio(folder.root) as agent:
        text = agent.call("entities", type="api_endpoint", query="ITEMS")
    assert [line.split()[1] for line in text.splitlines()[1:]] == ["GET", "POST"]


def test_callers_name_the_declarations_that_a_rename_must_change(folder):
    project = folder.fill("""
        --- stores.py
        class Store:
            def save(self): ...
        class Disk(Store):
            def save(self): ...
        class Cached(Disk):
            def save(self): ...
    """)
    assert [node.line for node in project.callers("Disk.save").declarations] == [2, 6]
    assert "stores.py:2, stores.py:6" in folder.kg("callers", "Disk.save").stdout


def test_a_flow_goes_past_an_interface_however_many_fakes_the_tests_have(folder):
    fakes = "\n    ".join(f"class Fake{n}(Store):\n        def save(self): ..." for n in range(4))
    project = folder.fill(f"""
    --- stores.py
    class Store:
        def save(self): ...
    class Disk(Store):
        def save(self): ...
    def order(store: Store): store.save()
    --- test_stores.py
    from stores import Store
    {fakes}
    """)
    assert [site.target for site in project.callees("order", depth=2).edges] == ["stores.py::Disk.save"]


def test_one_method_of_an_object_does_not_affect_the_users_of_its_others(folder):
    project = folder.fill("""
        --- store.ts
        export const store = { save() {}, load() {}, onClose() {} }
        --- pages.ts
        import { store } from "./store"
        export function edit() { store.save() }
        export function view() { store.load() }
    """)
    assert [node.name for node in project.impact("store.save").dependents] == ["edit"]
    assert "view" in [node.name for node in project.impact("store.onClose").dependents]


def test_a_component_wins_over_the_variables_that_load_it(folder):
    loader = 'const Star = lazy(() => import("./Star"))'
    project = folder.fill(f"--- Star.ts\nexport default () => 1\n--- a.ts\n{loader}\n--- b.ts\n{loader}\n")
    assert project.show("Star").node.id == "Star.ts"


@pytest.mark.parametrize("query", ["DEFAULT_PAGE_SIZE", '"DEFAULT_PAGE_SIZE"'])
def test_a_constant_that_is_only_a_string_is_found_first(folder, query):
    project = folder.fill("""
        --- settings.py
        API = {"DEFAULT_PAGE_SIZE": 10}
        def size_of_page(default_page, default_size): ...
    """)
    assert [(hit.node.name, hit.match) for hit in project.search(query).results[:1]] == [("API", "text")]


def test_a_flow_goes_past_a_method_that_only_raises(folder):
    files = """
        --- shop.py
        class Store:
            def save(self): raise NotImplementedError
        class Disk(Store):
            def save(self): ...
        def keep(store: Store): store.save()
    """
    assert [call.target for call in folder.fill(files).callees("keep", depth=2).edges] == ["shop.py::Disk.save"]


def test_a_flow_that_constructs_a_class_runs_none_of_its_methods(folder):
    files = """
        --- shop.py
        def default(): ...
        def tax(): ...
        class Cart:
            items = default()
            def total(self): tax()
        def start(): return Cart()
    """
    project = folder.fill(files)
    assert {call.target for call in project.callees("start", depth=3).edges} == {"shop.py::Cart", "shop.py::default"}
    assert "shop.py::tax" in {call.target for call in project.callees("Cart", depth=3).edges}
