"""What the commands say about endpoints and their requests."""

import pytest

from kengraph import AmbiguousNameError

SHOP = """
    --- shop/__init__.py
    --- shop/models.py
    class Item: ...
    def stock(): return Item.query
    --- shop/app.py
    from flask import Flask, redirect, render_template, url_for
    from shop.models import stock
    app = Flask(__name__)
    @app.get("/items/<int:id>")
    def item(id):
        stock()
        return render_template("item.html")
    @app.delete("/items/<int:id>")
    def drop(id): ...
    @app.post("/buy")
    def buy(): return redirect(url_for("item", id=1))
    @app.get("/")
    def home(): return url_for("item", id=1)
    --- shop/templates/item.html
    <p>{{ id }}</p>
    --- tests/test_shop.py
    from shop.app import app
    client = app.test_client()
    def test_item(): client.get("/items/7")
    def test_home(): client.get("/")
    def test_buying(): client.post("/buy")
    def test_following(): client.post("/buy", follow_redirects=True)
    def test_anywhere(where): client.get(where())
"""
SERVICES = """
    --- kilns/pyproject.toml
    --- kilns/app.py
    from flask import Flask
    app = Flask(__name__)
    @app.get("/health")
    def kilns_health(): ...
"""
SECOND_SERVICE = SERVICES.replace("kilns", "pots")


def names(nodes):
    return [node.name for node in nodes]


def edit(folder, path, old, new):
    return folder.write(path, (folder.root / path).read_text().replace(old, new))


def findings(project):
    return [(finding.code, finding.path, finding.line) for finding in project.check().findings]


def test_a_request_runs_the_handler_and_a_link_does_not(folder):
    result = folder.fill(SHOP).impact("stock")
    assert names(result.endpoints) == ["GET /items/<int:id>"]
    assert "home" not in names(result.dependents)
    certainty = {test.name: result.routes[test.id].is_certain for test in result.tests}
    assert certainty == {"test_item": True, "test_following": False, "test_anywhere": False}


def test_a_django_test_follows_a_redirect_only_if_its_flag_is_true(folder):
    project = folder.fill("""
        --- urls.py
        from django.shortcuts import redirect
        from django.urls import path
        def stock(): ...
        def item(request): stock()
        def buy(request): return redirect("/item")
        urlpatterns = [path("item", item), path("buy", buy)]
        --- tests/test_shop.py
        from django.test import TestCase
        class Shop(TestCase):
            def test_following(self): self.client.post("/buy", follow=True)
            def test_not_following(self): self.client.post("/buy", follow=False)
            def test_fetching(self): self.assertRedirects(None, "/item", fetch_redirect_response=True)
            def test_not_fetching(self): self.assertRedirects(None, "/item", fetch_redirect_response=False)
    """)
    assert sorted(names(project.impact("stock").tests)) == ["test_fetching", "test_following"]


def test_a_change_to_the_endpoint_itself_reaches_its_links(folder):
    assert {"home", "buy"} <= set(names(folder.fill(SHOP).impact("GET /items/<int:id>").dependents))


def test_a_url_finds_the_endpoint_that_would_serve_it(folder):
    project = folder.fill(SHOP)
    assert project.show("/items/7?full=1").node.name == "GET /items/<int:id>"
    assert project.show("delete http://localhost:5000/items/7").node.name == "DELETE /items/<int:id>"
    assert project.show("/buy").node.name == "POST /buy"
    assert folder.kg("show", "/items/seven").returncode != 0


def test_an_endpoints_callers_are_its_requests_and_links_are_other_uses(folder):
    result = folder.fill(SHOP).callers("GET /items/<int:id>")
    assert [site.source for site in result.edges] == ["tests/test_shop.py::test_item"]
    assert [site.source for site in result.references] == ["shop/app.py::buy", "shop/app.py::home"]


def test_a_path_and_deep_callees_read_as_a_flow(folder):
    folder.fill(SHOP)
    flow = folder.kg("path", "test_item", "Item").stdout.split("\n")[0]
    assert flow == "test_item -> GET /items/<int:id> -> item -> stock -references-> Item"
    lines = folder.kg("callees", "GET /items/<int:id>", "--depth", "3").stdout.split("\n")
    assert [line.partition(" (")[0] for line in lines[3:7]] == [
        "shop/app.py:4  -> item",
        "  shop/app.py:6  -> stock",
        "    shop/models.py:2  uses Item",
        "  shop/app.py:7  -> <item.html>",
    ]


def test_check_reports_the_requests_of_a_route_that_is_gone(folder):
    folder.fill(SHOP).create_snapshot()
    assert findings(edit(folder, "shop/app.py", "<int:id>", "<int:key>")) == []
    assert findings(edit(folder, "shop/app.py", "/items/", "/goods/")) == [("broken-request", "tests/test_shop.py", 3)]
    assert findings(edit(folder, "tests/test_shop.py", '"/items/7")', '"/items/7").status_code == 404')) == []
    assert findings(edit(folder, "shop/app.py", "def item(", "def shown(")) == [
        ("broken-request", "shop/app.py", 11),
        ("broken-request", "shop/app.py", 13),
    ]


