"""Which endpoints a test may run when its URL is unknown."""

APP = """
    --- NAME/pyproject.toml
    --- NAME/app.py
    from flask import Flask
    app = Flask(__name__)
    @app.get("/NAME")
    def list_NAME(): ...
    @app.delete("/NAME")
    def drop_NAME(): ...
"""
TESTS = """
    --- pots/tests/test_pots.py
    from app import app
    client = app.test_client()
    def test_get(where): client.get(where())
    def test_head(where): client.head(where())
    def test_delete(where): client.delete(where())
    def test_post(where): client.post(where())
    def test_following(where): client.post(where(), follow_redirects=True)
    def test_any_method(where, how): client.open(where(), method=how())
    def test_root(): client.get("/")
"""


def selected(project, name):
    return {test.name.removeprefix("test_") for test in project.impact(name).tests}


def test_the_method_and_the_service_narrow_an_unknown_url(folder):
    project = folder.fill(APP.replace("NAME", "pots") + APP.replace("NAME", "kilns") + TESTS)
    assert selected(project, "list_pots") == {"get", "head", "following", "any_method"}
    assert selected(project, "drop_pots") == {"delete", "any_method"}
    assert selected(project, "list_kilns") == set()


def test_tests_outside_any_application_may_run_each_service(folder):
    tests = TESTS.replace("pots/tests", "tests").replace("from app", "from pots.app")
    project = folder.fill(APP.replace("NAME", "pots") + APP.replace("NAME", "kilns") + tests)
    assert selected(project, "drop_kilns") == {"delete", "any_method"}


def test_the_root_may_be_a_route_whose_path_is_unknown(folder):
    mounted = """
    --- pots/app.py
    import os
    from flask import Blueprint, Flask
    app, pages = Flask(__name__), Blueprint("pages", __name__)
    @pages.get("/")
    def home(): ...
    app.register_blueprint(pages, url_prefix=os.environ["PREFIX"])
    --- pots/pyproject.toml
    """
    assert "root" in selected(folder.fill(mounted + TESTS), "home")
