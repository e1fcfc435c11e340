"""`kg status` counts calls into the project, calls out of it and unresolved ones apart."""

from kengraph.render.text import project as as_text


def counts(project):
    found = project.status().languages["python"]
    return found.project_calls, found.external_calls, found.unresolved_calls, found.resolved_calls, found.calls


def test_calls_are_counted_apart_and_follow_an_update(folder):
    folder.write("shop.py", "def pay(): ...\n")
    folder.write("use.py", "import os, shop\nshop.pay()\nos.getcwd()\nos.getpid()\nunknown.charge()\n")
    assert counts(folder.project) == (1, 2, 1, 3, 4)
    lines = as_text.status(folder.project.status(), 10)
    assert any(line.endswith("4 calls: 1 into the project, 2 out of it, 1 unresolved") for line in lines)

    folder.write("shop.py", "def refund(): ...\n")
    folder.project.index()
    assert counts(folder.project) == (0, 2, 2, 2, 4)