def test_a_catch_all_does_not_hide_a_lost_route(folder):
    folder.fill(SHOP)
    edit(folder, "shop/app.py", '"/")', '"/<path:rest>")').create_snapshot()
    assert findings(edit(folder, "shop/app.py", "/items/", "/goods/")) == [("broken-request", "tests/test_shop.py", 3)]


def test_an_empty_list_names_the_frameworks_that_were_looked_for(folder):
    folder.write("a.py", "x = 1")
    assert {"Django", "Flask"} <= set(folder.project.list("api_endpoint").looked_for)
    assert "Flask" in folder.kg("list", "--type", "api_endpoint").stdout


def test_a_limit_leaves_endpoints_the_most_room(folder):
    routes = "".join(f"@app.get('/p{n}')\ndef p{n}(): load()\n" for n in range(8))
    folder.write("app.py", f"from flask import Flask\napp = Flask(__name__)\ndef load(): ...\n{routes}")
    assert folder.kg("impact", "load", "--limit", "8").stdout.count("GET /p") == 8


def test_an_id_shows_its_service_only_while_another_has_the_same_endpoint(folder):
    def ids():
        return sorted(node.id for node in folder.project.list("api_endpoint").nodes)

    project = folder.fill(SERVICES)
    assert ids() == ["api_endpoint:GET /health"]
    assert project.show("api_endpoint:GET /health@kilns").node.id == "api_endpoint:GET /health"
    folder.fill(SECOND_SERVICE)
    assert ids() == ["api_endpoint:GET /health@kilns", "api_endpoint:GET /health@pots"]
    assert names(project.show("http://pots:80/health").callees) == ["pots_health"]
    with pytest.raises(AmbiguousNameError, match="health@pots"):
        project.show("api_endpoint:GET /health")
    (folder.root / "kilns/app.py").unlink()
    assert ids() == ["api_endpoint:GET /health"]


@pytest.mark.parametrize("first, second", [(SERVICES, SECOND_SERVICE), (SECOND_SERVICE, SERVICES)])
def test_a_record_stays_with_its_endpoint_when_a_namesake_appears(folder, first, second):
    project = folder.fill(first)
    project.add("decision", "Cheap probe", about=["api_endpoint:GET /health"])
    folder.fill(second)
    service = "kilns" if first is SERVICES else "pots"
    assert names(project.show(f"api_endpoint:GET /health@{service}").records) == ["Cheap probe"]
    assert project.check().findings == ()
    updated = project.export()
    project.index(rebuild=True)
    assert project.export() == updated


def test_two_ecosystems_names_are_two_nodes(folder):
    project = folder.fill("""
        --- a.py
        import acme
        acme.connect()
        --- requirements.txt
        acme
        --- b.js
        import * as acme from "acme"
        acme.connect()
        --- package.json
        {"dependencies": {"acme": "1"}}
    """)
    assert [site.path for site in project.callers("function:acme.connect@npm").edges] == ["b.js"]
    assert [node.id for node in project.list("package").nodes] == ["package:acme@npm", "package:acme@pypi"]


def test_an_id_from_when_less_was_known_still_names_the_endpoint(folder):
    project = folder.fill(SHOP)
    assert project.show("api_endpoint:ANY /buy").node.id == "api_endpoint:POST /buy"
    assert project.show("api_endpoint:DELETE {?}/<int:id>").node.id == "api_endpoint:DELETE /items/<int:id>"


def test_a_tab_in_another_kind_of_name_is_no_scope(folder):
    folder.write("note.md", "[[a\tb]] [[a]]")
    assert {"placeholder:a\tb", "placeholder:a"} <= folder.nodes().keys()


def test_an_endpoint_is_no_callee_outside_the_index(folder):
    files = """
        --- app.py
        import flask
        app = flask.Flask("a")
        @app.get("/pots")
        def pots(): ...
        --- page.js
        function load() { return fetch("/pots") }
    """
    folder.fill(files)
    assert "Calls (1):\npage.js:1  -> GET /pots (endpoint)" in folder.kg("callees", "load").stdout


def test_the_list_names_the_view_as_the_handler_and_not_a_method_that_its_base_calls(folder):
    files = """
        --- urls.py
        from django.urls import path
        from django.views.generic import ListView
        class Mixin:
            def get_queryset(self): ...
            def get_context_data(self): ...
        class Pots(Mixin, ListView): ...
        urlpatterns = [path("pots/", Pots.as_view())]
    """
    folder.fill(files)
    assert folder.kg("list", "--type", "api_endpoint").stdout.split()[-1] == "Pots"
