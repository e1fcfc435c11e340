"""kg 0.1.0 wrote these samples, on code that it named or parsed otherwise. The record is about each of its nodes."""

import json
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parent / "stored/0.1.0"
RECORDED = {link["id"]: link["to_id"] for link in json.loads((SAMPLE / "graph.json").read_bytes())["relationships"]}
FOLLOWED = {
    "api_endpoint:ANY /pots/": {"api_endpoint:GET /pots/", "api_endpoint:POST /pots/"},
    "api_endpoint:GET /health": {"api_endpoint:GET /health@api", "api_endpoint:GET /health@web"},
    "package:redis": {"package:redis@npm", "package:redis@pypi"},
    "class:AbstractValidator": {"class:FluentValidation.AbstractValidator<T>"},
    "function:django.db.models.Model.objects.filter": {"function:django.db.models.QuerySet.filter"},
    "class:yard.Crane": {"jvm/Crane.kt::Crane"},
    "module:yard": {"jvm/Crane.kt"},
    "function:$lib/pots.fetchPots": {"web/src/lib/pots.js::fetchPots"},
    "module:$lib/pots": {"web/src/lib/pots.js"},
    "placeholder:kiln.svg": {"docs/public/kiln.svg"},
    "lendable.rb::Lendable.due": {"lendable.rb::Lendable.self.due"},
    "shop.cpp::Pot": {"shop.cpp::kiln.Pot"},
    "shop.cpp::Pot.weight(this&)": {"shop.cpp::kiln.Pot.weight(Pot&)"},
}
MISREAD = {"Half.java::import:base", "cart.ts::Cart.accessor", "shop.cpp::module", "shop.cpp::std"}
NO_LONGER_NAMED = {
    *("module:System.Net", "module:django.db", "module:module"),
    "function:django.db.models.ForeignKey.empty",
    "function:flask.request.args.get",  # `session.get`, on the same line, is not its successor
    "function:rest_framework.generics.ListCreateAPIView.request.user.charge",
}


@pytest.fixture
def stored(folder):
    folder.fill((SAMPLE / "project.txt").read_text(encoding="utf-8"))
    folder.write(".kg/graph.json", (SAMPLE / "graph.json").read_bytes())
    return folder


def links(folder):
    return {RECORDED[link.id]: link for link in folder.project.show("Everything", limit=0).recorded_links}


def stale(folder):
    return {id_ for id_, link in links(folder).items() if link.stale_reason}


def targets(folder):
    return {target for _, _, target in folder.edges("relates_to")}


def replace(folder, path, old, new):
    text = (folder.root / path).read_text()
    assert old in text
    folder.write(path, text.replace(old, new))


def test_an_upgrade_makes_no_record_stale_lost_or_misdirected(stored):
    assert stale(stored) == set()
    assert stored.kg("check", "--all").returncode == 0
    reasons = {id_: link.unchecked_reason for id_, link in links(stored).items() if link.unchecked_reason}
    assert {id_ for id_, reason in reasons.items() if "misread" in reason} == MISREAD
    assert {id_ for id_, reason in reasons.items() if "no longer gives" in reason} == NO_LONGER_NAMED
    kept = set(RECORDED.values()) - MISREAD - NO_LONGER_NAMED
    assert targets(stored) == {now for then in kept for now in FOLLOWED.get(then, {then})}


def test_a_record_shows_on_each_part_of_a_node_that_was_split_even_after_a_confirm(stored):
    before = targets(stored)
    stored.project.confirm("Everything")
    assert targets(stored) == before
    for id_ in FOLLOWED["api_endpoint:ANY /pots/"] | FOLLOWED["package:redis"]:
        shown = stored.project.show(id_)
        assert [node.name for node in shown.records] == ["Everything"]
        assert [link.target for link in shown.recorded_links] == [id_]

    replace(stored, "api/urls.py", "ListCreateAPIView", "ListAPIView")
    updated = targets(stored)
    assert {id_ for id_ in updated if "/pots/" in id_} == {"api_endpoint:GET /pots/"}
    stored.project.index(rebuild=True)
    assert targets(stored) == updated


def test_real_edits_make_such_records_stale(stored):
    assert stale(stored) == set()
    replace(stored, "shop.cpp", "return 1", "return 3")
    replace(stored, "half.py", "def before", "@cache\ndef before")
    replace(stored, "half.go", "return 1", "return 3")
    replace(stored, "bin/fire.py", "hot", "cold")
    replace(stored, "cart.ts", "static accessor ", "")
    replace(stored, "Branches.cs", "using System.Net;", "")
    replace(stored, "api/app.py", " or os.getcwd()", "")
    replace(stored, "api/urls.py", ", self.request.user.charge()", "")
    assert stale(stored) == {
        *("shop.cpp", "shop.cpp::total()", "half.py", "half.py::before", "half.go", "half.go::First", "bin/fire.py"),
        *("cart.ts", "cart.ts::Cart", "cart.ts::Cart.accessor", "Branches.cs"),
        *("module:System.Net", "api/app.py", "api/app.py::health", "function:os.getcwd"),
        *("api/urls.py", "api/urls.py::Pots", "api/urls.py::Pots.clear"),
        "function:rest_framework.generics.ListCreateAPIView.request.user.charge",
    }


def test_an_upgrade_is_no_change_since_a_snapshot(stored):
    stored.write(".kg/local/snapshots.db", (SAMPLE / "snapshots.db").read_bytes())
    (snapshot,) = stored.project.snapshots().snapshots
    assert snapshot.freshness == "fresh"
    diff = stored.project.diff("released")
    assert (diff.added, diff.removed, diff.changed) == ((), (), ())
    assert {"api/templates/pots.html", "board.canvas"} <= {file.path for file in diff.unread}
    assert stored.kg("check", "--strict").returncode == 0
    with stored.project.at("released") as past:
        assert not past.show("Everything").node.attrs.get("stale")


def test_the_list_of_records_marks_one_that_is_unchecked(stored):
    assert stored.kg("list", "--recorded").stdout.split()[-1] == "unchecked"
