"""A database that kg 0.2.0 published to. Later releases must pass this, with its sample, unchanged."""

from pathlib import Path

from shared_support import edit, places

SAMPLE = Path(__file__).parents[1] / "formats/stored/0.2.0"


def test_graphs_that_were_published_in_version_1_answer_and_are_linked_again(organisation):
    organisation.rows((SAMPLE / "published.sql").read_text(encoding="utf-8"))
    library = organisation.repository("acme", (SAMPLE / "library.txt").read_text(encoding="utf-8"))
    project, url = library.project, organisation.url
    assert places(project.callers("Loud.send", shared=url).edges) == ["shop:shop.py:3"]
    assert places(project.callers("GET /orders", shared=url).edges) == ["shop:shop.py:5"]
    calls = "SELECT source, target, via, line FROM calls WHERE repository = 'shop' AND target LIKE 'acme//%' ORDER BY 2"
    assert [list(row) for row in project.sql(calls, shared=url).rows] == [
        ["shop//shop.py::notify", "acme//acme/__init__.py::Client.send", None, 3],
        ["shop//shop.py::notify", "acme//acme/__init__.py::Loud.send", "acme//acme/__init__.py::Client.send", 3],
        ["shop//shop.py::notify", "acme//acme/__init__.py::connect", None, 3],
    ]
    unresolved = project.sql("SELECT source, line FROM unresolved WHERE name = 'close'", shared=url)
    assert [list(row) for row in unresolved.rows] == [["shop//shop.py::notify", 4]]

    edit(library, "acme/__init__.py", "def connect(", "def open_client(")
    assert places(project.check(since="HEAD", shared=url).findings) == ["shop:shop.py:3"]
    library.commit()
    assert project.publish(url).relinked == ("shop",)
